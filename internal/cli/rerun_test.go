package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/store"
)

// refuseEvictions answers each as a budget would, until the hook is cleared.
func (c *cloud) refuseEvictions() {
	c.InterceptKube(func(w http.ResponseWriter, r *http.Request) bool {
		isEviction := r.Method == http.MethodPost
		if isEviction {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return isEviction
	})
}

// stopInSoak runs a migration until its canary soaks, and stops it there.
func (c *cloud) stopInSoak(command ...string) (id string) {
	c.t.Helper()
	first := start(c.t, "", append(slices.Clone(command), "--soak", "1h")...)
	first.says(c.t, "soaking for 1h")
	id = c.liveBatch()
	c.run("batch", "stop", id).exits(0)
	first.wait().exits(1, "told to stop")
	return id
}

func TestARerunOfARemovalSkipsTheNodesThatHaveGone(t *testing.T) {
	c := newCloud(t)
	nodes := c.nodeNames(gkeStaging)
	c.run("node", "remove", nodes[0], "--yes", "--wait").exits(0)
	c.run("node", "remove", nodes[0], "--yes", "--wait").exits(0, "no change")
	c.run("node", "remove", gkeStaging+"/"+nodes[0], nodes[1], "--yes", "--wait").exits(0, "size  2 → 1")
	c.run("node", "drain", nodes[0], "--yes").exits(2, "no node that could be listed")
	equal(t, "writes", len(c.Writes()), 2)
}

func TestANodeThatIsBeingRemovedIsNotRemovedAgain(t *testing.T) {
	c := newCloudWith(t, sandbox.Options{OperationTime: time.Hour})
	for _, pool := range []string{gkeStaging, ackPlain} {
		c.ResetLog()
		command := []string{"node", "remove", pool + "/" + c.nodeNames(pool)[0], "--yes"}
		c.run(command...).exits(0, "accepted")
		c.run(command...).exits(0, "no change")
		c.onlyWrite()
	}
}

func TestARerunOfARepairLiftsOnlyItsOwnCordon(t *testing.T) {
	c := newCloud(t)
	nodes := c.nodeNames(gkeStaging)
	c.refuseEvictions()
	for range 2 {
		c.run("node", "repair", nodes[0], "--yes", "--timeout", "300ms").exits(1, "is not drained")
	}
	c.InterceptKube(nil)
	c.run("node", "repair", nodes[0], "--yes").exits(0, "Uncordons "+nodes[0])
	equal(t, "cordoned", c.cordoned(gkeStaging), nil)

	c.run("node", "cordon", nodes[0], "--yes").exits(0)
	c.run("node", "repair", nodes[0], "--dry-run").exits(0).omits("Uncordons")
}

func TestAnEmptyPoolHasNothingToCordonOrDrain(t *testing.T) {
	c := newCloud(t)
	c.Resize(gkeStaging, 0)
	for _, verb := range []string{"cordon", "uncordon", "drain"} {
		c.run("node", verb, "--pool", gkeStaging, "--yes").exits(0, "no change")
	}
}

func TestTheSameDrainRunsOnlyOnceAtATime(t *testing.T) {
	c := newCloud(t)
	node := c.nodeNames(gkeStaging)[0]
	c.refuseEvictions()
	first := start(t, "", "node", "drain", node, "--yes")
	first.says(t, "to be let go")
	c.run("node", "drain", node, "--yes", "--timeout", "1s").exits(2, "another pooldeck is working on")
	c.InterceptKube(nil)
	first.wait().exits(0)
}

func TestAMigrationToAPoolsIDIsResumedByThatID(t *testing.T) {
	skipIfShort(t)
	c := newCloud(t)
	id := gjson.Get(c.Raw("staging-sh/default-nodepool"), "nodepool_info.nodepool_id").Str
	command := []string{"migrate", "staging-sh/web", "--to", id, "--yes", "--delete"}
	entry := c.stopInSoak(command...)
	c.run(append(command, "--soak", "0s")...).exits(0, "This continues migration "+entry)
	c.run(command...).exits(0, "no change")
}

func TestARerunOfAMigrationWithARelativeSizeIsNoChange(t *testing.T) {
	c := newCloud(t)
	command := []string{"migrate", gkeStaging, "--to", "web-2", "size=+3", "--soak", "0s", "--yes"}
	c.run(command...).exits(0)
	c.run(command...).exits(0, "no change")
}

// A pool on AWS keeps its last node, so only the soak is left of this migration.
func TestARerunSoaksEvenWhenNothingIsLeftToSend(t *testing.T) {
	c := newCloud(t)
	c.set(awsFixed, "size=1").exits(0)
	command := []string{"migrate", awsFixed, "--to", "next", "size=3", "--yes"}
	c.stopInSoak(command...)
	c.run(append(command, "--soak", "0s")...).exits(0, "passed its soak")
	c.run(command...).exits(0, "no change")
}

func TestATargetThatWouldTakeNoPodIsRefusedOrWarnedOf(t *testing.T) {
	c := newCloud(t)
	c.run("migrate", gkeStaging, "--to", "next", "size=0", "--dry-run").exits(2, "next has no nodes", "size=N")
	c.run("migrate", gkeStaging, "--to", "next", "taints.a=b:NoSchedule", "--dry-run").exits(0, "no pod is expected to land on next")
	c.run("migrate", gkeStaging, "--to", "next", "--dry-run").exits(0).omits("no pod is expected")
	c.Resize("staging-eu/workers", 0)
	c.run("migrate", gkeStaging, "--to", "workers", "--dry-run").exits(0) // its autoscaler can add nodes
	c.run("node", "cordon", "--pool", "staging-eu/default-pool", "--yes").exits(0)
	c.run("migrate", gkeStaging, "--to", "default-pool", "--dry-run").exits(2, "every node of default-pool is cordoned")
}

func TestDamagedAndStaleBatchFilesHarmNothing(t *testing.T) {
	c := newCloud(t)
	command := []string{"migrate", gkeStaging, "--to", "web-2", "--yes"}
	id := c.stopInSoak(command...)
	folder := filepath.Join(os.Getenv("XDG_STATE_HOME"), "pooldeck")
	status, _ := store.At(folder).Status(id)
	status.State = "running"
	status.WasStopped = false
	status.Title = "a\x1b[2Jb"
	must(t, store.At(folder).PutStatus(status))
	must(t, os.WriteFile(filepath.Join(folder, "batches", "cut.json"), []byte(`{"id":"x","ite`), 0o600))
	listed := c.run("batch", "list").exits(0, id, "interrupted").omits("\x1b")
	equal(t, "lines", strings.Count(listed.out, "\n"), 2)
	c.run("batch", "pause", id).exits(2, "is not running")
	// The order that stopped the first run is still there.
	c.run(append(command, "--soak", "0s")...).exits(0, "its pods have moved")
}
