package workload_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"

	"pooldeck/model/workload"
)

func TestSummarize(t *testing.T) {
	f := twoPools(t)
	drained := newNode("old-3", "old", "a", 2000, 4096)
	drained.Spec.Unschedulable, drained.Status.Conditions = true, nil
	f.AddNode(drained)
	f.run("pair", 1000, "old-1 old-2", selecting("tier", "web"), onPort(80))
	f.run("cart", 500, "old-3 new-1")
	f.AddBudget(newBudget("cart", "cart", 2, 2, 2))
	f.run("huge", 9000, "", selecting(poolLabel, "new"), func(p *corev1.Pod) {
		condition := corev1.PodCondition{Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable}
		p.Status = corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{condition}}
	})
	deployment := func(name string) workload.Ref { return workload.Ref{Namespace: "shop", Kind: "Deployment", Name: name} }
	hold := workload.Hold{
		Namespace: "shop", Budget: "cart", Pod: "cart-3", Node: "old-3",
		Reason: "it allows no eviction even with every pod ready; add a replica or loosen it",
	}
	smallest := workload.Resources{CPU: 2000, Memory: 4 * gib, Pods: 110}
	want := &workload.Summary{
		Ready: 2, Cordoned: 1, NodeCapacity: smallest, NodeAllocatable: smallest,
		Requested:   workload.Resources{CPU: 2500, Memory: 3 * gib, Pods: 3},
		Allocatable: workload.Resources{CPU: 10000, Memory: 20 * gib, Pods: 330},
		Workloads: []workload.Resident{
			{Ref: deployment("pair"), Pods: 2, AllPods: 2, Requests: workload.Resources{CPU: 2000, Memory: 2 * gib, Pods: 2}},
			{Ref: deployment("cart"), Pods: 1, AllPods: 2, Requests: workload.Resources{CPU: 500, Memory: gib, Pods: 1}, Budget: "cart"},
		},
		Blocking: []workload.Hold{hold}, Held: []workload.Hold{hold}, NodesTried: 3,
		NoSpare: []workload.Stuck{{Ref: deployment("pair"), Pods: 1, Node: "old-1", Reason: "host port 80 is taken on every node with room"}},
	}
	got := workload.Summarize(f.Cluster, poolLabel, f.pools)
	if diff := cmp.Diff(want, got["old"], cmpopts.IgnoreFields(workload.Summary{}, "Nodes")); diff != "" {
		t.Error(diff)
	}
	pending := []workload.Stuck{{Ref: deployment("huge"), Pods: 1, Reason: "no node that it may use has 9 CPU left"}}
	if diff := cmp.Diff(pending, got["new"].Pending); diff != "" {
		t.Error(diff)
	}
}
