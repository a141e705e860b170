package form

import (
	"cmp"
	"slices"

	"pooldeck/model/settings"
	"pooldeck/ui/widget"
)

// section is one group of settings, as it is shown.
type section struct {
	title string
	// grid is nil unless some of the fields stand in one. lines are the others.
	grid  *grid
	lines []*field
	// fields are all of them, in the order that tab visits them.
	fields []*field
}

// grid has a row of cells for each name. A cell is nil where the cloud has no such setting.
type grid struct {
	widget.Grid
	names []string
	cells [][]*field
}

// arrange sorts the fields into sections. It leaves f.fields in the table's order, which the edits keep.
func (f *Form) arrange() {
	if f.compact {
		f.sections = []*section{{lines: f.fields, fields: f.fields}}
		f.order = f.fields
		return
	}
	f.sections = nil
	f.order = nil
	for start := 0; start < len(f.fields); {
		end := start + 1
		for end < len(f.fields) && f.fields[end].row.Group == f.fields[start].row.Group {
			end++
		}
		next := newSection(f.fields[start:end])
		f.sections = append(f.sections, next)
		f.order = append(f.order, next.fields...)
		start = end
	}
}

func newSection(fields []*field) *section {
	s := &section{title: fields[0].row.Group, grid: newGrid(fields)}
	if s.grid != nil {
		s.fields = slices.DeleteFunc(slices.Concat(s.grid.cells...), func(cell *field) bool { return cell == nil })
	}
	others := slices.DeleteFunc(slices.Clone(fields), func(line *field) bool { return slices.Contains(s.fields, line) })
	s.lines = setFirst(others)
	s.fields = append(s.fields, s.lines...)
	return s
}

// newGrid is nil unless the fields' group has a grid, and some of them a place in it.
func newGrid(fields []*field) *grid {
	i := slices.IndexFunc(widget.Grids, func(layout widget.Grid) bool { return layout.Group == fields[0].row.Group })
	if i < 0 {
		return nil
	}
	made := &grid{Grid: widget.Grids[i]}
	var keys []string
	for _, line := range fields {
		if line.kind == valueField && made.Holds(line.key) {
			keys = append(keys, line.key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	made.names = made.Names(keys)
	for _, name := range made.names {
		cells := make([]*field, len(made.Columns))
		for x, column := range made.Columns {
			if index := indexOfValue(fields, column.Key(name)); index >= 0 {
				cells[x] = fields[index]
			}
		}
		made.cells = append(made.cells, cells)
	}
	return made
}

// setFirst puts the settings that had a value when the form opened before the others, so that no line moves as it
// is edited. The lines of one map or list stay together.
func setFirst(fields []*field) []*field {
	var set, unset []*field
	for start := 0; start < len(fields); {
		end := start + 1
		for end < len(fields) && fields[end].row.Key == fields[start].row.Key {
			end++
		}
		lines := slices.Clone(fields[start:end])
		slices.SortStableFunc(lines, func(a, b *field) int { return cmp.Compare(a.placeInSetting(), b.placeInSetting()) })
		if slices.ContainsFunc(lines, (*field).wasSet) {
			set = append(set, lines...)
		} else {
			unset = append(unset, lines...)
		}
		start = end
	}
	return append(set, unset...)
}

func (f *field) wasSet() bool { return f.original.Set || f.varies }

func (f *field) placeInSetting() int {
	if f.wasSet() {
		return 0
	}
	return 1
}

// find is a field's place in the grid. A nil grid holds none.
func (g *grid) find(line *field) (x, y int, found bool) {
	if g == nil {
		return 0, 0, false
	}
	for y, cells := range g.cells {
		if x := slices.Index(cells, line); x >= 0 {
			return x, y, true
		}
	}
	return 0, 0, false
}

// beyond is the nearest cell from a field in a direction, or nil.
func (g *grid) beyond(line *field, right, down int) *field {
	x, y, found := g.find(line)
	for found {
		x += right
		y += down
		if y < 0 || y >= len(g.cells) || x < 0 || x >= len(g.Columns) {
			break
		}
		if cell := g.cells[y][x]; cell != nil {
			return cell
		}
	}
	return nil
}

func (f *Form) sectionOf(line *field) *section {
	return f.sections[slices.IndexFunc(f.sections, func(s *section) bool { return slices.Contains(s.fields, line) })]
}

// OpenOn puts the cursor in the first of some groups that has a field which can be changed.
func (f *Form) OpenOn(groups []string) *Form {
	for _, group := range append(slices.Clone(groups), settings.GroupSize) {
		i := slices.IndexFunc(f.order, func(line *field) bool { return line.row.Group == group && line.locked == "" })
		if i >= 0 {
			f.current = slices.Index(f.fields, f.order[i])
			break
		}
	}
	return f
}
