package fleet

import (
	"slices"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

const sourcesUnread = "Some sources are unread, so the list may lack pools; mark them one by one."

// act offers an action to the pane if that has the focus, and then to the list.
func (s *Screen) act(action keymap.Action) screen.Reply {
	if s.inPane {
		reply := s.actInPane(action)
		if !reply.Passed {
			return reply
		}
	}
	before := s.cursor.Index
	moved := s.cursor.Move(action, len(s.rows))
	if !moved {
		return s.actInList(action)
	}
	s.settled = true
	s.leaveHeading(s.cursor.Index < before)
	return screen.Reply{}
}

func (s *Screen) actInPane(action keymap.Action) screen.Reply {
	if action == keymap.Pane && !s.sideBySide {
		action = keymap.NextTab // there is no list on screen to go to
	}
	reply := s.pane.Update(screen.ActionMsg{Action: action})
	leaves := action == keymap.Pane || action == keymap.Back || action == keymap.Quit
	if reply.Passed && leaves {
		s.inPane = false
		return screen.Reply{}
	}
	return reply
}

func (s *Screen) actInList(action keymap.Action) screen.Reply {
	switch action {
	case keymap.Open, keymap.Pane:
		s.focusPane()
	case keymap.YAML:
		s.focusPane()
		return s.offerToPane(action, s.inPane)
	case keymap.NextTab, keymap.PrevTab:
		return s.offerToPane(action, s.sideBySide)
	case keymap.Filter:
		s.startQuery()
	case keymap.Back:
		return s.clear()
	case keymap.Problems:
		if !s.problemsOnly {
			return screen.Pass() // for the root to open the problems screen
		}
		s.problemsOnly = false
		s.refilter()
	case keymap.MarkAll:
		return s.markAll()
	case keymap.TogglePane:
		s.hidePane = !s.hidePane
	default:
		return s.arrange(action)
	}
	return screen.Reply{}
}

func (s *Screen) offerToPane(action keymap.Action, isOnScreen bool) screen.Reply {
	if !isOnScreen {
		return screen.Pass()
	}
	return s.pane.Update(screen.ActionMsg{Action: action})
}

func (s *Screen) focusPane() {
	pool := s.Selected()
	s.settled = true
	s.inPane = pool != nil
	s.pane.Show(pool, s.inPane)
	if s.view.Query.NamesNodes() {
		s.pane.ShowNode(s.view.Query.MatchesNode)
	}
}

// clear drops the marks or, if there are none, the filter.
func (s *Screen) clear() screen.Reply {
	if s.shared.MarkCount() > 0 {
		return screen.Ask(screen.ClearMarksMsg{})
	}
	s.showOnly(query.Query{})
	return screen.Reply{}
}

// markAll refuses while the list may lack pools, since a batch would then silently leave them out.
func (s *Screen) markAll() screen.Reply {
	anyUnmarked := slices.ContainsFunc(s.shown, func(pool *model.Pool) bool { return !s.shared.IsMarked(pool) })
	if !anyUnmarked {
		return screen.Ask(screen.MarkMsg{Pools: s.shown, Marked: false})
	}
	if !s.shared.Fleet().Complete() {
		return screen.Say(text.Warn, sourcesUnread)
	}
	for _, undecided := range s.view.Query.Undecided(s.ordered) {
		if undecided.Unread != "" {
			cause := undecided.Pool.Short() + ": " + undecided.Reason()
			return screen.Say(text.Warn, "The list may lack pools; mark them one by one. "+cause)
		}
	}
	return screen.Ask(screen.MarkMsg{Pools: s.shown, Marked: true})
}

// arrange does the actions that sort and group.
func (s *Screen) arrange(action keymap.Action) screen.Reply {
	switch action {
	case keymap.SortNext:
		s.sortByNeighbour(1)
	case keymap.SortPrev:
		s.sortByNeighbour(-1)
	case keymap.SortReverse:
		s.view.Descending = !s.view.Descending
		if s.view.Sort == nil {
			s.view.Sort = s.builtInField(addressKey)
		}
	case keymap.SortName:
		s.sortBy(s.builtInField(nameKey))
	case keymap.SortState:
		s.sortBy(s.builtInField(stateKey))
	case keymap.Group:
		groupings := append([]string{""}, query.Groupings...)
		next := slices.Index(groupings, s.view.Group) + 1
		s.view.Group = groupings[next%len(groupings)]
	default:
		return screen.Pass()
	}
	s.settled = true
	s.reorder()
	return screen.Reply{}
}

func (s *Screen) builtInField(key string) *query.Field {
	field, _ := s.catalog.Field(key) // every catalog has it
	return &field
}

// sortBy reverses the order if the list is sorted by the field already.
func (s *Screen) sortBy(field *query.Field) {
	s.view.Descending = s.isSortedBy(*field) && !s.view.Descending
	s.view.Sort = field
}

func (s *Screen) isSortedBy(field query.Field) bool {
	return s.view.Sort != nil && s.view.Sort.Key == field.Key
}

// sortByNeighbour steps through the columns. Before the first and after the last comes address order.
func (s *Screen) sortByNeighbour(step int) {
	places := len(s.view.Columns) + 1
	current := slices.IndexFunc(s.view.Columns, s.isSortedBy) + 1
	next := (current + step + places) % places
	s.view.Descending = false
	s.view.Sort = nil
	if next > 0 {
		s.view.Sort = new(s.view.Columns[next-1])
	}
}
