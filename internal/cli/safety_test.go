package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
)

func setLabel(pool, key, value string) func(string) string {
	return func(raw string) string {
		if strings.HasPrefix(pool, "ack/") {
			raw, _ = sjson.SetRaw(raw, "kubernetes_config.labels.-1", `{"key":"`+key+`","value":"`+value+`"}`)
		} else {
			raw, _ = sjson.Set(raw, "config.labels."+key, value)
		}
		return raw
	}
}

// afterThePlan runs a rival's change once the plan has been made, and before the pool is read again.
// Asking what is in flight is the last read of planning.
func (c *cloud) afterThePlan(rival func()) {
	var once sync.Once
	var planned bool
	var mu sync.Mutex
	c.Intercept(func(method, path string) {
		mu.Lock()
		defer mu.Unlock()
		if planned && method == http.MethodGet {
			once.Do(rival)
		}
		planned = planned || strings.HasSuffix(path, "/operations") || strings.HasSuffix(path, "/tasks")
	})
}

func TestARivalsChangeToAnotherKeyIsKept(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			c := newCloud(t)
			c.afterThePlan(func() { c.Mutate(pool, setLabel(pool, "theirs", "x")) })
			c.set(pool, "labels.ours=y").exits(0)
			settings := c.settings(pool)
			equal(t, "labels", []string{settings["labels.theirs"], settings["labels.ours"]}, []string{"x", "y"})
		})
	}
}

func TestARivalsChangeDuringASlowRecheckIsKept(t *testing.T) {
	c := newCloud(t)
	// A removed label has the cluster read twice: for the plan, and after the last reading of the pool.
	c.set(ackWeb, "labels.old=1").exits(0)
	var listings atomic.Int32
	c.InterceptKube(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/pods") && listings.Add(1) == 2 {
			c.Mutate(ackWeb, setLabel(ackWeb, "theirs", "x"))
			time.Sleep(600 * time.Millisecond) // the cluster is slow
		}
		return false
	})
	c.set(ackWeb, "--unset labels.old").exits(0)
	settings := c.settings(ackWeb)
	equal(t, "labels", []string{settings["labels.theirs"], settings["labels.old"]}, []string{"x", ""})
}

func TestARivalsChangeToTheSameKeyStopsTheWrite(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			c := newCloud(t)
			c.afterThePlan(func() { c.Mutate(pool, setLabel(pool, "owner", "them")) })
			c.set(pool, "labels.owner=us").exits(2, "conflict", "theirs is them, ours is us")
			c.nothingSent()
		})
	}
}

func TestARivalsChangeThatMakesOursFatalStopsIt(t *testing.T) {
	c := newCloud(t)
	c.afterThePlan(func() {
		c.Mutate(ackBatch, func(raw string) string {
			raw, _ = sjson.Set(raw, "node_config.kubelet_configuration.imageGCLowThresholdPercent", 83)
			return raw
		})
	})
	c.set(ackBatch, "kubelet.imageGCHighThresholdPercent=82").exits(2, "conflict", "imageGC")
	c.nothingSent()
}

func TestTheEtagCatchesARivalAtTheLastMoment(t *testing.T) {
	for _, pool := range onePerProvider[1:] {
		t.Run(pool, func(t *testing.T) {
			c := newCloud(t)
			c.afterThePlan(func() {
				c.Intercept(func(method, _ string) {
					if method != http.MethodGet {
						c.Mutate(pool, setLabel(pool, "theirs", "x"))
					}
				})
			})
			c.set(pool, "labels.ours=y").exits(2, "conflict")
			equal(t, "status", c.onlyWrite().Status, http.StatusConflict)
			equal(t, "their label", c.settings(pool)["labels.theirs"], "x")
		})
	}
}

func TestANamesakeIsNeverWrittenTo(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			c := newCloud(t)
			c.afterThePlan(func() { c.Recreate(pool) })
			c.run("delete", pool, "--yes").exits(2, "conflict")
			c.nothingSent()
		})
	}
}

func TestAWriteWhoseReplyIsLostIsNotRepeated(t *testing.T) {
	for _, pool := range onePerProvider {
		for _, kind := range []sandbox.FaultKind{sandbox.LostReply, sandbox.CutOff, sandbox.ServerError} {
			t.Run(pool+" "+string(kind), func(t *testing.T) {
				c := newCloud(t)
				c.afterThePlan(func() {
					for _, method := range []string{http.MethodPut, http.MethodPatch} {
						c.Inject(sandbox.Fault{Kind: kind, Method: method})
					}
				})
				shows := map[bool]string{true: "labels.a=unset", false: "labels.a=b"}[kind == sandbox.ServerError]
				c.set(pool, "labels.a=b").exits(1, "outcome unknown", "not repeated", shows)
				c.onlyWrite()
				equal(t, "journalled", c.lastEntry().Get("outcome").Str, "outcome unknown")
			})
		}
	}
}

func TestAcceptedIsNotDone(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			c := newCloud(t)
			c.Next(pool, sandbox.Script{IgnoreWrite: true})
			c.set(pool, "labels.a=b").exits(1, "read back different", "labels.a is unset, not b")

			c.Next(pool, sandbox.Script{Hold: true})
			accepted := c.run("set", pool, "labels.c=d", "--yes").exits(0, "accepted").omits("done")
			if id := c.lastEntry().Get("steps.0.operation").Str; id == "" || !strings.Contains(accepted.out, id) {
				t.Errorf("the operation's ID, %q, is not printed:\n%s", id, accepted.out)
			}
		})
	}
}

func TestAFailedStepSaysWhichWereApplied(t *testing.T) {
	c := newCloud(t)
	c.Intercept(func(method, _ string) {
		if method == http.MethodPut {
			c.Next(gkeWeb, sandbox.Script{Fail: true})
		}
	})
	c.set(gkeWeb, "size=9 labels.a=b kubelet.podPidsLimit=4096").
		exits(1, "partly applied", "step 1, size: applied", "step 2, labels: failed", "step 3, kubelet: not applied")
	equal(t, "writes", len(c.Writes()), 2)
	c.Intercept(nil)
	c.run("undo", c.lastEntry().Get("id").Str, "--yes", "--wait").exits(0)
	equal(t, "size after undo", c.Nodes(gkeWeb), 6)
}

func TestABusyClusterNamesTheOperationAndCanBeWaitedFor(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			c := newCloud(t)
			var id string
			if pool == ackBatch {
				id = c.StartRollout(pool, sandbox.Script{Hold: true})
			} else {
				id = c.OccupyCluster(pool)
			}
			c.set(pool, "labels.a=b").exits(2, id[strings.LastIndex(id, "/")+1:], "--wait-if-busy")
			waiting := start(t, "", "set", pool, "labels.a=b", "--yes", "--wait", "--wait-if-busy")
			waiting.says(t, "waiting for")
			c.nothingSent()
			c.Release(pool)
			waiting.wait().exits(0, ": done")
		})
	}
}

func TestWritesAreValidatedFirstWhereTheAPICan(t *testing.T) {
	c := newCloud(t)
	c.set(awsFixed, "size=4").exits(0)
	var patches []string
	for _, request := range c.Requests() {
		if request.Method == http.MethodPatch {
			patches = append(patches, request.Query[strings.LastIndex(request.Query, "count"):])
		}
	}
	equal(t, "patches", patches, []string{"count&validateOnly=true", "count"})
}

func TestNothingIsSentWithoutConsent(t *testing.T) {
	c := newCloud(t)
	start(t, "y\nyes\nweb\n", "set", gkeWeb, "size=9").wait().exits(2, "--yes")
	for _, args := range [][]string{{"set", gkeWeb, "size=9"}, {"delete", gkeWeb}, {"create", "new", "--like", gkeWeb}, {"set", "--query", "name=web", "labels.a=b"}} {
		c.run(append(args, "--yes", "--read-only")...).exits(2, "--read-only")
		c.run(append(args, "--dry-run", "--yes")...).exits(0, "dry run")
	}
	c.nothingSent()
}

func TestAFullAddressListsNoOtherCluster(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			c := newCloud(t)
			c.set(pool, "labels.a=b").exits(0)
			for _, request := range c.Requests() {
				clusters := gjson.Get(request.Reply, "[clusters,awsClusters,vmwareClusters]|@flatten|#").Int()
				if clusters > 1 || strings.Contains(request.Path, "aggregated") {
					t.Errorf("%s listed more than the pool's cluster", request.Path)
				}
			}
		})
	}
}

func TestASuffixIsNeverResolvedAgainstAnIncompleteListing(t *testing.T) {
	c := newCloud(t)
	c.set("web", "labels.a=b").exits(2, "ambiguous", gkeWeb, ackWeb)
	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, Provider: "ack"})
	c.run("set", "prod-eu/web", "labels.a=b c", "--yes").exits(2, "pooldeck set "+gkeWeb+" 'labels.a=b c' --yes")
	c.run("set", "--query", "cluster=prod-eu", "labels.a=b", "--yes").exits(2, "could not be listed")
	c.nothingSent()
	c.set(gkeWeb, "labels.a=b").exits(0)
}

func TestAnUnknownSizeDoesNotBlockAResize(t *testing.T) {
	c := newCloud(t)
	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, Provider: "compute"})
	record := c.run("get", "prod-eu/web", "-o", "json", "--no-kubernetes").exits(0, "node counts are unknown").json()
	equal(t, "size and nodes", record.Get("[size,nodes]").Raw, "[null,null]")
	equal(t, "capacity from the type's name", record.Get("machine.cpuMillis").Int(), 8000)
	c.set("prod-eu/web", "size=9").exits(0, "present size is unknown")
	equal(t, "size", c.Nodes(gkeWeb), 9)
}

func TestNothingIsSentWhenTheJournalCannotBeWritten(t *testing.T) {
	c := newCloud(t)
	t.Setenv("XDG_STATE_HOME", writeFile(t, "a file, not a folder"))
	c.set(gkeWeb, "size=9").exits(2, "journal", "XDG_STATE_HOME")
	c.run("set", "--query", "name=web", "labels.a=b", "--yes").exits(2, "journal")
	c.nothingSent()
}

func TestTheJournalIsWrittenFirstAndIsPrivate(t *testing.T) {
	c := newCloud(t)
	path := filepath.Join(os.Getenv("XDG_STATE_HOME"), "pooldeck", "journal.jsonl")
	seen := make(chan []byte, 1)
	c.Intercept(func(method, _ string) {
		if method == http.MethodPost {
			journal, _ := os.ReadFile(path)
			seen <- journal
		}
	})
	c.set(gkeWeb, "size=9").exits(0)
	equalJSON(t, "the entry as the request left", gjson.GetBytes(<-seen, "{formatVersion,target,outcome,steps.0.changes.0.old,steps.0.changes.0.new}").Raw,
		`{"formatVersion":1,"target":"`+gkeWeb+`","outcome":"sending","old":"6","new":"9"}`)
	for file, want := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		info, err := os.Stat(file)
		must(t, err)
		equal(t, file, info.Mode().Perm(), want)
	}
}

func TestUndo(t *testing.T) {
	c := newCloud(t)
	c.run("undo").exits(2, "nothing to undo")
	c.set(gkeWeb, "labels.a=1").exits(0)
	first := c.lastEntry().Get("id").Str
	c.set(gkeWeb, "labels.b=2").exits(0)
	second := c.lastEntry().Get("id").Str

	c.run("undo", "--yes").exits(2, "name the ENTRY")
	c.run("undo", "--dry-run").exits(0, second)
	c.run("undo", second, "--yes", "--wait").exits(0)
	c.run("undo", second, "--yes").exits(2, "already undone")
	c.run("undo", "--dry-run").exits(0, first)

	c.Mutate(gkeWeb, setLabel(gkeWeb, "a", "theirs"))
	c.run("undo", first, "--yes").exits(2, "conflict", "theirs is theirs")
	c.Recreate(gkeWeb)
	c.run("undo", first, "--yes").exits(2, "recreated")

	c.run("delete", awsFixed, "--yes", "--wait").exits(0)
	c.run("undo", c.lastEntry().Get("id").Str, "--yes").exits(2, "a delete cannot be undone")
}

func TestUndoOfOneLimitDoesNotTakeARivalsOtherLimit(t *testing.T) {
	for _, pool := range []string{gkePerZone, gkeTotal} {
		c := newCloud(t)
		c.set(pool, "autoscaling.max=24").exits(0)
		ours := c.lastEntry().Get("id").Str
		c.set(pool, "autoscaling.min=9").exits(0)
		c.run("undo", ours, "--yes").exits(2, "conflict", "autoscaling.min: theirs is 9")
	}
}

func TestUndoOfTurningAutoscalingOnRestoresTheSize(t *testing.T) {
	for pool, size := range map[string]int{ackBatch: 12, gkeWeb: 6} {
		c := newCloud(t)
		c.set(pool, "autoscaling.enabled=true autoscaling.min=0 autoscaling.max=30").exits(0)
		c.Resize(pool, 3)
		c.run("undo", c.lastEntry().Get("id").Str, "--yes", "--wait").exits(0)
		equal(t, pool, c.Nodes(pool), size)
	}
}

func TestAResizeOfUnevenZonesCountsWhatEachLoses(t *testing.T) {
	c := newCloud(t)
	c.Resize(gkeTotal, 13)
	c.run("set", gkeTotal, "autoscaling.enabled=false", "size=12", "--dry-run").exits(0, "Removes 1 node and adds 0", "5, 4 and 4")
}

func TestAPolicyOnOneProfileHoldsWhenAnotherReachesTheSameAccount(t *testing.T) {
	c := newCloud(t)
	profile := `","mode":"AK","access_key_id":"` + sandbox.AccessKeyID + `","access_key_secret":"` + sandbox.AccessKeySecret + `"}`
	t.Setenv("ALIBABA_CLOUD_CONFIG_FILE", writeFile(t, `{"profiles":[{"name":"admin`+profile+`,{"name":"prod`+profile+`]}`))
	c.configure("sources: {providers: ack, alibaba: {profiles: [admin, prod]}}\npolicies: [{match: scope=prod, deletion: PREVENT}]")
	equal(t, "shown once", c.ids("prod-hz/batch"), []string{"prod-hz/batch"})
	c.run("delete", "prod-hz/batch", "--yes").exits(2, "PREVENT")
	c.nothingSent()
}

func TestPuttingBackWhatIsStillBeingChangedIsNotNoChange(t *testing.T) {
	c := newCloud(t)
	for _, pool := range onePerProvider {
		c.Next(pool, sandbox.Script{Hold: true})
		c.run("set", pool, "labels.oops=1", "--yes").exits(0, "accepted")
		entry := c.lastEntry().Get("id").Str
		c.run("undo", entry, "--yes").exits(2).omits("no change")
		c.run("set", pool, "--unset", "labels.oops", "--yes").exits(2).omits("no change")
		c.Release(pool)
		c.run("wait", pool).exits(0)
		c.run("undo", entry, "--yes", "--wait").exits(0, "done")
	}
}

// The pool's old values, and then no operation in flight, must not add up to "no change".
func TestPuttingBackAChangeThatEndsWhileItIsPlannedIsNotNoChange(t *testing.T) {
	for name, putBack := range map[string]string{
		"undo":       "undo ENTRY",
		"set":        "set " + gkeWeb + " --unset labels.oops",
		"batch":      "set --query " + gkeWeb + " --unset labels.oops --soak 0s",
		"batch undo": "undo ENTRY --soak 0s",
	} {
		t.Run(name, func(t *testing.T) {
			c := newCloud(t)
			c.Next(gkeWeb, sandbox.Script{Hold: true})
			if name == "batch undo" {
				c.run("set", "--query", gkeWeb, "labels.oops=1", "--yes", "--timeout", "500ms").exits(1)
			} else {
				c.run("set", gkeWeb, "labels.oops=1", "--yes").exits(0, "accepted")
			}
			command := strings.Replace(putBack, "ENTRY", c.lastEntry().Get("id").Str, 1)
			var ending sync.Once
			c.Intercept(func(_, path string) {
				if strings.HasSuffix(path, "/operations") {
					ending.Do(func() {
						c.Release(gkeWeb)
						testkit.Eventually(t, "the change ends", func() bool { return !c.Busy(gkeWeb) })
					})
				}
			})
			c.run(strings.Fields(command + " --yes --wait")...).exits(0).omits("no change")
			equal(t, "the label", c.settings(gkeWeb)["labels.oops"], "")
		})
	}
}
