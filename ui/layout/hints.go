package layout

import (
	"slices"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"

	"pooldeck/ui/text"
)

// Hint is a key and a word for what it does.
type Hint struct {
	Key, Label  string
	Unavailable bool
}

// HintBar is a row of as many hints as fit.
type HintBar struct {
	area  Area
	hints []Hint
	drawn Box
}

// Set replaces the hints. They seldom change from one key to the next, so the row is kept.
func (b *HintBar) Set(area Area, hints []Hint) {
	if area == b.area && slices.Equal(hints, b.hints) {
		return
	}
	b.area = area
	b.hints = hints
	if area.Width < 2 {
		b.drawn = area.Lines(nil) // Bubbles takes a width of zero for no limit
		return
	}
	var bindings []key.Binding
	for _, hint := range hints {
		role := text.Accent
		if hint.Unavailable {
			role = text.Dim
		}
		name := area.Theme.Render(text.Of(role, hint.Key))
		label := area.Theme.Render(text.Of(text.Dim, hint.Label))
		bindings = append(bindings, key.NewBinding(key.WithKeys(hint.Key), key.WithHelp(name, label)))
	}
	bar := help.Model{ShortSeparator: "  "}
	bar.SetWidth(area.Width - 1)
	b.drawn = rendered(" "+bar.ShortHelpView(bindings), nil)
}

// View draws the row.
func (b *HintBar) View() Box { return b.drawn }
