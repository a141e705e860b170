package e2e_test

import (
	"bufio"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/internal/testkit/controlplane"
)

const migrate = "migrate " + oldPool + " --to next --yes --soak 300ms"

func (w *realWorld) requireMoved(ready int) {
	w.t.Helper()
	w.plane.Await("the old nodes to go", func() bool { return len(w.nodes()) == 3 })
	if got := w.readyOn(newPool); got != ready || len(w.cordoned()) > 0 || w.Nodes(oldPool) != 0 {
		w.t.Fatalf("%d ready on the new pool, want %d; cordoned %v; %d old nodes", got, ready, w.cordoned(), w.Nodes(oldPool))
	}
}

func (w *realWorld) requireFewest(name string, want int) {
	w.t.Helper()
	if got := w.fewest(name); got != want {
		w.t.Errorf("%s had %d ready pods at its worst, want %d", name, got, want)
	}
}

func TestADeploymentKeepsItsBudgetThroughAMigration(t *testing.T) {
	w := newRealWorld(t)
	w.deploy("shop", 9, "")
	w.setBudget("shop", 8)
	// This one has no budget, and all its pods on the node that it prefers.
	w.deploy("cache", 2, prefers(w.nodes()[0].Name))
	w.runs(0, migrate, "passed its soak")
	w.requireMoved(11)
	w.requireFewest("shop", 8)
	w.requireFewest("cache", 1)
}

func TestABlockedDrainAndAReplacementThatIsNeverReadyRemoveNothing(t *testing.T) {
	w := newRealWorld(t)
	w.deploy("shop", 6, "")
	w.setBudget("shop", 6)
	w.runs(1, migrate+" --timeout 8s", "disruption budget shop needs 6", "No node was removed", "Left cordoned")
	w.requireFewest("shop", 6)

	w.plane.Must(http.MethodDelete, budgets+"/shop", nil, nil)
	w.plane.BreakNodes("-next-")
	// The second run must remember how many ready pods there were, and not go on to the next node.
	for range 2 {
		w.runs(1, migrate+" --timeout 4s", "default/shop to come back: 4 of 6 ready", "No node was removed")
	}
	w.requireFewest("shop", 4)
	if w.Nodes(oldPool) != 3 || w.readyOn(oldPool) != 4 {
		t.Fatalf("the old pool has %d nodes and %d ready pods", w.Nodes(oldPool), w.readyOn(oldPool))
	}

	// A workload that its owner scales down is not waited for.
	w.plane.BreakNodes("")
	w.plane.Must(http.MethodPatch, deployments+"/shop/scale", `{"spec":{"replicas":4}}`, nil)
	w.runs(0, migrate)
	w.requireMoved(4)
}

func TestAMigrationMovesAStuckRolloutAStatefulSetAndAJob(t *testing.T) {
	w := newRealWorld(t, "job-controller")
	w.deploy("shop", 6, "")
	w.setBudget("shop", 5)
	const template = `"template":{"metadata":{"labels":{"app":%q}},"spec":{%s"containers":[{"name":"c","image":"c"}]}}`
	w.plane.Must(http.MethodPost, "/apis/apps/v1/namespaces/default/statefulsets", fmt.Sprintf(`{"metadata":{"name":"db"},
		"spec":{"replicas":2,"selector":{"matchLabels":{"app":"db"}},`+template+`}}`, "db", ""), nil)
	w.plane.Must(http.MethodPost, "/apis/batch/v1/namespaces/default/jobs", fmt.Sprintf(`{"metadata":{"name":"report"},
		"spec":{`+template+`}}`, "report", `"restartPolicy":"Never",`), nil)
	// The new version never gets ready, so the Deployment has pods of two ReplicaSets throughout.
	w.plane.Must(http.MethodPatch, deployments+"/shop", fmt.Sprintf(`{"spec":{
		"strategy":{"rollingUpdate":{"maxSurge":2,"maxUnavailable":0}},
		"template":{"metadata":{"labels":{%q:"yes"}}}}}`, controlplane.NeverReadyLabel), nil)
	w.plane.Await("the new version's pods", func() bool {
		var list corev1.PodList
		w.plane.Must(http.MethodGet, pods+"?labelSelector="+controlplane.NeverReadyLabel, nil, &list)
		return len(list.Items) == 2 && w.readyOn(oldPool) == 9
	})

	w.runs(0, migrate, "passed its soak")
	w.plane.Await("the Job's new pod", func() bool { return w.readyOn(newPool) == 9 })
	w.requireMoved(9)
	w.requireFewest("shop", 5)
}

// steps are what a migration says as it comes to each of its steps.
var steps = []string{
	"create next: sending", "create next: accepted", "nodes Ready", "stop the autoscaler: sending",
	"stop the autoscaler: accepted", "cordon web: sending", "cordon web: done", "pods to stop", "soaking for",
	"passed its soak", "its pods are back", "scale web down: sending", "scale web down: accepted",
}

// killAt kills a migration once it has said a phrase or, if an earlier run got further, that of a later step.
// It reports false if the migration had nothing left to do.
func (w *realWorld) killAt(command string, phrases []string) bool {
	w.t.Helper()
	cmd := w.command(strings.Fields(command)...)
	output, err := cmd.StdoutPipe()
	w.must(err)
	cmd.Stderr = cmd.Stdout
	w.must(cmd.Start())
	var said []string
	hasCome := regexp.MustCompile(`^\S[^:]*: .*(` + strings.Join(phrases, "|") + `)|^(` + strings.Join(phrases, "|") + `)`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		said = append(said, lines.Text())
		if hasCome.MatchString(lines.Text()) {
			w.must(cmd.Process.Kill())
			_ = cmd.Wait() // it was killed
			return true
		}
	}
	if cmd.Wait() != nil {
		w.t.Fatalf("before %q:\n%s", phrases[0], strings.Join(said, "\n"))
	}
	return false
}

// requireAnnounced runs the next command, which has to name every node that is left cordoned. It returns the entry.
func (w *realWorld) requireAnnounced(step string) gjson.Result {
	w.t.Helper()
	said := w.runs(0, "batch list")
	for _, node := range w.cordoned() {
		if w.Nodes(oldPool) > 0 && !strings.Contains(said, node) {
			w.t.Fatalf("killed at %q, %s is cordoned, and the next command says only:\n%s", step, node, said)
		}
	}
	return gjson.Get(w.runs(0, "history -o json"), `#(migration.to=="next")#|@reverse|0`)
}

func TestAMigrationKilledAtEachStepIsFinishedByRerunning(t *testing.T) {
	w := newRealWorld(t)
	w.deploy("shop", 6, "")
	w.setBudget("shop", 5)
	all := append(steps, "delete web: sending", "delete web: accepted")
	for i, step := range all {
		if w.killAt(migrate+" --delete", all[i:]) {
			w.requireAnnounced(step)
		}
	}
	w.runs(0, migrate+" --delete --wait")
	w.requireMoved(6)
	w.requireFewest("shop", 5)
	entries := gjson.Get(w.runs(0, "history -o json"), "#.outcome|@ugly").Raw
	if entries != `["done"]` || w.Raw(oldPool) != "" {
		t.Errorf("the entries are %s, and the old pool is %.40q", entries, w.Raw(oldPool))
	}
}

func TestAMigrationKilledAtEachStepIsUndone(t *testing.T) {
	w := newRealWorld(t)
	w.deploy("shop", 6, "")
	before := gjson.Get(w.Raw(oldPool), "autoscaling.{enabled,minNodeCount,maxNodeCount}").Raw
	for i, step := range steps {
		if !w.killAt(migrate, steps[i:]) {
			t.Fatalf("the migration never came to %q", step)
		}
		entry := w.requireAnnounced(step)
		undo := w.command("undo", entry.Get("id").Str, "--yes")
		said, err := undo.CombinedOutput()
		if err != nil && !strings.Contains(string(said), "changed nothing") {
			t.Fatalf("killed at %q, undo fails:\n%s", step, said)
		}
		testkit.Eventually(t, "the pools rest", func() bool { return !w.Busy(oldPool) })
		after := gjson.Get(w.Raw(oldPool), "autoscaling.{enabled,minNodeCount,maxNodeCount}").Raw
		if after != before || w.Nodes(oldPool) != 3 || len(w.cordoned()) > 0 {
			t.Fatalf("killed at %q and undone: %s, %d nodes, cordoned %v\n%s", step, after, w.Nodes(oldPool), w.cordoned(), said)
		}
		if w.readyOn(oldPool) < 6 {
			w.runs(0, "node drain --yes --pool "+newPool)
			w.plane.Await("the pods to be back", func() bool { return w.readyOn(oldPool) == 6 })
			w.runs(0, "node uncordon --yes --pool "+newPool)
		}
	}
}

func TestADetachedMigrationFinishesAfterItsTerminalIsKilled(t *testing.T) {
	w := newRealWorld(t)
	w.deploy("shop", 6, "")
	w.setBudget("shop", 5)
	term := w.terminal(120, 40, "migrate", oldPool, "--to", "next", "--soak", "1h", "--detach", "--wait")
	term.sees("Type staging-eu/web to confirm").types("staging-eu/web\r").sees("runs in the background", "soaking")
	id := gjson.Get(w.runs(0, "batch list -o json"), "0.id").Str
	t.Cleanup(func() { _ = w.command("batch", "stop", id).Run() })
	w.must(term.tty.Close())
	_ = syscall.Kill(-term.command.Process.Pid, syscall.SIGKILL) // the hang-up may have ended it already
	<-term.exited

	w.runs(2, migrate, "another pooldeck is running "+id)
	w.runs(0, "batch skip-soak "+id)
	w.runs(0, "batch watch "+id, "its pods have moved")
	w.requireMoved(6)
	w.requireFewest("shop", 5)
}

func TestABatchAndItsUndoRunDetachedWithTheFlagsOfTheirCommand(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	const flags = " --soak 0s --yes --detach --wait --provider gke"
	said := w.runs(0, "set --query name=workers labels.tier=batch"+flags, "in the background", "3 of 3 pools changed")
	id := regexp.MustCompile(`journal entry (\w+)`).FindStringSubmatch(said)[1]
	w.runs(0, "undo "+id+flags, "in the background", "3 of 3 pools changed")
	w.runs(0, "history", "done, undone")
	w.runs(2, "set staging-eu/web labels.a=b --yes --detach", "--detach is for a batch")
	w.runs(2, "--demo set --query name=workers labels.a=b --yes --detach", "pooldeck sandbox")
}
