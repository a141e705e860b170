// Package problems is the screen that says what is wrong, why, since when, and what to do next.
package problems

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/problem"
	"pooldeck/model/query"
	"pooldeck/ui/fleet"
	"pooldeck/ui/origins"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Locks knows which pools may not be changed.
type Locks interface {
	// Locked says why, or "". It does no I/O.
	Locked(pool *model.Pool) string
}

// Screen is the problems screen.
type Screen struct {
	shared  screen.Shared
	locks   Locks
	origins *origins.Finder
	// match is the fleet list's filter.
	match query.Query

	// awaited is the survey that is running, or zero. surveyed is the fleet that the latest one was started on.
	awaited  screen.ID
	surveyed *model.Fleet
	survey   *survey
	// hasMoved is set once the operator has pressed a key. Until then the cursor stays on the worst problem.
	hasMoved bool
	list     *widget.List[item]
}

type surveyedMsg struct {
	id     screen.ID
	survey survey
}

// New looks for problems among the pools that a query may match, once it is open.
func New(shared screen.Shared, locks Locks, catalog *query.Catalog, journal origins.Journal, match query.Query) *Screen {
	s := &Screen{shared: shared, locks: locks, origins: origins.NewFinder(journal), match: match}
	s.list = widget.NewList(rows{shared}, rowHeight, catalog)
	return s
}

// Scopes borrow the list's keys, which lead back to it, and the audit's fix.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool, keymap.List, keymap.Audit}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action {
	return s.list.Hints(keymap.Fix, keymap.Open, keymap.Mark, keymap.Pane)
}

// HintLabel renames the borrowed keys.
func (*Screen) HintLabel(action keymap.Action) string {
	switch action {
	case keymap.Fix:
		return "next action"
	case keymap.Pane:
		return "as a table"
	}
	return ""
}

// Takes keys while the filter is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool { return s.list.Takes(key) }

// NeedsPods is for the nodes that only Kubernetes knows are not ready, and for the budgets that hold rollouts.
func (s *Screen) NeedsPods() screen.PodsNeed { return screen.NeedPodsOf(s.match) }

// Selected is the pool under the cursor.
func (s *Screen) Selected() *model.Pool {
	selected, _ := s.list.Selected()
	return selected.Pool
}

// Update surveys, moves, filters and acts.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg, screen.FleetMsg:
		return s.surveyLatest()
	case surveyedMsg:
		if msg.id == s.awaited {
			return s.receive(msg.survey)
		}
	case screen.KeyMsg:
		s.list.Type(msg)
	case screen.ActionMsg:
		s.hasMoved = true
		return s.act(msg.Action)
	case screen.LayoutMsg:
		s.list.Layout(msg.Area, s.title(msg.Area.Width), s.details(msg.Area))
	default:
		reply, learned := s.origins.Update(msg)
		if learned {
			s.explain()
		}
		return reply
	}
	return screen.Reply{}
}

// surveyLatest runs one survey at a time, off the event loop, since it looks at every pool.
func (s *Screen) surveyLatest() screen.Reply {
	if s.awaited != 0 || s.surveyed == s.shared.Fleet() {
		return screen.Reply{}
	}
	s.awaited = screen.NewID()
	s.surveyed = s.shared.Fleet()
	return screen.Run(runSurvey(s.awaited, s.surveyed, s.match, s.shared.Sightings(), s.shared.Now()))
}

func runSurvey(id screen.ID, of *model.Fleet, match query.Query, seen problem.Sightings, now time.Time) tea.Cmd {
	return func() tea.Msg { return surveyedMsg{id: id, survey: newSurvey(of, match, seen, now)} }
}

func (s *Screen) receive(latest survey) screen.Reply {
	s.awaited = 0
	s.survey = &latest
	s.explain()
	return s.origins.Want(latest.operations()).And(s.surveyLatest())
}

// explain lists the survey's items, in the journal's words where it has any.
func (s *Screen) explain() {
	var items []item
	for _, each := range s.survey.items {
		items = append(items, each.explained(s.origins))
	}
	// A click moves the cursor too.
	isOnWorst := len(s.list.Shown()) == 0 || s.list.Shown()[0].Pool == s.Selected()
	s.list.Set(items)
	if !s.hasMoved && isOnWorst {
		s.list.SelectFirst(func(item) bool { return true })
	}
}

func (s *Screen) act(action keymap.Action) screen.Reply {
	switch action {
	case keymap.Problems:
		return screen.Close()
	case keymap.Fix:
		return s.doNext()
	case keymap.Open:
		if s.Selected() != nil {
			return screen.Ask(screen.ShowPoolMsg{Pool: s.Selected()})
		}
	case keymap.MarkAll:
		return s.markAll()
	case keymap.Pane:
		return screen.Ask(screen.CloseMsg{}, fleet.OnlyProblemsMsg{})
	case keymap.SortNext, keymap.SortPrev, keymap.SortReverse, keymap.SortName, keymap.SortState,
		keymap.Group, keymap.Columns, keymap.TogglePane:
		return screen.Ask(screen.CloseMsg{}, fleet.OnlyProblemsMsg{}, screen.DoMsg{Action: action})
	}
	return s.list.Act(action)
}

// Unavailable says why the next action cannot be taken.
func (s *Screen) Unavailable(action keymap.Action) string {
	selected, ok := s.list.Selected()
	switch {
	case action != keymap.Fix:
		return ""
	case !ok:
		return "There is no problem under the cursor."
	case selected.next.writes && s.locks.Locked(selected.Pool) != "":
		return "Read-only: " + s.locks.Locked(selected.Pool) + "."
	}
	return ""
}

func (s *Screen) doNext() screen.Reply {
	if reason := s.Unavailable(keymap.Fix); reason != "" {
		return screen.Ask(screen.RefuseMsg{Reason: reason})
	}
	selected, _ := s.list.Selected()
	return screen.Ask(selected.next.requests...)
}

// markAll refuses while the screen may lack pools, since a batch would then silently leave them out.
func (s *Screen) markAll() screen.Reply {
	var pools []*model.Pool
	for _, shown := range s.list.Shown() {
		pools = append(pools, shown.Pool)
	}
	anyUnmarked := slices.ContainsFunc(pools, func(pool *model.Pool) bool { return !s.shared.IsMarked(pool) })
	mayLackPools := !s.shared.Fleet().Complete() || s.survey == nil || s.survey.undecided > 0
	if anyUnmarked && mayLackPools {
		return screen.Say(text.Warn, "Some pools could not be read, so the list may lack some; mark them one by one.")
	}
	return screen.Ask(screen.MarkMsg{Pools: pools, Marked: anyUnmarked})
}
