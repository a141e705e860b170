package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"pooldeck/model"
	"pooldeck/providers"
)

// These count in polling intervals: 3 minutes, 4 seconds and 1 minute by default.
const (
	// unreadablePolls is how long an operation may be unreadable before its outcome is called unknown.
	unreadablePolls = 90
	// lagPolls is how long a pool may take to show a change after its operation has ended.
	lagPolls = 2
	// settlePolls is how long it may then go on changing.
	settlePolls = 30
)

// pollUntil calls poll, quickly at first, until it reports that it is done. It puts up with failed reads for a while.
func (s *Service) pollUntil(ctx context.Context, poll func(context.Context) (done bool, err error)) error {
	return s.pollSlowing(ctx, func() time.Duration { return s.Interval }, poll)
}

// slowed is the pause between polls of something that has stood still for a while.
func (s *Service) slowed(quiet time.Duration) time.Duration {
	return providers.SlowedInterval(s.Interval, quiet)
}

// Rest pauses before another attempt at something that has been refused for a while.
func (s *Service) Rest(ctx context.Context, refusedFor time.Duration) {
	_ = pause(ctx, s.slowed(refusedFor)/2) // the next read fails if the context has ended
}

// pollSlowing is pollUntil for what may stand still for hours. It asks for the length of each pause.
func (s *Service) pollSlowing(
	ctx context.Context, interval func() time.Duration, poll func(context.Context) (done bool, err error),
) error {
	return s.pollSteered(ctx, nil, interval, poll)
}

// pollSteered is pollSlowing for work that takes orders. One cuts a pause short.
func (s *Service) pollSteered(
	ctx context.Context, steering *steering, interval func() time.Duration,
	poll func(context.Context) (done bool, err error),
) error {
	ctx = providers.WithPriority(ctx, providers.Watch)
	var failingSince time.Time
	delays := &backoff.ExponentialBackOff{InitialInterval: s.Interval / 8, Multiplier: 2, MaxInterval: s.Interval}
	for {
		done, err := poll(ctx)
		switch {
		case done:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			failingSince = time.Time{}
		case failingSince.IsZero():
			failingSince = time.Now() // not the last good read, which may lie before a long pause
		case time.Since(failingSince) > unreadablePolls*s.Interval:
			return err
		}
		delay := delays.NextBackOff()
		if delay >= s.Interval {
			delay = max(delay, interval())
		}
		err = steering.rest(ctx, delay+providers.RetryAfter(err))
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
	ctx context.Context, pool *model.Pool, operation model.Operation,
	reached func(model.Operation) bool, report func(model.Operation),
) (model.Operation, error) {
	holds := &holdFinder{Service: s, pool: pool}
	source, err := s.Hub.Source(ctx, operation.Source)
	if err != nil {
		return operation, err
	}
	interval := func() time.Duration { return s.slowed(operation.Quiet(time.Now())) }
	err = s.pollSlowing(ctx, interval, func(ctx context.Context) (bool, error) {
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

// whyWaitEnded explains a wait that ended before the operation did.
func whyWaitEnded(ctx context.Context, err error) string {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "timed out"
	case ctx.Err() != nil:
		return "stopped waiting"
	}
	return fmt.Sprintf("lost sight of it (%v)", err)
}
