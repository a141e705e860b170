package providers

import (
	"context"
	"sync"
	"time"
)

// Patience ends a context once nothing has been heard for a while. A large fleet may take any time to read,
// so only silence shows that a source is lost.
type Patience struct {
	silence time.Duration
	// isHurried is set when waiting for a rate limit counts as silence.
	isHurried bool
	outer     *Patience

	mu sync.Mutex
	// quietFrom is when silence began. It lies ahead while a request waits for a rate limit.
	quietFrom time.Time
	bytes     int64
}

type patienceKey struct{}

func patienceOf(ctx context.Context) *Patience {
	patience, _ := ctx.Value(patienceKey{}).(*Patience)
	return patience
}

// WithPatience is for what must be read whole: it also waits for rate limits, however long they take.
func WithPatience(ctx context.Context, silence time.Duration) (context.Context, context.CancelFunc) {
	return watchSilence(ctx, &Patience{silence: silence})
}

// WithGlance is for a detail that can be done without. It ends before any patience around it would.
func WithGlance(ctx context.Context, silence time.Duration) (context.Context, context.CancelFunc) {
	if outer := patienceOf(ctx); outer != nil {
		silence = min(silence, outer.silence*3/4)
	}
	return watchSilence(ctx, &Patience{silence: silence, isHurried: true})
}

func watchSilence(ctx context.Context, p *Patience) (context.Context, context.CancelFunc) {
	p.outer = patienceOf(ctx)
	p.quietFrom = time.Now()
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, patienceKey{}, p))
	var timer *time.Timer
	p.mu.Lock()
	defer p.mu.Unlock()
	timer = time.AfterFunc(p.silence, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		left := time.Until(p.quietFrom.Add(p.silence))
		if left > 0 && ctx.Err() == nil {
			timer.Reset(left)
		} else {
			cancel(context.DeadlineExceeded)
		}
	})
	return ctx, func() {
		cancel(nil)
		timer.Stop()
	}
}

// Heard records that some bytes of a reply have arrived, or with zero that work on one goes on.
func Heard(ctx context.Context, bytes int) { patienceOf(ctx).extend(time.Now(), bytes) }

// MayQueue reports whether a request may wait so long for a rate limit. If so, the wait is not silence.
func MayQueue(ctx context.Context, delay time.Duration) bool {
	until := time.Now().Add(delay)
	deadline, isLimited := ctx.Deadline()
	if isLimited && deadline.Before(until) {
		return false
	}
	for p := patienceOf(ctx); p != nil; p = p.outer {
		if p.isHurried && delay > p.silence {
			return false
		}
	}
	patienceOf(ctx).extend(until, 0)
	return true
}

func (p *Patience) extend(until time.Time, bytes int) {
	for ; p != nil; p = p.outer {
		p.mu.Lock()
		p.bytes += int64(bytes)
		if until.After(p.quietFrom) {
			p.quietFrom = until
		}
		p.mu.Unlock()
	}
}

// Progress says how much has arrived under a context's patience, and whether a request waits for a rate limit.
func Progress(ctx context.Context) (bytes int64, isQueued bool) {
	p := patienceOf(ctx)
	if p == nil {
		return 0, false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.bytes, p.quietFrom.After(time.Now())
}

// SlowedInterval is the pause between polls of something that has shown no progress for a while:
// a quarter of that time, from the usual interval up to fifteen times as long.
func SlowedInterval(interval, quiet time.Duration) time.Duration {
	return min(max(quiet/4, interval), 15*interval)
}
