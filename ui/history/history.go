// Package history is the screen of the journal.
package history

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/ui/confirm"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Screen is the history screen, newest entry first.
type Screen struct {
	session *screen.Session
	// all is the journal. descriptions is the text that the filter searches, made when first needed.
	all          []journal.Entry
	descriptions []string
	filter       *widget.Filter
	// shown are the entries that pass the filter. The cursor is among these.
	shown []journal.Entry
	err   error
	// loading is set while a read is under way, and outdated when another should follow it.
	loading, outdated bool
	cursor            widget.Cursor
}

// Open shows the screen.
func Open(session *screen.Session) {
	s := &Screen{session: session}
	s.filter = widget.NewFilter(nil, s.refilter)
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
		var rows []journal.Entry
		for _, write := range slices.Backward(writes) {
			rows = append(append(rows, write), write.Pools...)
		}
		return func() {
			s.all, s.descriptions = rows, nil
			s.err, s.loading = err, false
			index := s.narrow()
			s.cursor.Keep(index, len(s.shown))
			if s.outdated {
				s.FleetChanged()
			}
		}
	})
}

func (s *Screen) refilter() {
	index := s.narrow()
	s.cursor.Refilter(index, len(s.shown))
}

// narrow applies the filter, and returns where the cursor's entry is now, or -1.
func (s *Screen) narrow() int {
	was := ""
	if len(s.shown) > 0 {
		was = s.shown[s.cursor.Index].ID
	}
	s.shown = s.matching()
	return slices.IndexFunc(s.shown, func(write journal.Entry) bool { return write.ID == was })
}

func (s *Screen) matching() []journal.Entry {
	if !s.filter.Active() {
		return s.all
	}
	if s.descriptions == nil {
		for _, write := range s.all {
			parts := []string{write.ID, write.Target, write.Standing(), write.Summary(), write.User, write.Message}
			s.descriptions = append(s.descriptions, strings.Join(parts, " "))
		}
	}
	var matching []journal.Entry
	for i, description := range s.descriptions {
		if s.filter.Matches(description, nil) {
			matching = append(matching, s.all[i])
		}
	}
	return matching
}

// Scopes are the history's own.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.History}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action { return s.filter.Hints(keymap.Undo) }

// Type takes keys while the filter is being typed.
func (s *Screen) Type(msg tea.Msg) bool { return s.filter.Type(msg) }

// Act moves, filters and undoes.
func (s *Screen) Act(action keymap.Action) bool {
	if action != keymap.Undo {
		return s.filter.Act(action) || s.cursor.Move(action, len(s.shown))
	}
	if len(s.shown) == 0 {
		s.session.Refuse("There is no entry under the cursor.")
		return true
	}
	id := s.shown[s.cursor.Index].ID
	confirm.Open(s.session, confirm.Request{Title: "Undo entry " + id, Intent: plan.UndoIntent{Entry: id}, Sent: s.FleetChanged})
	return true
}

// Draw lists the entries, with the whole of the one under the cursor below.
func (s *Screen) Draw(width, height int) (block text.Block) {
	block.Add(text.Of(text.Heading, " History").Add(text.Dim, "  newest first"))
	block.Append(s.filter.Draw(len(s.shown), len(s.all), width))
	switch {
	case s.err != nil:
		block.Add(text.Wrap(text.Of(text.Bad, " ✖ "), text.Bad, s.err.Error(), width)...)
		return block
	case len(s.shown) == 0:
		if !s.loading && len(s.all) == 0 {
			block.Add(nil, text.Of(text.Dim, "  Nothing has been written yet."))
		}
		return block
	}
	chosen := s.shown[s.cursor.Index]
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
	from, to := s.cursor.Window(len(s.shown), room-len(block.Lines))
	for i := from; i < to; i++ {
		write, role := s.shown[i], text.Good
		if write.Result == journal.Sending {
			role = text.Busy
		} else if !write.Result.OK() {
			role = text.Bad
		}
		target := write.Target
		if address, ok := model.ParseAddress(target); ok && write.Kind != model.BatchKind {
			target = address.Short()
		}
		if write.Batch != "" {
			target = "  " + target
		}
		block.Add(s.cursor.Row(i, text.Of(text.Dim, words.Age(s.session.Now.Sub(write.Time))).Fit(7).Join(text.Of(role, write.Standing()).Fit(17),
			text.Of(text.Strong, target).Fit(min(width/3, 34))).Add(text.Plain, " "+write.Summary()), width))
	}
	block.Fill(room)
	block.Append(bottom)
	return block
}
