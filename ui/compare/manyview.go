package compare

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
)

const (
	// cursorWidth is what the list puts before a row's first line.
	cursorWidth = 2
	// A value's share of the pools is a bar and a count.
	shareBarWidth = 5
	shareWidth    = shareBarWidth + 4
)

// View draws the settings.
func (m *Many) View() layout.Box { return m.list.View() }

func (m *Many) layout(area layout.Area) {
	const narrowestKey, narrowestCell, widestCell = 8, 20, 44
	m.keyWidth = narrowestKey
	for _, row := range m.rows {
		m.keyWidth = max(m.keyWidth, min(text.Width(row.Key)+2, area.Width*3/10))
	}
	room := max(area.Width-cursorWidth-m.keyWidth, 1)
	m.shownPools = min(max(room/narrowestCell, 1), len(m.pools))
	m.first = min(m.first, len(m.pools)-m.shownPools)
	byValue := m.shownPools < len(m.pools) && !m.prefersColumns
	m.cellWidth = min(room/m.shownPools, widestCell)
	if byValue {
		m.cellWidth = min(room*2/5, widestCell)
	}
	if byValue != m.byValue {
		m.byValue = byValue
		m.fillList()
	}
	m.list.Layout(area, m.heading(), m.details(area))
}

func (m *Many) heading() []text.Line {
	title := text.Of(text.Heading, " Compare").
		Add(text.Plain, fmt.Sprintf("  %d pools, %s", len(m.pools), countOf(len(m.rows), m.showAll)))
	if !m.byValue && m.shownPools < len(m.pools) {
		title = title.Add(text.Accent, fmt.Sprintf("  pools %d-%d; %s and %s move",
			m.first+1, m.first+m.shownPools, m.shared.Key(keymap.PrevTab), m.shared.Key(keymap.NextTab)))
	}
	lines := []text.Line{title}
	if caveat := compare.Caveat(m.pools); caveat != "" {
		lines = append(lines, text.Of(text.Warn, " "+caveat))
	}
	names := text.Space(cursorWidth).Join(text.Of(text.Heading, "SETTING").Fit(m.keyWidth))
	if m.byValue {
		return append(lines, names.Join(text.Of(text.Heading, "VALUE").Fit(m.cellWidth)).Add(text.Heading, "POOLS"))
	}
	clusters := text.Space(cursorWidth + m.keyWidth)
	for _, pool := range m.pools[m.first : m.first+m.shownPools] {
		clusters = clusters.Join(text.Of(text.Dim, pool.Cluster).Fit(m.cellWidth))
		names = names.Join(text.Of(text.Heading, pool.Name).Fit(m.cellWidth))
	}
	return append(lines, clusters, names)
}

// details names every pool that has the value under the cursor.
func (m *Many) details(area layout.Area) layout.Box {
	const usualHeight = 4
	selected, ok := m.list.Selected()
	if !ok || !m.byValue {
		return layout.Box{}
	}
	var names []string
	for _, pool := range selected.variant.Pools {
		names = append(names, pool.Short())
	}
	lines := []text.Line{text.Of(text.Strong, " "+selected.Key).Add(text.Plain, "  "+selected.variant.Cell.String())}
	lines = append(lines, text.Wrap(text.Space(1), text.Plain, strings.Join(names, ", "), area.Width-1)...)
	panel := area.Panel(area.Lines(lines...))
	return panel.Fit(min(max(panel.Height(), usualHeight), area.Height*2/3))
}

// nameOf leaves out the part of a pool's name that all the compared pools share.
func (m *Many) nameOf(pool *model.Pool) string {
	switch {
	case !slices.ContainsFunc(m.pools, func(other *model.Pool) bool { return other.Name != pool.Name }):
		return pool.Cluster
	case !slices.ContainsFunc(m.pools, func(other *model.Pool) bool { return !other.SameCluster(pool) }):
		return pool.Name
	}
	return pool.Short()
}

// manyRows describes settings to the list.
type manyRows struct{ *Many }

func (manyRows) Same(a, b manyRow) bool { return a.Key == b.Key && a.place == b.place }

// Searchable is the same for all of a setting's variants, so that they stay together.
func (manyRows) Searchable(row manyRow) (string, *model.Pool) { return searchable(row.Row), nil }

func searchable(row compare.Row) string {
	parts := []string{row.Key}
	for _, cell := range row.Cells {
		parts = append(parts, cell.String())
	}
	return strings.Join(parts, " ")
}

func (r manyRows) Row(row manyRow, area layout.Area) []text.Line {
	columns := []column{keyColumn(row.Row, r.keyWidth)}
	if !r.byValue {
		for _, cell := range row.Cells[r.first : r.first+r.shownPools] {
			columns = append(columns, wrapped(valueRole(row.Row, cell), cell.String(), r.cellWidth))
		}
		return underCursor(beside(columns...))
	}
	if row.place > 0 {
		columns[0].lines = nil
	}
	cell := row.variant.Cell
	room := max(area.Width-cursorWidth-r.keyWidth-r.cellWidth, 1)
	columns = append(columns,
		wrapped(valueRole(row.Row, cell), cell.String(), r.cellWidth),
		column{room, []text.Line{r.share(row).Join(r.holders(row, room-shareWidth))}})
	return underCursor(beside(columns...))
}

// underCursor lines a row's further lines up with its first.
func underCursor(lines []text.Line) []text.Line {
	return append(lines[:1:1], text.Indent(cursorWidth, lines[1:])...)
}

// share is a bar of how many of the pools have a value. The odd ones out stand out.
func (r manyRows) share(row manyRow) text.Line {
	count := len(row.variant.Pools)
	filled := max(count*shareBarWidth/len(r.pools), 1)
	role := text.Warn
	if row.place == 0 {
		role = text.Accent
	}
	return text.Of(role, strings.Repeat("█", filled)).
		Add(text.Dim, strings.Repeat("░", shareBarWidth-filled)).
		Add(role, fmt.Sprintf(" %2d ", count))
}

// holders names as many of a value's pools as fit, and counts the rest.
func (r manyRows) holders(row manyRow, width int) text.Line {
	pools := row.variant.Pools
	if len(pools) == len(r.pools) {
		return text.Of(text.Dim, "all")
	}
	var names []string
	for _, pool := range pools {
		names = append(names, r.nameOf(pool))
	}
	for shown := len(names); ; shown-- {
		line := text.Of(text.Plain, strings.Join(names[:shown], ", "))
		if shown < len(names) {
			line = line.Add(text.Dim, fmt.Sprintf(" +%d", len(names)-shown))
		}
		if line.Width() <= width || shown == 1 {
			return line
		}
	}
}
