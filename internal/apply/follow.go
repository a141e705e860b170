package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/providers"
)

// These count in polling intervals: 3 minutes, 4 seconds and 1 minute by default.
const (
	// blindPolls is how long an operation may be unreadable before its outcome is called unknown.
	blindPolls = 90
	// lagPolls is how long a pool may take to show a change after its operation has ended.
	lagPolls = 2
	// settlePolls is how long it may then go on changing.
	settlePolls = 30
)

// until calls look, quickly at first, until it is satisfied. It puts up with failed reads for a while.
func (s *Service) until(ctx context.Context, look func(context.Context) (bool, error)) error {
	ctx = providers.WithPriority(ctx, providers.Watch)
	lastSeen := time.Now()
	delays := &backoff.ExponentialBackOff{InitialInterval: s.Interval / 8, Multiplier: 2, MaxInterval: s.Interval}
	for {
		done, err := look(ctx)
		switch {
		case done:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			lastSeen = time.Now()
		case time.Since(lastSeen) > blindPolls*s.Interval:
			return err
		}
		err = pause(ctx, delays.NextBackOff()+providers.RetryAfter(err))
		if err != nil {
			return err
		}
	}
}

// pause fails if the context ends first.
func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// follow polls an operation until it reaches a state.
func (s *Service) follow(
	ctx context.Context, pool *model.Pool, operation model.Operation, reached func(model.Operation) bool, report func(model.Operation),
) (model.Operation, error) {
	holds := &holdFinder{Service: s, pool: pool}
	source, err := s.Hub.Source(ctx, operation.Source)
	if err != nil {
		return operation, err
	}
	err = s.until(ctx, func(ctx context.Context) (bool, error) {
		followed, err := source.Follow(ctx, operation)
		if err != nil {
			return false, err
		}
		operation = followed.After(operation, time.Now())
		report(holds.annotate(ctx, operation))
		return reached(operation), nil
	})
	return operation, err
}

func ended(operation model.Operation) bool { return !operation.InFlight() }

// gaveUp explains a wait that ended before the operation did.
func gaveUp(ctx context.Context, err error) string {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "timed out"
	case ctx.Err() != nil:
		return "stopped waiting"
	}
	return fmt.Sprintf("lost sight of it (%v)", err)
}

// await follows a step's operation to its end and reads the pool back.
func (r *run) await(ctx context.Context, i int, step plan.Step, operation model.Operation) *stop {
	reached, wanted := ended, model.Succeeded
	switch steers := step.Awaits != nil; {
	case steers && r.plan.Verb == model.Pause:
		reached, wanted = func(o model.Operation) bool { return o.Status != model.InProgress }, model.Paused
	case steers && r.plan.Verb == model.Resume:
		reached, wanted = func(o model.Operation) bool { return o.Status != model.Paused }, model.InProgress
	case steers && r.plan.Verb != model.Complete:
		wanted = model.Cancelled
	}
	var err error
	if operation.ID != "" && operation.InFlight() {
		operation, err = r.follow(ctx, r.pool, operation, reached, func(o model.Operation) {
			r.options.Progress(plan.Progress{Pool: r.pool, Text: r.label(i) + describe.Progress(o, time.Now()), Operation: &o})
		})
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return stopf(journal.Accepted, "%s; operation %s continues, and `pooldeck wait %s` follows it", gaveUp(ctx, err), operation.ID, r.lastingAddress())
	case err != nil:
		return stopf(journal.Uncertain, "operation %s was accepted, but pooldeck %s; it may continue", operation.ID, gaveUp(ctx, err))
	case operation.ID == "" || operation.Status == wanted || wanted == model.InProgress && operation.Status == model.Succeeded:
	case wanted == model.Cancelled && operation.Status == model.Failed: // some APIs report a cancel as an error
	case operation.Status == model.Succeeded:
		return stopf(journal.Different, "operation %s finished before it could be stopped", operation.ID)
	default:
		return stopf(journal.Failed, "%s", describe.Ending(operation))
	}
	if r.plan.Kind == model.SteerKind {
		r.write.Message = "the rollout is " + describe.PastVerb(r.plan.Verb)
		return nil
	}
	return r.readBack(ctx, step, operation)
}
