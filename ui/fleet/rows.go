package fleet

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/widget"
)

// row is a pool, or the heading of a group.
type row struct {
	pool    *model.Pool
	heading *query.Group
}

func (s *Screen) underCursor() *model.Pool {
	if s.cursor.Index >= len(s.rows) {
		return nil
	}
	return s.rows[s.cursor.Index].pool
}

// reorder sorts the fleet afresh. If the cursor's pool has left the list, the cursor goes to its neighbour.
func (s *Screen) reorder() {
	s.ordered = append(s.ordered[:0], s.shared.Fleet().Pools...)
	s.view.Order(s.ordered)
	index := s.rebuildRows()
	s.placeCursor(index)
}

// refilter applies a new query. If that leaves out the cursor's pool, the cursor goes to the top.
func (s *Screen) refilter() {
	index := s.rebuildRows()
	if index < 0 {
		s.cursor = widget.Cursor{}
	}
	s.placeCursor(index)
}

// rebuildRows returns the row that the cursor's pool is in now, or -1.
func (s *Screen) rebuildRows() int {
	was := s.Selected()
	s.selectPools()
	s.rows = s.rows[:0]
	if s.view.Group == "" {
		s.addRows(s.shown)
	} else {
		for _, group := range s.view.Groups(s.shown) {
			s.rows = append(s.rows, row{heading: &group})
			s.addRows(group.Pools)
		}
	}
	if was == nil {
		return -1
	}
	return slices.IndexFunc(s.rows, func(r row) bool { return r.pool != nil && r.pool.Key == was.Key })
}

func (s *Screen) addRows(pools []*model.Pool) {
	for _, pool := range pools {
		s.rows = append(s.rows, row{pool: pool})
	}
}

func (s *Screen) selectPools() {
	s.shown = s.shown[:0]
	s.undecided = 0
	for _, pool := range s.ordered {
		if s.problemsOnly && !s.shared.Fleet().Troubled(pool, s.shared.Now()) {
			continue
		}
		switch s.view.Query.Judge(pool) {
		case query.Yes:
			s.shown = append(s.shown, pool)
		case query.Unknown:
			s.undecided++
		}
	}
}

func (s *Screen) placeCursor(index int) {
	if s.settled {
		s.cursor.Keep(index, len(s.rows))
	} else {
		s.cursor = widget.Cursor{}
	}
	s.leaveHeading(false)
}

// leaveHeading moves the cursor off a group's heading, to the pool below it or the one above.
func (s *Screen) leaveHeading(upwards bool) {
	isOnHeading := len(s.rows) > 0 && s.underCursor() == nil
	switch {
	case !isOnHeading:
	case upwards && s.cursor.Index > 0:
		s.cursor.Index--
	default:
		s.cursor.Index++
	}
}
