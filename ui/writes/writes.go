// Package writes runs confirmed writes in the background. A write outlives the screen that started it.
package writes

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
)

// Applier carries out what the operator has confirmed.
type Applier interface {
	// Apply returns when the write has ended. It may call progress from several goroutines.
	Apply(ctx context.Context, consent plan.Consent, progress func(plan.Progress)) journal.Entry
	// Detach hands a Review over to a background process, and returns once that has begun.
	Detach(ctx context.Context, review *plan.Review, consent plan.Consent) journal.Entry
	// Track and Touch make the fleet show an operation, and what it did to a pool, without waiting for a poll.
	Track(operation model.Operation)
	Touch(pool *model.Pool)
}

// Follower is a screen that shows how a run ends, so that a failure needs no alert while it is open.
type Follower interface {
	Follows(run screen.ID) bool
}

// Tracker keeps the writes that are under way.
type Tracker struct {
	ctx     context.Context
	applier Applier
	runs    []*Run
	// seenToEnd holds the IDs of the operations that a run followed to their end.
	seenToEnd map[string]bool
}

// NewTracker has no writes. They stop being followed when the context ends.
func NewTracker(ctx context.Context, applier Applier) *Tracker {
	return &Tracker{ctx: ctx, applier: applier, seenToEnd: map[string]bool{}}
}

// Runs are those under way.
func (t *Tracker) Runs() []*Run { return slices.Clone(t.runs) }

// Start returns the command that carries a write out.
func (t *Tracker) Start(msg StartMsg) tea.Cmd {
	run := &Run{
		id:     msg.Run,
		review: msg.Review,
		feed:   screen.NewFeed(t.ctx),
		done:   make(chan journal.Entry, 1),
		pools:  map[model.Key]poolProgress{},
	}
	t.runs = append(t.runs, run)
	return tea.Batch(apply(t.ctx, t.applier, msg, run.feed, run.done), run.feed.Next)
}

// apply sends the result through the same feed as the progress, so that no progress can arrive after it.
func apply(ctx context.Context, applier Applier, msg StartMsg, feed screen.Feed, done chan<- journal.Entry) tea.Cmd {
	return func() tea.Msg {
		report := func(progress plan.Progress) {
			feed.Send(ProgressMsg{Run: msg.Run, Progress: progress})
			if progress.Operation != nil {
				applier.Track(*progress.Operation)
			}
			if progress.Lasts {
				applier.Touch(progress.Pool)
			}
		}
		var result journal.Entry
		if msg.Review.Detaches() {
			result = applier.Detach(ctx, msg.Review, msg.Consent)
		} else {
			result = applier.Apply(ctx, msg.Consent, report)
		}
		done <- result
		for _, planned := range msg.Review.Pools {
			isPool := func(entry journal.Entry) bool { return entry.Key == planned.Pool.Key }
			if !msg.Review.IsBatch || slices.ContainsFunc(result.Pools, isPool) {
				applier.Touch(planned.Pool)
			}
		}
		feed.Send(EndedMsg{Run: msg.Run, Result: result})
		return nil
	}
}

// Note records progress, and returns the command that waits for more.
func (t *Tracker) Note(msg ProgressMsg) tea.Cmd {
	run := t.runs[t.indexOf(msg.Run)]
	run.note(msg.Progress)
	if operation := msg.Progress.Operation; operation != nil && !operation.InFlight() {
		t.seenToEnd[operation.ID] = true
	}
	return run.feed.Next
}

// End records a result, and returns the run, which is no longer under way.
func (t *Tracker) End(msg EndedMsg) *Run {
	i := t.indexOf(msg.Run)
	run := t.runs[i]
	t.runs = slices.Delete(t.runs, i, i+1)
	return run
}

func (t *Tracker) indexOf(id screen.ID) int {
	return slices.IndexFunc(t.runs, func(run *Run) bool { return run.id == id })
}

// IsChanging reports whether a run under way has had a request for the pool accepted.
func (t *Tracker) IsChanging(pool model.Key) bool {
	return slices.ContainsFunc(t.runs, func(run *Run) bool { return len(run.pools[pool].operations) > 0 })
}

// Reports says whether a run has told, or will tell, the operator how an operation on a pool ended.
// The fleet may show that end only after the run is over.
func (t *Tracker) Reports(pool model.Key, operation model.Operation) bool {
	return t.IsChanging(pool) || t.seenToEnd[operation.ID]
}
