package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"pooldeck/internal/store"
	"pooldeck/model/journal"
)

// Order tells a batch what to do, whichever pooldeck runs it.
func (s *Service) Order(id string, order journal.Order) error {
	status, found := s.Journal.Status(id)
	_, isSoaking := status.SoakLeft(time.Now())
	switch {
	case s.ReadOnly != "":
		return fmt.Errorf("refused: %s", s.ReadOnly)
	case !found:
		return fmt.Errorf("there is no batch %q; `pooldeck batch list` shows what there is", id)
	case status.State == journal.Ended && status.Result.OK():
		return fmt.Errorf("batch %s has finished", id)
	case !status.State.IsLive():
		return fmt.Errorf("batch %s is not running (%s); run its command again to finish it, or `pooldeck undo %s`",
			id, status.Standing(), id)
	case s.Journal.Order(id) == journal.Stop && order != journal.Stop:
		return fmt.Errorf("batch %s is stopping; run its command again to finish it", id)
	case order == journal.SkipSoak && status.State == journal.Paused:
		return fmt.Errorf("batch %s is paused; `pooldeck batch resume %[1]s` first", id)
	case order == journal.SkipSoak && !isSoaking:
		return fmt.Errorf("batch %s is not soaking now", id)
	}
	return s.Journal.PutOrder(id, order)
}

// WatchBatches calls report with the batches, and again whenever they change, until the context ends.
// While one runs it reports at least once a second, for the countdowns.
func (s *Service) WatchBatches(ctx context.Context, report func([]journal.Status)) {
	const whileLive, whileIdle = 250 * time.Millisecond, time.Second
	var lastChange, lastReport time.Time
	anyLive := false
	for {
		changed := s.Journal.StatusesChanged()
		// A folder's time is coarse, so a change just after the last look may not have moved it.
		mayHaveChanged := !changed.Equal(lastChange) || lastReport.Sub(changed) < orderInterval && !changed.IsZero()
		if mayHaveChanged || anyLive && time.Since(lastReport) >= time.Second-whileLive {
			lastChange, lastReport = changed, time.Now()
			statuses := s.Journal.Statuses()
			anyLive = slices.ContainsFunc(statuses, func(status journal.Status) bool { return status.State.IsLive() })
			report(statuses)
		}
		interval := whileIdle
		if anyLive {
			interval = whileLive
		}
		if pause(ctx, interval) != nil {
			return
		}
	}
}

// refuseIfRunning keeps a second pooldeck from planning to finish, or to undo, what another is still doing.
func (s *Service) refuseIfRunning(entry *journal.Entry) error {
	if entry == nil || !s.Journal.IsClaimed(entry.ID) {
		return nil
	}
	return fmt.Errorf("another pooldeck is running %s now; `pooldeck batch watch %[1]s` follows it, "+
		"and `pooldeck batch stop %[1]s` ends it", entry.ID)
}

// idFor is the ID of work that can be steered. A rerun keeps that of the run which it continues.
func (p *pipeline) idFor(continues *journal.Entry) string {
	if continues != nil {
		return continues.ID
	}
	return cmp.Or(p.options.BatchID, store.NewID())
}
