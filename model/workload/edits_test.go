package workload_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"pooldeck/model/workload"
)

func (f *fixture) taint(id, effect string) workload.Change {
	change := f.edit(id)
	change.After.Taints = []workload.Taint{{Key: "closed", Effect: effect}}
	change.RetaintsNodes = true
	return change
}

func (f *fixture) unlabel(id string) workload.Change {
	change := f.edit(id)
	change.After.Labels = nil
	change.RelabelsNodes = true
	return change
}

func (f *fixture) reserveMemory(id string, bytes int64) workload.Change {
	change := f.edit(id)
	change.RestartsKubelet = true
	change.AllocatableInPlace.Memory = workload.Figure{Basis: workload.Reserved, Amount: bytes}
	return change
}

func TestReplacedNodesAreNewOnes(t *testing.T) {
	f := newFixture(t)
	f.pools = []pool{{ID: "only", Name: "only", Size: 2, Labels: map[string]string{"tier": "web"}}}
	for name, byHand := range map[string]string{"only-1": "pet", "only-2": "other"} {
		node := newNode(name, "only", "a", 4000, 8192)
		node.Labels["tier"], node.Labels["everywhere"], node.Labels[byHand] = "web", "yes", "yes"
		node.Spec.Unschedulable = true
		f.AddNode(node)
	}
	f.volume("disk", corev1.LabelHostname, "only-1")
	f.run("local", 0, "only-1", claiming("disk"), ownedBy("StatefulSet"))
	f.run("pet", 0, "only-1", selecting("pet", "yes"))
	f.run("shared", 0, "only-1", selecting("everywhere", "yes"))
	f.run("web", 3500, "only-1 only-2", selecting("tier", "web"))
	f.run("agent", 500, "only-1 only-2", ownedBy("DaemonSet"))
	r := f.expect("local stranded, pet stranded, shared at-risk, web moves", f.replace("only")).says("do not give its new nodes")
	if !r.Workloads[0].LosesVolume {
		t.Error("the local volume goes with its node")
	}

	smaller := f.replace("only")
	smaller.Allocatable.CPU = workload.Figure{Basis: workload.Exact, Amount: 3900}
	f.expect("local stranded, pet stranded, web stranded, shared at-risk", smaller)
	smaller.Allocatable.CPU.Basis = workload.Estimated
	f.expect("local stranded, pet stranded, shared at-risk, web at-risk", smaller)
	smaller.Allocatable.CPU.Basis = workload.Unknown
	f.expect("local stranded, pet stranded, shared at-risk, web at-risk", smaller).says("allocatable of only's new nodes is not known")
	smaller.Allocatable.CPU = workload.Figure{Basis: workload.Exact, Amount: 400}
	f.expect("local stranded, pet stranded, web stranded, agent at-risk, shared at-risk", smaller).says("for all their DaemonSets")
}

func TestTaints(t *testing.T) {
	f := twoPools(t)
	f.run("agent", 100, "old-1 old-2", ownedBy("DaemonSet"))
	f.run("brief", 100, "old-1", tolerating("closed", new(int64(60))), selecting("tier", "web"))
	f.run("plain", 100, "old-1 old-2")
	f.run("tolerant", 100, "old-1", tolerating("closed", nil))
	f.AddBudget(newBudget("plain", "plain", 1, 2, 2))
	f.expect("", f.taint("old", "NoSchedule")).says("shop/agent, shop/plain keep running")
	f.expect("brief at-risk, agent stops, plain moves, plain ignored", f.taint("old", "NoExecute")).
		says("evicted by the taint closed:NoExecute", "again and again", "all 2 stop together")
}

func TestALabelThatGoesStopsItsDaemonSets(t *testing.T) {
	f := twoPools(t)
	f.run("selects", 100, "old-1 old-2", ownedBy("DaemonSet"), selecting("tier", "web"))
	f.run("hidden", 100, "old-1 old-2", ownedBy("DaemonSet"))
	f.run("everywhere", 100, "old-1 old-2 new-1 new-2", ownedBy("DaemonSet"))
	f.expect("hidden at-risk, selects stops", f.unlabel("old")).says("a DaemonSet (shop/everywhere) needs tier")
}

func TestARestartedKubeletAdmitsTheOldestFirst(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "only"}, 4000, "a")
	f.run("oldest", 100, "only-1")
	f.run("middle", 100, "only-1")
	f.run("youngest", 100, "only-1")
	f.expect("", f.reserveMemory("only", 5*gib))
	f.expect("youngest stranded", f.reserveMemory("only", 6*gib)).says("OutOfmemory")

	f.run("critical", 100, "only-1", withPriority(2_000_000_000))
	f.expect("oldest stranded", f.reserveMemory("only", 5*gib)).says("Preempting, for shop/critical")
}

func TestPodsOfOneAgeShareTheRisk(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "only"}, 4000, "a")
	for _, app := range []string{"a", "b"} {
		f.run(app, 100, "only-1", func(p *corev1.Pod) { p.CreationTimestamp = metav1.Time{} })
	}
	f.expect("a at-risk, b at-risk", f.reserveMemory("only", 7*gib))
}
