// Package fleet is the first screen: the list of pools, with the detail pane beside it when there is room.
package fleet

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/detail"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// ShowViewMsg replaces what the list shows.
type ShowViewMsg struct{ View query.View }

// ToggleColumnMsg brings a column on screen, or removes it if it is there.
type ToggleColumnMsg struct{ Field query.Field }

// OnlyProblemsMsg narrows the list to the pools that have problems.
type OnlyProblemsMsg struct{}

// Screen is the fleet list.
type Screen struct {
	shared       screen.Shared
	catalog      *query.Catalog
	view         query.View
	problemsOnly bool

	// ordered is the whole fleet in the view's order, so that a filter's keystroke need not sort.
	ordered []*model.Pool
	shown   []*model.Pool
	// undecided counts the pools that the query can neither take nor leave.
	undecided int
	rows      []row
	cursor    widget.Cursor
	// settled is set once the operator has moved, or the fleet has loaded. Until then the cursor stays on top.
	settled bool
	// newestColumn is the key of the column that the operator last asked for. Others give way to it.
	newestColumn string
	// filter is nil unless a query is being typed.
	filter *filter

	pane     *detail.Pane
	inPane   bool
	hidePane bool

	// The rest is worked out by layout.
	area       layout.Area
	sideBySide bool
	widest     columnWidths
	columns    []column
	density    density
	// cells has each of the view's columns, with a cell for each row in the cursor's window.
	cells  [][]text.Line
	bottom text.Block
}

// New shows a view.
func New(shared screen.Shared, catalog *query.Catalog, view query.View, pane *detail.Pane) *Screen {
	return &Screen{shared: shared, catalog: catalog, view: view, pane: pane, widest: columnWidths{}}
}

// Showing is what the list shows now.
func (s *Screen) Showing() query.View { return s.view }

// Selected is the pool that actions apply to.
func (s *Screen) Selected() *model.Pool {
	if s.inPane {
		return s.pane.Selected()
	}
	return s.underCursor()
}

// SelectedNode is the one in the open pool's Nodes tab, or "".
func (s *Screen) SelectedNode() string { return s.pane.SelectedNode() }

// Viewed is the pane's pool, while the pane is on screen.
func (s *Screen) Viewed() *model.Pool {
	if s.inPane || s.sideBySide {
		return s.pane.Selected()
	}
	return nil
}

// NeedsPods is for a filter, a column or an order that needs nodes or pods.
func (s *Screen) NeedsPods() screen.PodsNeed {
	if !s.view.NeedsUsage() {
		return screen.PodsNeed{}
	}
	return screen.NeedPodsOf(s.view.Query)
}

// GroupsInView are those of the pane, while it is on screen.
func (s *Screen) GroupsInView() []string {
	if s.Viewed() == nil {
		return nil
	}
	return s.pane.GroupsInView()
}

// InPane reports whether one pool is open, so that marks do not apply.
func (s *Screen) InPane() bool { return s.inPane }

// Scopes are the same whichever side has the focus.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool, keymap.List, keymap.Detail}
}

// Hints name what is most useful now.
func (s *Screen) Hints() []keymap.Action {
	switch {
	case s.filter != nil:
		return widget.FilterHints()
	case s.inPane:
		return s.pane.Hints()
	case s.shared.MarkCount() > 1:
		return []keymap.Action{keymap.Edit, keymap.ComparePool, keymap.Mark, keymap.Back, keymap.Help}
	}
	return []keymap.Action{
		keymap.Filter, keymap.Open, keymap.Edit, keymap.Scale, keymap.ShowRollouts, keymap.Help,
		keymap.ShowAudit, keymap.Mark, keymap.Problems, keymap.SortNext, keymap.Palette, keymap.Quit,
	}
}

// Unavailable says why an action would do nothing now.
func (s *Screen) Unavailable(action keymap.Action) string {
	switch {
	case action == keymap.TogglePane && s.area.Width < sideBySideFrom:
		return fmt.Sprintf("The pane is beside the list only on a screen of %d columns or more.", sideBySideFrom)
	case action == keymap.MarkAll && len(s.shown) == 0:
		return "No pool is shown."
	case action == keymap.MarkAll && !s.shared.Fleet().Complete() && s.shared.MarkCount() == 0:
		return sourcesUnread
	case action == keymap.Pane && s.Selected() == nil:
		return "There is no pool under the cursor."
	}
	return s.pane.Unavailable(action)
}

// Takes keys while a query or a search is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool {
	if s.filter != nil {
		return s.filter.input.Takes(key)
	}
	return s.inPane && s.pane.Takes(key)
}

// Update changes the list, and hands the pane what is not the list's.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.FleetMsg:
		return s.followFleet()
	case screen.KeyMsg:
		if s.filter == nil {
			return s.pane.Update(msg)
		}
		s.typeQuery(msg)
	case screen.ActionMsg:
		return s.act(msg.Action)
	case ShowViewMsg:
		s.view = msg.View
		s.newestColumn = ""
		s.inPane = false
		s.reorder()
		s.measureAfresh()
	case OnlyProblemsMsg:
		s.problemsOnly = true
		s.inPane = false
		s.refilter()
	case ToggleColumnMsg:
		s.toggleColumn(msg.Field)
	case GoToPoolMsg:
		return s.goToPool(msg.Pool)
	case ShowClusterMsg:
		return s.showCluster(msg.Of)
	case screen.LayoutMsg:
		return s.layout(msg.Area)
	default:
		return s.pane.Update(msg)
	}
	return screen.Reply{}
}

func (s *Screen) followFleet() screen.Reply {
	fleet := s.shared.Fleet()
	hasOtherCount := len(fleet.Pools) != len(s.ordered)
	s.reorder()
	if hasOtherCount {
		s.measureFleet()
	}
	s.settled = s.settled || len(s.rows) > 0 && !fleet.Loading()
	if !s.inPane {
		return screen.Reply{}
	}
	// An open pool that leaves the filter stays open: it must not turn into its neighbour under the operator's hands.
	open := s.pane.Selected()
	latest := fleet.Find(open.Key)
	if latest == nil {
		s.inPane = false
		return screen.Say(text.Warn, open.Short()+" is gone.")
	}
	s.pane.Show(latest, true)
	return screen.Reply{}
}
