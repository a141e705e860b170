package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/internal/journal"
	"pooldeck/model"
	"pooldeck/providers"
)

// run is one confirmed plan being carried out.
type run struct {
	*Service
	plan     *model.Plan
	source   providers.Source
	progress func(model.Progress)
	write    model.Write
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

// Run carries out a plan that the operator has confirmed. Unless wait is set it returns once the
// last step is accepted. Progress may be nil.
func (s *Service) Run(ctx context.Context, plan *model.Plan, wait bool, progress func(model.Progress)) model.Write {
	return s.runIn(ctx, "", plan, wait, progress)
}

func (s *Service) runIn(ctx context.Context, batch string, plan *model.Plan, wait bool, progress func(model.Progress)) model.Write {
	if progress == nil {
		progress = func(model.Progress) {}
	}
	r := &run{Service: s, plan: plan, progress: progress, pool: plan.Pool, write: s.entry(plan, batch)}
	var release func()
	var err error
	switch {
	case s.ReadOnly != "":
		return r.finish(&stop{model.Rejected, s.ReadOnly})
	case s.guard(plan).Refused():
		return r.finish(&stop{model.Rejected, plan.Refusals()})
	case plan.Empty():
		return r.finish(&stop{model.NoChange, ""})
	}
	if r.source, err = s.Hub.Source(ctx, plan.Pool.Source()); err == nil {
		release, err = s.Journal.Hold(r.write.ID)
	}
	if err != nil {
		return r.finish(stopf(model.NotSent, "%v", err))
	}
	defer release()
	for i := range plan.Steps {
		if ended := r.step(ctx, i, wait || i < len(plan.Steps)-1); ended != nil {
			return r.finish(ended)
		}
	}
	return r.finish(&stop{model.Done, r.write.Message})
}

func (s *Service) entry(plan *model.Plan, batch string) model.Write {
	pool := plan.Pool
	write := model.Write{ID: journal.NewID(), Time: time.Now().UTC(), User: s.User, Kind: plan.Kind, Target: pool.String(), TargetByID: pool.ByID(),
		Key: pool.Key, Groups: pool.Groups, Verb: plan.Verb, NewNodesOnly: plan.Change.NewNodesOnly, Undoes: plan.Undoes, Batch: batch}
	for _, step := range plan.Steps {
		write.Steps = append(write.Steps, model.StepRecord{Title: step.Title, Result: model.NotSent, Changes: step.Diff, Reverse: step.Reverse})
	}
	return write
}

func (r *run) finish(ended *stop) model.Write {
	r.write.Result, r.write.Message = ended.result, r.plan.Pool.Schema.Scrub(ended.message, r.plan.Pool.Raw.JSON())
	unsent := slices.ContainsFunc(r.write.Steps, func(step model.StepRecord) bool { return step.Result.Untouched() })
	applied := slices.ContainsFunc(r.write.Steps, func(step model.StepRecord) bool { return step.Result == model.Done || step.Result == model.Accepted })
	if applied && (unsent || ended.result == model.Broke && r.write.Steps[len(r.write.Steps)-1].Result == model.Broke) && ended.result != model.Uncertain {
		r.write.Result = model.Partial
	}
	if !r.recorded {
		r.write.ID = ""
	} else if err := r.Journal.Append(r.write); err != nil {
		r.write.Message += " (" + err.Error() + ")"
	}
	return r.write
}

// record journals how far a step has come.
func (r *run) record(i int, result model.Result) error {
	r.write.Steps[i].Result, r.write.Result = result, model.Sending
	err := r.Journal.Append(r.write)
	r.recorded = r.recorded || err == nil
	return err
}

// step returns nil when the next may follow.
func (r *run) step(ctx context.Context, i int, await bool) *stop {
	record := &r.write.Steps[i]
	step, ended := r.recheck(ctx, i)
	if ended == nil && ctx.Err() != nil {
		ended = stopf(model.NotSent, "interrupted")
	}
	if ended != nil {
		return ended
	}
	if err := r.record(i, model.Sending); err != nil {
		record.Result = model.NotSent
		return stopf(model.NotSent, "%v", err)
	}
	if step.Request.Method == "" {
		return r.hideOrShow(record)
	}
	r.progress(model.Progress{Pool: r.pool, Text: r.label(i) + "sending"})
	// A timeout is for waiting. Cutting a request short would only make its outcome unknown.
	sending, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			cancel()
		}
	})()
	operation, err := r.source.Send(sending, r.pool, step.Request)
	if err != nil {
		ended := r.failedSend(sending, step, err)
		record.Result = ended.result
		return ended
	}
	if step.Awaits != nil {
		operation = *step.Awaits
	}
	record.Operation = operation.ID
	if r.plan.Kind == model.CreatePlan && operation.Place.Pool != "" {
		created := *r.pool
		created.Place = operation.Place
		r.pool, r.write.TargetByID = &created, created.ByID()
	}
	_ = r.record(i, model.Accepted) // the intent is there, and finish tries again
	r.progress(model.Progress{Pool: r.pool, Text: r.label(i) + "accepted as " + operation.ID, Operation: &operation})
	if !await && operation.Status != model.Failed {
		return stopf(model.Accepted, "operation %s; `pooldeck wait %s` follows it", operation.ID, r.pool)
	}
	ended = r.await(ctx, i, step, operation)
	if ended == nil && r.plan.Kind == model.CreatePlan {
		ended = r.readBackUnlisted(ctx, i)
	}
	if ended != nil {
		record.Result = ended.result
		return ended
	}
	record.Result = model.Done
	if last := i == len(r.plan.Steps)-1; last && r.plan.Kind != model.SteerPlan && r.plan.Kind != model.DeletePlan {
		if err := unhealthy(r.pool); err != nil {
			return stopf(model.Broke, "the change was applied, but %v", err)
		}
	}
	return nil
}

func (r *run) label(i int) string {
	if len(r.plan.Steps) == 1 {
		return ""
	}
	return fmt.Sprintf("step %d of %d, %s: ", i+1, len(r.plan.Steps), r.plan.Steps[i].Title)
}

func (r *run) hideOrShow(record *model.StepRecord) *stop {
	abandon := r.plan.Kind == model.AbandonPlan
	if err := r.Journal.SetAbandoned(r.pool.Key, abandon); err != nil {
		record.Result = model.NotSent
		return stopf(model.NotSent, "%v", err)
	}
	if record.Result = model.Done; abandon {
		r.write.Message = "abandoned, not deleted: the pool keeps running, and `pooldeck undo " + r.write.ID + "` shows it again"
	}
	return nil
}

// failedSend never sends again. If the request may have arrived, it looks and reports.
func (r *run) failedSend(ctx context.Context, step model.Step, err error) *stop {
	if providers.MayHaveApplied(err) {
		ctx, cancel := context.WithTimeout(ctx, lookingTime)
		defer cancel()
		return stopf(model.Uncertain, "%v. The request was not repeated. %s", err, r.look(ctx, r.pool, step.Diff))
	}
	kind := providers.KindOf(err)
	// Each API words a busy cluster differently, so any refusal is checked against its operations.
	if r.plan.Kind != model.SteerPlan && (kind == providers.Busy || kind == providers.Conflict || kind == providers.Invalid) {
		if blocker := r.blocker(ctx, r.pool); blocker != nil {
			return stopf(model.Busy, "%s", blocker.Obstacle())
		}
	}
	switch kind {
	case providers.Busy:
		return stopf(model.Busy, "%v", err)
	case providers.Conflict:
		return stopf(model.Conflict, "the pool changed at the last moment, so nothing was applied; try again (%v)", err)
	case providers.Unreachable, providers.SignedOut, providers.Throttled:
		return stopf(model.NotSent, "%v", err)
	}
	return stopf(model.Rejected, "%s says: %v", r.pool.Schema.Title, err)
}

const lookingTime = 10 * time.Second

// look says what a pool shows now, for a write whose outcome is unknown.
func (s *Service) look(ctx context.Context, pool *model.Pool, diffs []model.Diff) string {
	address, _ := model.ParseAddress(pool.ByID())
	found, err := s.Find(ctx, address)
	if _, missing := errors.AsType[*Missing](err); missing && pool.Place.Pool == pool.Name {
		return "The pool does not exist now."
	}
	if err == nil {
		found, err = s.Read(ctx, found)
	}
	if err != nil {
		return fmt.Sprintf("Look at the pool before trying again: %v.", err)
	}
	shows := []string{string(found.Phase())}
	for _, diff := range diffs {
		if diff.Old.Set || len(diffs) < 10 { // a create would list every setting
			shows = append(shows, fmt.Sprintf("%s=%s (sent: %s)", diff.Key, found.Settings.Get(diff.Key), diff.New))
		}
	}
	if running := s.blocker(ctx, found); running != nil {
		shows = append(shows, "operation "+running.ID+" in flight")
	}
	return "The pool now shows " + strings.Join(shows, ", ") + "."
}
