package apply

import (
	"cmp"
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
	planned *plan.Plan
	source  providers.Source
	options RunOptions
	// pool is the latest reading.
	pool *model.Pool
	// entry is the write's journal entry, and recorded says whether the journal holds it yet.
	entry    journal.Entry
	recorded bool
}

// stop is how a run ends. A function that returns a nil *stop lets the run go on.
type stop struct {
	result  journal.Result
	message string
}

func stopf(result journal.Result, format string, args ...any) *stop {
	return &stop{result, fmt.Sprintf(format, args...)}
}

// record journals how far a step has come.
func (r *run) record(i int, result journal.Result) error {
	r.entry.Steps[i].Result = result
	r.entry.Result = journal.Sending
	err := r.Journal.Append(r.entry)
	if err == nil {
		r.recorded = true
	}
	return err
}

// RunOptions say how far a write is followed.
type RunOptions struct {
	// Wait follows the last step to its end. Without it Run returns once that step is accepted. A batch always waits.
	Wait bool
	// WaitIfBusy waits out an operation that someone else started since the Review.
	WaitIfBusy bool
	// Progress may be nil. In a batch it is called from several goroutines.
	Progress func(plan.Progress)
	// Started may be nil. It is called once long work is this process's alone, and others can see and steer it.
	Started func()

	// steering and beforeStep are set for a plan that is, or is part of, long work.
	steering   *steering
	beforeStep func(i int)
}

// Run carries out the Review that the operator consented to, and returns its journal entry.
func (s *Service) Run(ctx context.Context, consent plan.Consent, options RunOptions) journal.Entry {
	if options.Progress == nil {
		options.Progress = func(plan.Progress) {}
	}
	if options.Started == nil {
		options.Started = func() {}
	}
	work, err := consent.Take()
	switch {
	case err != nil:
		return journal.Entry{Result: journal.Rejected, Message: err.Error()}
	case s.ReadOnly != "":
		return journal.Entry{Result: journal.Rejected, Message: s.ReadOnly}
	case work.Batch != nil:
		return s.runBatch(ctx, work.Batch, options)
	case work.Plan.Migration != nil:
		return s.runMigration(ctx, work.Plan, options)
	case work.Plan.IsLong():
		return s.runSteeredPlan(ctx, work.Plan, options)
	}
	return s.runPlan(ctx, work.Plan, "", options)
}

// runPlan carries out one pool's plan, as part of a batch if that has an ID.
func (s *Service) runPlan(ctx context.Context, planned *plan.Plan, batchID string, options RunOptions) journal.Entry {
	r := &run{Service: s, options: options, planned: planned, pool: planned.Pool, entry: s.planEntry(planned)}
	r.entry.Batch = batchID
	source, err := s.Hub.Source(ctx, planned.Pool.Source())
	if err != nil {
		return r.finish(stopf(journal.NotSent, "%v", err))
	}
	r.source = source
	release, err := s.Journal.Hold(r.entry.ID)
	if err != nil {
		return r.finish(stopf(journal.NotSent, "%v", err))
	}
	defer release()
	for i := range planned.Steps {
		ending := r.awaitTurn(ctx, i)
		if ending == nil {
			ending = r.stepWhenFree(ctx, i)
		}
		if ending != nil {
			return r.finish(ending)
		}
	}
	return r.finish(&stop{journal.Done, r.entry.Message})
}

// awaitTurn lets a write to nodes be paused or stopped between its steps. An edit is never left half made for that.
func (r *run) awaitTurn(ctx context.Context, i int) *stop {
	if r.options.beforeStep != nil {
		r.options.beforeStep(i)
	}
	if !r.planned.Kind.IsOnNodes() {
		return nil
	}
	_, err := r.options.steering.proceed(ctx)
	if err != nil {
		return stopf(journal.NotSent, "%s", whyWorkEnded(ctx, err))
	}
	return nil
}

func (s *Service) planEntry(planned *plan.Plan) journal.Entry {
	pool := planned.Pool
	entry := s.newEntry(planned.Kind, pool.String())
	entry.ID = cmp.Or(planned.ID, entry.ID)
	entry.Nodes = planned.NodeNames
	entry.TargetByID = pool.ByID()
	entry.Key = pool.Key
	entry.Groups = pool.Groups
	entry.Verb = planned.Verb
	entry.Undoes = planned.Undoes
	entry.NewNodesOnly = planned.Change.NewNodesOnly && planned.CanSpareNodes
	for _, step := range planned.Steps {
		entry.Steps = append(entry.Steps, journal.StepRecord{
			Title:   step.Title,
			Result:  journal.NotSent,
			Changes: planned.TypedFirst(step.Diff),
			Reverse: step.Reverse,
			Action:  step.Action,
			Nodes:   step.Nodes,
		})
	}
	return entry
}

// finish journals how the write ended, if any of it was ever journalled.
func (r *run) finish(ending *stop) journal.Entry {
	r.entry.Result = ending.result
	r.entry.Message = ending.message
	if r.isPartlyApplied(ending.result) {
		r.entry.Result = journal.Partial
	}
	if r.entry.Batch == "" { // a batch tells of all its members' cordons at once
		r.entry.Message = sentences(r.entry.Message, cordonNotice(r.entry.Cordoned(), r.entry.ID))
	}
	r.entry.Groups = r.pool.Groups // a blue-green rollout replaces them
	if !r.recorded {
		r.entry.ID = ""
		return r.entry
	}
	err := r.Journal.Append(r.entry)
	if err != nil {
		r.entry.Message += " (" + err.Error() + ")"
	}
	return r.entry
}

// isPartlyApplied reports whether some step was applied and another certainly was not.
func (r *run) isPartlyApplied(result journal.Result) bool {
	steps := r.entry.Steps
	anyApplied := slices.ContainsFunc(steps, func(step journal.StepRecord) bool {
		return step.Result == journal.Done || step.Result == journal.Accepted
	})
	anyUnsent := slices.ContainsFunc(steps, func(step journal.StepRecord) bool { return step.Result.Untouched() })
	lastFailed := steps[len(steps)-1].Result == journal.Failed || steps[len(steps)-1].Result == journal.Cancelled
	return anyApplied && (anyUnsent || lastFailed) && result != journal.Uncertain
}
