package cli_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/app"
	"pooldeck/internal/cli"
	"pooldeck/internal/sandbox"
)

// allocated counts the bytes that work allocates, the sandbox's included.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestCommandsCostTheSameWithALongJournal(t *testing.T) {
	c := newCloud(t)
	c.set(gkeWeb, "labels.a=1").exits(0)
	path := filepath.Join(c.folder, ".local", "state", "pooldeck", "journal.jsonl")
	if state := os.Getenv("XDG_STATE_HOME"); state != "" {
		path = filepath.Join(state, "pooldeck", "journal.jsonl")
	}
	entry := readFile(t, path)
	id := gjson.Get(entry, "id").Str
	cost := func(entries int) uint64 {
		var lines strings.Builder
		for n := range entries {
			lines.WriteString(strings.NewReplacer(id, fmt.Sprint("e", n), "operation-", fmt.Sprint(n, "-")).Replace(entry))
		}
		must(t, os.WriteFile(path, []byte(lines.String()), 0o600))
		commands := func() {
			c.run("undo", "--dry-run", "--no-kubernetes").exits(0, fmt.Sprint("reverses entry e", entries-1))
			c.set(gkeWeb, "labels.a=1").exits(0, "no change")
			c.run("set", "--query", "cluster=prod-eu name=web", "labels.a=2", "--dry-run", "--no-kubernetes").exits(0)
		}
		commands()
		return allocated(commands)
	}
	// The longer journal has some 25 MB.
	if short, long := cost(500), cost(10_000); long > short+5<<20 {
		t.Errorf("they allocate %d bytes with 500 entries, and %d with 10,000", short, long)
	}
}

func TestPlanningABatchOrItsUndoReadsEachClusterOnce(t *testing.T) {
	c := newCloudWith(t, sandbox.Options{Pools: 1000, OperationTime: -1})
	c.unjudged = true // other tests judge these exchanges, in fewer copies
	const pools = "provider=gke cluster=prod-eu"
	count := func(args ...string) {
		t.Helper()
		c.ResetLog()
		c.run(append(args, "--dry-run", "--no-kubernetes")...).exits(0, "20 pools")
		clusterReads := 0
		for _, request := range c.Requests() {
			if strings.HasSuffix(request.Path, "/clusters/prod-eu") {
				clusterReads++
			}
		}
		if len(c.Requests()) > 12 || clusterReads > 1 {
			t.Errorf("%q takes %d requests, and reads the cluster %d times", args, len(c.Requests()), clusterReads)
		}
	}
	change := []string{"set", "--query", pools, "labels.a=1", "--provider=gke", "--project=" + sandbox.Project}
	count(change...)
	c.run(append(change, "--yes", "--soak=0", "--no-kubernetes")...).exits(0)
	count("undo")
}

// largestWrite keeps nothing but the length of the longest write.
type largestWrite struct{ total, largest int }

func (w *largestWrite) Write(text []byte) (int, error) {
	w.total += len(text)
	w.largest = max(w.largest, len(text))
	return len(text), nil
}

func TestListsStream(t *testing.T) {
	c := newCloudWith(t, sandbox.Options{Pools: 1000})
	c.unjudged = true
	costs := map[string]uint64{}
	for _, format := range []string{"csv", "json", "yaml"} {
		out := &largestWrite{}
		costs[format] = allocated(func() {
			cli.Run(context.Background(), app.BuiltIn, []string{"list", "-o", format}, cli.Streams{Out: out, Err: io.Discard})
		})
		if out.total < 100_000 || out.largest > 64<<10 {
			t.Errorf("%s: %d bytes, of which %d in one write", format, out.total, out.largest)
		}
	}
	if costs["yaml"] > 2*costs["json"] {
		t.Errorf("YAML allocates %d bytes, and JSON %d", costs["yaml"], costs["json"])
	}
}

func TestAFileWithManyLabelsCostsInProportion(t *testing.T) {
	c := newCloud(t)
	cost := func(labels int) uint64 {
		var file strings.Builder
		file.WriteString("settings:\n  size: 3\n")
		for n := range labels {
			fmt.Fprintf(&file, "  labels.l%d: v\n  taints.t%d: v:NoSchedule\n", n, n)
		}
		path := writeFile(t, file.String())
		return allocated(func() {
			for _, cluster := range []string{"prod-eu", "prod-hz", "aws-west", "plant-02"} {
				c.run("create", cluster+"/many", "-f", path, "--dry-run", "--no-kubernetes")
			}
		})
	}
	if few, many := cost(1000), cost(4000); many > 5*few {
		t.Errorf("1,000 labels allocate %d bytes, and 4,000 allocate %d", few, many)
	}
}

func TestAPoolOfFiveThousandNodesListsThemAll(t *testing.T) {
	skipIfShort(t)
	c := newCloud(t)
	c.unjudged = true
	// ACK's 50 pages also take a wait for its rate limit.
	for _, pool := range []string{gkeSpot, ackWeb} {
		c.Resize(pool, 5000)
		nodes := c.run("nodes", "id="+pool, "-o", "json", "--no-kubernetes").exits(0).json()
		equal(t, pool, len(nodes.Array()), 5000)
	}
}

func TestTimeoutEndsAReadingWithWhatThereIs(t *testing.T) {
	c := newCloud(t)
	c.Inject(sandbox.Fault{Kind: sandbox.Hang, Provider: "ack"})
	start := time.Now()
	c.run("list", "--timeout", "2s").exits(3, "ack/default could not be read", "did not answer in time", "prod-eu")
	if took := time.Since(start); took > app.LongestSilence {
		t.Errorf("it took %v", took)
	}
	c.run("list", "--timeout=-1s").exits(2, "cannot be negative")
}

func TestAWaitSlowsWhileNothingMoves(t *testing.T) {
	c := newCloud(t)
	c.StartRollout(gkeWeb, sandbox.Script{Hold: true, Duration: time.Millisecond})
	c.ResetLog()
	c.run("wait", gkeWeb, "--timeout", "4s").exits(1, "timed out")
	// At the usual pace there would be 40 polls, and some 10 requests to find the pool.
	if requests := len(c.Requests()); requests > 30 {
		t.Errorf("it made %d requests", requests)
	}
}

func TestNoWaitSpinsWhileAListingLagsBehindItsOperation(t *testing.T) {
	c := newCloud(t)
	c.StartRollout(gkeWeb, sandbox.Script{Hold: true, Duration: time.Millisecond})
	c.run("get", gkeWeb, "--no-kubernetes").exits(0)
	isListing := func(path string) bool { return strings.HasSuffix(path, "/-/operations") }
	requests := c.Requests()
	stale := requests[slices.IndexFunc(requests, func(r sandbox.Request) bool { return isListing(r.Path) })].Reply
	c.Release(gkeWeb)

	target, err := url.Parse(c.URL())
	must(t, err)
	var calls atomic.Int64
	lagging := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		if isListing(r.URL.Path) {
			_, _ = io.WriteString(w, stale)
			return
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	defer lagging.Close()
	t.Setenv("CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER", lagging.URL+"/")
	for _, args := range [][]string{{"wait", gkeWeb}, {"set", gkeWeb, "labels.a=1", "--yes", "--wait-if-busy"}} {
		calls.Store(0)
		result := c.run(append(args, "--timeout=2s", "--no-kubernetes")...)
		// Two calls at each of 20 intervals would be the pace without any slowing.
		if calls.Load() > 40 || !strings.Contains(result.err, "timed out") {
			t.Errorf("%q made %d calls in 2 seconds, and said %s", args, calls.Load(), result.err)
		}
	}
}
