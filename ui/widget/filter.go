package widget

import (
	"fmt"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Filter narrows a screen's rows as its text is typed. Enter keeps it and esc clears it.
// The zero value takes only words.
type Filter struct {
	// Catalog, if set, lets it take fleet query terms too.
	Catalog *query.Catalog

	// input is nil unless the filter is being typed.
	input *FilterInput
	// text and terms are the last input that could be read; mistake is why the present one cannot.
	text    string
	terms   []filterTerm
	mistake error
}

// Active reports whether the filter may hide rows.
func (f *Filter) Active() bool { return len(f.terms) > 0 }

// Matches reports whether a row passes. Its pool is nil if it has none.
func (f *Filter) Matches(row string, pool *model.Pool) bool { return matchesAll(f.terms, row, pool) }

// Takes keys while the filter is being typed, except those that move the cursor.
func (f *Filter) Takes(key screen.KeyMsg) bool { return f.input != nil && f.input.Takes(key) }

// Act starts or clears the filter, and reports whether the action was one of those.
func (f *Filter) Act(action keymap.Action) bool {
	switch {
	case action == keymap.Filter:
		f.input = NewFilterInput(f.text)
	case action == keymap.Back && f.Active():
		f.apply("")
	default:
		return false
	}
	return true
}

// Type edits the filter.
func (f *Filter) Type(key screen.KeyMsg) {
	switch key.Name {
	case "enter":
		if f.mistake == nil {
			key.History.Add(f.text)
			f.input = nil
		}
	case "esc":
		f.input = nil
		f.apply("")
	default:
		f.input.Update(key)
		f.apply(f.input.Value())
	}
}

// apply leaves the last good result on screen while the text has a mistake.
func (f *Filter) apply(typed string) {
	terms, err := parseFilter(typed, f.Catalog)
	f.mistake = err
	if err == nil {
		f.text = typed
		f.terms = terms
	}
}

// Hints adds the filter's key to a screen's own, which are of no use while it is being typed.
func (f *Filter) Hints(actions ...keymap.Action) []keymap.Action {
	if f.input != nil {
		return FilterHints()
	}
	return append(actions, keymap.Filter, keymap.Back, keymap.Help)
}

// View shows the filter and how many rows match, or nothing when there is no filter.
func (f *Filter) View(shown, total, width int) text.Block {
	const roomForKeysFrom, gap = 70, 2
	prompt := text.Of(text.Heading, " / ")
	count := text.Of(text.Plain, fmt.Sprintf("%d of %d match ", shown, total))
	var block text.Block
	switch {
	case f.input != nil:
		if width >= roomForKeysFrom {
			count = text.Of(text.Dim, "enter keeps  esc clears  ").Join(count)
		}
		block = f.input.Prompted(prompt, count, width)
	case f.Active():
		room := max(width-prompt.Width()-count.Width()-gap, 1)
		block.Add(prompt.Join(text.Of(text.Strong, f.text).Clip(room)).Spread(count, width))
	default:
		return block
	}
	if f.mistake != nil {
		block.Add(text.Wrap(text.Of(text.Bad, " ✖ "), text.Warn, f.mistake.Error(), width)...)
	}
	if shown == 0 && total > 0 {
		block.Add(nil, text.Of(text.Dim, "  Nothing matches."))
	}
	return block
}
