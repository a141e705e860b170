// Package history is the screen of the journal.
package history

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
	"pooldeck/ui/widget"
)

// Journal is the record of writes.
type Journal interface {
	// History lists them, oldest first.
	History() ([]journal.Entry, error)
}

// Screen is the history screen, newest entry first.
type Screen struct {
	journal Journal
	// awaited is the read under way, or zero. outdated is set when another should follow it.
	awaited  screen.ID
	outdated bool
	wasRead  bool
	err      error
	list     *widget.List[journal.Entry]
}

type readMsg struct {
	id      screen.ID
	entries []journal.Entry
	err     error
}

// New reads the journal once it is open.
func New(shared screen.Shared, from Journal) *Screen {
	return &Screen{journal: from, list: widget.NewList(rows{shared}, 1, nil)}
}

// Scopes are the history's own.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.History}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action { return s.list.Hints(keymap.Undo) }

// Takes keys while the filter is being typed.
func (s *Screen) Takes(key screen.KeyMsg) bool { return s.list.Takes(key) }

// Update reads, moves, filters and undoes.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg, screen.SentMsg, screen.FleetMsg: // a write may be what changed the fleet
		return s.read()
	case readMsg:
		if msg.id == s.awaited {
			return s.receive(msg)
		}
	case screen.KeyMsg:
		s.list.Type(msg)
	case screen.ActionMsg:
		if msg.Action == keymap.Undo {
			return s.undo()
		}
		return s.list.Act(msg.Action)
	case screen.LayoutMsg:
		s.list.Layout(msg.Area, s.title(msg.Area.Width), s.details(msg.Area))
	}
	return screen.Reply{}
}

// read starts one read at a time.
func (s *Screen) read() screen.Reply {
	s.outdated = s.awaited != 0
	if s.outdated {
		return screen.Reply{}
	}
	s.awaited = screen.NewID()
	return screen.Run(readJournal(s.awaited, s.journal))
}

func readJournal(id screen.ID, from Journal) tea.Cmd {
	return func() tea.Msg {
		entries, err := from.History()
		newestFirst := slices.Clone(entries)
		slices.Reverse(newestFirst)
		return readMsg{id: id, entries: journal.Flatten(newestFirst), err: err}
	}
}

func (s *Screen) receive(msg readMsg) screen.Reply {
	s.awaited = 0
	s.wasRead = true
	s.err = msg.err
	s.list.Set(msg.entries)
	if s.outdated {
		return s.read()
	}
	return screen.Reply{}
}

// Unavailable says why there is nothing to undo.
func (s *Screen) Unavailable(action keymap.Action) string {
	if _, ok := s.list.Selected(); action == keymap.Undo && !ok {
		return "There is no entry under the cursor."
	}
	return ""
}

func (s *Screen) undo() screen.Reply {
	entry, ok := s.list.Selected()
	if !ok {
		return screen.Ask(screen.RefuseMsg{Reason: s.Unavailable(keymap.Undo)})
	}
	return screen.Ask(screen.ConfirmMsg{Title: "Undo entry " + entry.ID, Intent: plan.UndoIntent{Entry: entry.ID}})
}
