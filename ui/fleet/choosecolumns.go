package fleet

import (
	"slices"

	"pooldeck/model/query"
)

// Column is one that is on, for the picker of columns.
type Column struct {
	Key string
	// IsVisible is false when there is no room for it, and IsEssential is set when it cannot be removed.
	IsVisible, IsEssential bool
}

// Columns lists those that are on.
func (s *Screen) Columns() []Column {
	var columns []Column
	for i, field := range s.view.Columns {
		isEssential := slices.Contains(essentialKeys, field.Key)
		columns = append(columns, Column{Key: field.Key, IsVisible: s.hasPlace(i), IsEssential: isEssential})
	}
	return columns
}

// hasPlace reports whether one of the view's columns is on screen.
func (s *Screen) hasPlace(index int) bool {
	return slices.ContainsFunc(s.columns, func(c column) bool { return c.index == index })
}

// toggleColumn removes a column that is on screen, and brings any other there.
func (s *Screen) toggleColumn(field query.Field) {
	index := slices.IndexFunc(s.view.Columns, func(other query.Field) bool { return other.Key == field.Key })
	switch {
	case index < 0:
		s.view.Columns = append(slices.Clone(s.view.Columns), field)
	case s.hasPlace(index) && !slices.Contains(essentialKeys, field.Key):
		s.view.Columns = slices.Delete(slices.Clone(s.view.Columns), index, index+1)
		return
	}
	s.newestColumn = field.Key
	s.inPane = false
	s.measureFleet()
}
