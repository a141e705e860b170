package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
)

const (
	replacedReason = "it was deleted or recreated since the batch changed it"
	nothingLeft    = "nothing was left to do"
)

// ifUnfinished is nil for an earlier run that was finished or undone, and for none.
func ifUnfinished(run *journal.Entry) *journal.Entry {
	if run == nil || run.Result.OK() || run.UndoneBy != "" {
		return nil
	}
	return run
}

// setTiming gives a batch its soak, timeout and pace: the operator's, or else those of the run that it continues.
func (p *pipeline) setTiming(batch *plan.Batch, earlier *journal.Entry) {
	batch.Continues = earlier
	batch.ID = p.idFor(earlier)
	batch.Detached = p.options.Detach
	batch.Soak, batch.Timeout = p.timing(earlier)
	if earlier != nil {
		batch.Change.Parallelism = cmp.Or(batch.Change.Parallelism, earlier.Parallelism)
	}
}

// settle closes, in the journal, a run that a rerun finds nothing left of.
func (p *pipeline) settle(run journal.Entry) error {
	if !p.mayWriteJournal() {
		return nil
	}
	run.Result = journal.Done
	run.Message = nothingLeft
	return p.Journal.Append(run)
}

// earlierRun is what became of the pools that an unfinished batch has already written to.
type earlierRun struct {
	members  map[model.Key]member
	canaries []plan.Canary
	// replaced holds the addresses of pools that were deleted or recreated since.
	replaced map[string]bool
}

type member struct {
	entry journal.Entry
	pool  *model.Pool
}

// verifyEarlierRun fails unless the pools that the earlier run changed are well. Otherwise a rerun would take
// a broken canary for a pool with nothing left to do, and go on past it. What is still in flight goes to batch.Awaits.
func (p *pipeline) verifyEarlierRun(ctx context.Context, batch *plan.Batch) (earlierRun, error) {
	run := earlierRun{members: map[model.Key]member{}, replaced: map[string]bool{}}
	if batch.Continues == nil {
		return run, nil
	}
	err := p.refuseIfRunning(batch.Continues)
	if err != nil {
		return run, err
	}
	written := slices.DeleteFunc(slices.Clone(batch.Continues.Pools), func(entry journal.Entry) bool {
		return !entry.Changed() || entry.UndoneBy != ""
	})
	found := p.poolsOf(ctx, written)
	for i, entry := range slices.Backward(written) {
		_, seen := run.members[entry.Key]
		if seen || run.replaced[entry.Target] {
			continue
		}
		pool, err := found[i].Pool, found[i].Err
		if isReplaced(err) {
			run.replaced[entry.Target] = true
			batch.Skipped = append(batch.Skipped, skipEntry(entry, plan.SkipReplaced, replacedReason))
			continue
		}
		if err == nil {
			run.members[entry.Key] = member{entry, pool}
			err = p.verifyEarlierWrite(ctx, batch, &run, run.members[entry.Key])
		}
		// An undo goes on past a pool that is unwell, with another canary: it is the way out of a bad batch.
		if err != nil && batch.Undoes == "" {
			id := batch.Continues.ID
			return run, fmt.Errorf("batch %s cannot go on past %s: %w. "+
				"Mend that pool, or reverse the batch with `pooldeck undo %s`", id, entry.Target, err, id)
		}
	}
	slices.Reverse(run.canaries)
	return run, nil
}

func (p *pipeline) verifyEarlierWrite(ctx context.Context, batch *plan.Batch, run *earlierRun, written member) error {
	pool := written.pool
	if written.entry.Result != journal.Done {
		operations, err := p.operationsOf(ctx, pool)
		if err != nil {
			return err
		}
		if running := operations.Blocker(pool); running != nil {
			batch.Awaits = append(batch.Awaits, plan.Blocker{
				Pool:      pool,
				Operation: *running,
				Reason:    describe.Obstacle(*running),
			})
			return nil
		}
	}
	err := checkHealth(pool)
	if err != nil {
		return err
	}
	for _, record := range batch.Continues.AllCanaries() {
		if record.Key != pool.Key {
			continue
		}
		err := p.checkReadyNodes(ctx, pool, record.Ready)
		if err != nil {
			return err
		}
		run.canaries = append(run.canaries, plan.Canary{CanaryRecord: record, Pool: pool})
	}
	return nil
}

// merge leaves out the pools that were replaced, and takes the newer reading of those that were written to.
// One whose write was not seen to succeed stays in the batch even if the query no longer matches it.
func (run earlierRun) merge(listed []*model.Pool) []*model.Pool {
	var pools []*model.Pool
	isListed := map[model.Key]bool{}
	for _, pool := range listed {
		isListed[pool.Key] = true
		if !run.replaced[pool.String()] {
			pools = append(pools, cmp.Or(run.members[pool.Key].pool, pool))
		}
	}
	for key, written := range run.members {
		if !isListed[key] && written.entry.Result != journal.Done {
			pools = append(pools, written.pool)
		}
	}
	return pools
}

// changeFor keeps size=+N from adding to a pool twice: one that was written to gets the number that it was sent.
func (run earlierRun) changeFor(pool *model.Pool, change plan.Change) plan.Change {
	change.Edits = slices.Clone(change.Edits)
	for i, edit := range change.Edits {
		if !pool.Schema.IsRelative(edit) {
			continue
		}
		for _, sent := range run.members[pool.Key].entry.Changes() {
			if sent.Key == pool.Schema.Row(edit.Key).Key {
				change.Edits[i].Value = sent.New
			}
		}
	}
	return change
}

// timing is the operator's soak and timeout, or else those of the run that is continued. Zero is no timeout.
func (p *pipeline) timing(earlier *journal.Entry) (soak, timeout time.Duration) {
	soak = plan.DefaultSoak
	if earlier != nil {
		stored, err := time.ParseDuration(earlier.Soak)
		if err == nil {
			soak = stored
		}
		timeout, _ = time.ParseDuration(earlier.Timeout) // none, if the entry has none
	}
	if p.options.Soak != nil {
		soak = *p.options.Soak
	}
	if p.options.Timeout != nil {
		timeout = *p.options.Timeout
	}
	return soak, timeout
}
