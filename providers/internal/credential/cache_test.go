package credential

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var errRefused = errors.New("refused")

// mint takes a second to issue the next serial number, which lasts an hour.
type mint struct {
	calls, rejections atomic.Int64
	broken            atomic.Bool
}

func (m *mint) fetch(_ context.Context, rejected bool) (Lease[int64], error) {
	serial := m.calls.Add(1)
	if rejected {
		m.rejections.Add(1)
	}
	time.Sleep(time.Second)
	if m.broken.Load() {
		return Lease[int64]{}, errRefused
	}
	return Until(serial, time.Now().Add(time.Hour)), nil
}

func withCache(t *testing.T, test func(*testing.T, *mint, *Cache[int64])) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		m := new(mint)
		test(t, m, NewCache(m.fetch))
		time.Sleep(time.Minute) // lets a renewal in the background end
	})
}

func wantGet(t *testing.T, cache *Cache[int64], want int64, wantErr error) {
	t.Helper()
	if got, err := cache.Get(t.Context()); got != want || !errors.Is(err, wantErr) {
		t.Errorf("Get = %d, %v; want %d, %v", got, err, want, wantErr)
	}
}

func TestCallersShareOneRenewal(t *testing.T) {
	withCache(t, func(t *testing.T, _ *mint, cache *Cache[int64]) {
		var callers sync.WaitGroup
		for range 30 {
			callers.Go(func() { wantGet(t, cache, 1, nil) })
		}
		callers.Wait()
	})
}

func TestAWatchOfDaysNeverWaitsOrHoldsAnOldValue(t *testing.T) {
	withCache(t, func(t *testing.T, m *mint, cache *Cache[int64]) {
		wantGet(t, cache, 1, nil)
		for range 3 * 24 * 60 {
			time.Sleep(time.Minute)
			before := time.Now()
			if _, err := cache.Get(t.Context()); err != nil || time.Since(before) > 0 {
				t.Fatalf("Get took %v and returned %v", time.Since(before), err)
			}
		}
		if calls := m.calls.Load(); calls < 72 || calls > 80 {
			t.Errorf("%d renewals in 72 hours", calls)
		}
	})
}

func TestAFailedEarlyRenewalKeepsTheValueUntilItExpires(t *testing.T) {
	withCache(t, func(t *testing.T, m *mint, cache *Cache[int64]) {
		wantGet(t, cache, 1, nil)
		m.broken.Store(true)
		time.Sleep(57 * time.Minute)
		wantGet(t, cache, 1, nil)
		time.Sleep(2 * time.Minute)
		wantGet(t, cache, 1, nil)
		time.Sleep(2 * time.Minute)
		wantGet(t, cache, 0, errRefused)
	})
}

func TestAFailureIsRememberedBriefly(t *testing.T) {
	withCache(t, func(t *testing.T, m *mint, cache *Cache[int64]) {
		m.broken.Store(true)
		for range 30 {
			wantGet(t, cache, 0, errRefused)
		}
		m.broken.Store(false)
		time.Sleep(pause)
		wantGet(t, cache, 2, nil)
	})
}

func TestInvalidationsCloseTogetherCountOnce(t *testing.T) {
	withCache(t, func(t *testing.T, m *mint, cache *Cache[int64]) {
		wantGet(t, cache, 1, nil)
		for range 30 {
			cache.Invalidate()
			wantGet(t, cache, 2, nil)
		}
		time.Sleep(pause)
		cache.Invalidate()
		wantGet(t, cache, 3, nil)
		time.Sleep(2 * time.Hour)
		wantGet(t, cache, 4, nil)
		if rejections := m.rejections.Load(); rejections != 2 {
			t.Errorf("%d fetches were told of a rejection, want 2", rejections)
		}
	})
}

func TestACallerThatGivesUpLeavesTheRenewalToOthers(t *testing.T) {
	withCache(t, func(t *testing.T, _ *mint, cache *Cache[int64]) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := cache.Get(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Get = %v, want the deadline", err)
		}
		wantGet(t, cache, 1, nil)
	})
}

func TestAClockThatRunsAheadDoesNotRenewOnEveryCall(t *testing.T) {
	var calls atomic.Int64
	cache := NewCache(func(context.Context, bool) (Lease[int64], error) {
		return Until(calls.Add(1), time.Now().Add(-time.Hour)), nil
	})
	wantGet(t, cache, 1, nil)
	wantGet(t, cache, 1, nil)
}
