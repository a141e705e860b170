// Package rollouts shows every operation in flight across the fleet, whoever started it.
package rollouts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/ui/detail"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

const linesEach = 3

// Screen is the rollouts screen.
type Screen struct {
	session *screen.Session
	filter  *widget.Filter
	// operations are those that pass the filter. The cursor is among these.
	operations []model.Operation
	cursor     widget.Cursor
}

// Open shows the screen.
func Open(session *screen.Session) {
	s := &Screen{session: session}
	s.filter = widget.NewFilter(session.Catalog, s.refilter)
	s.FleetChanged()
	session.Push(s)
}

// FleetChanged keeps the cursor on its operation.
func (s *Screen) FleetChanged() {
	index := s.narrow()
	s.cursor.Keep(index, len(s.operations))
}

func (s *Screen) refilter() {
	index := s.narrow()
	s.cursor.Refilter(index, len(s.operations))
}

// narrow applies the filter and puts those in flight first, then failures.
// It returns where the cursor's operation is now, or -1.
func (s *Screen) narrow() int {
	var id string
	if s.cursor.Index < len(s.operations) {
		id = s.operations[s.cursor.Index].ID
	}
	rank := map[model.Status]int{model.Failed: 1, model.Cancelled: 2, model.Succeeded: 2}
	s.operations = slices.DeleteFunc(slices.Clone(s.session.Fleet.Operations), s.hidden)
	slices.SortStableFunc(s.operations, func(a, b model.Operation) int { return rank[a.Status] - rank[b.Status] })
	return slices.IndexFunc(s.operations, func(o model.Operation) bool { return o.ID == id })
}

func (s *Screen) hidden(operation model.Operation) bool {
	if !s.filter.Active() {
		return false
	}
	address := operation.Source.String() + "/" + operation.Place.Location + "/" + describe.Target(operation)
	words := []string{address, operation.Kind, string(operation.Status), operation.Stage, operation.ID, operation.Message}
	if stall := describe.Stall(operation, s.session.Now); stall != "" {
		words = append(words, "stalled", stall)
	}
	return !s.filter.Matches(strings.Join(words, " "), s.poolOf(operation))
}

// Selected is the pool of the operation under the cursor, if it has one.
func (s *Screen) Selected() *model.Pool {
	if len(s.operations) == 0 {
		return nil
	}
	return s.poolOf(s.operations[s.cursor.Index])
}

func (s *Screen) poolOf(operation model.Operation) *model.Pool {
	if i := slices.IndexFunc(s.session.Fleet.Pools, operation.Concerns); i >= 0 {
		return s.session.Fleet.Pools[i]
	}
	return nil
}

// Scopes include a pool's actions.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Pool}
}

// Hints name what is most useful here.
func (s *Screen) Hints() []keymap.Action {
	return s.filter.Hints(keymap.Steer, keymap.Open, keymap.Mark)
}

// Type takes keys while the filter is being typed.
func (s *Screen) Type(msg tea.Msg) bool { return s.filter.Type(msg) }

// Act moves, filters and opens.
func (s *Screen) Act(action keymap.Action) bool {
	if pool := s.Selected(); action == keymap.Open && pool != nil {
		detail.Open(s.session, pool)
		return true
	}
	return s.filter.Act(action) || s.cursor.Move(action, len(s.operations))
}

// Draw gives each operation three lines, and the one under the cursor its ID and whole message.
func (s *Screen) Draw(width, height int) (block text.Block) {
	all := s.session.Fleet.Operations
	inFlight := len(slices.DeleteFunc(slices.Clone(all), func(o model.Operation) bool { return !o.InFlight() }))
	block.Add(text.Of(text.Heading, " Rollouts").Add(text.Plain, fmt.Sprintf("  %d in flight", inFlight)).
		Add(text.Dim, fmt.Sprintf(", %d ended in the last hour", len(all)-inFlight)))
	for _, source := range s.session.Fleet.Sources {
		if source.Caveat != "" && len(block.Lines) < 3 {
			block.Add(text.Of(text.Warn, " ▲ "+source.ID.String()+": "+source.Caveat))
		}
	}
	block.Append(s.filter.Draw(len(s.operations), len(all), width))
	if len(all) == 0 {
		block.Add(nil, text.Of(text.Dim, "  Nothing is in flight."))
	}
	if len(s.operations) == 0 {
		return block
	}
	chosen := s.operations[s.cursor.Index]
	bottom := text.Wrap(text.Space(1), text.Dim, chosen.Source.String()+"  "+chosen.ID, width)
	if chosen.Message != "" {
		bottom = append(bottom, text.Wrap(text.Space(1), text.Warn, chosen.Message, width)...)
	}
	room := height - len(bottom)
	from, to := s.cursor.Window(len(s.operations), max((room-len(block.Lines))/linesEach, 1))
	for i := from; i < to; i++ {
		block.Add(s.lines(i, width)...)
	}
	block.Fill(room)
	block.Add(bottom...)
	return block
}

func (s *Screen) lines(i, width int) []text.Line {
	operation, now := s.operations[i], s.session.Now
	glyph, role, status, reason := "◐", text.Busy, cmp.Or(operation.Stage, string(operation.Status)), describe.Stall(operation, now)
	switch {
	case operation.Status == model.Failed:
		glyph, role, status, reason = "✖", text.Bad, "FAILED", operation.ID+": "+operation.Message
	case operation.Status == model.Succeeded:
		glyph, role, status = "✔", text.Good, string(operation.Status)
	case operation.Status != model.InProgress:
		glyph, role, status = "○", text.Warn, string(operation.Status)
	case reason != "":
		glyph, role, status = "▲", text.Warn, "STALLED"
	}
	target := text.Of(text.Strong, describe.Target(operation))
	if pool := s.poolOf(operation); pool != nil && s.session.Marks[pool.Key] {
		target = text.Of(text.Marked, "◆ "+describe.Target(operation))
	}
	title := text.Of(role, glyph+" ").Join(target).Add(text.Dim, "  "+operation.Source.Provider+"  ").Add(text.Plain, operation.Kind+"  ").Add(role, status)
	progress := text.Space(4)
	if operation.Total > 0 {
		counts := fmt.Sprintf(" %d/%d nodes", operation.Done, operation.Total)
		if operation.FailedNodes > 0 {
			counts += fmt.Sprintf(", %d failed", operation.FailedNodes)
		}
		progress = progress.Join(widget.Progress(operation, min(width/7, 30))).Add(text.Plain, counts+"  ")
	}
	return []text.Line{s.cursor.Row(i, title, width), progress.Add(text.Dim, widget.Timing(operation, now)), text.Space(4).Add(role, reason)}
}
