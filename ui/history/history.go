// Package history is the screen of the journal.
package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/confirm"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the history screen, newest entry first.
type Screen struct {
	session *screen.Session
	writes  []model.Write
	err     error
	// loading is set while a read is under way, and outdated when another should follow it.
	loading, outdated bool
	cursor            widget.Cursor
}

// Open shows the screen.
func Open(session *screen.Session) {
	s := &Screen{session: session}
	session.Push(s)
	s.FleetChanged()
}

// FleetChanged reads the journal again, since a write may be what changed it.
func (s *Screen) FleetChanged() {
	if s.outdated = s.loading; s.loading {
		return
	}
	s.loading = true
	s.session.Go(func() screen.Then {
		writes, err := s.session.Backend.History()
		var rows []model.Write
		for _, write := range slices.Backward(writes) {
			rows = append(append(rows, write), write.Pools...)
		}
		return func() {
			index := slices.IndexFunc(rows, func(w model.Write) bool { return len(s.writes) > 0 && w.ID == s.writes[s.cursor.Index].ID })
			s.writes, s.err, s.loading = rows, err, false
			if s.cursor.Keep(index, len(rows)); s.outdated {
				s.FleetChanged()
			}
		}
	})
}

// Scopes are the history's own.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.History}
}

// Hints name what is most useful here.
func (*Screen) Hints() []keymap.Action { return []keymap.Action{keymap.Undo, keymap.Back, keymap.Help} }

// Act moves and undoes.
func (s *Screen) Act(action keymap.Action) bool {
	if action != keymap.Undo || len(s.writes) == 0 {
		return s.cursor.Move(action, len(s.writes))
	}
	id, backend := s.writes[s.cursor.Index].ID, s.session.Backend
	confirm.Open(s.session, confirm.Request{Title: "Undo entry " + id, Sent: s.FleetChanged,
		Make: func(ctx context.Context, _ model.Change) (confirm.Proposal, error) {
			write, err := backend.Undoable(id)
			switch {
			case err != nil:
				return confirm.Proposal{}, err
			case write.Kind == model.BatchEntry:
				return confirm.Proposal{Batch: backend.UndoBatch(ctx, write, model.DefaultSoak)}, nil
			}
			return confirm.One(backend.Undo(ctx, write))
		}})
	return true
}

// Draw lists the entries, with the whole of the one under the cursor below.
func (s *Screen) Draw(width, height int) (block text.Block) {
	block.Add(text.Of(text.Heading, " History").Add(text.Dim, "  newest first"))
	switch {
	case s.err != nil:
		block.Add(text.Wrap(text.Of(text.Bad, " ✖ "), text.Bad, s.err.Error(), width)...)
		return block
	case len(s.writes) == 0:
		if !s.loading {
			block.Add(nil, text.Of(text.Dim, "  Nothing has been written yet."))
		}
		return block
	}
	chosen := s.writes[s.cursor.Index]
	bottom := text.Block{Lines: []text.Line{text.Of(text.Dim, strings.Repeat("─", width)),
		text.Of(text.Dim, " entry "+chosen.ID+" by "+chosen.User+", "+chosen.Time.Local().Format(time.DateTime))}}
	for _, line := range append(chosen.Report(), chosen.Summary()) {
		bottom.Add(text.Wrap(text.Space(1), text.Plain, line, width-1)...)
	}
	for _, step := range chosen.Steps {
		if step.Operation != "" {
			bottom.Add(text.Wrap(text.Space(1), text.Dim, step.Title+": "+step.Operation, width-1)...)
		}
	}
	bottom.Fill(min(height/2, 10))
	room := height - len(bottom.Lines)
	from, to := s.cursor.Window(len(s.writes), room-1)
	for i := from; i < to; i++ {
		write, role := s.writes[i], text.Good
		if write.Result == model.Sending {
			role = text.Busy
		} else if !write.Result.OK() {
			role = text.Bad
		}
		target := write.Target
		if address, ok := model.ParseAddress(target); ok && write.Kind != model.BatchEntry {
			target = address.Short()
		}
		if write.Batch != "" {
			target = "  " + target
		}
		block.Add(s.cursor.Row(i, text.Of(text.Dim, model.Age(s.session.Now.Sub(write.Time))).Fit(7).Join(text.Of(role, write.Standing()).Fit(17),
			text.Of(text.Strong, target).Fit(min(width/3, 34))).Add(text.Plain, " "+write.Summary()), width))
	}
	block.Fill(room)
	block.Append(bottom)
	return block
}
