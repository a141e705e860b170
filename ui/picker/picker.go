// Package picker is a dialog that narrows a list as you type. The palette is one.
package picker

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/widget"
)

// Item is one choice.
type Item struct {
	Name, Note string
	// Key is the key that does the same, and Keywords are further words to find it by.
	Key, Keywords string
	// IsOn ticks it.
	IsOn bool
	// Caution says in a phrase why it may not apply. It is shown in place of the note.
	Caution string
	// Unavailable says why it cannot be chosen. It stays in the list all the same.
	Unavailable string
	// Request is made when it is chosen.
	Request tea.Msg
}

// Picker is the dialog.
type Picker struct {
	// Search, if set, finds further items once something has been typed, among too many to list.
	Search func(Words) []Item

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

// GoToTicked moves the cursor to the first ticked item, unless the operator has begun to type.
func (p *Picker) GoToTicked() {
	ticked := slices.IndexFunc(p.shown, func(item Item) bool { return item.IsOn })
	if ticked >= 0 && p.input.Value() == "" {
		p.cursor.Index = ticked
	}
}

func (p *Picker) narrow() {
	typed := strings.TrimSpace(p.input.Value())
	words := newWords(typed)
	candidates := p.items
	if p.Search != nil && typed != "" {
		candidates = slices.Concat(p.items, p.Search(words))
	}
	var byRank [NoMatch + 1][]Item
	for _, item := range candidates {
		rank := words.Rank(NewEntry(item.Name, item.Note+" "+item.Keywords))
		byRank[rank] = append(byRank[rank], item)
	}
	p.shown = slices.Concat(byRank[:NoMatch]...)
	// The cursor starts on the best item that can be chosen, unless one was named.
	p.cursor = widget.Cursor{}
	if typed == "" {
		p.cursor.Index = max(slices.IndexFunc(p.shown, func(item Item) bool { return item.Unavailable == "" }), 0)
	}

	namesAnItem := len(byRank[wholeName])+len(byRank[startOfName]) > 0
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
		const mostRows = 12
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
	case "pgdown":
		p.cursor.Move(keymap.PageDown, len(p.shown))
	case "pgup":
		p.cursor.Move(keymap.PageUp, len(p.shown))
	case "enter":
		return screen.Ask(p.choose()...)
	default:
		p.edit(key)
	}
	return screen.Reply{}
}

func (p *Picker) edit(key screen.KeyMsg) {
	// A picker is always filtering, so the key that starts a filter elsewhere is no part of the text.
	if key.Text == "/" && p.input.Value() == "" {
		return
	}
	edited := p.input.Update(key)
	if edited {
		p.narrow()
	}
}

func (p *Picker) choose() []tea.Msg {
	if len(p.shown) == 0 || p.selected().Unavailable != "" {
		return nil
	}
	return []tea.Msg{screen.CloseMsg{}, p.selected().Request}
}

func (p *Picker) selected() Item { return p.shown[p.cursor.Index] }

// Takes every key.
func (*Picker) Takes(screen.KeyMsg) bool { return true }

// Scopes is empty: every key is text or moves the cursor.
func (*Picker) Scopes() []keymap.Scope { return nil }

// Hints is empty; the dialog names its keys itself.
func (*Picker) Hints() []keymap.Action { return nil }

// DialogWidth is that of a small dialog, and larger on a wide screen.
func (*Picker) DialogWidth(available int) int { return min(available, max(available*3/5, 70), 96) }
