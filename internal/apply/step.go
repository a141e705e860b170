package apply

import (
	"context"
	"fmt"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
)

// stepWhenFree tries a step again when the provider was busy, if the operator chose to wait.
// A busy provider has applied nothing.
func (r *run) stepWhenFree(ctx context.Context, i int) *stop {
	for start := time.Now(); ; {
		ending := r.step(ctx, i)
		mayRetry := ending != nil && ending.result == journal.Busy && r.options.WaitIfBusy
		if !mayRetry {
			return ending
		}
		err := r.AwaitIdle(ctx, r.pool, r.options.Progress)
		if err == nil {
			err = pause(ctx, r.slowed(time.Since(start))/2) // the operation may be one that we cannot see
		}
		if err != nil {
			return stopf(journal.Busy, "%s; %s", ending.message, whyWaitEnded(ctx, err))
		}
	}
}

// step rechecks, journals and carries out one step. It returns nil when the next may follow.
func (r *run) step(ctx context.Context, i int) *stop {
	step, ending := r.recheckUntilFresh(ctx, i)
	if ending != nil {
		return ending
	}
	if ctx.Err() != nil {
		return stopf(journal.NotSent, "%s", whyWaitEnded(ctx, nil))
	}
	err := r.record(i, journal.Sending)
	if err != nil {
		r.entry.Steps[i].Result = journal.NotSent
		return stopf(journal.NotSent, "%v", err)
	}
	switch {
	case r.planned.Kind == model.AbandonKind || r.planned.Kind == model.AdoptKind:
		ending = r.hideOrShow()
	case r.planned.Kind.IsOnNodes():
		ending = r.runNodeStep(ctx, i, step)
	default:
		ending = r.sendAndFollow(ctx, i, step)
	}
	if ending != nil {
		r.entry.Steps[i].Result = ending.result
		return ending
	}
	r.entry.Steps[i].Result = journal.Done
	return r.checkHealthAfter(i)
}

func (r *run) sendAndFollow(ctx context.Context, i int, step plan.Step) *stop {
	operation, ending := r.send(ctx, i, step)
	if ending != nil {
		return ending
	}
	r.entry.Steps[i].Operation = operation.ID
	if r.planned.Kind == model.CreateKind && operation.Place.Pool != "" {
		created := *r.pool
		created.Place = operation.Place
		r.pool = &created
		r.entry.TargetByID = created.ByID()
	}
	_ = r.record(i, journal.Accepted) // the journal already says "sending", and finish tries again
	r.options.Progress(plan.Progress{
		Pool:      r.pool,
		Text:      r.stepPrefix(i) + "accepted as " + operation.ID,
		Operation: &operation,
	})
	stopsAtAcceptance := r.isLastStep(i) && !r.options.Wait && operation.Status != model.Failed
	if stopsAtAcceptance && r.planned.Kind.IsOnNodes() {
		return stopf(journal.Accepted, "operation %s; `pooldeck nodes %s` shows how far it is", operation.ID, r.pool.Short())
	}
	if stopsAtAcceptance {
		return stopf(journal.Accepted, "operation %s; `pooldeck wait %s` follows it", operation.ID, r.lastingAddress())
	}
	ending = r.await(ctx, i, step, operation)
	if ending == nil && r.planned.Kind == model.CreateKind {
		return r.readBackUnlisted(ctx, i)
	}
	return ending
}

// checkHealthAfter fails an edit or a create whose last step leaves the pool broken.
func (r *run) checkHealthAfter(i int) *stop {
	mustEndHealthy := r.planned.Kind == model.EditKind || r.planned.Kind == model.CreateKind
	if !r.isLastStep(i) || !mustEndHealthy {
		return nil
	}
	err := checkHealth(r.pool)
	if err != nil {
		return stopf(journal.Failed, "the change was applied, but %v", err)
	}
	return nil
}

func (r *run) isLastStep(i int) bool { return i == len(r.planned.Steps)-1 }

// stepPrefix starts a line of progress, in a plan that has several steps.
func (r *run) stepPrefix(i int) string {
	if len(r.planned.Steps) == 1 {
		return ""
	}
	return fmt.Sprintf("step %d of %d, %s: ", i+1, len(r.planned.Steps), r.planned.Steps[i].Title)
}

// hideOrShow abandons a pool or adopts it again. Only pooldeck's own records change; nothing is sent.
func (r *run) hideOrShow() *stop {
	abandon := r.planned.Kind == model.AbandonKind
	err := r.Journal.SetAbandoned(r.pool.Key, abandon)
	if err != nil {
		return stopf(journal.NotSent, "%v", err)
	}
	if abandon {
		r.entry.Message = "abandoned, not deleted: the pool keeps running, " +
			"and `pooldeck undo " + r.entry.ID + "` shows it again"
	}
	return nil
}
