package plan_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"pooldeck/model/plan"
	"pooldeck/model/workload"
)

func says(t *testing.T, planned *plan.Plan, phrase string) {
	t.Helper()
	if text := fmt.Sprint(planned.Pods.Lines()); !strings.Contains(text, phrase) {
		t.Errorf("%q is not in %s", phrase, text)
	}
}

func TestGKETaintsArmNodesByItself(t *testing.T) {
	r := newPodRig(t, "prod-eu/web")
	r.run("app", "1", "1Gi", "web-1", nil)
	says(t, r.expect("app stranded", r.edit("web", "machine.type=t2a-standard-4")), "kubernetes.io/arch=arm64:NoSchedule")
	r.expect("app moves", r.edit("web", "machine.type=t2a-standard-4", "machine.architectureTaint=NONE"))
}

func TestALowerMaximumIsCertainOnlyWhereTheCloudEnforcesIt(t *testing.T) {
	r := newPodRig(t, "ml-us/notebooks")
	r.run("app", "4", "1Gi", "notebooks-1 notebooks-2 notebooks-3 notebooks-4 notebooks-5 notebooks-6", nil)
	lazy := r.expect("app at-risk", r.edit("notebooks", "autoscaling.max=3"))
	says(t, lazy, "up to 3 pods")
	says(t, lazy, "if the autoscaler removes the nodes")
	if lazy.Pods.Shortfall != "" {
		t.Errorf("a certain shortfall: %s", lazy.Pods.Shortfall)
	}
	r.expect("app stranded", r.edit("notebooks", "autoscaling.enabled=false", "size=3"))

	r = newPodRig(t, "aws-west/general")
	r.addNodes(r.pool("general"), 3)
	r.run("app", "4", "1Gi", "general-1 general-2 general-3", nil)
	r.expect("app stranded", r.edit("general", "autoscaling.min=1", "autoscaling.max=2"))
}

func TestAShrinkAddsNoNodeWhereKubernetesShowsFewerThanTheCloud(t *testing.T) {
	r := newPodRig(t, "prod-us/web")
	r.Cluster = workload.NewCluster()
	r.addNodes(r.pool("web"), 4) // two in the first zone, and one in each other
	r.run("app", "7", "1Gi", "web-1 web-2 web-3 web-4", nil)
	says(t, r.expect("", r.edit("web", "size=6")), "the cloud counts 9 nodes and Kubernetes shows 4")

	for _, node := range r.Nodes {
		node.Labels[corev1.LabelTopologyZone] = "us-central1-a"
	}
	r.expect("app stranded", r.edit("web", "size=6"))
}

func TestAReplacedPoolIsAmongThoseWhoseLoadIsGiven(t *testing.T) {
	r := newPodRig(t, "data-us/archive", "data-us/etl")
	r.run("app", "1", "1Gi", "archive-1", nil)
	says(t, r.expect("app moves", r.edit("archive", "machine.type=n1-standard-2")), "archive and etl go to")
}

func TestACKKeepsTheMachineWhoseSystemDiskItReplaces(t *testing.T) {
	r := newPodRig(t, "prod-hz/default-nodepool")
	r.run("app", "3", "1Gi", "default-nodepool-1", nil)
	r.expect("app moves", r.edit("default-nodepool", "upgrade.method=replace-disk", "machine.type=ecs.g7.large"))
}

func TestAHigherReservationLowersWhatANodeReallyHas(t *testing.T) {
	r := newPodRig(t, "staging-sh/batch")
	for _, node := range r.Nodes {
		node.Allocatable.Memory = 10 << 30 // less than the pool's settings explain
	}
	r.run("app", "1", "9800Mi", "batch-1", nil)
	says(t, r.expect("app at-risk", r.edit("batch", "kubelet.systemReserved.memory=1536Mi")), "OutOfmemory")
}

func TestANodeThatAnAutoscalerAddsHasItsPoolsWindowsTaint(t *testing.T) {
	r := newPodRig(t, "prod-eu/web", "prod-eu/workers")
	for _, node := range r.NodesOf(r.pool("workers").Schema.PoolLabel, "workers") {
		node.Taints = []workload.Taint{{Key: "node.kubernetes.io/os", Value: "windows", Effect: "NoSchedule"}}
	}
	r.run("app", "1", "1Gi", "web-1", nil)
	r.expect("app stranded", r.edit("web", "size=0"))
}
