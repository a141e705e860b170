package ui

import (
	"cmp"
	"unicode/utf8"

	"pooldeck/keymap"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// footer is the flash or, without one, the top screen's hints.
func (r *Root) footer(area layout.Area) layout.Box {
	const mostLines = 3
	if r.flash.text != "" {
		return area.Lines(text.Wrap(text.Space(1), r.flash.role, r.flash.text, area.Width)...).AtMost(mostLines)
	}
	var hints []layout.Hint
	for _, action := range r.Top().Hints() {
		binding := r.state.Keys.Of(action)
		if key := r.workingKey(binding); key != "" {
			hints = append(hints, layout.Hint{Key: key, Label: r.label(binding), Unavailable: r.looksUnavailable(action)})
		}
	}
	r.frame.hints.Set(area, hints)
	return r.frame.hints.View()
}

// workingKey is an action's first key that is not now taken as a letter, or "".
func (r *Root) workingKey(binding keymap.Binding) string {
	for _, name := range binding.Keys {
		isLetter := utf8.RuneCountInString(name) == 1
		if !isLetter || !screen.Takes(r.Top(), screen.KeyMsg{Name: name, Text: name}) {
			return name
		}
	}
	return ""
}

func (r *Root) label(binding keymap.Binding) string {
	if labeller, ok := r.Top().(screen.HintLabeller); ok {
		return cmp.Or(labeller.HintLabel(binding.Action), binding.Label)
	}
	return binding.Label
}

// looksUnavailable does not look through several marked pools, which may be thousands.
func (r *Root) looksUnavailable(action keymap.Action) bool {
	return len(r.state.Marks) < 2 && r.unavailable(action) != "" && r.selected() != nil
}
