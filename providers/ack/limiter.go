package ack

import (
	"context"
	"slices"
	"sync"
	"time"

	"pooldeck/providers"
)

// ACK allows 35 calls in 10 seconds. Polls stop short of that, so the operator's own call never waits behind them.
const window = 10 * time.Second

var allowance = map[providers.Priority]int{providers.Operator: 35, providers.Watch: 29, providers.Background: 21}

var errRateLimit = providers.Errorf(providers.Unreachable, "ran out of time while keeping to ACK's rate limit")

// limiter counts one region's calls over a sliding window. A token bucket would have to give up
// either the burst that loads a fleet quickly or the steady rate.
type limiter struct {
	mu    sync.Mutex
	calls []time.Time
}

func (l *limiter) wait(ctx context.Context) error {
	for {
		delay := l.take(providers.PriorityOf(ctx), time.Now())
		if delay == 0 {
			return nil
		}
		deadline, limited := ctx.Deadline()
		if limited && time.Until(deadline) < delay {
			return errRateLimit
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return errRateLimit
		}
	}
}

// take counts a call, or says how long to wait before asking again.
func (l *limiter) take(priority providers.Priority, now time.Time) time.Duration {
	const margin = 200 * time.Millisecond // calls arrive later than they are counted, by varying amounts
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls = slices.DeleteFunc(l.calls, func(call time.Time) bool { return now.Sub(call) >= window+margin })
	if over := len(l.calls) - allowance[priority]; over >= 0 {
		return l.calls[over].Add(window + margin).Sub(now)
	}
	l.calls = append(l.calls, now)
	return 0
}
