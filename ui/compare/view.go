package compare

import (
	"fmt"

	"pooldeck/keymap"
	"pooldeck/model/compare"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
)

// columns are the pools that fit on screen, from first up to last, after a column of keys.
type columns struct {
	first, last         int
	keyWidth, cellWidth int
}

// View draws the pools' names, and their settings below.
func (s *Screen) View() layout.Box { return layout.Stack(s.head, s.pager.View()) }

func (s *Screen) layout(area layout.Area) {
	columns := s.fit(area.Width)
	s.head = area.Lines(s.heading(columns)...)
	var rows []layout.Box
	for _, row := range s.rows {
		rows = append(rows, columns.row(area, row))
	}
	s.pager.SetBox(area.Without(s.head), layout.Stack(rows...))
}

func (s *Screen) fit(width int) columns {
	const narrowestKey, narrowestCell, widestCell = 8, 18, 44
	keyWidth := min(narrowestKey, width)
	for _, row := range s.rows {
		keyWidth = max(keyWidth, min(text.Width(row.Key)+3, width*2/5))
	}
	room := width - keyWidth
	count := min(max(room/narrowestCell, 1), len(s.pools)-s.first)
	return columns{first: s.first, last: s.first + count, keyWidth: keyWidth, cellWidth: min(room/count, widestCell)}
}

func (s *Screen) heading(c columns) []text.Line {
	noun := "difference"
	if s.showAll {
		noun = "setting"
	}
	title := text.Of(text.Heading, " Compare").Add(text.Plain, "  "+words.Plural(len(s.rows), noun))
	if c.last-c.first < len(s.pools) {
		title = title.Add(text.Accent, fmt.Sprintf("  pools %d-%d of %d; %s and %s move",
			c.first+1, c.last, len(s.pools), s.shared.Key(keymap.PrevTab), s.shared.Key(keymap.NextTab)))
	}
	lines := []text.Line{title}
	if caveat := compare.Caveat(s.pools); caveat != "" {
		lines = append(lines, text.Of(text.Warn, " "+caveat))
	}
	clusters := text.Space(c.keyWidth)
	names := text.Space(c.keyWidth)
	for _, pool := range s.pools[c.first:c.last] {
		clusters = clusters.Join(text.Of(text.Dim, pool.Cluster).Fit(c.cellWidth))
		names = names.Join(text.Of(text.Heading, pool.Name).Fit(c.cellWidth))
	}
	return append(lines, clusters, names)
}

// row wraps long values, so that a difference is never cut off.
func (c columns) row(area layout.Area, row compare.Row) layout.Box {
	keyRole := text.Dim
	if row.Differs {
		keyRole = text.Plain
	}
	cells := []layout.Cell{{Width: c.keyWidth, Lines: text.Wrap(text.Space(1), keyRole, row.Key, c.keyWidth-1)}}
	for _, cell := range row.Cells[c.first:c.last] {
		role := text.Strong
		if cell.Default || !cell.Value.Set || !row.Differs {
			role = text.Dim
		}
		cells = append(cells, layout.Cell{Width: c.cellWidth, Lines: text.Wrap(nil, role, cell.String(), c.cellWidth-1)})
	}
	return area.Row(cells)
}
