// Package help shows the keymap.
package help

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the help screen.
type Screen struct {
	session *screen.Session
	scopes  []keymap.Scope
	filter  *widget.Filter
	scroll  widget.Scroll
}

// Open lists first the keys that are particular to the screen it was opened from.
func Open(session *screen.Session) {
	scopes := slices.Clone(session.Top().Scopes())
	scopes = append(scopes[min(2, len(scopes)):], scopes[:min(2, len(scopes))]...)
	for _, scope := range session.Keys.Scopes() {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	s := &Screen{session: session, scopes: scopes}
	s.filter = widget.NewFilter(nil, func() { s.scroll = widget.Scroll{} })
	session.Push(s)
}

// Scopes are those of a page to read.
func (*Screen) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Global, keymap.Move} }

// Hints name the way out.
func (s *Screen) Hints() []keymap.Action { return s.filter.Hints(keymap.Down, keymap.PageDown) }

// Type takes keys while the filter is being typed.
func (s *Screen) Type(msg tea.Msg) bool { return s.filter.Type(msg) }

// Act scrolls and filters, and closes on the help key.
func (s *Screen) Act(action keymap.Action) bool {
	if action == keymap.Help {
		s.session.Pop(s)
		return true
	}
	return s.filter.Act(action) || s.scroll.Move(action)
}

// matching lists a scope's bindings that pass the filter.
func (s *Screen) matching(scope keymap.Scope) []keymap.Binding {
	return slices.DeleteFunc(s.session.Keys.In(scope), func(binding keymap.Binding) bool {
		words := append([]string{string(scope), string(binding.Action), binding.Help}, binding.Keys...)
		return !s.filter.Matches(strings.Join(words, " "), nil)
	})
}

// Draw uses two columns when they fit.
func (s *Screen) Draw(width, height int) (block text.Block) {
	const twoColumnsFrom, keyWidth = 150, 19
	columnWidth := width
	if width >= twoColumnsFrom {
		columnWidth = width / 2
	}
	var lines []text.Line
	shown := 0
	for _, scope := range s.scopes {
		bindings := s.matching(scope)
		if len(bindings) == 0 {
			continue
		}
		shown += len(bindings)
		lines = append(lines, text.Of(text.Heading, " "+string(scope)))
		for _, binding := range bindings {
			keys := strings.Join(binding.Keys, " ")
			if keys == "" {
				keys = s.session.Keys.Key(binding.Action)
			}
			lines = append(lines, text.Wrap(text.Of(text.Accent, "  "+keys+" ").Join(text.Space(keyWidth-text.Width(keys)-3)), text.Plain, binding.Help, columnWidth-1)...)
		}
		lines = append(lines, nil)
	}
	if columnWidth < width && shown > 0 {
		half := len(lines) / 2
		half += slices.IndexFunc(lines[half:], func(line text.Line) bool { return line == nil }) + 1
		lines = text.Beside(text.Block{Lines: lines[:half]}, columnWidth-1, text.Dim, text.Block{Lines: lines[half:]}, half).Lines
	}
	block.Append(s.filter.Draw(shown, len(s.session.Keys.Bindings), width))
	block.Add(s.scroll.Window(lines, height-len(block.Lines))...)
	return block
}
