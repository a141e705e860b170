package cli_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
)

func slowCloud(t *testing.T) *cloud {
	return newCloudWith(t, sandbox.Options{OperationTime: 60 * time.Millisecond})
}

func lastPart(id string) string { return id[strings.LastIndex(id, "/")+1:] }

func TestWaitFollowsARolloutThatSomeoneElseStarted(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			c := slowCloud(t)
			c.run("wait", pool).exits(0, "RUNNING")

			c.StartRollout(pool, sandbox.Script{Hold: true})
			c.run("wait", pool, "--timeout", "100ms").exits(1, "timed out", "continues")
			interrupted, patient := start(t, "", "wait", pool), start(t, "", "wait", pool)
			progress := map[string]string{ackBatch: "6/12 nodes", gkeWeb: "3/6 nodes", awsFixed: "running", vmwareLine: "1/3 nodes"}[pool]
			interrupted.says(t, progress)
			patient.says(t, progress)
			interrupted.interrupt()
			interrupted.wait().exits(1, "continues")
			c.Release(pool)
			patient.wait().exits(0, "RUNNING").omits("\x1b", "\r")

			id := c.StartRollout(pool, sandbox.Script{Fail: true})
			c.run("wait", pool).exits(1, lastPart(id), "failed: ")
			c.run("wait", pool).exits(1, lastPart(id))
		})
	}
	t.Run("an unhealthy pool", func(t *testing.T) {
		c := slowCloud(t)
		c.run("wait", "plant-02/edge").exits(1, "DEGRADED", "datastore")
		c.run("wait", "ml-us/gpu-a100").exits(1, "ERROR", "STOCKOUT")
	})
}

func TestAStallShowsTheProvidersReason(t *testing.T) {
	for _, pool := range []string{ackBatch, gkeWeb, awsFixed, vmwareLine} {
		t.Run(pool, func(t *testing.T) {
			c := slowCloud(t)
			c.StartRollout(pool, sandbox.Script{Stall: true})
			waiting := start(t, "", "wait", pool)
			waiting.says(t, "stalled: ")
			c.Release(pool)
			waiting.wait().exits(0)
		})
	}
}

func TestSteering(t *testing.T) {
	for _, test := range []struct {
		pool   string
		script sandbox.Script
		verbs  []string
		sent   []string
	}{
		{ackBatch, sandbox.Script{Hold: true}, []string{"pause", "resume", "cancel"}, []string{"/pause ", "/resume ", "/cancel "}},
		{gkeWeb, sandbox.Script{Hold: true}, []string{"cancel", "rollback"}, []string{":cancel {}", `web:rollback {"respectPdb":true}`}},
		{gkeWeb, sandbox.Script{Hold: true}, []string{"rollback"}, []string{":cancel {}", `web:rollback {"respectPdb":true}`}},
		{gkeWeb, sandbox.Script{BlueGreen: true}, []string{"complete"}, []string{"web:completeUpgrade {}"}},
		{awsFixed, sandbox.Script{Hold: true}, []string{"cancel", "rollback"}, []string{":cancel {}", `fixed:rollback {"respectPdb":true}`}},
	} {
		t.Run(test.pool+" "+strings.Join(test.verbs, " "), func(t *testing.T) {
			c := slowCloud(t)
			c.run("rollout", test.verbs[0], test.pool, "--yes").exits(2, "no operation")
			c.StartRollout(test.pool, test.script)
			if test.script.BlueGreen {
				testkit.Eventually(t, "it soaks", func() bool { return strings.Contains(c.Raw(test.pool), "NODE_POOL_SOAKING") })
			}
			for _, verb := range test.verbs {
				if verb == "resume" { // with --wait it would last as long as the rollout
					c.run("rollout", verb, test.pool, "--yes").exits(0, "accepted")
				} else {
					c.run("rollout", verb, test.pool, "--yes", "--wait").exits(0, ": done")
				}
				equal(t, "journalled", c.lastEntry().Get("verb").Str, verb)
			}
			writes := c.Writes()
			equal(t, "requests", len(writes), len(test.sent))
			for i, write := range writes {
				if sent := write.Path + " " + write.Body; write.Method != http.MethodPost || !strings.HasSuffix(sent, test.sent[i]) {
					t.Errorf("sent %s %s, want POST …%s", write.Method, sent, test.sent[i])
				}
			}
			equal(t, "still busy", c.Busy(test.pool), false)
		})
	}
	t.Run("what a provider lacks or refuses", func(t *testing.T) {
		c := slowCloud(t)
		c.Next(vmwareLine, sandbox.Script{Hold: true})
		c.run("set", vmwareLine, "size=5", "--yes").exits(0)
		c.ResetLog()
		c.StartRollout(gkeWeb, sandbox.Script{Hold: true})
		c.run("rollout", "pause", gkeWeb, "--yes").exits(2, "GKE has no pause")
		c.run("rollout", "complete", gkeWeb, "--yes").exits(2, "not blue-green")
		c.run("rollout", "cancel", gkeWeb, "--dry-run").exits(0, "leaves the pool mixed")
		c.nothingSent()
		c.run("rollout", "cancel", vmwareLine, "--yes", "--wait").exits(2, "may refuse", "GKE on VMware says")
	})
}

func TestWatchPrintsOneLineForEachChange(t *testing.T) {
	c := newCloud(t)
	watching := start(t, "", "list", "prod-eu/web", "--watch", "-o", "json")
	watching.says(t, `"added"`)
	c.Mutate(gkeWeb, setLabel(gkeWeb, "a", "b"))
	watching.says(t, `"changed"`)
	c.Vanish(gkeWeb)
	watching.says(t, `"removed"`)
	watching.interrupt()
	lines := gjson.Get(watching.wait().exits(0).out, "..#.{event,id,changes}")
	equalJSON(t, "lines", lines.Raw, `[{"event":"added","id":"`+gkeWeb+`"},
		{"event":"changed","id":"`+gkeWeb+`","changes":[{"key":"labels.a","old":null,"new":"b"}]},{"event":"removed","id":"`+gkeWeb+`"}]`)
}

const (
	healthyClusters = "cluster=prod-*,staging-*,aws-west,plant-07 state=RUNNING !cluster=prod-hz,staging-sh"
	canary          = "gke-aws/acme-platform/us-west1/aws-west/fixed"
)

func batch(t *testing.T, flags ...string) running {
	return start(t, "", append([]string{"set", "--query", healthyClusters, "labels.wave=1", "--yes"}, flags...)...)
}

func (c *cloud) written() (pools []string) {
	for _, write := range c.Writes() {
		pools = append(pools, write.Pool)
	}
	return pools
}

func TestABatchGoesCanaryFirstOneToAClusterAndCanBeUndone(t *testing.T) {
	c := slowCloud(t)
	pools := c.ids(healthyClusters)
	batch(t, "--soak", "150ms").wait().exits(0, "aws-west/fixed goes first", "dropped link", "15 of 15 pools changed")
	writes := c.Writes()
	equal(t, "first", writes[0].Pool, canary)
	if gap := writes[1].Time.Sub(writes[0].Time); gap < 210*time.Millisecond {
		t.Errorf("the second pool started %v after the canary, before its operation and soak had ended", gap)
	}
	for i, write := range writes {
		for _, earlier := range writes[:i] {
			if sibling(earlier.Pool, "") == sibling(write.Pool, "") && write.Time.Sub(earlier.Time) < 60*time.Millisecond {
				t.Errorf("%s and %s changed at the same time", earlier.Pool, write.Pool)
			}
		}
	}
	equal(t, "changed", c.ids("labels.wave=1"), pools)

	batch(t).wait().exits(0, "no change")
	c.run("undo", c.lastEntry().Get("id").Str, "--yes", "--soak", "0s").exits(0, "15 of 15 pools changed")
	equal(t, "changed after undo", c.ids("labels.wave=1"), nil)
}

func TestABadCanaryLeavesTheRestUntouched(t *testing.T) {
	for name, test := range map[string]struct {
		script sandbox.Script
		says   string
	}{
		"fails": {sandbox.Script{Fail: true}, "failed"}, "loses a node": {sandbox.Script{LoseNode: true}, "down from 3"},
		"degrades": {sandbox.Script{Degrade: true}, "DEGRADED"}, "ignores the write": {sandbox.Script{IgnoreWrite: true}, "read back different"},
	} {
		t.Run(name, func(t *testing.T) {
			c := slowCloud(t)
			c.Next(gkeGPU, test.script)
			c.run("set", "--query", "cluster=prod-eu", "labels.wave=1", "--yes", "--soak", "50ms").exits(1, test.says, "Not started (3)")
			equal(t, "written to", c.written(), []string{gkeGPU})
			if test.script.LoseNode || test.script.Degrade {
				c.run("set", "--query", "cluster=prod-eu", "labels.wave=1", "--yes", "--soak", "0s").exits(2, "cannot go on past "+gkeGPU, test.says)
				equal(t, "written to by a rerun", c.written(), []string{gkeGPU})
				c.run("undo", c.lastEntry().Get("id").Str, "--yes")
				equal(t, "the canary's label after undo", c.settings(gkeGPU)["labels.wave"], "")
			}
		})
	}
}

func TestRerunningAnInterruptedBatchFinishesIt(t *testing.T) {
	c := slowCloud(t)
	first := batch(t, "--soak", "1h")
	first.says(t, "soaking")
	first.interrupt()
	first.wait().exits(1, "Not started (14)")
	id := c.lastEntry().Get("id").Str

	batch(t, "--soak", "0s").wait().exits(0, "continues batch "+id, "14 of 14 pools changed")
	written := c.written()
	slices.Sort(written)
	equal(t, "pools written to, each once", len(slices.Compact(written)), len(c.Writes()))
	equalJSON(t, "the one entry", c.run("history", "-o", "json").json().Get(`#.{id,outcome,"pools":pools.#}`).Raw, `[{"id":"`+id+`","outcome":"done","pools":15}]`)
}

func TestABatchSaysWhatItSkipsAndWhy(t *testing.T) {
	c := slowCloud(t)
	c.Resize("staging-sh/web", 0)
	id := c.StartRollout(gkeStaging, sandbox.Script{Hold: true})
	c.run("set", "--query", "name=web,pool-1,edge", "labels.a=b", "--dry-run").
		exits(0, "skipped "+gkeStaging+": the pool is busy with operation "+id, "Autopilot", "edge: it is DEGRADED", "prod-hz/web goes first")
	c.run("set", "--query", "provider=gke-vmware", "kubelet.maxPods=9", "--yes").exits(2, "has no kubelet settings")
	c.run("set", "--query", "", "labels.a=b", "--yes").exits(2, "--query is empty")
	c.run("set", "--query", "name=nothing", "labels.a=b", "--yes").exits(2, "no pool matches")
	c.nothingSent()
}

func TestARerunWaitsForWhatTheFirstRunLeftInFlight(t *testing.T) {
	c := slowCloud(t)
	args := []string{"set", "--query", "cluster=prod-eu", "labels.wave=1", "--yes", "--soak", "0s"}
	c.Next(gkeGPU, sandbox.Script{Hold: true})
	first := start(t, "", args...)
	first.says(t, "accepted")
	first.interrupt()
	first.wait().exits(1, "continues")

	second := start(t, "", args...)
	second.says(t, "waiting for")
	equal(t, "written to meanwhile", c.written(), []string{gkeGPU})
	c.Release(gkeGPU)
	second.wait().exits(0, "3 of 3 pools changed")
}

func TestABatchThatLeavesABusyPoolIsOnlyPartlyApplied(t *testing.T) {
	c := slowCloud(t)
	args := []string{"set", "--query", "cluster=staging-eu", "labels.wave=1", "--yes", "--soak", "0s"}
	c.StartRollout(gkeStaging, sandbox.Script{Hold: true})
	c.run(args...).exits(1, "partly applied", "1 skipped")
	again := start(t, "", append(args, "--wait-if-busy")...)
	again.says(t, "waiting for")
	c.Release(gkeStaging)
	again.wait().exits(0, "1 of 1 pool changed")
}
