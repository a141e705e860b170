package ack

import (
	"context"
	"slices"
	"sync"
	"time"

	"pooldeck/providers"
)

// ACK allows 35 calls in 10 seconds. Reads leave room for writes, and polls for the operator's own reads.
const window = 10 * time.Second

func allowance(priority providers.Priority) int {
	switch priority {
	case providers.Operator:
		return 34
	case providers.Watch:
		return 29
	}
	return 21
}

var errRateLimit = providers.Errorf(providers.Unreachable, "ran out of time while keeping to ACK's rate limit")

// limiter counts one account's calls to one region over a sliding window. A token bucket would have to give up
// either the burst that loads a fleet quickly or the steady rate.
type limiter struct {
	calls []time.Time
}

// take counts a call, or says how long to wait before asking again.
func (l *limiter) take(priority providers.Priority, now time.Time) time.Duration {
	const margin = 200 * time.Millisecond // calls arrive later than they are counted, by varying amounts
	l.calls = slices.DeleteFunc(l.calls, func(call time.Time) bool { return now.Sub(call) >= window+margin })
	if over := len(l.calls) - allowance(priority); over >= 0 {
		return l.calls[over].Add(window + margin).Sub(now)
	}
	l.calls = append(l.calls, now)
	return 0
}

// rateLimits holds a limiter for each account and region. A profile does not name its account,
// so two profiles share one from when they are seen to have a key or a cluster in common.
type rateLimits struct {
	mu sync.Mutex
	// byProfile holds the same account for every profile that is known to reach it.
	byProfile map[string]*accountLimits
	// firstSeenBy holds the profile through which each key or cluster was first seen, by its ID.
	firstSeenBy map[string]string
}

type accountLimits struct {
	byRegion map[string]*limiter
}

func newRateLimits() *rateLimits {
	return &rateLimits{byProfile: map[string]*accountLimits{}, firstSeenBy: map[string]string{}}
}

func (r *rateLimits) account(profile string) *accountLimits {
	if r.byProfile[profile] == nil {
		r.byProfile[profile] = &accountLimits{byRegion: map[string]*limiter{}}
	}
	return r.byProfile[profile]
}

func (a *accountLimits) in(region string) *limiter {
	if a.byRegion[region] == nil {
		a.byRegion[region] = &limiter{}
	}
	return a.byRegion[region]
}

// link records that a key or a cluster belongs to a profile's account.
func (r *rateLimits) link(profile, id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	first, seen := r.firstSeenBy[id]
	if !seen {
		r.firstSeenBy[id] = profile
		return
	}
	kept, merged := r.account(first), r.account(profile)
	if kept == merged {
		return
	}
	for region, other := range merged.byRegion {
		shared := kept.in(region)
		shared.calls = append(shared.calls, other.calls...)
		slices.SortFunc(shared.calls, time.Time.Compare)
	}
	for name, account := range r.byProfile {
		if account == merged {
			r.byProfile[name] = kept
		}
	}
}

func (r *rateLimits) take(profile, region string, priority providers.Priority, now time.Time) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.account(profile).in(region).take(priority, now)
}

// countWrite never waits: a write is built from the read before it, and must not go out long after.
func (r *rateLimits) countWrite(profile, region string, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := r.account(profile).in(region)
	l.calls = append(l.calls, now)
}

func (r *rateLimits) wait(ctx context.Context, profile, region string) error {
	for {
		delay := r.take(profile, region, providers.PriorityOf(ctx), time.Now())
		if delay == 0 {
			return nil
		}
		if !providers.MayQueue(ctx, delay) {
			return errRateLimit
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return errRateLimit
		}
	}
}
