package cli_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"pooldeck/internal/sandbox"
	"pooldeck/model/journal"
)

// sizing is the settings that a migration changes, and its undo puts back.
func (c *cloud) sizing(pool string) map[string]string {
	settings := c.settings(pool)
	maps.DeleteFunc(settings, func(key, _ string) bool {
		return key != "size" && !strings.HasPrefix(key, "autoscaling")
	})
	return settings
}

func TestAMigrationEmptiesAPoolAndIsUndoneOnEveryProvider(t *testing.T) {
	// AWS takes no maximum of 0.
	for pool, nodesLeft := range map[string]int{gkeStaging: 0, gkeTotal: 0, ackWeb: 0, awsLegacy: 1, vmwareAuto: 0} {
		t.Run(pool, func(t *testing.T) {
			if pool != gkeStaging {
				skipIfShort(t)
			}
			c := newCloud(t)
			before := c.sizing(pool)
			command := []string{"migrate", pool, "--to", "next", "labels.moved=yes", "--soak", "0s", "--yes"}
			c.run(command...).exits(0, "labels.moved", "passed its soak", "its pods have moved")
			entry := c.lastEntry()
			equal(t, "the entry", entry.Get("kind").Str+" "+entry.Get("outcome").Str, "migrate done")
			equal(t, "nodes left", c.Nodes(pool), nodesLeft)
			equal(t, "cordoned", len(c.cordoned(pool)), nodesLeft)
			equal(t, "the new pool", c.settings(pool[:strings.LastIndex(pool, "/")] + "/next")["labels.moved"], "yes")
			c.run(command...).exits(0, "no change")

			c.run("undo", entry.Get("id").Str, "--yes").exits(0, "can take pods again")
			equal(t, "sizing after undo", c.sizing(pool), before)
			equal(t, "cordoned after undo", c.cordoned(pool), nil)
		})
	}
}

func TestAMigrationThatWouldStrandOrLoseAWorkloadIsRefusedEvenWithYes(t *testing.T) {
	c := newCloud(t)
	writes := c.countKubeWrites()
	c.run("migrate", gkeWeb, "--to", "web-2", "--yes").exits(2, "shop/debug would be lost", "put it under one")
	review := c.run("migrate", gkeWeb, "--to", "workers", "--dry-run", "-o", "json").exits(2).json()
	equal(t, "checkout", outcomeOf(review.Get("pods"), "checkout"), "stranded")
	c.run("migrate", ackBatch, "--to", "b2", "--unset", "labels.workload", "--yes").
		exits(2, "spark-executor would be stranded", "needs workload=batch", "labels.KEY=VALUE")
	c.run("migrate", gkeStaging, "--to", "web-2", "--yes", "--no-kubernetes").exits(2, "needs the pool's cluster")
	c.run("migrate", gkeStaging, "--to", "workers", "labels.a=b", "--yes").exits(2, "already exists, and labels.a")
	c.run("migrate", gkeStaging, "--to", "web-2", "--canary", "x", "--yes").exits(2, "the canary must be a node")
	c.nothingSent()
	equal(t, "writes to clusters", writes.Load(), 0)
}

func TestOnlyDeleteDeletesTheOldPoolAndARerunIsNoChange(t *testing.T) {
	c := newCloud(t)
	command := []string{"migrate", gkeStaging, "--to", "web-2", "--soak", "0s", "--yes"}
	c.run(command...).exits(0)
	equal(t, "the old pool exists", c.Raw(gkeStaging) != "", true)
	c.run(append(command, "--delete")...).exits(0, "web is deleted")
	equal(t, "the old pool", c.Raw(gkeStaging), "")
	c.run(append(command, "--delete")...).exits(0, "no change")
	c.run("undo", c.lastEntry().Get("id").Str, "--yes").exits(2, "has been deleted")
}

func TestAPoolWhoseZonesDifferMigratesToOneThatIsNoSmallerAndEachStepIsInItsHistoryOnce(t *testing.T) {
	c := newCloud(t)
	c.run("node", "remove", c.nodeNames(gkeStaging)[0], "--yes", "--wait").exits(0)
	c.run("migrate", gkeStaging, "--to", "next", "--yes", "--soak", "0s").exits(0)
	equal(t, "new nodes", c.Nodes("staging-eu/next"), 3)
	history := c.run("history", gkeStaging, "-o", "json").exits(0).json()
	equal(t, "writes", texts(history.Get("#.kind")), []string{"remove", "migrate"})
	equal(t, "steps", texts(history.Get("1.pools.#.kind")), []string{"create", "cordon", "edit"})
}

func TestANewPoolThatFailsStopsTheMigrationBeforeAnyCordon(t *testing.T) {
	c := newCloud(t)
	c.Resize("staging-eu/workers", 0)
	c.run("create", "staging-eu/web-2", "--like", gkeStaging, "--yes", "--wait").exits(0)
	c.StartRollout("staging-eu/web-2", sandbox.Script{Hold: true})
	c.run("migrate", gkeStaging, "--to", "web-2", "--yes", "--timeout", "1s").exits(2, "timed out while waiting for")
	equal(t, "cordoned", c.cordoned(gkeStaging), nil)
}

// liveBatch is the ID of the one batch that runs.
func (c *cloud) liveBatch() string {
	c.t.Helper()
	return c.run("batch", "list", "-o", "json").exits(0).json().Get(`#(state=="running").id`).Str
}

func TestAMigrationIsSteeredFromAnotherCommand(t *testing.T) {
	c := newCloud(t)
	canary := c.nodeNames(gkeStaging)[2]
	command := []string{"migrate", gkeStaging, "--to", "web-2", "--soak", "1h", "--canary", canary, "--yes"}
	first := start(t, "", command...)
	first.says(t, canary+": soaking for 1h")
	id := c.liveBatch()
	c.run(command...).exits(2, "another pooldeck is running "+id)
	c.run("undo", id, "--yes").exits(2, "another pooldeck is running "+id)
	c.run("migrate", "staging-eu/web-2", "--to", "workers", "--yes").exits(2, "another pooldeck is working on")
	c.run("batch", "pause", id, "--read-only").exits(2, "--read-only")

	c.run("batch", "pause", id).exits(0, "paused", "soaking, ")
	c.run("batch", "resume", id).exits(0, "running")
	c.run("batch", "stop", id).exits(0, "stopped")
	first.wait().exits(1, "told to stop", "No node was removed", "Left cordoned", "pooldeck undo "+id)
	c.run("batch", "resume", id).exits(2, "run its command again")
	c.run("migrate", gkeStaging, "--to", "workers", "--yes").exits(2, "to web-2 is unfinished")

	// The soak that was cut short starts again, with the length that it had.
	second := start(t, "", slices.Concat(command[:4], []string{"--yes"})...)
	second.says(t, canary+": soaking for 1h")
	watcher := start(t, "", "batch", "watch", id)
	c.run("batch", "skip-soak", id).exits(0)
	second.wait().exits(0, "journal entry "+id)
	watcher.wait().exits(0, "its pods have moved")
	equal(t, "nodes left", c.Nodes(gkeStaging), 0)
}

func TestABatchIsPausedStoppedAndGivenItsCanary(t *testing.T) {
	c := newCloudWith(t, sandbox.Options{OperationTime: 10 * time.Millisecond})
	command := []string{"set", "--query", "name=workers provider=gke", "labels.tier=batch", "--soak", "1h", "--yes"}
	c.run(append(command, "--canary", "web")...).exits(2, "the canary must be one of the pools")
	first := start(t, "", append(command, "--canary", "prod-eu/workers")...)
	first.says(t, "prod-eu/workers: soaking")
	id := c.liveBatch()
	c.run(command...).exits(2, "another pooldeck is running "+id)
	c.run("batch", "pause", id).exits(0, "paused")
	c.run("batch", "skip-soak", id).exits(2, "is paused")
	c.run("batch", "stop", id).exits(0, "stopped")
	first.wait().exits(1, "Stopped by an operator's order", "Not started (2)")
	equal(t, "writes", len(c.Writes()), 1)

	second := start(t, "", command...)
	second.says(t, "soaking")
	c.run("batch", "skip-soak", id).exits(0)
	second.wait().exits(0, "2 of 2 pools changed")
	c.run("batch", "list").exits(0, id, "done")
	c.run("batch", "stop", id).exits(2, "has finished")
	c.run("batch", "stop", "nothing").exits(2, "there is no batch")
}

func TestTheUndoOfAMigrationLeavesSomeoneElsesCordon(t *testing.T) {
	c := newCloud(t)
	theirs := c.nodeNames(gkeStaging)[1]
	c.run("node", "cordon", theirs, "--yes").exits(0)
	id := c.stopInSoak("migrate", gkeStaging, "--to", "web-2", "--yes")
	c.run("undo", id, "--yes").exits(0)
	equal(t, "cordoned", c.cordoned(gkeStaging), []string{theirs})
}

func TestAMigrationObeysThePoliciesOfBothPools(t *testing.T) {
	c := newCloud(t)
	command := []string{"migrate", gkeStaging, "--to", "web-2", "--soak", "0s", "--yes", "--delete"}
	writes := c.countKubeWrites()
	c.run(append(command, "--read-only")...).exits(2, "--read-only")
	c.run(append(command, "--strict")...).exits(2, "this deletes the pool")
	for _, name := range []string{"web", "web-2"} {
		c.configure("policies: [{match: cluster=staging-eu name=" + name + ", readOnly: true}]")
		c.run(command...).exits(2, "makes staging-eu/"+name+" read-only")
	}
	c.nothingSent()
	equal(t, "writes to clusters", writes.Load(), 0)

	c.configure("policies: [{match: cluster=staging-eu name=web, deletion: ABANDON}]")
	c.run(command...).exits(0, "ABANDON")
	equal(t, "the old pool exists", c.Raw(gkeStaging) != "", true)
	id := c.lastEntry().Get("id").Str
	c.run(command...).exits(2, "it was abandoned, and still runs")
	c.run("undo", id, "--yes").exits(0)
	equal(t, "its size", c.settings(gkeStaging)["size"], "3")
}

func TestTheOldPoolIsLookedAtAgainAfterAWaitForItsCluster(t *testing.T) {
	c := newCloud(t)
	node := c.nodeNames(gkeStaging)[0]
	migration := start(t, "", "migrate", gkeStaging, "--to", "workers", "--soak", "1h", "--yes")
	migration.says(t, "soaking for 1h")
	operation := c.OccupyCluster(gkeStaging)
	c.run("batch", "skip-soak", c.liveBatch()).exits(0)
	migration.says(t, operation)
	c.run("node", "uncordon", node, "--yes").exits(0)
	c.Release(gkeStaging)
	migration.wait().exits(1, "someone has uncordoned "+node, "No node was removed")
}

func TestAStopDuringTheLastLookKeepsTheOldNodes(t *testing.T) {
	c := newCloud(t)
	a := c.open()
	migration := start(t, "", "migrate", gkeStaging, "--to", "workers", "--soak", "0s", "--yes")
	c.InterceptKube(func(_ http.ResponseWriter, r *http.Request) bool {
		isLastLook := strings.Count(migration.out.String(), "its pods are back") == 3
		if isLastLook && strings.Contains(r.URL.Path, "/api/v1/namespaces/") {
			_ = a.Writes.Order(a.Journal.Statuses()[0].ID, journal.Stop) // the ending shows whether it arrived
		}
		return false
	})
	migration.wait().exits(1, "told to stop")
	c.nothingSent()
}
