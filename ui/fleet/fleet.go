// Package fleet is the first screen: the list of pools, with the detail pane beside it when there is room.
package fleet

import (
	"cmp"
	"slices"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/detail"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// row is a pool, or the heading of a group.
type row struct {
	pool    *model.Pool
	heading *query.Group
}

// Screen is the fleet list.
type Screen struct {
	session  *screen.Session
	view     query.View
	problems bool

	// ordered is the whole fleet in the view's order, so that a filter's keystroke need not sort.
	ordered []*model.Pool
	shown   []*model.Pool
	// undecided counts the pools that the query can neither take nor leave.
	undecided int
	rows      []row
	cursor    widget.Cursor
	// settled is set once the operator has moved, or the fleet has loaded. Until then the cursor stays on top.
	settled bool
	widths  map[string]int

	filter     *filter
	pane       *detail.Pane
	inPane     bool
	hidePane   bool
	sideBySide bool
}

// New shows a view.
func New(session *screen.Session, view query.View) *Screen {
	return &Screen{session: session, view: view, pane: detail.NewPane(session), widths: map[string]int{}}
}

// View is what the list shows now.
func (s *Screen) View() query.View { return s.view }

// Show replaces the view.
func (s *Screen) Show(view query.View) {
	s.view, s.inPane = view, false
	s.measure(s.ordered)
	s.reorder()
}

// FleetChanged keeps the cursor on its pool.
func (s *Screen) FleetChanged() {
	if pools := s.session.Fleet.Pools; len(pools) != len(s.ordered) || len(pools) == 0 {
		s.measure(pools)
	}
	s.reorder()
	s.settled = s.settled || len(s.rows) > 0 && !s.session.Fleet.Loading()
}

func (s *Screen) reorder() {
	s.ordered = append(s.ordered[:0], s.session.Fleet.Pools...)
	s.view.Order(s.ordered)
	s.refilter(false)
}

// refilter rebuilds the rows. If the cursor's pool is not among them, it goes to the top or stays by its neighbour.
func (s *Screen) refilter(orTop bool) {
	was := s.Selected()
	s.shown, s.undecided = s.shown[:0], 0
	for _, pool := range s.ordered {
		if s.problems && !s.session.Fleet.Troubled(pool, s.session.Now) {
			continue
		}
		switch s.view.Query.Judge(pool) {
		case query.Yes:
			s.shown = append(s.shown, pool)
		case query.Unknown:
			s.undecided++
		}
	}
	s.rows = s.rows[:0]
	groups := []query.Group{{Pools: s.shown}}
	if s.view.Group != "" {
		groups = s.view.Groups(s.shown)
	}
	for i, group := range groups {
		if s.view.Group != "" {
			s.rows = append(s.rows, row{heading: &groups[i]})
		}
		for _, pool := range group.Pools {
			s.rows = append(s.rows, row{pool: pool})
		}
	}
	index := slices.IndexFunc(s.rows, func(r row) bool { return was != nil && r.pool != nil && r.pool.Key == was.Key })
	if !s.settled || index < 0 && orTop {
		s.cursor, index = widget.Cursor{}, 0
	}
	s.cursor.Keep(index, len(s.rows))
	s.leaveHeading(1)
	if s.inPane && was != nil && s.session.Fleet.Find(was.Key) == nil {
		s.inPane = false
		s.session.Say(text.Warn, was.Short()+" is gone.")
	}
	s.follow(was)
}

func (s *Screen) leaveHeading(direction int) {
	if i := s.cursor.Index; i < len(s.rows) && s.rows[i].pool == nil {
		if i == 0 {
			direction = 1
		}
		s.cursor.Index += direction
	}
}

// follow points the pane at the cursor's pool or, while it has the focus, at the pool that it had:
// an open pool that leaves the filter must not turn into its neighbour under the operator's hands.
func (s *Screen) follow(was *model.Pool) {
	pool := s.underCursor()
	if s.inPane && was != nil {
		pool = s.session.Fleet.Find(was.Key)
	}
	s.pane.Glance = !s.inPane
	s.pane.Point(pool, s.inPane || s.sideBySide)
}

func (s *Screen) underCursor() *model.Pool {
	if s.cursor.Index < len(s.rows) {
		return s.rows[s.cursor.Index].pool
	}
	return nil
}

// Selected is the pool that actions apply to.
func (s *Screen) Selected() *model.Pool {
	if s.inPane {
		return s.pane.Selected()
	}
	return s.underCursor()
}

// InPane reports whether one pool is open, so that marks do not apply.
func (s *Screen) InPane() bool { return s.inPane }

// Resize says how wide the screen is.
func (s *Screen) Resize(width int) {
	if wide := width >= sideBySideFrom && !s.hidePane; wide != s.sideBySide {
		s.sideBySide = wide
		s.follow(s.Selected())
	}
}

// Scopes are the same whichever side has the focus.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool, keymap.List, keymap.Detail}
}

// Hints name what is most useful now.
func (s *Screen) Hints() []keymap.Action {
	switch {
	case s.filter != nil:
		return nil
	case s.inPane:
		return s.pane.Hints()
	case len(s.session.Marks) > 1:
		return []keymap.Action{keymap.Edit, keymap.ComparePool, keymap.Mark, keymap.Back, keymap.Help}
	}
	return []keymap.Action{keymap.Filter, keymap.Open, keymap.Edit, keymap.Scale, keymap.ShowRollouts, keymap.Help,
		keymap.ShowAudit, keymap.Mark, keymap.Problems, keymap.SortNext, keymap.Palette, keymap.Quit}
}

// ShowYAML opens the cursor's pool on its YAML.
func (s *Screen) ShowYAML() {
	s.focusPane(true)
	s.pane.ShowYAML()
}

func (s *Screen) focusPane(focused bool) {
	pool := s.Selected()
	s.inPane, s.settled = focused && pool != nil, true
	s.follow(pool)
}

// Act does the list's actions, or the pane's while it has the focus.
func (s *Screen) Act(action keymap.Action) bool {
	if s.inPane {
		switch {
		case s.pane.Act(action):
			return true
		case action == keymap.Pane && !s.sideBySide:
			return s.pane.Act(keymap.NextTab)
		case action == keymap.Pane || action == keymap.Back || action == keymap.Quit:
			s.focusPane(false)
			return true
		}
	}
	before := s.cursor.Index
	if s.cursor.Move(action, len(s.rows)) {
		s.settled = true
		s.leaveHeading(cmp.Or(cmp.Compare(s.cursor.Index, before), 1))
		s.follow(nil)
		return true
	}
	switch action {
	case keymap.Open, keymap.Pane:
		s.focusPane(true)
	case keymap.NextTab, keymap.PrevTab:
		return s.sideBySide && s.pane.Act(action)
	case keymap.Filter:
		s.startFilter()
	case keymap.Back:
		s.clear()
	case keymap.Problems:
		s.problems = !s.problems
		s.refilter(true)
	case keymap.MarkAll:
		s.markAll()
	case keymap.TogglePane:
		s.hidePane = !s.hidePane
	default:
		return s.arrange(action)
	}
	return true
}

func (s *Screen) clear() {
	if len(s.session.Marks) > 0 {
		clear(s.session.Marks)
		return
	}
	s.view.Query, s.problems = query.Query{}, false
	s.refilter(false)
}

func (s *Screen) markAll() {
	all := !slices.ContainsFunc(s.shown, func(pool *model.Pool) bool { return !s.session.Marks[pool.Key] })
	if !all && !s.session.Fleet.Complete() {
		s.session.Say(text.Warn, "Some sources are unread, so the list may lack pools; mark them one by one.")
		return
	}
	undecided := s.view.Query.Undecided(s.ordered)
	if unread := slices.IndexFunc(undecided, func(u query.Undecided) bool { return u.Unread != "" }); !all && unread >= 0 {
		s.session.Say(text.Warn, "The list may lack pools; mark them one by one. "+undecided[unread].Pool.Short()+": "+undecided[unread].Reason())
		return
	}
	for _, pool := range s.shown {
		if delete(s.session.Marks, pool.Key); !all {
			s.session.Marks[pool.Key] = true
		}
	}
}

// arrange does the actions that sort and group.
func (s *Screen) arrange(action keymap.Action) bool {
	view := &s.view
	sorted := slices.IndexFunc(view.Columns, func(f query.Field) bool { return view.Sort != nil && f.Key == view.Sort.Key })
	sortBy := func(name string) {
		field, _ := s.session.Catalog.Field(name)
		view.Descending = view.Sort != nil && view.Sort.Key == field.Key && !view.Descending
		view.Sort = &field
	}
	switch action {
	case keymap.SortNext, keymap.SortPrev:
		// One more place than there are columns: address order.
		places, step := len(view.Columns)+1, map[keymap.Action]int{keymap.SortNext: 1, keymap.SortPrev: -1}[action]
		if next := (sorted + 1 + step + places) % places; next == 0 {
			view.Sort, view.Descending = nil, false
		} else {
			view.Sort, view.Descending = new(view.Columns[next-1]), false
		}
	case keymap.SortReverse:
		if view.Descending = !view.Descending; view.Sort == nil {
			field, _ := s.session.Catalog.Field("id")
			view.Sort = &field
		}
	case keymap.SortName:
		sortBy("name")
	case keymap.SortState:
		sortBy("state")
	case keymap.Group:
		groupings := append([]string{""}, query.Groupings...)
		view.Group = groupings[(slices.Index(groupings, view.Group)+1)%len(groupings)]
	default:
		return false
	}
	s.settled = true
	s.reorder()
	return true
}

// ToggleColumn adds a column, or removes it if it is there.
func (s *Screen) ToggleColumn(field query.Field) {
	columns := slices.DeleteFunc(slices.Clone(s.view.Columns), func(f query.Field) bool { return f.Key == field.Key && !essential(f) })
	if len(columns) == len(s.view.Columns) && !slices.ContainsFunc(columns, func(f query.Field) bool { return f.Key == field.Key }) {
		columns = append(columns, field)
	}
	s.view.Columns = columns
	s.measure(s.ordered)
	s.reorder()
}
