package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"pooldeck/model"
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
	for delay := s.Interval / 8; ; delay = min(delay*2, s.Interval) {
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
		select {
		case <-time.After(delay + providers.RetryAfter(err)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// follow polls an operation until it reaches a state.
func (s *Service) follow(ctx context.Context, operation model.Operation, reached func(model.Operation) bool, report func(model.Operation)) (model.Operation, error) {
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
		report(operation)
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

func failure(operation model.Operation) string {
	return strings.TrimSuffix(fmt.Sprintf("operation %s %s: %s", operation.ID, operation.Status, operation.Message), ": ")
}

// await follows a step's operation to its end and reads the pool back.
func (r *run) await(ctx context.Context, i int, step model.Step, operation model.Operation) *stop {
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
		operation, err = r.follow(ctx, operation, reached, func(o model.Operation) {
			r.progress(model.Progress{Pool: r.pool, Text: r.label(i) + o.Summary(time.Now()), Operation: &o})
		})
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return stopf(model.Accepted, "%s; operation %s continues, and `pooldeck wait %s` follows it", gaveUp(ctx, err), operation.ID, r.pool)
	case err != nil:
		return stopf(model.Uncertain, "operation %s was accepted, but pooldeck %s; it may continue", operation.ID, gaveUp(ctx, err))
	case operation.ID == "" || operation.Status == wanted || wanted == model.InProgress && operation.Status == model.Succeeded:
	case wanted == model.Cancelled && operation.Status == model.Failed: // some APIs report a cancel as an error
	case operation.Status == model.Succeeded:
		return stopf(model.Different, "operation %s finished before it could be stopped", operation.ID)
	default:
		return stopf(model.Broke, "%s", failure(operation))
	}
	if r.plan.Kind == model.SteerPlan {
		r.write.Message = "the rollout is " + r.plan.Verb.Past()
		return nil
	}
	return r.readBack(ctx, step, operation)
}

func (r *run) readBack(ctx context.Context, step model.Step, operation model.Operation) *stop {
	start, before := time.Now(), r.pool
	var differences []string
	err := r.until(ctx, func(ctx context.Context) (bool, error) {
		pool, err := r.source.Read(ctx, r.pool)
		gone := providers.KindOf(err) == providers.NotFound
		switch {
		case err != nil && !gone:
			return false, err
		case gone && r.plan.Kind == model.DeletePlan:
			differences = nil
			return true, nil
		case gone:
			differences = []string{"the pool does not exist"}
		case r.plan.Kind == model.DeletePlan:
			differences = []string{"the pool still exists"}
		default:
			r.pool, differences = pool, append(mismatches(pool, step.Diff), collateral(before, pool, step)...)
		}
		// With no operation to follow, only the pool can show that the change has ended.
		if changing := !gone && pool.Changing(); changing {
			return operation.ID != "" && time.Since(start) > settlePolls*r.Interval, nil
		}
		return len(differences) == 0 || time.Since(start) > lagPolls*r.Interval, nil
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return stopf(model.Accepted, "%s; the change continues, and `pooldeck wait %s` follows it", gaveUp(ctx, err), r.pool)
	case err != nil:
		return stopf(model.Uncertain, "operation %s succeeded, but the pool cannot be read back: %v", operation.ID, err)
	case len(differences) > 0:
		return stopf(model.Different, "operation %s succeeded, but %s", operation.ID, strings.Join(differences, ", "))
	}
	return nil
}

// collateral finds kubelet settings that a step which replaces them all did not mean to change.
func collateral(before, after *model.Pool, step model.Step) []string {
	if len(step.Diff) == 0 || !strings.HasPrefix(step.Diff[0].Key, model.KubeletPrefix) {
		return nil
	}
	kept := before.Settings.Under(model.KubeletPrefix)
	for _, diff := range step.Diff {
		kept = kept.With(diff.Key, model.Value{})
	}
	var expected []model.Diff
	for _, entry := range kept {
		expected = append(expected, model.Diff{Key: entry.Key, New: model.Is(entry.Text)})
	}
	return mismatches(after, expected)
}

func unhealthy(pool *model.Pool) error {
	if pool.State != model.Error && pool.State != model.Degraded {
		return nil
	}
	return fmt.Errorf("the pool is %s: %s", pool.State, cmp.Or(strings.Join(pool.Messages, "; "), "the provider gives no cause"))
}

// AwaitIdle waits until nothing blocks a write to the pool.
func (s *Service) AwaitIdle(ctx context.Context, pool *model.Pool, progress func(model.Progress)) error {
	for blocker := s.blocker(ctx, pool); blocker != nil; blocker = s.blocker(ctx, pool) {
		_, err := s.follow(ctx, *blocker, ended, func(o model.Operation) {
			progress(model.Progress{Pool: pool, Text: "waiting for " + o.ID + ": " + o.Summary(time.Now()), Operation: &o})
		})
		if err != nil {
			return fmt.Errorf("%s; nothing was sent", gaveUp(ctx, err))
		}
	}
	return ctx.Err()
}

// Wait returns nil once the pool is RUNNING with nothing in flight on it.
func (s *Service) Wait(ctx context.Context, pool *model.Pool, progress func(model.Progress)) error {
	// A script that sends a change and then waits must hear of a failure that came in between.
	const justFailed = 5 * time.Minute
	source, err := s.Hub.Source(ctx, pool.Source())
	if err != nil {
		return err
	}
	var verdict error
	err = s.until(ctx, func(ctx context.Context) (bool, error) {
		operations, listErr := s.Operations(ctx, pool)
		last := latest(operations, pool)
		if last != nil && last.InFlight() {
			final, err := s.follow(ctx, *last, ended, func(o model.Operation) {
				progress(model.Progress{Pool: pool, Text: o.Summary(time.Now()), Operation: &o})
			})
			if err == nil && final.Status != model.Succeeded {
				verdict = errors.New(failure(final))
			}
			return verdict != nil, err
		}
		if last != nil && last.Status == model.Failed && time.Since(last.Ended) < justFailed {
			if told, err := source.Follow(ctx, *last); err == nil {
				last = &told // a listing may lack the provider's words
			}
			verdict = errors.New(failure(*last))
			return true, nil
		}
		fresh, err := source.Read(ctx, pool)
		if providers.KindOf(err) == providers.NotFound {
			verdict = providers.Errorf(providers.NotFound, "the pool no longer exists")
			return true, nil
		}
		if providers.KindOf(listErr) == providers.Forbidden {
			listErr = nil // the pool's own state has to do
		}
		if err = cmp.Or(err, listErr); err != nil {
			return false, err
		}
		progress(model.Progress{Pool: fresh, Text: string(fresh.Phase())})
		verdict = unhealthy(fresh)
		return verdict != nil || fresh.Phase() == model.Running, nil //nolint:nilerr // a verdict ends the wait, an error repeats it
	})
	if err != nil {
		return fmt.Errorf("%s; the operation continues at the provider", gaveUp(ctx, err))
	}
	return verdict
}
