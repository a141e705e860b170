package apply

import (
	"cmp"
	"context"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
)

// await follows a step's operation to its end and reads the pool back.
func (r *run) await(ctx context.Context, i int, step plan.Step, operation model.Operation) *stop {
	reached, wanted := r.goalOf(step)
	report := func(latest model.Operation) {
		text := r.stepPrefix(i) + describe.Progress(latest, time.Now())
		r.options.Progress(plan.Progress{Pool: r.pool, Text: text, Operation: &latest})
	}
	var err error
	if operation.ID != "" && operation.InFlight() {
		operation, err = r.follow(ctx, r.pool, operation, reached, report)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return stopf(journal.Accepted, "%s; operation %s continues, and `pooldeck wait %s` follows it",
			whyWaitEnded(ctx, err), operation.ID, r.lastingAddress())
	case err != nil:
		return stopf(journal.Uncertain, "operation %s was accepted, but pooldeck %s; it may continue",
			operation.ID, whyWaitEnded(ctx, err))
	}
	ending := checkStatus(operation, wanted)
	if ending != nil {
		return cmp.Or(r.ownCancel(operation), ending)
	}
	if r.planned.Kind == model.SteerKind {
		r.entry.Message = "the rollout is " + describe.PastVerb(r.planned.Verb)
		return nil
	}
	if r.planned.Kind.IsOnNodes() {
		return r.awaitMachines(ctx, i, step)
	}
	return r.readBack(ctx, step, operation)
}

// goalOf says when to stop following a step's operation, and which status it should have by then.
func (r *run) goalOf(step plan.Step) (reached func(model.Operation) bool, wanted model.Status) {
	startsOperation := step.Awaits == nil
	switch {
	case startsOperation, r.planned.Verb == model.Complete:
		return ended, model.Succeeded
	case r.planned.Verb == model.Pause:
		return func(operation model.Operation) bool { return operation.Status != model.InProgress }, model.Paused
	case r.planned.Verb == model.Resume:
		return func(operation model.Operation) bool { return operation.Status != model.Paused }, model.InProgress
	}
	return ended, model.Cancelled
}

// checkStatus returns nil if an operation has come to the wanted status, or to one that is as good.
func checkStatus(operation model.Operation, wanted model.Status) *stop {
	switch {
	case operation.ID == "": // the reply named no operation, so only the read-back can tell
		return nil
	case operation.Status == wanted:
		return nil
	case wanted == model.InProgress && operation.Status == model.Succeeded: // it was resumed, and is over already
		return nil
	case wanted == model.Cancelled && operation.Status == model.Failed: // some APIs report a cancel as an error
		return nil
	case operation.Status == model.Succeeded:
		return stopf(journal.Different, "operation %s finished before it could be stopped", operation.ID)
	}
	return stopf(journal.Failed, "%s", describe.Ending(operation))
}
