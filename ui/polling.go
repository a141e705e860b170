package ui

import (
	"context"
	"log/slog"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/problem"
	"pooldeck/ui/glyph"
	"pooldeck/ui/header"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// startMsg begins all I/O.
type startMsg struct{}

// snapshotMsg is a newer fleet, with what is too slow to work out from it on the event loop.
type snapshotMsg struct {
	fleet     *model.Fleet
	summary   header.Summary
	ascii     *glyph.Converter
	sightings problem.Sightings
}

func (m snapshotMsg) LogAttrs() []slog.Attr {
	return []slog.Attr{slog.Int("pools", len(m.fleet.Pools)), slog.Int("operations", len(m.fleet.Operations))}
}

// recoveredMsg says what became of the writes that an earlier process left unfinished.
type recoveredMsg struct{ notices []string }

// scheduleStart lets the first frame reach the terminal before any request is made.
func (r *Root) scheduleStart() {
	const firstFrame = 20 * time.Millisecond
	if !r.started {
		r.started = true
		r.run(screen.After(firstFrame, startMsg{}))
	}
}

func (r *Root) start() {
	ctx, poller, recoverer := r.ctx, r.options.Poller, r.options.Recoverer
	poll := func() tea.Msg {
		poller.Poll(ctx)
		return nil
	}
	recoverWrites := func() tea.Msg { return recoveredMsg{recoverer.Recover(ctx)} }
	r.watchBatches()
	r.run(poll, recoverWrites, awaitSnapshot(ctx, r.options, snapshotMsg{fleet: &model.Fleet{}}))
}

func awaitSnapshot(ctx context.Context, options Options, last snapshotMsg) tea.Cmd {
	return func() tea.Msg {
		next := options.Poller.Next(ctx)
		if next == nil {
			return nil
		}
		gone, come := next.Replaced(last.fleet)
		return snapshotMsg{
			fleet:     next,
			summary:   last.summary.After(next, gone, come, options.Policies),
			ascii:     converter(options, next.Pools),
			sightings: last.sightings.After(gone, come, time.Now()),
		}
	}
}

func (r *Root) receive(msg snapshotMsg) {
	before := r.state.Fleet
	r.state.Fleet = msg.fleet
	r.state.Sightings = msg.sightings
	r.header.Summary = msg.summary
	r.appearance.setConverter(msg.ascii)
	for key, operation := range before.Active {
		hasEnded := msg.fleet.Active[key].ID != operation.ID
		if hasEnded && r.state.Marks[key] && !r.writes.Reports(key, operation) {
			r.announceEnd(operation)
		}
	}
	r.unmarkGonePools()
	r.broadcast(screen.FleetMsg{})
	r.run(awaitSnapshot(r.ctx, r.options, msg))
}

func (r *Root) unmarkGonePools() {
	if len(r.state.Marks) == 0 {
		return
	}
	remaining := r.marked()
	clear(r.state.Marks)
	r.mark(remaining, true)
}

// announceEnd is for a rollout on a marked pool.
func (r *Root) announceEnd(operation model.Operation) {
	operation.Status = "ended" // unless the fleet still knows how
	for _, known := range r.state.Fleet.Operations {
		if known.ID == operation.ID {
			operation = known
		}
	}
	message := describe.Target(operation) + ": " + describe.Progress(operation, r.state.Now)
	r.announce(message)
	if operation.Status == model.Failed {
		r.alert(message + " (" + operation.ID + ")")
	} else {
		r.say(text.Good, message)
	}
}

func (r *Root) refresh(source model.SourceID) {
	what := source.String()
	if source == (model.SourceID{}) {
		what = "everything"
	}
	r.say(text.Busy, "Reading "+what+" again…")
	poller := r.options.Poller
	r.run(func() tea.Msg {
		poller.Refresh(source)
		return nil
	})
}

// reportViewedPool tells the poller which pool to watch closely. It is no command, since two could change places.
func (r *Root) reportViewedPool() {
	var pool *model.Pool
	for _, each := range slices.Backward(r.stack) {
		if viewer, ok := each.(screen.PoolViewer); ok {
			pool = viewer.Viewed()
			break
		}
	}
	if key := keyOfPool(pool); key != r.viewed {
		r.viewed = key
		r.options.Poller.Open(pool)
	}
}

func keyOfPool(pool *model.Pool) model.Key {
	if pool == nil {
		return ""
	}
	return pool.Key
}
