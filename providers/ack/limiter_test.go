package ack

import (
	"testing"
	"time"

	"pooldeck/providers"
)

func TestNoTenSecondsHoldMoreThan35CallsAndPollsLeaveRoom(t *testing.T) {
	var l limiter
	var calls []time.Time
	start := time.Unix(0, 0)
	for now := start; now.Sub(start) < time.Minute; now = now.Add(10 * time.Millisecond) {
		for _, poll := range []providers.Priority{providers.Background, providers.Watch} {
			if l.take(poll, now) == 0 {
				calls = append(calls, now)
			}
		}
		if now.Sub(start)%(2*time.Second) == 0 {
			if delay := l.take(providers.Operator, now); delay != 0 {
				t.Fatalf("the operator had to wait %v behind polls", delay)
			}
			calls = append(calls, now)
		}
	}
	for i := 35; i < len(calls); i++ {
		if span := calls[i].Sub(calls[i-35]); span <= 10*time.Second {
			t.Fatalf("36 calls within %v", span)
		}
	}
	if len(calls) < 150 {
		t.Errorf("only %d calls in a minute", len(calls))
	}
}

func TestProfilesOfOneAccountShareItsLimit(t *testing.T) {
	limits := newRateLimits()
	now := time.Unix(0, 0)
	for range 20 {
		for _, profile := range []string{"admin", "viewer", "other"} {
			limits.take(profile, "cn-hangzhou", providers.Operator, now)
		}
	}
	limits.link("admin", "c1")
	limits.link("viewer", "c1")
	limits.link("other", "c2")
	for profile, waits := range map[string]bool{"admin": true, "viewer": true, "other": false} {
		if delay := limits.take(profile, "cn-hangzhou", providers.Operator, now); (delay > 0) != waits {
			t.Errorf("%s has to wait %v", profile, delay)
		}
	}
}

func TestReadsLeaveRoomForAWriteAndWaitBehindIt(t *testing.T) {
	limits, now, reads := newRateLimits(), time.Now(), 0
	limits.countWrite("a", "cn-hangzhou", now)
	for limits.take("a", "cn-hangzhou", providers.Operator, now) == 0 {
		reads++
	}
	if reads != 33 {
		t.Errorf("%d reads followed a write, want 33, which leaves the last of 35 calls to another write", reads)
	}
}
