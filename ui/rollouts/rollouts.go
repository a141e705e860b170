// Package rollouts shows every operation in flight across the fleet, whoever started it.
package rollouts

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the rollouts screen.
type Screen struct {
	shared screen.Shared
	list   *widget.List[model.Operation]
}

// New shows the fleet's operations.
func New(shared screen.Shared, catalog *query.Catalog) *Screen {
	return &Screen{shared: shared, list: widget.NewList(rows{shared}, rowHeight, catalog)}
}

// Scopes include a pool's actions.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action { return s.list.Hints(keymap.Steer, keymap.Open, keymap.Mark) }

// Takes keys while the filter is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool { return s.list.Takes(key) }

// Selected is the pool of the operation under the cursor, if it has one.
func (s *Screen) Selected() *model.Pool {
	operation, ok := s.list.Selected()
	if !ok {
		return nil
	}
	return poolOf(operation, s.shared.Fleet())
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
		operations := slices.Clone(s.shared.Fleet().Operations)
		slices.SortStableFunc(operations, func(a, b model.Operation) int { return rank(a) - rank(b) })
		s.list.Set(operations)
	case screen.KeyMsg:
		s.list.Type(msg)
	case screen.ActionMsg:
		if msg.Action == keymap.Open && s.Selected() != nil {
			return screen.Ask(screen.ShowPoolMsg{Pool: s.Selected()})
		}
		return s.list.Act(msg.Action)
	case screen.LayoutMsg:
		s.list.Layout(msg.Area, s.title(), s.details(msg.Area))
	}
	return screen.Reply{}
}

// rank puts operations in flight first, then failures.
func rank(operation model.Operation) int {
	switch operation.Status {
	case model.Failed:
		return 1
	case model.Cancelled, model.Succeeded:
		return 2
	}
	return 0
}

// View lists the operations, with the ID and whole message of the one under the cursor below.
func (s *Screen) View() layout.Box { return s.list.View() }

func (s *Screen) title() []text.Line {
	const mostCaveats = 2
	fleet := s.shared.Fleet()
	inFlight := 0
	for _, operation := range fleet.Operations {
		if operation.InFlight() {
			inFlight++
		}
	}
	title := text.Of(text.Heading, " Rollouts").
		Add(text.Plain, fmt.Sprintf("  %d in flight", inFlight)).
		Add(text.Dim, fmt.Sprintf(", %d ended in the last hour", len(fleet.Operations)-inFlight))
	lines := []text.Line{title}
	for _, source := range fleet.Sources {
		if source.Caveat != "" && len(lines) <= mostCaveats {
			lines = append(lines, text.Of(text.Warn, " ▲ "+source.ID.String()+": "+source.Caveat))
		}
	}
	if len(fleet.Operations) == 0 {
		lines = append(lines, nil, text.Of(text.Dim, "  Nothing is in flight."))
	}
	return lines
}

func (s *Screen) details(area layout.Area) layout.Box {
	operation, ok := s.list.Selected()
	if !ok {
		return layout.Box{}
	}
	lines := text.Wrap(text.Space(1), text.Dim, operation.Source.String()+"  "+operation.ID, area.Width)
	if operation.Message != "" {
		lines = append(lines, text.Wrap(text.Space(1), text.Warn, operation.Message, area.Width)...)
	}
	return area.Lines(lines...)
}
