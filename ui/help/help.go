// Package help shows the keymap.
package help

import (
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the help screen.
type Screen struct {
	session *screen.Session
	scopes  []keymap.Scope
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
	session.Push(&Screen{session: session, scopes: scopes})
}

// Scopes are those of a page to read.
func (*Screen) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Global, keymap.Move} }

// Hints name the way out.
func (*Screen) Hints() []keymap.Action {
	return []keymap.Action{keymap.Down, keymap.PageDown, keymap.Back}
}

// Act scrolls, and closes on the help key.
func (s *Screen) Act(action keymap.Action) bool {
	if action == keymap.Help {
		s.session.Pop(s)
		return true
	}
	return s.scroll.Move(action)
}

// Draw uses two columns when they fit.
func (s *Screen) Draw(width, height int) (block text.Block) {
	const twoColumnsFrom, keyWidth = 150, 19
	columnWidth := width
	if width >= twoColumnsFrom {
		columnWidth = width / 2
	}
	var lines []text.Line
	for _, scope := range s.scopes {
		lines = append(lines, text.Of(text.Heading, " "+string(scope)))
		for _, binding := range s.session.Keys.In(scope) {
			keys := strings.Join(binding.Keys, " ")
			if keys == "" {
				keys = s.session.Keys.Key(binding.Action)
			}
			lines = append(lines, text.Wrap(text.Of(text.Accent, "  "+keys+" ").Join(text.Space(keyWidth-text.Width(keys)-3)), text.Plain, binding.Help, columnWidth-1)...)
		}
		lines = append(lines, nil)
	}
	if columnWidth < width {
		half := len(lines) / 2
		half += slices.IndexFunc(lines[half:], func(line text.Line) bool { return line == nil }) + 1
		lines = text.Beside(text.Block{Lines: lines[:half]}, columnWidth-1, text.Dim, text.Block{Lines: lines[half:]}, half).Lines
	}
	block.Add(s.scroll.Window(lines, height)...)
	return block
}
