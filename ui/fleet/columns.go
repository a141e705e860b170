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
	clusterKey = "cluster"
	versionKey = "version"
	machineKey = "machine"
	// shortVersionKey is no field's. It holds the width of versions without their builds.
	shortVersionKey = "short version"
)

const widestColumn = 30

var (
	// essentialKeys are the columns that are kept however narrow the screen.
	essentialKeys = []string{nameKey, stateKey, nodesKey}
	// expendableKeys are default columns, in the order that they give way on a narrow screen.
	expendableKeys = []string{"location", machineKey, versionKey, "range", "provider"}
)

// column is one of the view's columns that has a place on screen.
type column struct {
	field *query.Field
	// index is its place among the view's columns.
	index int
	width int
	// kept is set for an essential column, the newest, and the one that the list is sorted by.
	kept           bool
	isShortVersion bool
}

// columnWidths holds each field's width by key. A column narrows only for a new filter,
// so that the layout stays still.
type columnWidths map[string]int

// widen makes room for some of a field's cells.
func (w columnWidths) widen(field query.Field, cells []text.Line) {
	titleWidth := text.Width(field.Title)
	whole, short := 0, 0
	for _, cell := range cells {
		whole = max(whole, cell.Width())
		if field.Key == versionKey {
			short = max(short, text.Width(release(cell)))
		}
	}
	w[field.Key] = max(w[field.Key], titleWidth, min(whole, widestColumn))
	if field.Key == versionKey {
		w[shortVersionKey] = max(w[shortVersionKey], titleWidth, min(short, widestColumn))
	}
}

// measureFleet widens the columns for a sample of the pools, so that scrolling seldom moves them.
func (s *Screen) measureFleet() {
	const sample = 200
	pools := s.shown
	for _, field := range s.view.Columns {
		var cells []text.Line
		for i := 0; i < len(pools); i += len(pools)/sample + 1 {
			cells = append(cells, s.cell(field, pools[i]))
		}
		s.widest.widen(field, cells)
	}
}

// measureAfresh gives other columns the room that the pools which are no longer shown needed.
func (s *Screen) measureAfresh() {
	clear(s.widest)
	s.measureFleet()
}

// crowdedOut lists the keys of the columns that the operator added and that there is no room for.
func (s *Screen) crowdedOut() []string {
	if s.inPane {
		return nil // the list has given way to the open pool
	}
	var keys []string
	for i, field := range s.view.Columns {
		if !s.hasPlace(i) && !slices.Contains(query.DefaultColumns, field.Key) {
			keys = append(keys, field.Key)
		}
	}
	return keys
}
