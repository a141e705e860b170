package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/batch"
	"pooldeck/ui/layout"
	"pooldeck/ui/rollouts"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// batches is what the root knows of long work, beyond what it shares with the screens.
type batches struct {
	feed screen.Feed
	// published are the statuses as last read. expected stand in for those of runs that have yet to publish one.
	published, expected []journal.Status
	// detached holds the IDs of those that this dashboard sent to the background, until they end.
	detached []string
	// intents are those that this dashboard confirmed, by the batch's ID.
	intents map[string]plan.Intent
}

type batchesMsg struct{ statuses []journal.Status }

func (r *Root) watchBatches() {
	ctx, watcher, feed := r.ctx, r.options.Batches, screen.NewFeed(r.ctx)
	r.batches.feed = feed
	r.batches.intents = map[string]plan.Intent{}
	r.run(feed.Next, func() tea.Msg {
		watcher.WatchBatches(ctx, func(statuses []journal.Status) { feed.Send(batchesMsg{statuses}) })
		return nil
	})
}

func (r *Root) receiveBatches(msg batchesMsg) {
	r.batches.published = msg.statuses
	// A rerun has the ID of the run that it continues, so only a later status is its own.
	r.batches.expected = slices.DeleteFunc(r.batches.expected, func(expected journal.Status) bool {
		return slices.ContainsFunc(msg.statuses, func(status journal.Status) bool {
			return status.ID == expected.ID && !status.Started.Before(expected.Started)
		})
	})
	r.shareBatches()
	for _, status := range r.state.Batches {
		if i := slices.Index(r.batches.detached, status.ID); i >= 0 && !status.State.IsLive() {
			r.batches.detached = slices.Delete(r.batches.detached, i, i+1)
			r.announceBatchEnd(status)
		}
	}
	r.run(r.batches.feed.Next)
}

func (r *Root) shareBatches() {
	isExpected := func(status journal.Status) bool {
		return slices.ContainsFunc(r.batches.expected, func(expected journal.Status) bool { return expected.ID == status.ID })
	}
	all := slices.Concat(r.batches.expected, slices.DeleteFunc(slices.Clone(r.batches.published), isExpected))
	isLive := func(status journal.Status) bool { return status.State.IsLive() }
	live := slices.DeleteFunc(slices.Clone(all), func(status journal.Status) bool { return !isLive(status) })
	r.state.Batches = append(live, slices.DeleteFunc(all, isLive)...)
	r.broadcast(screen.BatchesMsg{})
}

// expectBatch shows a run from the moment that it is confirmed.
func (r *Root) expectBatch(status journal.Status, intent plan.Intent) {
	r.batches.intents[status.ID] = intent
	status.Started = r.state.Now
	isEarlierRun := func(other journal.Status) bool { return other.ID == status.ID }
	r.batches.expected = slices.Insert(slices.DeleteFunc(r.batches.expected, isEarlierRun), 0, status)
	r.shareBatches()
}

// endBatch takes the result of a run of this dashboard. One that could not begin never publishes a status.
func (r *Root) endBatch(first journal.Status, result journal.Entry) {
	if first.Detached && result.Result.OK() {
		r.batches.detached = append(r.batches.detached, first.ID)
		return
	}
	for i := range r.batches.expected {
		if status := &r.batches.expected[i]; status.ID == first.ID {
			status.State = journal.Ended
			status.Ended = r.state.Now
			status.Result = result.Result
			status.Message = result.Message
		}
	}
	r.shareBatches()
}

// continueBatch asks for the same again, which plans what is left. Of others' work it knows only a migration's.
func (r *Root) continueBatch(status journal.Status) {
	intent := r.batches.intents[status.ID]
	from := r.state.Fleet.Find(status.From)
	isTarget := func(pool *model.Pool) bool { return pool.SameCluster(from) && pool.Name == status.To }
	if intent == nil && from != nil && slices.ContainsFunc(r.state.Fleet.Pools, isTarget) {
		intent = plan.MigrateIntent{Pool: from, To: status.To}
	}
	if intent == nil {
		r.say(text.Warn, "Another pooldeck started it; make the same change again to finish it.")
		return
	}
	r.confirm(screen.ConfirmMsg{Title: "Go on with " + status.Title, Intent: intent})
}

func (r *Root) announceBatchEnd(status journal.Status) {
	report := status.Title + ": " + status.Standing() + ": " + status.Doing(r.state.Now)
	r.announce(report)
	switch {
	case status.Result.OK():
		r.say(text.Good, "✔ "+report)
	case !r.showsBatch(status.ID):
		r.alert(report)
	}
}

func (r *Root) showsBatch(id string) bool {
	shown, ok := r.Top().(*batch.Screen)
	return ok && shown.ID() == id
}

func (r *Root) openBatch(id string) {
	if !r.showsBatch(id) {
		r.open(batch.New(r.state.Shared(), r.options.Batches, id))
	}
}

// showBatch opens the one that runs, or the last one. Of several that run, the operator picks.
func (r *Root) showBatch() {
	switch batches := r.state.Batches; {
	case len(batches) == 0:
		r.say(text.Warn, r.unavailable(keymap.ShowBatch))
	case len(batches) > 1 && batches[1].State.IsLive():
		r.dispatch(keymap.ShowRollouts)
	default:
		r.openBatch(batches[0].ID)
	}
}

// batchBanner is left out where the screen shows the batches itself, and where a dialog needs the room.
func (r *Root) batchBanner(area layout.Area) []text.Line {
	switch r.Top().(type) {
	case *batch.Screen, *rollouts.Screen:
		return nil
	}
	if area.Height < 30 && dialogWidth(r.Top(), area.Width) > 0 {
		return nil
	}
	return r.header.Batches(area)
}
