package fleet

import (
	"slices"
	"strings"

	"pooldeck/ui/text"
)

// density is how tightly the columns are set.
type density struct {
	gap int
	// shortens leaves out what the pane has in full: the vendor's build of a version, and the end of a long
	// list of machine types.
	shortens bool
}

// densities are in order of preference.
var densities = []density{{gap: 2}, {gap: 2, shortens: true}, {gap: 1, shortens: true}}

// fitColumns chooses the columns that are on screen, and their density.
func (s *Screen) fitColumns(room int) {
	s.columns = nil
	for i, density := range densities {
		columns := density.choose(s.allColumns(density), room)
		// Tighter rows are harder to read, so they must gain something worth that.
		sparesNames := s.density.width(s.columns) > room
		hasMachine := slices.ContainsFunc(columns, func(c column) bool { return c.field.Key == machineKey })
		gainsColumn := len(columns) > len(s.columns) && (density.gap > 1 || hasMachine)
		if i == 0 || sparesNames || gainsColumn {
			s.columns = columns
			s.density = density
		}
		allFit := len(columns) == len(s.view.Columns) && density.width(columns) <= room
		if allFit || s.inPane {
			break
		}
	}
	s.columns = s.density.squeeze(s.columns, room, s.newestColumn)
}

func (s *Screen) allColumns(density density) []column {
	const usualMachineWidth = 16
	columns := make([]column, len(s.view.Columns))
	for i, field := range s.view.Columns {
		isWanted := s.isSortedBy(field) || field.Key == s.newestColumn
		kept := isWanted && !s.inPane || slices.Contains(essentialKeys, field.Key)
		columns[i] = column{field: &s.view.Columns[i], index: i, width: s.widest[field.Key], kept: kept}
		if s.isSortedBy(field) {
			columns[i].width = max(columns[i].width, text.Width(field.Title+"↑"))
		}
		switch {
		case !density.shortens || isWanted:
		case field.Key == versionKey:
			columns[i].width = s.widest[shortVersionKey]
			columns[i].isShortVersion = true
		case field.Key == machineKey:
			columns[i].width = min(columns[i].width, usualMachineWidth)
		}
	}
	return columns
}

// choose drops columns until the rest nearly fit.
func (d density) choose(columns []column, room int) []column {
	const squeezable = 20
	for _, key := range expendableKeys {
		if d.width(columns) > room {
			columns = slices.DeleteFunc(columns, func(c column) bool { return c.field.Key == key && !c.kept })
		}
	}
	for i := len(columns) - 1; i >= 0 && d.width(columns) > room+squeezable; i-- {
		if !columns[i].kept {
			columns = slices.Delete(columns, i, i+1)
		}
	}
	return columns
}

func (d density) width(columns []column) int {
	total := -d.gap
	for _, column := range columns {
		total += column.width + d.gap
	}
	return total
}

// squeeze narrows the names first, then drops what may be dropped, and only then narrows anything.
func (d density) squeeze(columns []column, room int, newestKey string) []column {
	const narrowestName = 10
	isLongName := func(c column) bool {
		return c.field.Key != stateKey && c.field.Key != newestKey && c.width > narrowestName
	}
	for d.width(columns) > room {
		widestName := widestOf(columns, isLongName)
		droppable := slices.IndexFunc(columns, func(c column) bool { return !c.kept })
		widest := widestOf(columns, func(c column) bool { return c.width > 1 })
		switch {
		case widestName >= 0:
			columns[widestName].width--
		case droppable >= 0:
			columns = slices.Delete(columns, droppable, droppable+1)
		case widest >= 0:
			columns[widest].width--
		default:
			return columns
		}
	}
	return columns
}

// release is 1.33.4 for a cell of 1.33.4-gke.100.
func release(cell text.Line) string {
	if len(cell) == 0 {
		return ""
	}
	version := cell[0].Content()
	if end := strings.IndexByte(version, '-'); end > 0 {
		return version[:end]
	}
	return version
}

// widestOf is the index of the widest eligible column, or -1.
func widestOf(columns []column, eligible func(column) bool) int {
	widest := -1
	for i, column := range columns {
		if eligible(column) && (widest < 0 || column.width > columns[widest].width) {
			widest = i
		}
	}
	return widest
}
