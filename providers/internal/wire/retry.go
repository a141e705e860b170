package wire

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"pooldeck/providers"
)

const (
	// MaxPages holds a million machine groups. MaxRepeatedPages is for pages that bring nothing new, as empty ones do.
	MaxPages         = 2000
	MaxRepeatedPages = 200

	tries = 3
	// patience is the longest Retry-After that a read waits out itself. The poller honours longer ones.
	patience = 5 * time.Second
)

// ErrEndlessPages is the failure of a listing that never ends.
var ErrEndlessPages = providers.Errorf(providers.Malformed,
	"the listing does not end: its pages repeat, or there are more than %d", MaxPages)

// Retry repeats a read that failed for a passing reason. Writes never come here.
func Retry[T any](ctx context.Context, read func() (T, error)) (T, error) {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval = 200 * time.Millisecond
	delays.Multiplier = 2
	var lastErr error
	attempt := func() (T, error) {
		result, err := read()
		lastErr = err
		kind := providers.KindOf(err)
		wait := providers.RetryAfter(err)
		isPassing := kind == providers.Throttled || kind == providers.Unavailable
		switch {
		case !isPassing || wait > patience:
			return result, backoff.Permanent(err)
		case wait > 0:
			return result, &backoff.RetryAfterError{Duration: wait}
		}
		return result, err
	}
	// The provider's error says more than the module's, or the context's.
	result, _ := backoff.Retry(ctx, attempt, backoff.WithBackOff(delays), backoff.WithMaxTries(tries))
	return result, lastErr
}

// Optional ends a lookup whose failure costs only a detail after some silence, and before its caller must.
func Optional(ctx context.Context, silence time.Duration) (context.Context, context.CancelFunc) {
	release := func() {}
	if deadline, ok := ctx.Deadline(); ok {
		ctx, release = context.WithTimeout(ctx, time.Until(deadline)*3/4)
	}
	ctx, cancel := providers.WithGlance(ctx, silence)
	return ctx, func() {
		cancel()
		release()
	}
}
