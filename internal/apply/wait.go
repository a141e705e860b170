package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// blocker is nil when none is known. An account that may not list operations can still write.
func (s *Service) blocker(ctx context.Context, pool *model.Pool) *model.Operation {
	operations, _ := s.Inventory.Operations(ctx, pool)
	return operations.Blocker(pool)
}

// AwaitIdle waits until nothing blocks a write to the pool.
func (s *Service) AwaitIdle(ctx context.Context, pool *model.Pool, progress func(plan.Progress)) error {
	report := func(o model.Operation) {
		progress(plan.Progress{
			Pool:      pool,
			Text:      "waiting for " + o.ID + ": " + describe.Progress(o, time.Now()),
			Operation: &o,
		})
	}
	// A listing can go on showing an operation that has ended. That is no progress.
	var followed string
	since := time.Now()
	interval := func() time.Duration { return s.slowed(time.Since(since)) }
	err := s.pollSlowing(ctx, interval, func(ctx context.Context) (bool, error) {
		blocker := s.blocker(ctx, pool)
		if blocker == nil {
			return true, ctx.Err()
		}
		_, err := s.follow(ctx, pool, *blocker, ended, report)
		if blocker.ID != followed {
			followed = blocker.ID
			since = time.Now()
		}
		return err != nil, err
	})
	if err != nil {
		return fmt.Errorf("%s; nothing was sent", whyWaitEnded(ctx, err))
	}
	return nil
}

// Wait returns nil once the pool is RUNNING, with nothing in flight on it and no rollout left unfinished.
func (s *Service) Wait(ctx context.Context, pool *model.Pool, progress func(plan.Progress)) error {
	source, err := s.Hub.Source(ctx, pool.Source())
	if err != nil {
		return err
	}
	w := &waiter{Service: s, source: source, pool: pool, progress: progress, lastSeen: pool, since: time.Now()}
	err = s.pollSlowing(ctx, func() time.Duration { return s.slowed(time.Since(w.since)) }, w.poll)
	if err != nil {
		return fmt.Errorf("%s; the operation continues at the provider", whyWaitEnded(ctx, err))
	}
	return w.verdict
}

// waiter watches one pool. A verdict ends the wait; an error only leads to another poll.
type waiter struct {
	*Service
	source   providers.Source
	pool     *model.Pool
	progress func(plan.Progress)
	verdict  error
	// since is when the pool last differed from lastSeen, or an operation other than followed came to a stop.
	since    time.Time
	lastSeen *model.Pool
	followed string
}

func (w *waiter) poll(ctx context.Context) (over bool, err error) {
	operations, listErr := w.Inventory.Operations(ctx, w.pool)
	if latest := operations.Latest(w.pool); latest != nil && latest.Status == model.InProgress {
		return w.followToStop(ctx, *latest)
	}
	fresh, err := w.source.Read(ctx, w.pool)
	if providers.KindOf(err) == providers.NotFound {
		w.verdict = providers.Errorf(providers.NotFound, "the pool no longer exists")
		return true, nil
	}
	if stopped := operations.Annotate(w.pool).Unfinished; stopped != nil {
		// A listing may lack the counts and the provider's words.
		followed, _ := w.source.Follow(ctx, *stopped)
		w.verdict = w.unfinished(followed)
		return true, nil
	}
	status := ""
	if providers.KindOf(listErr) == providers.Forbidden {
		listErr = nil
		status = " (its operations cannot be read, so an unfinished rollout would not show)"
	}
	err = cmp.Or(err, listErr)
	if err != nil {
		return false, err
	}
	if !w.lastSeen.Unchanged(fresh) {
		w.lastSeen = fresh
		w.since = time.Now()
	}
	w.progress(plan.Progress{Pool: fresh, Text: string(fresh.Phase()) + status})
	w.verdict = checkHealth(fresh)
	if w.verdict == nil && fresh.Phase() == model.Running && fresh.Failed.N > 0 {
		w.verdict = fmt.Errorf("the pool has %s", words.Plural(fresh.Failed.N, "failed node"))
	}
	over = w.verdict != nil || fresh.Phase() == model.Running
	return over, nil //nolint:nilerr // the verdict is no failure to look
}

func (w *waiter) followToStop(ctx context.Context, operation model.Operation) (over bool, err error) {
	hasStopped := func(o model.Operation) bool { return o.Status != model.InProgress }
	operation, err = w.follow(ctx, w.pool, operation, hasStopped, func(o model.Operation) {
		w.progress(plan.Progress{Pool: w.pool, Text: describe.Progress(o, time.Now()), Operation: &o})
	})
	if operation.ID != w.followed {
		w.followed = operation.ID
		w.since = time.Now()
	}
	if err != nil || !operation.Stopped() {
		return false, err
	}
	w.verdict = w.unfinished(operation)
	return true, nil
}

func (w *waiter) unfinished(operation model.Operation) error {
	return errors.New(describe.Unfinished(operation) + ". `" + describe.ResumeCommand(w.pool) + "` finishes it")
}
