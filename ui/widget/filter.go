package widget

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/text"
)

// Filter narrows a screen's rows as its text is typed. Enter keeps it and esc clears it.
type Filter struct {
	catalog *query.Catalog
	changed func()

	// input is nil unless the filter is being typed.
	input *Input
	// text and terms are the last input that could be read; mistake is why the present one cannot.
	text    string
	terms   []filterTerm
	mistake error
}

// NewFilter calls changed whenever other rows may match. With a catalog it takes fleet query terms too.
func NewFilter(catalog *query.Catalog, changed func()) *Filter {
	return &Filter{catalog: catalog, changed: changed}
}

// Typing reports whether keys go to the filter.
func (f *Filter) Typing() bool { return f.input != nil }

// Active reports whether the filter may hide rows.
func (f *Filter) Active() bool { return len(f.terms) > 0 }

// Matches reports whether a row passes. Its pool is nil if it has none.
func (f *Filter) Matches(row string, pool *model.Pool) bool { return matchesAll(f.terms, row, pool) }

// Act starts or clears the filter, and reports whether the action was one of those.
func (f *Filter) Act(action keymap.Action) bool {
	switch {
	case action == keymap.Filter:
		f.input = NewInput(f.text)
	case action == keymap.Back && f.Active():
		f.apply("")
	default:
		return false
	}
	return true
}

// Type takes keys while the filter is being typed, except those that move the cursor.
func (f *Filter) Type(msg tea.Msg) bool {
	if f.input == nil {
		return false
	}
	switch KeyName(msg) {
	case "up", "down", "pgup", "pgdown":
		return false
	case "enter":
		if f.mistake == nil {
			f.input = nil
		}
	case "esc":
		f.input = nil
		f.apply("")
	default:
		// The text is already refused as too long, and each further key of a huge paste would cost more.
		if f.mistake != nil && Printable(msg) && len(f.input.Value()) > query.MaxLength {
			return true
		}
		edited := f.input.Update(msg)
		if edited {
			f.apply(f.input.Value())
		}
	}
	return true
}

// apply leaves the last good result on screen while the text has a mistake.
func (f *Filter) apply(typed string) {
	terms, err := parseFilter(typed, f.catalog)
	f.mistake = err
	if err != nil {
		return
	}
	f.text, f.terms = typed, terms
	f.changed()
}

// Hints adds the filter's key to a screen's own, which are of no use while it is being typed.
func (f *Filter) Hints(actions ...keymap.Action) []keymap.Action {
	if f.Typing() {
		return nil
	}
	return append(actions, keymap.Filter, keymap.Back, keymap.Help)
}

// Draw shows the filter and how many rows match, or nothing when there is no filter.
func (f *Filter) Draw(shown, total, width int) (block text.Block) {
	if !f.Typing() && !f.Active() {
		return block
	}
	const roomForKeysFrom, gap = 70, 2
	prompt := text.Of(text.Heading, " / ")
	count := text.Of(text.Plain, fmt.Sprintf("%d of %d match ", shown, total))
	if f.Typing() && width >= roomForKeysFrom {
		count = text.Of(text.Dim, "enter keeps  esc clears  ").Join(count)
	}
	room := max(width-prompt.Width()-count.Width()-gap, 1)
	if f.Typing() {
		typed, x := f.input.Draw(room)
		block.AddAt(prompt.Join(typed).Spread(count, width), prompt.Width()+x)
	} else {
		block.Add(prompt.Join(text.Of(text.Strong, f.text).Clip(room)).Spread(count, width))
	}
	if f.mistake != nil {
		block.Add(text.Wrap(text.Of(text.Bad, " ✖ "), text.Warn, f.mistake.Error(), width)...)
	}
	if shown == 0 && total > 0 {
		block.Add(nil, text.Of(text.Dim, "  Nothing matches."))
	}
	return block
}
