// Package help shows the key map.
package help

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Keys is the key map, for reading.
type Keys interface {
	Scopes() []keymap.Scope
	In(scopes ...keymap.Scope) []keymap.Binding
	Key(action keymap.Action) string
}

// Screen is the help screen.
type Screen struct {
	keys   Keys
	scopes []keymap.Scope
	// reasons say why actions could not be done on the screen that the help was opened from.
	reasons map[keymap.Action]string
	filter  widget.Filter
	head    layout.Box
	pager   layout.Pager
}

// New lists first the keys that are particular to the scopes that it was opened from.
func New(keys Keys, from []keymap.Scope, reasons map[keymap.Action]string) *Screen {
	isCommon := func(scope keymap.Scope) bool { return scope == keymap.Global || scope == keymap.Move }
	scopes := slices.DeleteFunc(slices.Clone(from), isCommon)
	for _, scope := range keys.Scopes() {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return &Screen{keys: keys, scopes: scopes, reasons: reasons}
}

// Scopes are those of a page to read.
func (*Screen) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Global, keymap.Move} }

// Hints name the way out.
func (s *Screen) Hints() []keymap.Action { return s.filter.Hints(keymap.Down, keymap.PageDown) }

// Takes keys while the filter is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool { return s.filter.Takes(key) }

// Update scrolls and filters, and closes on the help key.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.KeyMsg:
		s.filter.Type(msg)
		s.pager.ScrollTo(0)
	case screen.ActionMsg:
		if msg.Action == keymap.Help {
			return screen.Close()
		}
		used := s.filter.Act(msg.Action) || s.pager.Scroll(msg.Action)
		return screen.PassUnless(used)
	case screen.LayoutMsg:
		s.layout(msg.Area)
	}
	return screen.Reply{}
}

// View draws the filter and the keys.
func (s *Screen) View() layout.Box { return layout.Stack(s.head, s.pager.View()) }

// layout uses two columns when they fit.
func (s *Screen) layout(area layout.Area) {
	const twoColumnsFrom = 150
	columnWidth := area.Width - 1
	if area.Width >= twoColumnsFrom {
		columnWidth = area.Width/2 - 1
	}
	var sections [][]text.Line
	shown := 0
	for _, scope := range s.scopes {
		bindings := s.matching(scope)
		if len(bindings) > 0 {
			shown += len(bindings)
			sections = append(sections, s.section(scope, bindings, columnWidth))
		}
	}
	s.head = area.Block(s.filter.View(shown, len(s.keys.In(s.scopes...)), area.Width))
	area = area.Without(s.head)
	if area.Width < twoColumnsFrom || shown == 0 {
		s.pager.SetLines(area, slices.Concat(sections...))
		return
	}
	left, right := halves(sections)
	column := area.WithWidth(columnWidth)
	s.pager.SetBox(area, area.WithHeight(len(left)).Beside(column.Lines(left...), columnWidth, column.Lines(right...)))
}

// halves shares whole sections between two columns. The left one is the longer.
func halves(sections [][]text.Line) (left, right []text.Line) {
	half := len(slices.Concat(sections...)) / 2
	for _, section := range sections {
		if len(left) <= half {
			left = append(left, section...)
		} else {
			right = append(right, section...)
		}
	}
	return left, right
}

// matching lists a scope's bindings that pass the filter.
func (s *Screen) matching(scope keymap.Scope) []keymap.Binding {
	return slices.DeleteFunc(s.keys.In(scope), func(binding keymap.Binding) bool {
		words := append([]string{string(scope), string(binding.Action), binding.Help}, binding.Keys...)
		return !s.filter.Matches(strings.Join(words, " "), nil)
	})
}

func (s *Screen) section(scope keymap.Scope, bindings []keymap.Binding, width int) []text.Line {
	const keyWidth = 19
	lines := []text.Line{text.Of(text.Heading, " "+string(scope))}
	for _, binding := range bindings {
		keyRole, helpRole := text.Accent, text.Plain
		if s.reasons[binding.Action] != "" {
			keyRole, helpRole = text.Dim, text.Dim
		}
		keys := strings.Join(binding.Keys, " ")
		if keys == "" {
			keys = s.keys.Key(binding.Action)
		}
		prefix := text.Of(keyRole, "  "+keys+" ")
		prefix = prefix.Join(text.Space(keyWidth - prefix.Width()))
		lines = append(lines, text.Wrap(prefix, helpRole, binding.Help, width)...)
	}
	return slices.Concat(lines, s.reasonLines(bindings, width), []text.Line{nil})
}

// reasonLines give each reason once, after the keys that it holds for.
func (s *Screen) reasonLines(bindings []keymap.Binding, width int) []text.Line {
	var reasons []string
	keys := map[string][]string{}
	for _, binding := range bindings {
		reason := s.reasons[binding.Action]
		if reason != "" && keys[reason] == nil {
			reasons = append(reasons, reason)
		}
		keys[reason] = append(keys[reason], s.keys.Key(binding.Action))
	}
	var lines []text.Line
	for _, reason := range reasons {
		sentence := "Not now (" + strings.Join(keys[reason], " ") + "): " + reason
		lines = append(lines, text.Wrap(text.Of(text.Warn, "  ▲ "), text.Warn, sentence, width)...)
	}
	return lines
}
