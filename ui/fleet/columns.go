package fleet

import (
	"slices"

	"pooldeck/model/query"
	"pooldeck/ui/text"
)

// The keys of the query fields that the list treats specially.
const (
	nameKey    = "name"
	stateKey   = "state"
	nodesKey   = "nodes"
	addressKey = "id"
)

const (
	columnGap    = 2
	widestColumn = 30
)

var (
	// essentialKeys are the columns that are kept however narrow the screen.
	essentialKeys = []string{nameKey, stateKey, nodesKey}
	// expendableKeys are default columns, in the order that they give way on a narrow screen.
	expendableKeys = []string{"location", "machine", "version", "range", "provider"}
)

// column is one of the view's columns that has a place on screen.
type column struct {
	field query.Field
	// index is its place among the view's columns.
	index int
	width int
	// kept is set for an essential column, the newest, and the one that the list is sorted by.
	kept bool
}

// columnWidths holds each field's width by key. A column never narrows, so that the layout stays still.
type columnWidths map[string]int

func (w columnWidths) widen(field query.Field, cell text.Line) {
	titleWidth := text.Width(field.Title) + 1 // with room for the sort arrow
	w[field.Key] = max(w[field.Key], titleWidth, min(cell.Width(), widestColumn))
}

// measureFleet widens the columns for a sample of the pools, so that scrolling seldom moves them.
func (s *Screen) measureFleet() {
	const sample = 200
	pools := s.shared.Fleet().Pools
	for _, field := range s.view.Columns {
		for i := 0; i < len(pools); i += len(pools)/sample + 1 {
			s.widest.widen(field, s.cell(field, pools[i]))
		}
	}
}

// fitColumns drops columns until the rest nearly fit, and then squeezes those.
func (s *Screen) fitColumns(room int) []column {
	const squeezable = 20
	columns := make([]column, len(s.view.Columns))
	for i, field := range s.view.Columns {
		kept := slices.Contains(essentialKeys, field.Key) || s.isSortedBy(field) || field.Key == s.newestColumn
		columns[i] = column{field: field, index: i, width: s.widest[field.Key], kept: kept}
	}
	for _, key := range expendableKeys {
		if totalWidth(columns) > room {
			columns = slices.DeleteFunc(columns, func(c column) bool { return c.field.Key == key && !c.kept })
		}
	}
	for i := len(columns) - 1; i >= 0 && totalWidth(columns) > room+squeezable; i-- {
		if !columns[i].kept {
			columns = slices.Delete(columns, i, i+1)
		}
	}
	return squeeze(columns, room)
}

func totalWidth(columns []column) int {
	total := -columnGap
	for _, column := range columns {
		total += column.width + columnGap
	}
	return total
}

// squeeze narrows the names first, then drops what may be dropped, and only then narrows anything.
func squeeze(columns []column, room int) []column {
	const narrowestName = 10
	for totalWidth(columns) > room {
		widestName := widestOf(columns, func(c column) bool { return c.field.Key != stateKey && c.width > narrowestName })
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

// crowdedOut lists the keys of the columns that the operator added and that there is no room for.
func (s *Screen) crowdedOut() []string {
	var keys []string
	for i, field := range s.view.Columns {
		if !s.hasPlace(i) && !slices.Contains(query.DefaultColumns, field.Key) {
			keys = append(keys, field.Key)
		}
	}
	return keys
}
