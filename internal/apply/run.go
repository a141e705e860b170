package apply

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/providers"
)

// run is one confirmed plan being carried out.
type run struct {
	*Service
	plan    *model.Plan
	source  providers.Source
	options RunOptions
	write   model.Write
	// pool is the latest reading, and recorded says whether the journal holds the write yet.
	pool     *model.Pool
	recorded bool
}

// stop ends a run with a result other than success.
type stop struct {
	result  model.Result
	message string
}

func stopf(result model.Result, format string, args ...any) *stop {
	return &stop{result, fmt.Sprintf(format, args...)}
}

// record journals how far a step has come.
func (r *run) record(i int, result model.Result) error {
	r.write.Steps[i].Result, r.write.Result = result, model.Sending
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
	Progress func(model.Progress)
}

// Run carries out the Review that the operator consented to, and returns its journal entry.
func (s *Service) Run(ctx context.Context, consent model.Consent, options RunOptions) model.Write {
	if options.Progress == nil {
		options.Progress = func(model.Progress) {}
	}
	work, err := consent.Take()
	switch {
	case err != nil:
		return model.Write{Result: model.Rejected, Message: err.Error()}
	case s.ReadOnly != "":
		return model.Write{Result: model.Rejected, Message: s.ReadOnly}
	case work.Batch != nil:
		return s.runBatch(ctx, work.Batch, options)
	}
	return s.runPlan(ctx, work.Plan, "", options)
}

// runPlan carries out one pool's plan, as part of a batch if that has an ID.
func (s *Service) runPlan(ctx context.Context, plan *model.Plan, batchID string, options RunOptions) model.Write {
	r := &run{Service: s, options: options, plan: plan, pool: plan.Pool, write: s.planEntry(plan)}
	r.write.Batch = batchID
	source, err := s.Hub.Source(ctx, plan.Pool.Source())
	if err != nil {
		return r.finish(stopf(model.NotSent, "%v", err))
	}
	r.source = source
	release, err := s.Journal.Hold(r.write.ID)
	if err != nil {
		return r.finish(stopf(model.NotSent, "%v", err))
	}
	defer release()
	for i := range plan.Steps {
		ending := r.stepWhenFree(ctx, i)
		if ending != nil {
			return r.finish(ending)
		}
	}
	return r.finish(&stop{model.Done, r.write.Message})
}

func (s *Service) planEntry(plan *model.Plan) model.Write {
	pool := plan.Pool
	entry := s.newEntry(plan.Kind, pool.String())
	entry.TargetByID, entry.Key, entry.Groups = pool.ByID(), pool.Key, pool.Groups
	entry.Verb, entry.Undoes = plan.Verb, plan.Undoes
	entry.NewNodesOnly = plan.Change.NewNodesOnly && plan.CanSpareNodes
	for _, step := range plan.Steps {
		entry.Steps = append(entry.Steps, model.StepRecord{Title: step.Title, Result: model.NotSent, Changes: step.Diff, Reverse: step.Reverse})
	}
	return entry
}

// finish journals how the write ended, if any of it was ever journalled.
func (r *run) finish(ending *stop) model.Write {
	r.write.Result, r.write.Message = ending.result, ending.message
	if r.isPartlyApplied(ending.result) {
		r.write.Result = model.Partial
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
func (r *run) isPartlyApplied(result model.Result) bool {
	steps := r.write.Steps
	anyApplied := slices.ContainsFunc(steps, func(step model.StepRecord) bool { return step.Result == model.Done || step.Result == model.Accepted })
	anyUnsent := slices.ContainsFunc(steps, func(step model.StepRecord) bool { return step.Result.Untouched() })
	lastFailed := steps[len(steps)-1].Result == model.Broke
	return anyApplied && (anyUnsent || lastFailed) && result != model.Uncertain
}

// stepWhenFree tries a step again when the provider was busy, if the operator chose to wait. A busy provider has applied nothing.
func (r *run) stepWhenFree(ctx context.Context, i int) *stop {
	for {
		ending := r.step(ctx, i)
		if ending == nil || ending.result != model.Busy || !r.options.WaitIfBusy {
			return ending
		}
		err := r.AwaitIdle(ctx, r.pool, r.options.Progress)
		if err == nil {
			err = pause(ctx, r.Interval/2) // the operation may be one that we cannot see
		}
		if err != nil {
			return stopf(model.Busy, "%s; %s", ending.message, gaveUp(ctx, err))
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
		return stopf(model.NotSent, "%s", gaveUp(ctx, nil))
	}
	err := r.record(i, model.Sending)
	if err != nil {
		r.write.Steps[i].Result = model.NotSent
		return stopf(model.NotSent, "%v", err)
	}
	if r.plan.Kind == model.AbandonPlan || r.plan.Kind == model.AdoptPlan {
		ending = r.hideOrShow()
	} else {
		ending = r.sendAndFollow(ctx, i, step)
	}
	if ending != nil {
		r.write.Steps[i].Result = ending.result
		return ending
	}
	r.write.Steps[i].Result = model.Done
	return r.checkHealthAfter(i)
}

func (r *run) sendAndFollow(ctx context.Context, i int, step model.Step) *stop {
	operation, ending := r.send(ctx, i, step)
	if ending != nil {
		return ending
	}
	r.write.Steps[i].Operation = operation.ID
	if r.plan.Kind == model.CreatePlan && operation.Place.Pool != "" {
		created := *r.pool
		created.Place = operation.Place
		r.pool, r.write.TargetByID = &created, created.ByID()
	}
	_ = r.record(i, model.Accepted) // the intent is there, and finish tries again
	r.options.Progress(model.Progress{Pool: r.pool, Text: r.label(i) + "accepted as " + operation.ID, Operation: &operation})
	isLast := i == len(r.plan.Steps)-1
	if isLast && !r.options.Wait && operation.Status != model.Failed {
		return stopf(model.Accepted, "operation %s; `pooldeck wait %s` follows it", operation.ID, r.pool)
	}
	ending = r.await(ctx, i, step, operation)
	if ending == nil && r.plan.Kind == model.CreatePlan {
		return r.readBackUnlisted(ctx, i)
	}
	return ending
}

// checkHealthAfter fails an edit or a create whose last step leaves the pool broken.
func (r *run) checkHealthAfter(i int) *stop {
	isLast := i == len(r.plan.Steps)-1
	if !isLast || r.plan.Kind != model.EditPlan && r.plan.Kind != model.CreatePlan {
		return nil
	}
	err := unhealthy(r.pool)
	if err != nil {
		return stopf(model.Broke, "the change was applied, but %v", err)
	}
	return nil
}

func (r *run) hideOrShow() *stop {
	abandon := r.plan.Kind == model.AbandonPlan
	err := r.Journal.SetAbandoned(r.pool.Key, abandon)
	if err != nil {
		return stopf(model.NotSent, "%v", err)
	}
	if abandon {
		r.write.Message = "abandoned, not deleted: the pool keeps running, and `pooldeck undo " + r.write.ID + "` shows it again"
	}
	return nil
}
