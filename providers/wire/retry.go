package wire

import (
	"context"
	"runtime"
	"time"

	"github.com/cenkalti/backoff/v5"

	"pooldeck/providers"
	"pooldeck/providers/crash"
)

const (
	// MaxPages is far above what a real listing needs, at 100 rows a page or more.
	MaxPages = 200

	tries = 3
	// patience is the longest Retry-After that a read waits out itself. The poller honours longer ones.
	patience = 5 * time.Second
)

// ErrEndlessPages is the failure of a listing that never ends.
var ErrEndlessPages = providers.Errorf(providers.Malformed, "the listing does not end: its pages repeat, or there are more than %d", MaxPages)

// Retry repeats a read that failed for a passing reason. Writes never come here.
func Retry[T any](ctx context.Context, read func() (T, error)) (T, error) {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.Multiplier = 200*time.Millisecond, 2
	for try := 1; ; try++ {
		result, err := read()
		kind := providers.KindOf(err)
		if try == tries || kind != providers.Throttled && kind != providers.Unavailable || providers.RetryAfter(err) > patience {
			return result, err
		}
		select {
		case <-time.After(providers.RetryAfter(err) + delays.NextBackOff()):
		case <-ctx.Done():
			return result, err
		}
	}
}

// Each runs work for every item side by side, and returns when all are done.
func Each[T any](items []T, work func(i int, item T)) {
	const most = 128 // enough that a listing costs one round trip, not several
	var group crash.Group
	slots := make(chan struct{}, most)
	for i, item := range items {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			work(i, item)
		})
	}
	group.Wait()
}

// Optional limits a lookup whose failure costs only a detail, so that it ends before its caller must.
func Optional(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*3/4)
	}
	return context.WithTimeout(ctx, limit)
}

var turns = make(chan struct{}, runtime.GOMAXPROCS(0))

// AcquireDecodeSlot waits for a processor to decode a large reply on, and returns the function that frees it.
// Decoded side by side, every reply would stay in memory until the last was done.
func AcquireDecodeSlot() (done func()) {
	turns <- struct{}{}
	return func() { <-turns }
}
