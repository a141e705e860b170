package poll

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"pooldeck/providers"
)

// signal is raised any number of times and received once.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (s signal) clear() {
	select {
	case <-s:
	default:
	}
}

// sleep reports whether it was woken early.
func sleep(ctx context.Context, delay time.Duration, wake signal) bool {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	case <-wake:
		return true
	}
	return false
}

// pace spaces one loop's polls: evenly while they succeed, with jittered back-off while they fail.
type pace struct {
	interval time.Duration
	// epoch is the same for all loops.
	epoch  time.Time
	delays *backoff.ExponentialBackOff
	// hold is the provider's Retry-After, which not even the operator's refresh cuts short.
	hold time.Duration
}

func (p *Poller) newPace(interval time.Duration) *pace {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval = min(2*time.Second, interval)
	delays.Multiplier = 2
	delays.MaxInterval = min(time.Minute, 30*interval)
	return &pace{interval: interval, epoch: p.started, delays: delays}
}

func (p *pace) next(err error) time.Duration {
	p.hold = providers.RetryAfter(err)
	if err == nil {
		p.delays.Reset()
		return p.interval
	}
	return p.hold + p.delays.NextBackOff()
}

// after is next for a poll that began at start. Polls fall on whole intervals since the epoch, so that those of
// all sources share one wake-up and one snapshot. They rest for half an interval at least, and a failure never
// brings the next poll forward.
func (p *pace) after(start time.Time, err error) time.Duration {
	delay := p.next(err)
	if err != nil {
		return max(delay, p.interval)
	}
	next := p.epoch.Add((start.Sub(p.epoch) + delay).Truncate(delay))
	return max(time.Until(next), delay/2)
}

// wait reports whether it was woken early.
func (p *pace) wait(ctx context.Context, delay time.Duration, wake signal) bool {
	if p.hold > 0 {
		sleep(ctx, p.hold, nil)
	}
	return sleep(ctx, delay-p.hold, wake)
}
