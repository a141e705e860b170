package apply

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/providers"
)

// run is one confirmed plan being carried out.
type run struct {
	*Service
	plan    *plan.Plan
	source  providers.Source
	options RunOptions
	write   journal.Entry
	// pool is the latest reading, and recorded says whether the journal holds the write yet.
	pool     *model.Pool
	recorded bool
}

// stop ends a run with a result other than success.
type stop struct {
	result  journal.Result
	message string
}

func stopf(result journal.Result, format string, args ...any) *stop {
	return &stop{result, fmt.Sprintf(format, args...)}
}

// record journals how far a step has come.
func (r *run) record(i int, result journal.Result) error {
	r.write.Steps[i].Result, r.write.Result = result, journal.Sending
	err := r.Journal.Append(r.write)
	r.recorded = r.recorded || err == nil
	return err
}

func (r *run) label(i int) string {
	if len(r.plan.Steps) == 1 {
		return ""
	}
	return fmt.Sprintf("step %d of %d, %s: ", i+1, len(r.plan.Steps), r.plan.Steps[i].Title)
}

// RunOptions say how far a write is followed.
type RunOptions struct {
	// Wait follows the last step to its end. Without it Run returns once that step is accepted. A batch always waits.
	Wait bool
	// WaitIfBusy waits out an operation that someone else started since the Review.
	WaitIfBusy bool
	// Progress may be nil. In a batch it is called from several goroutines.
	Progress func(plan.Progress)
}

// Run carries out the Review that the operator consented to, and returns its journal entry.
func (s *Service) Run(ctx context.Context, consent plan.Consent, options RunOptions) journal.Entry {
	if options.Progress == nil {
		options.Progress = func(plan.Progress) {}
	}
	work, err := consent.Take()
	switch {
	case err != nil:
		return journal.Entry{Result: journal.Rejected, Message: err.Error()}
	case s.ReadOnly != "":
		return journal.Entry{Result: journal.Rejected, Message: s.ReadOnly}
	case work.Batch != nil:
		return s.runBatch(ctx, work.Batch, options)
	}
	return s.runPlan(ctx, work.Plan, "", options)
}

// runPlan carries out one pool's plan, as part of a batch if that has an ID.
func (s *Service) runPlan(ctx context.Context, planned *plan.Plan, batchID string, options RunOptions) journal.Entry {
	r := &run{Service: s, options: options, plan: planned, pool: planned.Pool, write: s.planEntry(planned)}
	r.write.Batch = batchID
	source, err := s.Hub.Source(ctx, planned.Pool.Source())
	if err != nil {
		return r.finish(stopf(journal.NotSent, "%v", err))
	}
	r.source = source
	release, err := s.Journal.Hold(r.write.ID)
	if err != nil {
		return r.finish(stopf(journal.NotSent, "%v", err))
	}
	defer release()
	for i := range planned.Steps {
		ending := r.stepWhenFree(ctx, i)
		if ending != nil {
			return r.finish(ending)
		}
	}
	return r.finish(&stop{journal.Done, r.write.Message})
}

func (s *Service) planEntry(planned *plan.Plan) journal.Entry {
	pool := planned.Pool
	entry := s.newEntry(planned.Kind, pool.String())
	entry.TargetByID, entry.Key, entry.Groups = pool.ByID(), pool.Key, pool.Groups
	entry.Verb, entry.Undoes = planned.Verb, planned.Undoes
	entry.NewNodesOnly = planned.Change.NewNodesOnly && planned.CanSpareNodes
	for _, step := range planned.Steps {
		entry.Steps = append(entry.Steps, journal.StepRecord{Title: step.Title, Result: journal.NotSent, Changes: step.Diff, Reverse: step.Reverse})
	}
	return entry
}

// finish journals how the write ended, if any of it was ever journalled.
func (r *run) finish(ending *stop) journal.Entry {
	r.write.Result, r.write.Message = ending.result, ending.message
	if r.isPartlyApplied(ending.result) {
		r.write.Result = journal.Partial
	}
	r.write.Groups = r.pool.Groups // a blue-green rollout replaces them
	if !r.recorded {
		r.write.ID = ""
		return r.write
	}
	err := r.Journal.Append(r.write)
	if err != nil {
		r.write.Message += " (" + err.Error() + ")"
	}
	return r.write
}

// isPartlyApplied reports whether some step was applied and another certainly was not.
func (r *run) isPartlyApplied(result journal.Result) bool {
	steps := r.write.Steps
	anyApplied := slices.ContainsFunc(steps, func(step journal.StepRecord) bool {
		return step.Result == journal.Done || step.Result == journal.Accepted
	})
	anyUnsent := slices.ContainsFunc(steps, func(step journal.StepRecord) bool { return step.Result.Untouched() })
	lastFailed := steps[len(steps)-1].Result == journal.Failed
	return anyApplied && (anyUnsent || lastFailed) && result != journal.Uncertain
}

// stepWhenFree tries a step again when the provider was busy, if the operator chose to wait. A busy provider has applied nothing.
func (r *run) stepWhenFree(ctx context.Context, i int) *stop {
	for {
		ending := r.step(ctx, i)
		if ending == nil || ending.result != journal.Busy || !r.options.WaitIfBusy {
			return ending
		}
		err := r.AwaitIdle(ctx, r.pool, r.options.Progress)
		if err == nil {
			err = pause(ctx, r.Interval/2) // the operation may be one that we cannot see
		}
		if err != nil {
			return stopf(journal.Busy, "%s; %s", ending.message, gaveUp(ctx, err))
		}
	}
}

// step returns nil when the next may follow.
func (r *run) step(ctx context.Context, i int) *stop {
	step, ending := r.recheck(ctx, i)
	if ending != nil {
		return ending
	}
	if ctx.Err() != nil {
		return stopf(journal.NotSent, "%s", gaveUp(ctx, nil))
	}
	err := r.record(i, journal.Sending)
	if err != nil {
		r.write.Steps[i].Result = journal.NotSent
		return stopf(journal.NotSent, "%v", err)
	}
	if r.plan.Kind == model.AbandonKind || r.plan.Kind == model.AdoptKind {
		ending = r.hideOrShow()
	} else {
		ending = r.sendAndFollow(ctx, i, step)
	}
	if ending != nil {
		r.write.Steps[i].Result = ending.result
		return ending
	}
	r.write.Steps[i].Result = journal.Done
	return r.checkHealthAfter(i)
}

func (r *run) sendAndFollow(ctx context.Context, i int, step plan.Step) *stop {
	operation, ending := r.send(ctx, i, step)
	if ending != nil {
		return ending
	}
	r.write.Steps[i].Operation = operation.ID
	if r.plan.Kind == model.CreateKind && operation.Place.Pool != "" {
		created := *r.pool
		created.Place = operation.Place
		r.pool, r.write.TargetByID = &created, created.ByID()
	}
	_ = r.record(i, journal.Accepted) // the intent is there, and finish tries again
	r.options.Progress(plan.Progress{Pool: r.pool, Text: r.label(i) + "accepted as " + operation.ID, Operation: &operation})
	isLast := i == len(r.plan.Steps)-1
	if isLast && !r.options.Wait && operation.Status != model.Failed {
		return stopf(journal.Accepted, "operation %s; `pooldeck wait %s` follows it", operation.ID, r.lastingAddress())
	}
	ending = r.await(ctx, i, step, operation)
	if ending == nil && r.plan.Kind == model.CreateKind {
		return r.readBackUnlisted(ctx, i)
	}
	return ending
}

// checkHealthAfter fails an edit or a create whose last step leaves the pool broken.
func (r *run) checkHealthAfter(i int) *stop {
	isLast := i == len(r.plan.Steps)-1
	if !isLast || r.plan.Kind != model.EditKind && r.plan.Kind != model.CreateKind {
		return nil
	}
	err := unhealthy(r.pool)
	if err != nil {
		return stopf(journal.Failed, "the change was applied, but %v", err)
	}
	return nil
}

func (r *run) hideOrShow() *stop {
	abandon := r.plan.Kind == model.AbandonKind
	err := r.Journal.SetAbandoned(r.pool.Key, abandon)
	if err != nil {
		return stopf(journal.NotSent, "%v", err)
	}
	if abandon {
		r.write.Message = "abandoned, not deleted: the pool keeps running, and `pooldeck undo " + r.write.ID + "` shows it again"
	}
	return nil
}
