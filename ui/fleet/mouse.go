package fleet

import (
	tea "charm.land/bubbletea/v2"

	"pooldeck/ui/layout"
	"pooldeck/ui/text"
)

// inPaneAt is a position within the pane, if it is on the pane.
func (s *Screen) inPaneAt(at text.Point) (within text.Point, isOnPane bool) {
	if !s.sideBySide {
		return at, s.inPane
	}
	at.X -= s.listWidth() + 1
	return at, at.X >= 0
}

// click sorts by a column or selects a row. A double click opens the row.
func (s *Screen) click(click layout.Click) []tea.Msg {
	if within, isOnPane := s.inPaneAt(click.Point); isOnPane {
		wasOnTab := s.pane.ClickAt(within)
		if !wasOnTab && !s.inPane && s.filter == nil {
			s.focusPane()
		}
		return nil
	}
	from, to := s.cursor.Window()
	index := from + click.Y - titleHeight
	switch {
	case click.Y < titleHeight:
		s.sortByColumnAt(click.X)
	case index < to && s.rows[index].pool != nil:
		s.cursor.Index = index
		s.settled = true
		s.inPane = false
		if click.IsDouble && s.filter == nil {
			s.focusPane()
		}
	}
	return nil
}

func (s *Screen) sortByColumnAt(x int) {
	left := gutter
	for _, column := range s.columns {
		if x >= left && x < left+column.width+s.density.gap {
			s.sortBy(new(*column.field))
			s.settled = true
			s.reorder()
			return
		}
		left += column.width + s.density.gap
	}
}

// wheel scrolls whichever side it is over. An open pool stays open.
func (s *Screen) wheel(at text.Point, rows int) {
	if _, isOnPane := s.inPaneAt(at); isOnPane || s.inPane {
		s.pane.ScrollBy(rows)
		return
	}
	s.cursor.MoveBy(rows, len(s.rows))
	s.settled = true
	s.leaveHeading(rows < 0)
}
