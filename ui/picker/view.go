package picker

import (
	"cmp"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/ui/layout"
	"pooldeck/ui/text"
)

// headHeight is the title and the input.
const headHeight = 2

// View draws the title, the input and the items.
func (p *Picker) View() layout.Box {
	width := p.area.Width
	title := text.Of(text.Heading, p.title).Spread(text.Of(text.Dim, "↑↓ move  enter choose  esc close"), width)
	var position text.Line
	if from, to := p.cursor.Window(); to-from < len(p.shown) {
		position = text.Of(text.Dim, fmt.Sprintf("%d/%d", p.cursor.Index+1, len(p.shown)))
	}
	input := p.input.Prompted(text.Of(text.Accent, ": "), position, width)
	rows := p.area.Lines(p.rows()...).OnClick(p.click)
	return layout.Stack(p.area.Lines(title), p.area.Block(input), rows, p.area.Lines(p.notes()...)).OnWheel(p.wheel)
}

// click selects an item. A double click chooses it.
func (p *Picker) click(click layout.Click) []tea.Msg {
	from, _ := p.cursor.Window()
	// The dialog may have moved since the first click, since its height follows the selected item's notes.
	isOnSelected := p.cursor.Index == from+click.Y
	p.cursor.Index = from + click.Y
	if click.IsDouble && isOnSelected {
		return p.choose()
	}
	return nil
}

func (p *Picker) wheel(_ text.Point, rows int) { p.cursor.MoveBy(rows, len(p.shown)) }

func (p *Picker) rows() []text.Line {
	const gap = 2
	from, to := p.cursor.Window()
	nameWidth, keyWidth := 0, 0
	for _, item := range p.shown[from:to] {
		nameWidth = max(nameWidth, min(text.Width(item.Name)+gap, p.area.Width-gap))
		if item.Key != "" {
			keyWidth = max(keyWidth, text.Width(item.Key)+gap)
		}
	}
	hasTicks := slices.ContainsFunc(p.items, func(item Item) bool { return item.IsOn })
	var rows []text.Line
	for i := from; i < to; i++ {
		item := p.shown[i]
		var row text.Line
		if hasTicks {
			row = tick(item.IsOn)
		}
		name, key := text.Of(text.Plain, item.Name), text.Of(text.Accent, item.Key)
		note := text.Of(text.Dim, item.Note)
		if reason := cmp.Or(item.Caution, item.Unavailable); reason != "" {
			name, key = name.As(text.Dim), key.As(text.Dim)
			note = text.Of(text.Dim, "· "+reason)
		}
		rows = append(rows, p.cursor.Row(i, row.Join(name.Fit(nameWidth), key.Fit(keyWidth), note), p.area.Width))
	}
	return rows
}

func tick(isOn bool) text.Line {
	if isOn {
		return text.Of(text.Good, "✔ ")
	}
	return text.Space(2)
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
	case p.selected().Caution != "":
		return text.Wrap(nil, text.Warn, p.selected().Caution, p.area.Width)
	}
	return nil
}
