package fleet

import (
	"fmt"

	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// View draws the list, the pane, or both.
func (s *Screen) View() layout.Box { return s.sides().OnClick(s.click).OnWheel(s.wheel) }

func (s *Screen) sides() layout.Box {
	switch {
	case s.sideBySide && s.inPane:
		return s.area.Splice(s.list(), s.listWidth(), text.Accent, s.pane.View())
	case s.sideBySide:
		return s.area.Splice(s.list(), s.listWidth(), text.Dim, s.pane.View())
	case s.inPane:
		return s.pane.View()
	}
	return s.area.Block(s.list())
}

// list is drawn by hand; docs/screens.md has the measurements behind that.
func (s *Screen) list() text.Block {
	lines := []text.Line{s.titles()}
	if len(s.rows) == 0 {
		lines = s.emptyLines(s.listWidth())
	}
	from, to := s.cursor.Window()
	for index := from; index < to; index++ {
		lines = append(lines, s.rowLine(index, index-from))
	}
	room := max(s.area.Height-len(s.bottom.Lines), 0)
	block := text.Block{Lines: make([]text.Line, room)}
	copy(block.Lines, lines)
	block.Add(s.bottom.Lines...)
	if cursor := s.bottom.Cursor; cursor != nil {
		block.Cursor = &text.Point{X: cursor.X, Y: room + cursor.Y}
	}
	return block
}

func (s *Screen) titles() text.Line {
	arrow := "↑"
	if s.view.Descending {
		arrow = "↓"
	}
	line := text.Space(gutter)
	for _, column := range s.columns {
		title := text.Of(text.Heading, column.field.Title)
		// A long key's end says more than its start.
		if over := title.Width() - column.width; over > 0 {
			title = text.Of(text.Heading, "…").Join(title.Cut(over+1, title.Width()))
		}
		if s.isSortedBy(*column.field) {
			title = title.Add(text.Warn, arrow)
		}
		line = line.Join(title.Fit(column.width + s.density.gap))
	}
	return line.Cut(0, s.listWidth())
}

func (s *Screen) rowLine(index, y int) text.Line {
	width := s.listWidth()
	row := s.rows[index]
	if row.pool == nil {
		totals := text.Of(text.Dim, "  "+row.heading.Totals())
		return text.Of(text.Strong, " "+row.heading.Name).Clip(max(width-totals.Width(), width/5)).Join(totals)
	}
	hasCursor := index == s.cursor.Index
	pointer := text.Space(1)
	if hasCursor {
		pointer = text.Of(text.Accent, "▸")
	}
	mark := text.Space(gutter - 1)
	if s.shared.IsMarked(row.pool) {
		mark = text.Of(text.Marked, "◆ ")
	}
	// Appending to one slice spares a copy of the line for every cell.
	line := make(text.Line, 0, 2*len(s.columns)+4)
	line = append(line, pointer...)
	line = append(line, mark...)
	for i, column := range s.columns {
		cell := s.cells[column.index][y]
		if column.isShortVersion && len(cell) > 0 {
			cell = text.Of(cell[0].Role, release(cell))
		}
		cell = cell.Clip(column.width)
		line = append(line, cell...)
		if i < len(s.columns)-1 {
			line = append(line, text.Blanks(column.width+s.density.gap-cell.Width()))
		}
	}
	if hasCursor && !s.inPane {
		return line.Fit(width).Select()
	}
	return line
}

func (s *Screen) cell(field query.Field, pool *model.Pool) text.Line {
	if field.Key == stateKey {
		return s.stateCell(pool)
	}
	cell := field.Of(pool)
	_, isStale := s.shared.Fleet().Stale[pool.Key]
	role := text.Plain
	switch {
	case field.Key == nameKey && s.shared.IsMarked(pool):
		role = text.Marked
	case isStale || cell.Default:
		role = text.Dim
	case field.Key == nodesKey && pool.Ready().Known && pool.Ready().N < pool.Size().N:
		role = text.Warn
	}
	return text.Of(role, cell.String())
}

func (s *Screen) stateCell(pool *model.Pool) text.Line {
	fleet, now := s.shared.Fleet(), s.shared.Now()
	line := widget.State(pool)
	if stale, ok := fleet.Stale[pool.Key]; ok {
		return line.As(text.Dim).Add(text.Warn, " stale "+words.Age(now.Sub(stale.Read)))
	}
	operation, isActive := fleet.Active[pool.Key]
	switch {
	case operation.Status == model.Paused:
		return line.Add(text.Warn, " paused")
	case !isActive && pool.Unfinished != nil:
		return line.Add(text.Warn, " unfinished")
	case isActive && operation.Stalled(now):
		return line.Add(text.Warn, " stalled")
	case operation.Total > 0:
		return line.Add(text.Dim, fmt.Sprintf(" %d%%", min(operation.Done*100/operation.Total, 100)))
	case pool.State == model.Unknown:
		return line.Add(text.Dim, " "+pool.ProviderState)
	}
	return line
}
