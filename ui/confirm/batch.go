package confirm

import (
	"fmt"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Batch shows a batch as it runs. Closing it leaves the batch running.
type Batch struct {
	session *screen.Session
	run     *screen.Run
	scroll  widget.Scroll
}

func startBatch(session *screen.Session, review *plan.Review, consent plan.Consent) {
	run := &screen.Run{Review: review}
	session.Start(run, func(progress func(plan.Progress)) journal.Entry {
		return session.Backend.Apply(session.Context, consent, progress)
	})
	clear(session.Marks)
	ShowBatch(session, run)
}

// ShowBatch opens the screen of a running batch.
func ShowBatch(session *screen.Session, run *screen.Run) {
	b := &Batch{session: session, run: run}
	run.Changed = func() bool { return session.Showing(b) }
	session.Push(b)
}

// Scopes are those of a page to read.
func (*Batch) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Global, keymap.Move} }

// Act scrolls.
func (b *Batch) Act(action keymap.Action) bool { return b.scroll.Move(action) }

// Hints name the way out.
func (*Batch) Hints() []keymap.Action {
	return []keymap.Action{keymap.Back, keymap.ShowRollouts, keymap.ShowHistory, keymap.Help}
}

// Draw lists each pool with how far it has come.
func (b *Batch) Draw(width, height int) (block text.Block) {
	run := b.run
	block.Add(text.Of(text.Heading, " Batch").Add(text.Plain, fmt.Sprintf("  %d of %s finished", len(run.Results), words.Plural(len(run.Review.Pools), "pool"))))
	var lines []text.Line
	switch ended := run.Ended; {
	case ended == nil:
		lines = text.Wrap(text.Space(1), text.Dim, "It goes on if you leave this screen. Quitting or a dropped link stops it.", width)
	case ended.Result.OK():
		lines = text.Wrap(text.Of(text.Good, " ✔ "), text.Good, string(ended.Result)+": "+ended.Message, width)
	default:
		lines = text.Wrap(text.Of(text.Bad, " ✖ "), text.Bad, string(ended.Result)+": "+ended.Message, width)
	}
	lines = append(lines, nil)
	nameWidth := 0
	for _, planned := range run.Review.Pools {
		nameWidth = max(nameWidth, min(text.Width(planned.Pool.Short())+2, width/2))
	}
	for _, planned := range run.Review.Pools {
		progress, started := run.Progress[planned.Pool.Key]
		result, finished := run.Results[planned.Pool.Key]
		glyph, role, status := "·", text.Dim, "not started"
		switch {
		case finished && !result.Result.OK():
			glyph, role, status = "✖", text.Bad, string(result.Result)+": "+result.Message
		case finished && (progress.Finished != nil || run.Ended != nil || len(run.Progress) > 1):
			glyph, role, status = "✔", text.Good, string(result.Result)
		case started:
			glyph, role, status = "◐", text.Busy, progress.Text
		}
		lines = append(lines, text.Wrap(text.Of(role, " "+glyph+" ").Join(text.Of(text.Plain, planned.Pool.Short()).Fit(nameWidth)), role, status, width)...)
	}
	block.Add(b.scroll.Window(lines, height-1)...)
	return block
}
