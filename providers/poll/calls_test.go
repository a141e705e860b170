package poll_test

import (
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/providers/poll"
)

// These tests run a hundred times faster than the default intervals.
const minute = time.Minute / 100

var hastened = poll.Intervals{
	Changing:   poll.DefaultIntervals.Changing / 100,
	Operations: poll.DefaultIntervals.Operations / 100,
	Fleet:      poll.DefaultIntervals.Fleet / 100,
}

// callsAMinute times some calls. A slow machine can only lower the figure.
func (w watched) callsAMinute(calls int64, counts func(path string) bool) float64 {
	var seen atomic.Int64
	start := time.Now()
	w.Intercept(func(_, path string) {
		if counts(path) {
			seen.Add(1)
		}
	})
	testkit.Eventually(w.t, "the calls have been made", func() bool { return seen.Load() >= calls })
	return float64(seen.Load()) / float64(time.Since(start)) * float64(minute)
}

// A listing reads replies into a buffer that it uses again, so a pool that kept a part of one would change.
func TestAListedPoolEqualsOneThatIsReadAlone(t *testing.T) {
	t.Parallel()
	r := testkit.New(t, sandbox.Options{Quiet: true})
	hub := r.Hub()
	poller := testkit.Poller(hub, poll.DefaultIntervals)
	fleet := poller.Load(t.Context())
	testkit.New(t, sandbox.Options{Quiet: true, Pools: 1000}).Fleet()
	for _, listed := range fleet.Pools {
		source, _ := hub.Source(t.Context(), listed.Source())
		lookup, err := source.Lookup(t.Context(), listed.Location, listed.Place.Cluster)
		if err != nil {
			t.Fatal(err)
		}
		alone := lookup.Pools[slices.IndexFunc(lookup.Pools, listed.SameIdentity)]
		source.CompletePools(t.Context(), []*model.Pool{alone})
		if listed.Provider == "ack" {
			alone.Parent, alone.Machine = listed.Parent, listed.Machine // a lookup adds the cluster's network
		}
		alone.Prepare()
		if !reflect.DeepEqual(listed, alone) {
			t.Errorf("listed as\n%+v\nand alone\n%+v", *listed, *alone)
		}
	}
}

// isOfWeb picks the calls for one pool: itself, its three managers and its operation.
func isOfWeb(path string) bool {
	return strings.HasSuffix(path, "prod-eu/nodePools/web") || strings.Contains(path, "gke-prod-eu-web-") ||
		strings.Contains(path, "/operations/")
}

func TestAnIdleProjectTakesSixCallsAMinute(t *testing.T) {
	t.Parallel()
	w := watch(t, testkit.New(t, sandbox.Options{Quiet: true, Pools: 1000}), hastened, "gke")
	w.until("all is read", (*model.Fleet).Complete)
	inProject := func(path string) bool { return strings.Contains(path, "/projects/acme-shop/") }
	// The margin is for the polls at both ends of the count.
	if calls := w.callsAMinute(60, inProject); calls > 7 {
		t.Errorf("%.1f calls a minute", calls)
	}
}

func TestAChangingPoolTakesFewerCallsWhileItStandsStill(t *testing.T) {
	t.Parallel()
	w := watch(t, testkit.New(t, sandbox.Options{Quiet: true}), hastened, "gke")
	pool := find(w.until("all is read", (*model.Fleet).Complete), "prod-eu/web")
	w.Open(pool)
	if calls := w.callsAMinute(120, isOfWeb); calls > 120*1.15 {
		t.Errorf("open: %.1f calls a minute", calls)
	}
	w.Resize("prod-eu/web", 300)
	w.StartRollout("prod-eu/web", sandbox.Script{Hold: true, Duration: 4 * minute})
	if calls := w.callsAMinute(100, isOfWeb); calls > 150*1.15 {
		t.Errorf("changing: %.1f calls a minute", calls)
	}
	w.until("it has stood still for two minutes", func(fleet *model.Fleet) bool {
		return fleet.Active[pool.Key].Quiet(time.Now()) > 2*minute
	})
	if calls := w.callsAMinute(50, isOfWeb); calls > 10*1.15 {
		t.Errorf("standing still: %.1f calls a minute", calls)
	}
	w.Release("prod-eu/web")
	w.until("its end is noticed", func(fleet *model.Fleet) bool { return !fleet.Find(pool.Key).Changing() })
}

// BenchmarkListing includes the sandbox's own work.
func BenchmarkListing(b *testing.B) {
	r := testkit.New(b, sandbox.Options{Quiet: true, Pools: 10_000})
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			testkit.Poller(r.Hub("gke"), poll.DefaultIntervals).Load(b.Context())
		}
	})
	b.Run("unchanged", func(b *testing.B) {
		poller := testkit.Poller(r.Hub("gke"), poll.DefaultIntervals)
		poller.Load(b.Context())
		for b.Loop() {
			poller.Load(b.Context())
		}
	})
}
