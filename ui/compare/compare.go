// Package compare is the screen that sets pools side by side.
package compare

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
)

// Most is how many pools can be compared at once.
const Most = 50

// Screen is the comparison.
type Screen struct {
	shared  screen.Shared
	pools   []*model.Pool
	rows    []compare.Row
	showAll bool
	// first is the leftmost pool on screen.
	first int

	head  layout.Box
	pager layout.Pager
}

// New compares pools.
func New(shared screen.Shared, pools []*model.Pool) *Screen {
	return &Screen{shared: shared, pools: slices.Clone(pools)}
}

// Scopes borrow the tab keys, to move sideways.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Compare, keymap.Detail}
}

// Hints name what is most useful here.
func (*Screen) Hints() []keymap.Action {
	return []keymap.Action{keymap.ShowAll, keymap.Back, keymap.Help}
}

// Update scrolls, and shows or hides equal settings.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg, screen.FleetMsg:
		s.compareLatest()
	case screen.ActionMsg:
		return s.act(msg.Action)
	case screen.LayoutMsg:
		s.layout(msg.Area)
	}
	return screen.Reply{}
}

func (s *Screen) compareLatest() {
	for i, pool := range s.pools {
		if latest := s.shared.Fleet().Find(pool.Key); latest != nil {
			s.pools[i] = latest
		}
	}
	s.rows = compare.Pools(s.pools, s.showAll)
}

func (s *Screen) act(action keymap.Action) screen.Reply {
	switch action {
	case keymap.ShowAll:
		s.showAll = !s.showAll
		s.compareLatest()
	case keymap.NextTab:
		s.first = min(s.first+1, len(s.pools)-1)
	case keymap.PrevTab:
		s.first = max(s.first-1, 0)
	default:
		return screen.PassUnless(s.pager.Scroll(action))
	}
	return screen.Reply{}
}
