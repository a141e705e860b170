package e2e_test

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"pooldeck/internal/testkit/controlplane"
)

const (
	migrateSlowly = "migrate " + oldPool + " --to next --yes --soak 1h"
	apps          = "/apis/apps/v1/namespaces/default/"
	oneContainer  = `"containers":[{"name":"c","image":"c"}]`
)

// prefers is the part of a pod's spec that draws it to a node.
func prefers(node string) string { return prefersLabel(corev1.LabelHostname, node) }

func prefersLabel(key, value string) string {
	return `"affinity":{"nodeAffinity":{"preferredDuringSchedulingIgnoredDuringExecution":[{"weight":100,
		"preference":{"matchExpressions":[{"key":"` + key + `","operator":"In","values":["` + value + `"]}]}}]}},`
}

// control starts a StatefulSet or a DaemonSet, and waits for as many more ready pods.
func (w *realWorld) control(resource, name, spec string, pods int) {
	before := w.readyOn(oldPool)
	w.plane.Must(http.MethodPost, apps+resource, fmt.Sprintf(`{"metadata":{"name":%[1]q},"spec":{%[2]s
		"selector":{"matchLabels":{"app":%[1]q}},"template":{"metadata":{"labels":{"app":%[1]q}},"spec":{%[3]s}}}}`,
		name, spec, oneContainer), nil)
	w.plane.Await(name+" to be ready", func() bool { return w.readyOn(oldPool) == before+pods })
}

func (w *realWorld) podsOf(app string) []corev1.Pod {
	var list corev1.PodList
	w.plane.Must(http.MethodGet, pods+"?labelSelector=app%3D"+app, nil, &list)
	return list.Items
}

// hang leaves a pod terminating for good, so that its StatefulSet does not replace it.
func (w *realWorld) hang(pod string) {
	w.plane.Must(http.MethodPatch, pods+"/"+pod, `{"metadata":{"finalizers":["test.pooldeck/hang"]}}`, nil)
	w.plane.Must(http.MethodDelete, pods+"/"+pod, nil, nil)
}

// runsWith calls act once a command has said a cue, and requires that it says each phrase by its end.
func (w *world) runsWith(command, cue string, act func(), phrases ...string) {
	w.t.Helper()
	cmd := w.command(strings.Fields(command + " --timeout 40s")...)
	output, err := cmd.StdoutPipe()
	w.must(err)
	cmd.Stderr = cmd.Stdout
	w.must(cmd.Start())
	said := ""
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), cue) && !strings.Contains(said, cue) {
			act()
		}
		said += lines.Text() + "\n"
	}
	_ = cmd.Wait() // what it said tells how it ended
	for _, phrase := range append(phrases, cue) {
		if !strings.Contains(said, phrase) {
			w.t.Fatalf("pooldeck %s does not say %q:\n%s", command, phrase, said)
		}
	}
}

func TestAMigrationMovesAStatefulSetAndLeavesWhatBelongsToItsNode(t *testing.T) {
	w := newRealWorld(t)
	w.control("statefulsets", "db", `"replicas":3,`, 3)
	w.control("daemonsets", "logs", "", 3)
	w.deploy("alone", 1, "")
	onNode := `"spec":{"nodeName":"` + w.nodes()[0].Name + `",` + oneContainer + `}}`
	w.plane.Must(http.MethodPost, pods, `{"metadata":{"name":"static","annotations":{"kubernetes.io/config.mirror":"x"}},`+onNode, nil)
	w.plane.Must(http.MethodPost, pods, `{"metadata":{"name":"finished"},`+onNode, nil)
	w.plane.Await("both pods", func() bool { return w.readyOn(oldPool) == 9 })
	w.plane.Must(http.MethodPatch, pods+"/finished/status", `{"status":{"phase":"Succeeded"}}`, nil)

	w.setBudget("db", 2)
	w.plane.Must(http.MethodPost, budgets,
		`{"metadata":{"name":"twin"},"spec":{"minAvailable":1,"selector":{"matchLabels":{"app":"db"}}}}`, nil)
	w.runsWith(migrate, "more than one PodDisruptionBudget", func() {
		w.plane.Must(http.MethodDelete, budgets+"/twin", nil, nil)
	}, "default/alone: one replica", "its pods have moved")
	w.requireMoved(7)
}

func TestAMigrationStopsForPodsThatComeBackToCordonedNodes(t *testing.T) {
	w := newRealWorld(t)
	w.deploy("agent", 1, `"tolerations":[{"operator":"Exists"}],`+prefers(w.nodes()[0].Name))
	w.runs(1, migrate+" --timeout 40s", "default/agent keeps coming back", "No node was removed")
}

func TestADrainSparesAPodWithNoControllerThatStartsMeanwhile(t *testing.T) {
	w := newRealWorld(t)
	node := w.nodes()[0].Name
	w.deploy("shop", 1, prefers(node))
	w.setBudget("shop", 1)
	w.runsWith("node drain --yes "+node, "to be let go", func() {
		w.plane.Must(http.MethodPost, pods,
			`{"metadata":{"name":"debug"},"spec":{"nodeName":"`+node+`",`+oneContainer+`}}`, nil)
	}, "default/debug has started there")
	w.plane.Must(http.MethodGet, pods+"/debug", nil, nil)
}

func TestAMigrationKeepsTheLastReadyPodOfAWorkloadThatIsAlreadyShort(t *testing.T) {
	w := newRealWorld(t)
	w.deploy("shop", 2, `"topologySpreadConstraints":[{"maxSkew":1,"topologyKey":"kubernetes.io/hostname",
		"whenUnsatisfiable":"ScheduleAnyway","labelSelector":{"matchLabels":{"app":"shop"}}}],`)
	well, unwell := w.podsOf("shop")[0], w.podsOf("shop")[1]
	w.plane.Must(http.MethodPatch, controlplane.PodPath(&unwell)+"/status",
		`{"status":{"conditions":[{"type":"Ready","status":"False"}]}}`, nil)
	w.runsWith(migrate+" --canary "+well.Spec.NodeName, "default/shop to come back: 1 of 2 ready", func() {
		w.plane.Must(http.MethodDelete, controlplane.PodPath(&unwell), nil, nil)
	}, unwell.Name, "its pods have moved")
	w.requireFewest("shop", 1)
}

func TestASoakFailsWhenAReplacementEndsAndNoneFollows(t *testing.T) {
	w := newRealWorld(t)
	w.control("statefulsets", "db", `"replicas":1,`, 1)
	w.runsWith(migrateSlowly, ": soaking for", func() { w.hang("db-0") },
		"did not pass its soak: it needs default/db", "No node was removed")
}

func TestTheCanaryIsANodeWhosePodsCanShowThatTheyComeBack(t *testing.T) {
	w := newRealWorld(t)
	nodes := w.nodes()
	w.deploy("shop", 2, prefers(nodes[0].Name))
	w.deploy("broken", 1, prefers(nodes[1].Name))
	w.plane.Must(http.MethodPatch, controlplane.PodPath(&w.podsOf("broken")[0])+"/status",
		`{"status":{"conditions":[{"type":"Ready","status":"False"}]}}`, nil)
	w.runs(0, migrate+" --dry-run", "Drains "+nodes[0].Name+" as the canary")
}

func TestANodeThatJoinsTheOldPoolMeanwhileIsDrainedToo(t *testing.T) {
	w := newRealWorld(t)
	w.deploy("shop", 3, "")
	w.runsWith(migrateSlowly, ": soaking for", func() {
		w.Resize(oldPool, 6)
		w.plane.Await("the new nodes", func() bool { return len(w.nodes()) == 9 })
		w.deploy("late", 2, prefersLabel(poolLabel, "web"))
		w.runs(0, "batch skip-soak "+gjson.Get(w.runs(0, "batch list -o json"), "0.id").Str)
	}, "its pods have moved")
	w.requireMoved(5)
	w.requireFewest("late", 1)
}
