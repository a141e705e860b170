package workload_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
)

// Each of these is reduced from a public report.

// https://github.com/pulumi/pulumi-gcp/issues/255
func TestIncidentADeleteStopsEveryMeshReplica(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "old"}, 4000, "a", "a", "a")
	f.pool(pool{ID: "small", Autoscaled: true, Max: 5}, 4000, "a")
	f.run("mesh", 3000, "old-1 old-2 old-3")
	f.AddBudget(newBudget("mesh", "mesh", 2, 3, 3))
	r := f.expect("mesh waits, mesh ignored", deletion("old")).says("all 3 stop together; its budget allows 1", "a new node of small")
	if !r.Budgets[0].Broken || r.Workloads[0].Affected != 2 {
		t.Errorf("got %+v", r.Prediction)
	}
}

// https://github.com/pangeo-data/pangeo-cloud-federation/issues/161
func TestIncidentAResizeToZeroTakesTheProxy(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "default"}, 4000, "a")
	f.pool(pool{ID: "users", Taints: dedicated}, 4000, "a")
	f.run("proxy", 100, "default-1")
	f.expect("proxy stranded", f.resize("default", 0)).says("fits if default keeps 1 node")
}

// https://github.com/cloudnative-pg/cloudnative-pg/issues/7346
func TestIncidentABudgetOverOneOfTwoBlocksForGood(t *testing.T) {
	f := twoPools(t)
	f.run("primary", 100, "old-1", ownedBy("Cluster"))
	f.run("replica", 100, "old-2", ownedBy("Cluster"))
	f.AddBudget(newBudget("primary", "primary", 1, 1, 1))
	f.expect("primary moves, replica moves, primary blocks", f.replace("old")).says("even with every pod ready", "deleted all the same")
}

// https://github.com/ministryofjustice/cloud-platform/issues/3927
func TestIncidentCrashingPodsBlockADrain(t *testing.T) {
	for policy, want := range map[policyv1.UnhealthyPodEvictionPolicyType][2]string{
		policyv1.IfHealthyBudget: {"crashing moves, b blocks", "AlwaysAllow would free it"},
		policyv1.AlwaysAllow:     {"crashing moves", ""},
	} {
		f := twoPools(t)
		f.run("crashing", 100, "old-1 old-2", unready)
		budget := newBudget("b", "crashing", 1, 0, 2)
		budget.Spec.UnhealthyPodEvictionPolicy = &policy
		f.AddBudget(budget)
		f.expect(want[0], f.replace("old")).says(want[1])
	}
}

// https://github.com/MicrosoftDocs/azure-aks-docs/issues/106
func TestIncidentAZonalDiskHasNoNodeLeft(t *testing.T) {
	f := twoPools(t)
	f.volume("disk", zoneLabel, "b")
	f.run("db", 100, "old-2", claiming("disk"), ownedBy("StatefulSet"))
	if r := f.expect("db stranded", deletion("old")).says("its volume needs topology.kubernetes.io/zone=b"); r.Workloads[0].LosesData {
		t.Error("a zonal disk outlives its node")
	}
}

// https://github.com/kubernetes/kubernetes/issues/102582
func TestIncidentATaintEvictsASystemAgent(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "only"}, 4000, "a", "a")
	inSystem := func(p *corev1.Pod) { p.Namespace = "kube-system" }
	f.run("konnectivity", 100, "only-1 only-2", inSystem, ownedBy("DaemonSet"), withPriority(2_000_000_000))
	f.run("dns", 100, "only-1", inSystem)
	f.expect("dns stranded, konnectivity stops", f.taint("only", "NoExecute")).says("does not tolerate the taint closed:NoExecute")
}

// https://github.com/kubernetes/kubernetes/issues/99708
func TestIncidentAnOldRelabelFailsAtARestart(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "only", Labels: map[string]string{"region": "r0"}}, 4000, "a")
	f.run("app", 100, "only-1", selecting("region", "r0"))
	f.expect("", f.unlabel("only")).says("shop/app needs region=r0: it keeps running, but will fail at the next kubelet restart")

	later := newFixture(t)
	later.pool(pool{ID: "only"}, 4000, "a")
	later.run("app", 100, "only-1", selecting("region", "r0"))
	later.expect("app stranded", later.reserveMemory("only", 0)).says("fails when the kubelet restarts (NodeAffinity)")
}

// https://github.com/kubernetes/kubernetes/issues/78580
func TestIncidentAHigherReservationEvictsByUse(t *testing.T) {
	f := newFixture(t)
	f.pool(pool{ID: "only"}, 4000, "a")
	f.run("requests", 100, "only-1")
	f.run("best-effort", 0, "only-1", func(p *corev1.Pod) { p.Spec.Containers[0].Resources.Requests = nil })
	f.expect("", f.reserveMemory("only", 2*gib)).says("memory usage is unknown")
	f.SetMemoryInUse("only-1", 7*gib)
	f.expect("best-effort at-risk", f.reserveMemory("only", 2*gib))
	if r := f.expect("", f.reserveMemory("only", gib/2)); len(r.Unchecked)+len(r.Warnings) > 0 {
		t.Errorf("what is in use still fits, yet: %+v", r.Prediction)
	}
}
