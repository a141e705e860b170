package form

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/layout"
	"pooldeck/ui/picker"
	"pooldeck/ui/text"
)

// goTo leaves the focused line, adding the entry that was typed on it.
func (f *Form) goTo(line *field) {
	f.addTypedEntry()
	f.focus(slices.Index(f.fields, line))
}

// neighbour is the field that a moving action leads to. All of them wrap round.
func (f *Form) neighbour(action keymap.Action) *field {
	switch action {
	case keymap.NextField:
		return f.after(f.focused(), 1)
	case keymap.PrevField:
		return f.after(f.focused(), -1)
	case keymap.FieldBelow:
		return f.below(f.focused(), 1)
	case keymap.FieldAbove:
		return f.below(f.focused(), -1)
	}
	here := f.sectionOf(f.focused())
	index := slices.Index(f.sections, here)
	switch {
	case action == keymap.NextGroup:
		index++
	case f.focused() == here.fields[0]:
		index--
	}
	return f.sections[(index+len(f.sections))%len(f.sections)].fields[0]
}

func (f *Form) after(line *field, step int) *field {
	return f.order[(slices.Index(f.order, line)+step+len(f.order))%len(f.order)]
}

// below keeps to a grid's column, and from its end leaves the grid.
func (f *Form) below(line *field, step int) *field {
	grid := f.sectionOf(line).grid
	if cell := grid.beyond(line, 0, step); cell != nil {
		return cell
	}
	for range f.order {
		line = f.after(line, step)
		if _, _, isInGrid := grid.find(line); !isInGrid {
			break
		}
	}
	return line
}

// across is the cell that a key leads to sideways, or nil. Once a cell is being edited, the key moves within it.
func (f *Form) across(key string) *field {
	grid := f.sectionOf(f.focused()).grid
	switch {
	case f.isEditing:
		return nil
	case key == "left":
		return grid.beyond(f.focused(), -1, 0)
	case key == "right":
		return grid.beyond(f.focused(), 1, 0)
	}
	return nil
}

// click goes to a field, a cell or a section.
func (f *Form) click(click layout.Click) []tea.Msg {
	if click.IsDouble {
		return nil // the first click may have moved the rows
	}
	f.closing = false
	row := f.rows[f.top+click.Y]
	target := row.field
	switch row.kind {
	case headingRow:
		target = row.section.fields[0]
	case gridRow:
		nameWidth, cellWidth := f.gridWidths(row.section.grid)
		cells := row.section.grid.cells[row.index]
		target = cells[min(max(click.X-gutter-nameWidth, 0)/cellWidth, len(cells)-1)]
	}
	if target != nil && target != f.focused() {
		f.goTo(target)
	}
	return nil
}

// wheel moves as the arrows do, but stops at either end.
func (f *Form) wheel(_ text.Point, rows int) {
	step := 1
	if rows < 0 {
		step = -1
	}
	f.closing = false
	line := f.focused()
	for range rows * step {
		next := f.below(line, step)
		wrapsRound := (slices.Index(f.order, next)-slices.Index(f.order, line))*step < 0
		if !wrapsRound {
			line = next
		}
	}
	f.goTo(line)
}

// fieldPicker finds a field by any words of its names, its section or its help.
func (f *Form) fieldPicker() *picker.Picker {
	var items []picker.Item
	for _, line := range f.order {
		if line.kind == itemField {
			continue
		}
		keywords := []string{line.row.Group}
		for _, alias := range line.row.Aliases {
			keywords = append(keywords, alias.Key)
		}
		items = append(items, picker.Item{
			Name:     line.key,
			Note:     line.row.Help,
			Keywords: strings.Join(keywords, " "),
			Request:  goToFieldMsg{form: f.id, field: line},
		})
	}
	return picker.New("Go to a field", items)
}
