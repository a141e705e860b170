package poll_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/sjson"
	"go.uber.org/goleak"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/poll"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "16") // these tests wait on timers, not on processors
	goleak.VerifyTestMain(m)
}

const never = time.Hour

var quick = poll.Intervals{Changing: 10 * time.Millisecond, Operations: 30 * time.Millisecond, Fleet: 40 * time.Millisecond}

// watched is a sandbox with a poller running on it.
type watched struct {
	*testkit.Rig
	*poll.Poller
	t *testing.T
}

func watch(t *testing.T, r *testkit.Rig, intervals poll.Intervals, providers ...string) watched {
	w := watched{r, testkit.Poller(r.Hub(providers...), intervals), t}
	ctx, cancel := context.WithCancel(t.Context())
	var polling sync.WaitGroup
	polling.Go(func() { w.Poll(ctx) })
	t.Cleanup(func() {
		cancel()
		polling.Wait()
	})
	return w
}

func (w watched) until(what string, holds func(*model.Fleet) bool) (fleet *model.Fleet) {
	w.t.Helper()
	testkit.Eventually(w.t, what, func() bool {
		fleet = w.Snapshot()
		return holds(fleet)
	})
	return fleet
}

func find(fleet *model.Fleet, suffix string) *model.Pool {
	if i := slices.IndexFunc(fleet.Pools, func(pool *model.Pool) bool { return pool.MatchesAddress(suffix) }); i >= 0 {
		return fleet.Pools[i]
	}
	return nil
}

func label(value string) func(string) string {
	return func(raw string) string {
		raw, _ = sjson.Set(raw, "config.labels.mark", value)
		return raw
	}
}

func labelled(suffix, value string) func(*model.Fleet) bool {
	return func(fleet *model.Fleet) bool {
		pool := find(fleet, suffix)
		return pool != nil && pool.Settings.Get("labels.mark").Text == value
	}
}

func TestAFailingSourceKeepsItsRowsHoldsUpNoOtherAndHeals(t *testing.T) {
	for _, provider := range []string{"ack", "gke", "gke-aws", "gke-vmware"} {
		for _, kind := range []sandbox.FaultKind{sandbox.Throttle, sandbox.ServerError, sandbox.Reset, sandbox.CutOff, sandbox.NotJSON, sandbox.WrongTypes, sandbox.ExpiredToken, sandbox.Hang} {
			t.Run(provider+" "+string(kind), func(t *testing.T) {
				t.Parallel()
				other, otherPool := "gke", "prod-eu/web"
				if provider == other {
					other, otherPool = "gke-aws", "aws-west/fixed"
				}
				w := watch(t, testkit.New(t, sandbox.Options{Quiet: true}), poll.Intervals{Changing: never, Operations: never, Fleet: 500 * time.Millisecond}, provider, other)
				before := w.until("all is read", (*model.Fleet).Complete)
				w.Inject(sandbox.Fault{Kind: kind, Provider: provider})
				if w.Refresh(model.SourceID{}); kind != sandbox.Hang {
					failing := w.until("the fault shows", func(fleet *model.Fleet) bool { return len(fleet.Troubles()) > 0 })
					for _, pool := range before.Pools {
						if stale, isStale := failing.Stale[pool.Key]; failing.Find(pool.Key) == nil || isStale && (pool.Provider != provider || stale.Cause == "" || stale.Read.IsZero()) {
							t.Errorf("%s: gone, or wrongly stale: %+v", pool, stale)
						}
					}
					if len(failing.Stale) == 0 {
						t.Error("no row is marked stale")
					}
				}
				w.Mutate(otherPool, label("meanwhile"))
				w.until("the other source is still read", labelled(otherPool, "meanwhile"))
				w.Heal()
				w.until("it heals by itself", func(fleet *model.Fleet) bool {
					return fleet.Complete() && len(fleet.Stale) == 0 && len(fleet.Pools) == len(before.Pools)
				})
			})
		}
	}
}

func TestAPartialListingRemovesNothingAndAWholeOneDoes(t *testing.T) {
	w := watch(t, testkit.New(t, sandbox.Options{Quiet: true}), quick, "gke", "gke-vmware")
	before := w.until("all is read", (*model.Fleet).Complete)
	w.Inject(sandbox.Fault{Kind: sandbox.Partial, PathContains: "/-/"})
	partial := w.until("both are partial", func(fleet *model.Fleet) bool { return len(fleet.Unread()) == 2 })
	if len(partial.Pools) != len(before.Pools) || len(partial.Stale) == 0 || len(partial.Stale) > len(before.Pools)/2 {
		t.Errorf("%d of %d pools are left, %d stale", len(partial.Pools), len(before.Pools), len(partial.Stale))
	}
	w.Heal()
	old := find(before, "plant-02/line")
	w.Vanish("prod-eu/web")
	w.Recreate("plant-02/line")
	w.until("one is gone and the other is a new pool", func(fleet *model.Fleet) bool {
		return find(fleet, "prod-eu/web") == nil && find(fleet, "plant-02/line") != nil && fleet.Find(old.Key) == nil
	})
}

func TestAnOldReplyNeverOverwritesANewerOne(t *testing.T) {
	w := watch(t, testkit.New(t, sandbox.Options{Quiet: true, Record: true}), poll.Intervals{Changing: never, Operations: never, Fleet: never}, "gke-vmware")
	first := w.until("all is read", (*model.Fleet).Complete)
	pool := find(first, "plant-02/line")
	// The listing has its answer, but cannot end until the other cluster's has come.
	w.Inject(sandbox.Fault{Kind: sandbox.Hang, PathContains: "plant-07/vmwareNodePools", Times: 1})
	w.ResetLog()
	w.Refresh(pool.Source())
	testkit.Eventually(t, "the old answer is given", func() bool {
		return slices.ContainsFunc(w.Requests(), func(r sandbox.Request) bool { return strings.HasSuffix(r.Path, "plant-02/vmwareNodePools") })
	})
	w.Mutate("plant-02/line", label("newer"))
	w.Vanish("plant-02/burst")
	w.Touch(pool)
	w.Touch(find(first, "plant-02/burst"))
	w.until("the pools are read by themselves", func(fleet *model.Fleet) bool {
		return labelled("plant-02/line", "newer")(fleet) && find(fleet, "plant-02/burst") == nil
	})
	w.Heal()
	last := w.until("the old listing lands", func(fleet *model.Fleet) bool { return fleet.Sources[0].Loaded.After(first.Sources[0].Loaded) })
	if !labelled("plant-02/line", "newer")(last) || find(last, "plant-02/burst") != nil {
		t.Error("the old listing undid what later reads had found")
	}
}

func TestWatchingOneRolloutCostsTheSameInAnyFleet(t *testing.T) {
	costs := map[int][]string{}
	for _, pools := range []int{0, 10_000} {
		t.Run(fmt.Sprint(pools), func(t *testing.T) {
			r := testkit.New(t, sandbox.Options{Quiet: true, Pools: pools})
			var mu sync.Mutex
			var paths []string
			w := watch(t, r, poll.Intervals{Changing: 10 * time.Millisecond, Operations: never, Fleet: never}, "gke")
			pool := find(w.until("all is read", (*model.Fleet).Complete), "prod-eu/web")
			id := r.StartRollout("prod-eu/web", sandbox.Script{Hold: true, Duration: 50 * time.Millisecond})
			w.Track(model.Operation{ID: id, Source: pool.Source(), Place: pool.Place, Status: model.InProgress})
			w.until("its progress shows", func(fleet *model.Fleet) bool { return fleet.Active[pool.Key].Done > 0 })
			r.Intercept(func(_, path string) {
				mu.Lock()
				defer mu.Unlock()
				// The demo fleet has a pool that is forever provisioning and one forever stopping.
				if !strings.Contains(path, "data-us") {
					paths = append(paths, path)
				}
			})
			testkit.Eventually(t, "ten polls have passed", func() bool {
				mu.Lock()
				defer mu.Unlock()
				costs[pools] = slices.Compact(slices.Sorted(slices.Values(paths)))
				return len(paths) >= 50
			})
		})
	}
	// The operation, the pool, and its manager in each of three zones.
	if len(costs[0]) != 5 || len(costs[10_000]) != 5 {
		t.Errorf("each poll asks for %q in a small fleet and %q in a large one", costs[0], costs[10_000])
	}
}

func TestARolloutFromOutsideIsNoticedAndRemembered(t *testing.T) {
	for _, suffix := range []string{"prod-hz/batch", "prod-eu/web", "aws-west/fixed", "plant-02/line"} {
		t.Run(suffix, func(t *testing.T) {
			t.Parallel()
			r := testkit.New(t, sandbox.Options{Quiet: true})
			w := watch(t, r, poll.Intervals{Changing: 300 * time.Millisecond, Operations: 500 * time.Millisecond, Fleet: never})
			pool := find(w.until("all is read", (*model.Fleet).Complete), suffix)
			r.StartRollout(suffix, sandbox.Script{Hold: true, Fail: true, Duration: 100 * time.Millisecond})
			w.until("the row reconciles", func(fleet *model.Fleet) bool {
				return fleet.Active[pool.Key].PoolName == pool.Name && fleet.Find(pool.Key).Phase() == model.Reconciling
			})
			r.Release(suffix)
			w.until("the failure shows", func(fleet *model.Fleet) bool {
				return len(fleet.Operations) == 1 && fleet.Operations[0].Status == model.Failed && fleet.Operations[0].Message != "" && !fleet.Find(pool.Key).Changing()
			})
			if timeline := fmt.Sprint(w.Timeline(pool).Events); !strings.Contains(timeline, "failed") {
				t.Errorf("the timeline lacks the failure: %s", timeline)
			}
		})
	}
}

func TestWhatIsNotInUseIsAskedOnce(t *testing.T) {
	r := testkit.New(t, sandbox.Options{Quiet: true, Record: true})
	watch(t, r, quick, "gke-aws")
	asked := func(region string) int {
		return len(slices.DeleteFunc(r.Requests(), func(r sandbox.Request) bool { return !strings.HasSuffix(r.Path, region+"/awsClusters") }))
	}
	testkit.Eventually(t, "several polls have passed", func() bool { return asked("us-west1") >= 4 })
	if n := asked("asia-south1"); n != 1 {
		t.Errorf("a region without clusters was asked %d times", n)
	}
}

func TestTenThousandPollsWithChurnLeakNothing(t *testing.T) {
	r := testkit.New(t, sandbox.Options{Pools: 8, Quiet: true, OperationTime: time.Millisecond})
	var pools []string
	for _, address := range r.Addresses() {
		if strings.HasPrefix(address, "gke-vmware/") || strings.HasPrefix(address, "gke-aws/") {
			pools = append(pools, address)
		}
	}
	for range 2000 {
		r.Recreate(pools[len(pools)-1]) // the sandbox remembers removed pools up to a limit, and its heap is ours too
	}
	var polls atomic.Int64
	r.Intercept(func(_, path string) {
		if !strings.HasSuffix(path, "Clusters") {
			return
		}
		switch n := polls.Add(1); {
		case n%97 == 0 && !r.Busy(pools[0]):
			r.StartRollout(pools[0], sandbox.Script{})
		case n%13 == 0:
			r.Recreate(pools[len(pools)-1])
		default:
			r.Mutate(pools[int(n)%len(pools)], label(fmt.Sprint(n)))
		}
	})
	w := watch(t, r, poll.Intervals{Changing: time.Millisecond, Operations: 20 * time.Millisecond, Fleet: 20 * time.Microsecond}, "gke-vmware", "gke-aws")
	measure := func(after int64) (heap uint64, goroutines int) {
		// Polling goes on while it is measured, so only the lowest of several readings is free of replies in flight.
		heap = math.MaxUint64
		for reading := range int64(20) {
			for polls.Load() < after+10*reading {
				w.Next(t.Context())
			}
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = min(heap, stats.HeapAlloc)
		}
		return heap, runtime.NumGoroutine()
	}
	earlyHeap, earlyGoroutines := measure(2_000)
	lateHeap, lateGoroutines := measure(10_000)
	// The sandbox's own record of operations and removed pools grows by some 700 KB meanwhile.
	if lateHeap > earlyHeap+2<<20 || lateGoroutines > earlyGoroutines+30 {
		t.Errorf("from 2,000 polls to 10,000 the heap went from %d to %d bytes and goroutines from %d to %d", earlyHeap, lateHeap, earlyGoroutines, lateGoroutines)
	}
}

func TestSizesAreReadAfreshThoughTheClusterIsUnchanged(t *testing.T) {
	r := testkit.New(t, sandbox.Options{Quiet: true})
	poller := testkit.Poller(r.Hub("gke"), poll.DefaultIntervals)
	web := func() *model.Pool { return find(poller.Load(t.Context()), "prod-eu/web") }
	first, raw, size := web(), r.Raw("prod-eu/web"), r.Nodes("prod-eu/web")
	r.Resize("prod-eu/web", size+1)
	if r.Raw("prod-eu/web") != raw {
		t.Fatal("the resize changed the pool's JSON, so this test shows nothing")
	}
	if uneven := web(); uneven.Size() != settings.Counted(size+1) || uneven.Settings.Get("sizePerZone").Set || len(uneven.Uneven) != 3 {
		t.Errorf("after a resize: size %v, zones %v", uneven.Size(), uneven.Uneven)
	}
	r.Inject(sandbox.Fault{Kind: sandbox.WrongTypes, Provider: "compute"})
	if blind := web(); blind.Size().Known || blind.Nodes.Known || blind.Uneven != nil {
		t.Errorf("without Compute: size %v, nodes %v", blind.Size(), blind.Nodes)
	}
	if first.Size() != settings.Counted(size) {
		t.Errorf("an earlier snapshot changed to %v", first.Size())
	}
}
