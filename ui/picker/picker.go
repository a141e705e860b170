// Package picker is a dialog that narrows a list as you type. The palette is one.
package picker

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Item is one choice.
type Item struct {
	Name, Note string
	// Unavailable says why it cannot be chosen. It stays in the list all the same.
	Unavailable string
	Choose      func()
}

// Picker is the dialog.
type Picker struct {
	Title string
	// Waiting is shown in place of the list until it is cleared.
	Waiting string
	// Other, if set, makes an item of text that names none. It may return one without a Choose.
	Other func(typed string) Item

	session *screen.Session
	items   []Item
	shown   []Item
	input   *widget.Input
	cursor  widget.Cursor
}

// Open shows a picker.
func Open(session *screen.Session, title string, items []Item) *Picker {
	p := &Picker{Title: title, session: session, input: widget.NewInput("")}
	p.Set(items)
	session.Push(p)
	return p
}

// Set replaces the choices.
func (p *Picker) Set(items []Item) {
	p.items, p.Waiting = items, ""
	typed := strings.ToLower(strings.TrimSpace(p.input.Value()))
	rank := func(item Item) int {
		name := strings.ToLower(item.Name)
		return slices.Index([]bool{name == typed, strings.HasPrefix(name, typed), strings.Contains(name, typed), strings.Contains(strings.ToLower(item.Note), typed)}, true)
	}
	p.shown = slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return rank(item) < 0 })
	slices.SortStableFunc(p.shown, func(a, b Item) int { return rank(a) - rank(b) })
	if p.Other != nil && typed != "" && (len(p.shown) == 0 || rank(p.shown[0]) > 1) {
		if other := p.Other(strings.TrimSpace(p.input.Value())); other.Choose != nil {
			p.shown = slices.Insert(p.shown, 0, other)
		} else if other.Name != "" && len(p.shown) == 0 {
			p.shown = []Item{other}
		}
	}
	p.cursor = widget.Cursor{}
}

// Prefill types text for the operator to go on with.
func (p *Picker) Prefill(typed string) {
	p.input.Set(typed)
	p.Set(p.items)
}

// Type takes every key.
func (p *Picker) Type(msg tea.Msg) bool {
	switch widget.KeyName(msg) {
	case "esc":
		p.session.Pop(p)
	case "down", "tab", "ctrl+n":
		p.cursor.Move(keymap.Down, len(p.shown))
	case "up", "shift+tab", "ctrl+p":
		p.cursor.Move(keymap.Up, len(p.shown))
	case "enter":
		if len(p.shown) > 0 && p.shown[p.cursor.Index].Unavailable == "" {
			p.session.Pop(p)
			p.shown[p.cursor.Index].Choose()
		}
	default:
		if waiting := p.Waiting; p.input.Update(msg) {
			p.Set(p.items)
			p.Waiting = waiting
		}
	}
	return true
}

// Scopes is empty: every key is text or moves the cursor.
func (*Picker) Scopes() []keymap.Scope { return nil }

// Act does nothing.
func (*Picker) Act(keymap.Action) bool { return false }

// Hints is empty; the dialog names its keys itself.
func (*Picker) Hints() []keymap.Action { return nil }

// Width is that of the dialog.
func (*Picker) Width(available int) int { return min(available, 70) }

// Draw draws the dialog.
func (p *Picker) Draw(width, height int) (block text.Block) {
	const mostRows = 12
	block.Add(text.Of(text.Heading, p.Title).Spread(text.Of(text.Dim, "↑↓ move  enter choose  esc close"), width))
	line, x := p.input.Draw(width - 2)
	block.AddAt(text.Of(text.Accent, ": ").Join(line), x+2)
	nameWidth := 0
	for _, item := range p.shown {
		nameWidth = max(nameWidth, min(text.Width(item.Name)+2, width-2))
	}
	var reason []text.Line
	if len(p.shown) > 0 && p.shown[p.cursor.Index].Unavailable != "" {
		reason = text.Wrap(nil, text.Warn, p.shown[p.cursor.Index].Unavailable, width)
	}
	from, to := p.cursor.Window(len(p.shown), min(height-2-len(reason), mostRows))
	for i := from; i < to; i++ {
		role := text.Plain
		if p.shown[i].Unavailable != "" {
			role = text.Dim
		}
		block.Add(p.cursor.Row(i, text.Of(role, p.shown[i].Name).Fit(nameWidth).Add(text.Dim, p.shown[i].Note), width))
	}
	switch {
	case p.Waiting != "":
		block.Add(text.Wrap(text.Space(2), text.Dim, p.Waiting, width)...)
	case len(p.shown) == 0:
		block.Add(text.Of(text.Dim, "  Nothing matches."))
	}
	block.Add(reason...)
	return block
}
