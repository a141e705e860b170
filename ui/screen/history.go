package screen

import (
	"slices"
	"strings"
)

// History is the filters that were entered on one kind of screen. A nil one has none, and keeps none.
type History struct{ newestFirst []string }

// Add makes a filter the newest.
func (h *History) Add(filter string) {
	const most = 50
	filter = strings.TrimSpace(filter)
	if h == nil || filter == "" {
		return
	}
	h.newestFirst = slices.Insert(h.Except(filter), 0, filter)
	h.newestFirst = h.newestFirst[:min(len(h.newestFirst), most)]
}

// Except lists the filters but one, newest first.
func (h *History) Except(filter string) []string {
	if h == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.newestFirst), func(other string) bool { return other == filter })
}
