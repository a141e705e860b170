// Package batch shows a batch, a migration or a drain as it runs, and steers it. Closing the screen leaves it running.
package batch

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Orderer tells a batch what to do, whichever process runs it.
type Orderer interface {
	Order(id string, order journal.Order) error
}

// Screen lists a batch's items, each with how far it has come.
type Screen struct {
	shared  screen.Shared
	orderer Orderer
	// status is the latest that has been seen. It stays when the batch is no longer listed.
	status journal.Status
	rows   *rows
	list   *widget.List[journal.Item]
	// hasMoved is set once the operator has moved the cursor. Until then it follows the work.
	hasMoved bool
	// skipAsked is set after a first request to skip the soak.
	skipAsked bool
}

// orderedMsg says whether an order could be left for the batch.
type orderedMsg struct {
	id  string
	err error
}

// New shows the batch with an ID.
func New(shared screen.Shared, orderer Orderer, id string) *Screen {
	rows := &rows{}
	return &Screen{
		shared: shared, orderer: orderer, status: journal.Status{ID: id},
		rows: rows, list: widget.NewList[journal.Item](rows, widget.AnyHeight, nil),
	}
}

// ID is the batch's.
func (s *Screen) ID() string { return s.status.ID }

// Scopes include History's, for undo.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Batch, keymap.History}
}

// Hints name what can be done with it now.
func (s *Screen) Hints() []keymap.Action {
	all := []keymap.Action{keymap.PauseBatch, keymap.StopBatch, keymap.SkipSoak, keymap.Undo}
	return s.list.Hints(slices.DeleteFunc(all, func(action keymap.Action) bool { return s.Unavailable(action) != "" })...)
}

// HintLabel says which way the pause would go.
func (s *Screen) HintLabel(action keymap.Action) string {
	if action == keymap.PauseBatch && (s.isPaused() || s.status.IsUnfinished()) {
		return "resume"
	}
	return ""
}

func (s *Screen) isPaused() bool {
	return s.status.State == journal.Paused || s.status.State == journal.Pausing
}

// Unavailable says why an order would do nothing now.
func (s *Screen) Unavailable(action keymap.Action) string {
	isOrder := action == keymap.PauseBatch || action == keymap.StopBatch || action == keymap.SkipSoak
	_, isSoaking := s.status.SoakLeft(s.shared.Now())
	switch {
	case action == keymap.Undo && s.status.State.IsLive():
		return "It is still running; stop it first, with " + s.shared.Key(keymap.StopBatch) + "."
	case action == keymap.PauseBatch && s.status.IsUnfinished():
		return ""
	case isOrder && !s.status.State.IsLive():
		return "It has ended."
	case isOrder && s.status.State == journal.Stopping:
		return "It is stopping."
	case action == keymap.SkipSoak && s.isPaused():
		return "It is paused; resume it first, with " + s.shared.Key(keymap.PauseBatch) + "."
	case action == keymap.SkipSoak && !isSoaking:
		return "No canary is soaking now."
	}
	return ""
}

// Takes keys while the filter is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool { return s.list.Takes(key) }

// Update follows the batch, and gives it orders.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg, screen.BatchesMsg:
		s.follow()
	case screen.KeyMsg:
		s.list.Type(msg)
	case screen.ActionMsg:
		return s.act(msg.Action)
	case orderedMsg:
		if msg.id == s.ID() && msg.err != nil {
			return screen.Say(text.Warn, msg.err.Error())
		}
	case screen.LayoutMsg:
		s.layout(msg.Area)
	}
	return screen.Reply{}
}

func (s *Screen) follow() {
	batches := s.shared.Batches()
	i := slices.IndexFunc(batches, func(status journal.Status) bool { return status.ID == s.ID() })
	if i < 0 {
		return
	}
	s.status = batches[i]
	s.list.Set(s.status.Items)
	if !s.hasMoved {
		current := s.status.Current()
		s.list.SelectFirst(func(item journal.Item) bool { return item.ID == current.ID })
	}
}

func (s *Screen) act(action keymap.Action) screen.Reply {
	wasSkipAsked := s.skipAsked
	s.skipAsked = false
	if reason := s.Unavailable(action); reason != "" {
		return screen.Say(text.Warn, reason)
	}
	switch {
	case action == keymap.PauseBatch && s.status.IsUnfinished():
		return screen.Ask(screen.ContinueBatchMsg{Status: s.status})
	case action == keymap.PauseBatch && s.isPaused():
		return s.order(journal.Resume)
	case action == keymap.PauseBatch:
		return s.order(journal.Pause)
	case action == keymap.StopBatch:
		return s.order(journal.Stop)
	case action == keymap.SkipSoak && !wasSkipAsked:
		s.skipAsked = true
		return screen.Say(text.Warn, "Press "+s.shared.Key(keymap.SkipSoak)+" again to skip the soak, and go on with the rest.")
	case action == keymap.SkipSoak:
		return s.order(journal.SkipSoak)
	case action == keymap.Undo:
		return screen.Ask(screen.ConfirmMsg{Title: "Undo " + s.status.Title, Intent: plan.UndoIntent{Entry: s.ID()}})
	}
	reply := s.list.Act(action)
	s.hasMoved = s.hasMoved || !reply.Passed
	return reply
}

func (s *Screen) order(order journal.Order) screen.Reply {
	id, orderer := s.ID(), s.orderer
	return screen.Run(func() tea.Msg { return orderedMsg{id, orderer.Order(id, order)} })
}
