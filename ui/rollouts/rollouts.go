// Package rollouts shows every operation in flight across the fleet, whoever started it.
package rollouts

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/activity"
	"pooldeck/model/journal"
	"pooldeck/model/query"
	"pooldeck/ui/origins"
	"pooldeck/ui/screen"
	"pooldeck/ui/widget"
)

// Screen is the rollouts screen.
type Screen struct {
	shared  screen.Shared
	origins *origins.Finder
	// items are the fleet's operations, those that need attention first.
	items []activity.Activity
	// list has the batches, and then the items.
	list *widget.List[row]
	// first is the pool whose operation gets the cursor when the screen opens, or nil.
	first *model.Pool
}

// New shows the fleet's operations.
func New(shared screen.Shared, catalog *query.Catalog, entries origins.Journal) *Screen {
	return &Screen{shared: shared, origins: origins.NewFinder(entries), list: widget.NewList(rows{shared}, rowHeight, catalog)}
}

// StartOn puts the cursor on a pool's operation in flight. For nil it stays on top.
func (s *Screen) StartOn(pool *model.Pool) *Screen {
	s.first = pool
	return s
}

// Scopes include a pool's actions.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action {
	if s.selectedBatch() != nil {
		return s.list.Hints(keymap.Open)
	}
	return s.list.Hints(keymap.Steer, keymap.Open, keymap.Mark)
}

func (s *Screen) selectedBatch() *journal.Status {
	item, _ := s.list.Selected()
	return item.batch
}

// Takes keys while the filter is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool { return s.list.Takes(key) }

// Selected is the pool of the operation under the cursor, if it has one.
func (s *Screen) Selected() *model.Pool {
	item, ok := s.list.Selected()
	if !ok || item.batch != nil {
		return nil
	}
	return poolOf(item.Operation, s.shared.Fleet())
}

// NeedsPods is for naming the budget and the pod that hold each stalled rollout.
func (s *Screen) NeedsPods() screen.PodsNeed {
	var need screen.PodsNeed
	var stalled []model.Operation
	for _, operation := range s.shared.Fleet().Operations {
		if operation.Stalled(s.shared.Now()) {
			stalled = append(stalled, operation)
			need.Name += operation.ID + " "
		}
	}
	if len(stalled) > 0 {
		need.Of = func(pool *model.Pool) bool {
			return slices.ContainsFunc(stalled, func(operation model.Operation) bool { return operation.Concerns(pool) })
		}
	}
	return need
}

// Update moves, filters and opens.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg, screen.FleetMsg:
		s.arrange()
		return s.origins.Want(s.shared.Fleet().Operations)
	case screen.BatchesMsg:
		s.arrange()
	case screen.KeyMsg:
		s.list.Type(msg)
	case screen.ActionMsg:
		if batch := s.selectedBatch(); batch != nil && (msg.Action == keymap.Open || msg.Action == keymap.Steer) {
			return screen.Ask(screen.ShowBatchMsg{ID: batch.ID})
		}
		if msg.Action == keymap.Open && s.Selected() != nil {
			return screen.Ask(screen.ShowPoolMsg{Pool: s.Selected()})
		}
		return s.list.Act(msg.Action)
	case screen.LayoutMsg:
		s.list.Layout(msg.Area, s.title(), s.details(msg.Area))
	default:
		reply, learned := s.origins.Update(msg)
		if learned {
			s.arrange()
		}
		return reply
	}
	return screen.Reply{}
}

// arrange puts stalled and failed operations first. Among equals the newest stays first.
func (s *Screen) arrange() {
	now := s.shared.Now()
	s.items = nil
	for _, operation := range s.shared.Fleet().Operations {
		s.items = append(s.items, s.origins.Explain(operation))
	}
	slices.SortStableFunc(s.items, func(a, b activity.Activity) int {
		return cmp.Compare(standingOf(a.Operation, now), standingOf(b.Operation, now))
	})
	var all, finished []row
	for _, status := range recentBatches(s.shared.Batches(), now) {
		if status.State.IsLive() || status.IsUnfinished() {
			all = append(all, row{batch: &status})
		} else {
			finished = append(finished, row{batch: &status})
		}
	}
	for _, item := range s.items {
		all = append(all, row{Activity: item})
	}
	s.list.Set(append(all, finished...))
	if s.first != nil {
		s.list.SelectFirst(func(item row) bool { return item.batch == nil && item.InFlight() && item.Concerns(s.first) })
		s.first = nil
	}
}
