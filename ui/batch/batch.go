// Package batch shows a batch as it runs. Closing the screen leaves the batch running.
package batch

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/writes"
)

// Screen lists each pool with how far it has come.
type Screen struct {
	run   *writes.Run
	title layout.Box
	pager layout.Pager
}

// New shows a run.
func New(run *writes.Run) *Screen { return &Screen{run: run} }

// Follows its own run.
func (s *Screen) Follows(run screen.ID) bool { return run == s.run.ID() }

// Scopes are those of a page to read.
func (*Screen) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Global, keymap.Move} }

// Hints name the way out.
func (*Screen) Hints() []keymap.Action {
	return []keymap.Action{keymap.Back, keymap.ShowRollouts, keymap.ShowHistory, keymap.Help}
}

// Update scrolls.
func (s *Screen) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.ActionMsg:
		return screen.PassUnless(s.pager.Scroll(msg.Action))
	case screen.LayoutMsg:
		s.layout(msg.Area)
	}
	return screen.Reply{}
}

// View draws the count of finished pools above the list.
func (s *Screen) View() layout.Box { return layout.Stack(s.title, s.pager.View()) }

func (s *Screen) layout(area layout.Area) {
	pools := s.run.Review().Pools
	count := fmt.Sprintf("  %d of %s finished", s.run.Finished(), words.Plural(len(pools), "pool"))
	s.title = area.Lines(text.Of(text.Heading, " Batch").Add(text.Plain, count))

	nameWidth := 0
	for _, planned := range pools {
		nameWidth = max(nameWidth, min(text.Width(planned.Pool.Short())+2, area.Width/2))
	}
	lines := append(s.summary(area.Width), nil)
	for _, planned := range pools {
		glyph, role, status := describe(s.run.Status(planned.Pool))
		name := text.Of(role, " "+glyph+" ").Join(text.Of(text.Plain, planned.Pool.Short()).Fit(nameWidth))
		lines = append(lines, text.Wrap(name, role, status, area.Width)...)
	}
	s.pager.SetLines(area.Without(s.title), lines)
}

func (s *Screen) summary(width int) []text.Line {
	ended := s.run.Ended()
	if ended == nil {
		const note = "It goes on if you leave this screen. Quitting or a dropped link stops it."
		return text.Wrap(text.Space(1), text.Dim, note, width)
	}
	outcome := string(ended.Result) + ": " + ended.Message
	if ended.Result.OK() {
		return text.Wrap(text.Of(text.Good, " ✔ "), text.Good, outcome, width)
	}
	return text.Wrap(text.Of(text.Bad, " ✖ "), text.Bad, outcome, width)
}

func describe(status writes.PoolStatus) (glyph string, role text.Role, words string) {
	entry := status.Result
	switch {
	case !status.Started:
		return "·", text.Dim, "not started"
	case entry == nil || status.IsSoaking:
		return "◐", text.Busy, status.Doing
	case entry.Result.OK():
		return "✔", text.Good, string(entry.Result)
	case entry.Result == journal.Cancelled:
		return "○", text.Warn, entry.Message
	}
	return "✖", text.Bad, string(entry.Result) + ": " + entry.Message
}
