package compare

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Many compares three or more pools: with a column for each where they fit, and otherwise by value.
type Many struct {
	shared  screen.Shared
	pools   []*model.Pool
	rows    []compare.Row
	showAll bool
	// byValue is set while each row is one value and the pools that have it.
	byValue bool
	// prefersColumns is set once the operator has moved sideways. first is then the leftmost pool on screen.
	prefersColumns bool
	first          int

	// The widths are worked out by layout.
	keyWidth, cellWidth, shownPools int
	list                            *widget.List[manyRow]
}

// manyRow is a setting or, by value, one variant of it.
type manyRow struct {
	compare.Row
	variant compare.Variant
	// place is the variant's among those of its setting.
	place int
}

func newMany(shared screen.Shared, pools []*model.Pool) *Many {
	m := &Many{shared: shared, pools: slices.Clone(pools)}
	m.list = widget.NewList(manyRows{m}, widget.AnyHeight, nil)
	return m
}

// Scopes are those of a comparison.
func (*Many) Scopes() []keymap.Scope { return scopes }

// Hints name what is most useful here.
func (m *Many) Hints() []keymap.Action {
	if m.byValue || m.prefersColumns {
		return m.list.Hints(keymap.ShowAll, keymap.NextTab)
	}
	return m.list.Hints(keymap.ShowAll)
}

// HintLabel renames the borrowed key.
func (*Many) HintLabel(action keymap.Action) string {
	if action == keymap.NextTab {
		return "pool by pool"
	}
	return ""
}

// Unavailable says why nothing can be picked here.
func (*Many) Unavailable(action keymap.Action) string {
	if action == keymap.PickDifference || action == keymap.PickAll {
		return "Settings are copied between two pools; mark only two."
	}
	return ""
}

// Takes keys while the filter is being typed.
func (m *Many) Takes(key screen.KeyMsg) bool { return m.list.Takes(key) }

// Update moves, filters, and shows or hides equal settings.
func (m *Many) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg, screen.FleetMsg:
		m.compareLatest()
	case screen.KeyMsg:
		m.list.Type(msg)
	case screen.ActionMsg:
		return m.act(msg.Action)
	case screen.LayoutMsg:
		m.layout(msg.Area)
	}
	return screen.Reply{}
}

func (m *Many) compareLatest() {
	for i, pool := range m.pools {
		if latest := m.shared.Fleet().Find(pool.Key); latest != nil {
			m.pools[i] = latest
		}
	}
	m.rows = compare.Pools(m.pools, m.showAll)
	m.fillList()
}

func (m *Many) fillList() {
	var items []manyRow
	for _, row := range m.rows {
		if !m.byValue {
			items = append(items, manyRow{Row: row})
			continue
		}
		for place, variant := range row.Variants(m.pools) {
			items = append(items, manyRow{row, variant, place})
		}
	}
	m.list.Set(items)
}

func (m *Many) act(action keymap.Action) screen.Reply {
	switch action {
	case keymap.ShowAll:
		m.showAll = !m.showAll
		m.compareLatest()
	case keymap.NextTab:
		if !m.byValue {
			m.first = min(m.first+1, len(m.pools)-m.shownPools)
		}
		m.prefersColumns = m.prefersColumns || m.byValue
	case keymap.PrevTab:
		m.prefersColumns = m.prefersColumns && m.first > 0
		m.first = max(m.first-1, 0)
	case keymap.PickDifference, keymap.PickAll:
		return screen.Say(text.Warn, m.Unavailable(action))
	default:
		return m.list.Act(action)
	}
	return screen.Reply{}
}
