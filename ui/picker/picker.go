// Package picker is a dialog that narrows a list as you type. The palette is one.
package picker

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

// Item is one choice.
type Item struct {
	Name, Note string
	// Unavailable says why it cannot be chosen. It stays in the list all the same.
	Unavailable string
	// Request is made when it is chosen.
	Request tea.Msg
}

// Picker is the dialog.
type Picker struct {
	title string
	// status is shown below the items.
	status string
	items  []Item
	// unlisted is nil unless text that names no item can be chosen too.
	unlisted func(typed string) Item

	input  *widget.Input
	shown  []Item
	cursor widget.Cursor
	area   layout.Area
}

// New offers items.
func New(title string, items []Item) *Picker { return NewOpenEnded(title, items, nil) }

// NewOpenEnded also offers what unlisted makes of text that names no item.
func NewOpenEnded(title string, items []Item, unlisted func(typed string) Item) *Picker {
	p := &Picker{title: title, unlisted: unlisted, input: widget.NewInput("")}
	p.Set(items, "")
	return p
}

// Set replaces the items, and the status that says why there are none yet.
func (p *Picker) Set(items []Item, status string) {
	p.items = items
	p.status = status
	p.narrow()
}

// How well an item matches what was typed, best first.
const (
	wholeName = iota
	startOfName
	partOfName
	partOfNote
	noMatch
)

// rank takes the typed text in lower case.
func rank(item Item, typed string) int {
	name := strings.ToLower(item.Name)
	switch {
	case name == typed:
		return wholeName
	case strings.HasPrefix(name, typed):
		return startOfName
	case strings.Contains(name, typed):
		return partOfName
	case strings.Contains(strings.ToLower(item.Note), typed):
		return partOfNote
	}
	return noMatch
}

func (p *Picker) narrow() {
	typed := strings.TrimSpace(p.input.Value())
	lower := strings.ToLower(typed)
	p.cursor = widget.Cursor{}
	p.shown = slices.DeleteFunc(slices.Clone(p.items), func(item Item) bool { return rank(item, lower) == noMatch })
	slices.SortStableFunc(p.shown, func(a, b Item) int { return rank(a, lower) - rank(b, lower) })

	namesAnItem := len(p.shown) > 0 && rank(p.shown[0], lower) <= startOfName
	if p.unlisted == nil || typed == "" || namesAnItem {
		return
	}
	other := p.unlisted(typed)
	if other.Unavailable == "" || len(p.shown) == 0 {
		p.shown = slices.Insert(p.shown, 0, other)
	}
}

// Update moves, narrows and chooses.
func (p *Picker) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.KeyMsg:
		return p.key(msg)
	case screen.LayoutMsg:
		const headHeight, mostRows = 2, 12
		p.area = msg.Area
		p.cursor.Layout(len(p.shown), min(p.area.Height-headHeight-len(p.notes()), mostRows))
	}
	return screen.Reply{}
}

func (p *Picker) key(key screen.KeyMsg) screen.Reply {
	switch key.Name {
	case "esc":
		return screen.Close()
	case "down", "tab", "ctrl+n":
		p.cursor.Move(keymap.Down, len(p.shown))
	case "up", "shift+tab", "ctrl+p":
		p.cursor.Move(keymap.Up, len(p.shown))
	case "enter":
		if len(p.shown) > 0 && p.selected().Unavailable == "" {
			return screen.Ask(screen.CloseMsg{}, p.selected().Request)
		}
	default:
		edited := p.input.Update(key)
		if edited {
			p.narrow()
		}
	}
	return screen.Reply{}
}

func (p *Picker) selected() Item { return p.shown[p.cursor.Index] }

// Takes every key.
func (*Picker) Takes(screen.KeyMsg) bool { return true }

// Scopes is empty: every key is text or moves the cursor.
func (*Picker) Scopes() []keymap.Scope { return nil }

// Hints is empty; the dialog names its keys itself.
func (*Picker) Hints() []keymap.Action { return nil }

// DialogWidth is that of a small dialog.
func (*Picker) DialogWidth(available int) int { return min(available, 70) }

// View draws the title, the input and the items.
func (p *Picker) View() layout.Box {
	width := p.area.Width
	title := text.Of(text.Heading, p.title).Spread(text.Of(text.Dim, "↑↓ move  enter choose  esc close"), width)
	input := p.input.Prompted(text.Of(text.Accent, ": "), nil, width)
	return layout.Stack(p.area.Lines(title), p.area.Block(input), p.area.Lines(p.rows()...), p.area.Lines(p.notes()...))
}

func (p *Picker) rows() []text.Line {
	nameWidth := 0
	for _, item := range p.shown {
		nameWidth = max(nameWidth, min(text.Width(item.Name)+2, p.area.Width-2))
	}
	var rows []text.Line
	from, to := p.cursor.Window()
	for i := from; i < to; i++ {
		item := p.shown[i]
		role := text.Plain
		if item.Unavailable != "" {
			role = text.Dim
		}
		row := text.Of(role, item.Name).Fit(nameWidth).Add(text.Dim, item.Note)
		rows = append(rows, p.cursor.Row(i, row, p.area.Width))
	}
	return rows
}

// notes say why there is nothing to choose, or why the selected item cannot be chosen.
func (p *Picker) notes() []text.Line {
	switch {
	case p.status != "":
		return text.Wrap(text.Space(2), text.Dim, p.status, p.area.Width)
	case len(p.shown) == 0:
		return []text.Line{text.Of(text.Dim, "  Nothing matches.")}
	case p.selected().Unavailable != "":
		return text.Wrap(nil, text.Warn, p.selected().Unavailable, p.area.Width)
	}
	return nil
}
