package cli_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pooldeck/internal/sandbox"
)

// rollingEdits restart or replace each provider's nodes.
var rollingEdits = map[string]string{
	ackBatch: "kubelet.containerLogMaxFiles=7", gkeWeb: "kubelet.podPidsLimit=4096", awsFixed: "labels.a=b", vmwareLine: "machine.cpus=16",
}

func (c *cloud) showsUnfinished(pool string, want bool) {
	c.t.Helper()
	query := "id=" + pool
	equal(c.t, "in the list", strings.Contains(c.run("list", query).exits(0).out, "unfinished"), want)
	equal(c.t, "in JSON", c.run("get", pool, "-o", "json").exits(0).json().Get("unfinished.operation").Exists(), want)
	equal(c.t, "in the audit", strings.Contains(c.run("audit", query).out, "rollout-unfinished"), want)
	if want {
		c.run("wait", pool).exits(1, "unfinished", "pooldeck rollout resume "+pool)
	} else {
		c.run("wait", pool).exits(0)
	}
}

func TestARolloutThatStoppedIsUnfinishedUntilALaterOneSucceeds(t *testing.T) {
	skipIfShort(t)
	stops := map[string][]string{"fail": onePerProvider, "cancel": {ackBatch, gkeWeb, awsFixed}, "pause": {ackBatch}}
	for stop, pools := range stops {
		for _, pool := range pools {
			for _, way := range []string{"resume", "repeat"} {
				t.Run(strings.Join([]string{stop, pool, way}, " "), func(t *testing.T) {
					c := slowCloud(t)
					c.Next(pool, sandbox.Script{Fail: stop == "fail", Hold: stop != "fail"})
					if stop == "fail" {
						c.set(pool, rollingEdits[pool]).exits(1, "failed")
					} else {
						c.run("set", pool, rollingEdits[pool], "--yes").exits(0)
						c.run("rollout", stop, pool, "--yes", "--wait").exits(0)
						c.Release(pool)
					}
					c.showsUnfinished(pool, true)

					c.ResetLog()
					if way == "resume" {
						c.run("rollout", "resume", pool, "--yes", "--wait").exits(0)
					} else {
						c.set(pool, rollingEdits[pool]).exits(0).omits("no change")
					}
					c.onlyWrite()
					c.showsUnfinished(pool, false)
					c.set(pool, rollingEdits[pool]).exits(0, "no change")
				})
			}
		}
	}
}

func TestAResizeDoesNotFinishSomeoneElsesRollout(t *testing.T) {
	for _, pool := range []string{ackBatch, gkeWeb} {
		t.Run(pool, func(t *testing.T) {
			c := slowCloud(t)
			c.StartRollout(pool, sandbox.Script{Fail: true})
			c.run("wait", pool).exits(1)
			c.set(pool, "size=+3").exits(0, "is unfinished")
			c.showsUnfinished(pool, true)
			c.run("--from", c.printed(pool, "json"), "audit").exits(4, "rollout-unfinished")
			c.run("rollout", "resume", pool, "--yes", "--wait").exits(0, "the journal does not say")
			c.showsUnfinished(pool, false)
		})
	}
}

func TestAnAuditThatCannotReadOperationsIsIncomplete(t *testing.T) {
	c := newCloud(t)
	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, PathContains: "/operations"})
	c.run("audit", "cluster=staging-eu").exits(3)
}

func TestABatchShowsTotalsFirstAndHasACanaryForEachProviderAndEffect(t *testing.T) {
	c := slowCloud(t)
	args := []string{"set", "--query", "name=web", "kubelet.containerLogMaxFiles=7", "--soak", "0s"}
	lines := strings.Split(c.run(append(args, "--dry-run")...).exits(0).out, "\n")
	equal(t, "first lines", lines[:3], []string{
		"Apply to 5 pools", "  Replaces 18 nodes in 3 pools (GKE).", "  Restarts the kubelet on 8 nodes in 2 pools (ACK).",
	})
	c.Next(gkeStaging, sandbox.Script{Fail: true})
	c.run(append(args, "--yes")...).exits(1, "Not started (3)")
	equal(t, "written to", c.written(), []string{"ack/default/cn-shanghai/staging-sh/web", gkeStaging})
}

// interruptedAtSoak leaves a batch whose canary, gkeGPU, has been changed and not watched.
func interruptedAtSoak(t *testing.T, edit string) (c *cloud, args []string) {
	c = slowCloud(t)
	args = []string{"set", "--query", "cluster=prod-eu name=gpu,web", edit, "--yes"}
	first := start(t, "", append(slices.Clone(args), "--soak", "10m")...)
	first.says(t, "soaking")
	first.interrupt()
	first.wait().exits(1)
	return c, args
}

func TestARerunServesTheSoakThatWasInterrupted(t *testing.T) {
	c, args := interruptedAtSoak(t, "labels.wave=1")
	again := start(t, "", args...)
	again.says(t, "soaking for 10m")
	again.interrupt()
	again.wait().exits(1, "Not started (1)")
	equal(t, "written to", c.written(), []string{gkeGPU})
}

func TestARerunAddsNodesToEachPoolOnce(t *testing.T) {
	c, args := interruptedAtSoak(t, "size=+3")
	c.run(append(args, "--soak", "0s")...).exits(0)
	equal(t, "sizes", []int{c.Nodes(gkeGPU), c.Nodes(gkeWeb)}, []int{6, 9})
}

func TestARecreatedCanaryIsLeftOut(t *testing.T) {
	c, args := interruptedAtSoak(t, "labels.wave=1")
	id := c.lastEntry().Get("id").Str
	c.Recreate(gkeGPU)
	c.run(append(args, "--soak", "0s")...).exits(0, "skipped "+gkeGPU, "recreated")
	equal(t, "written to", c.written(), []string{gkeGPU, gkeWeb})
	c.run("undo", id, "--yes", "--soak", "0s").exits(0, "skipped "+gkeGPU)
	equal(t, "label after undo", c.settings(gkeWeb)["labels.wave"], "")
}

func TestWhatHasNothingLeftToDoIsSettled(t *testing.T) {
	c, args := interruptedAtSoak(t, "labels.wave=1")
	c.Mutate(gkeWeb, setLabel(gkeWeb, "wave", "1"))
	c.run(args...).exits(0, "no change")
	equal(t, "the batch", c.lastEntry().Get("outcome").Str, "done")

	c.set(ackBatch, "labels.first=1").exits(0)
	c.set(gkeStaging, "size=6").exits(0)
	c.Resize(gkeStaging, 3)
	c.run("undo").exits(0, "no change")
	c.run("undo", "--dry-run").exits(0, "labels.first")
}

func TestWaitingForABusyPoolEndsAtTheTimeout(t *testing.T) {
	c := slowCloud(t)
	c.StartRollout(gkeStaging, sandbox.Script{Hold: true})
	for _, target := range [][]string{{gkeStaging}, {"--query", "cluster=staging-eu"}} {
		flags := []string{"labels.a=b", "--yes", "--wait-if-busy", "--timeout", "200ms"}
		c.run(slices.Concat([]string{"set"}, target, flags)...).exits(2, "timed out")
	}
	c.nothingSent()
}

func TestWaitIfBusyWaitsForAnEarlyRevertAndBehindAnotherWaiter(t *testing.T) {
	for _, pool := range onePerProvider {
		t.Run(pool, func(t *testing.T) {
			// An operation must outlast a waiter's planning, as real ones do, or ACK would take both writes.
			c := newCloudWith(t, sandbox.Options{OperationTime: 1500 * time.Millisecond})
			c.Next(pool, sandbox.Script{Hold: true})
			c.run("set", pool, "labels.oops=1", "--yes").exits(0, "accepted")
			var waiters []running
			for _, edit := range []string{"--unset labels.oops", "labels.a=1", "labels.b=2"} {
				waiter := start(t, "", append([]string{"set", pool, "--yes", "--wait", "--wait-if-busy"}, strings.Fields(edit)...)...)
				waiter.says(t, "waiting for")
				waiters = append(waiters, waiter)
			}
			c.Release(pool)
			for _, waiter := range waiters {
				waiter.wait().exits(0)
			}
			now := c.settings(pool)
			equal(t, "labels", []string{now["labels.oops"], now["labels.a"], now["labels.b"]}, []string{"", "1", "2"})
		})
	}
}
