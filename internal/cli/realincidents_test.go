package cli_test

import (
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"pooldeck/internal/testkit/controlplane"
)

const (
	onWebTier      = `"nodeSelector":{"tier":"web"},`
	toleratesBatch = `"tolerations":[{"key":"dedicated","operator":"Exists"}],`
)

func TestCommandsAgainstARealControlPlane(t *testing.T) {
	skipIfShort(t)
	plane := controlplane.Start(t)
	plane.RunKubelet()
	for name, story := range map[string]func(*testing.T, *controlplane.ControlPlane){
		"a mesh in one pool":           meshInOnePool,
		"a proxy that needs a label":   proxyThatNeedsALabel,
		"budgets that allow nothing":   budgetsThatAllowNothing,
		"a zonal disk":                 zonalDisk,
		"an agent and a taint":         agentAndTaint,
		"two pools of a batch":         twoPoolsOfABatch,
		"shrinks of each zone":         shrinksOfEachZone,
		"an autoscaler at its maximum": anAutoscalerAtItsMaximum,
		"a kubelet restart on ACK":     kubeletRestartOnACK,
		"a new system disk on ACK":     newSystemDiskOnACK,
	} {
		t.Run(name, func(t *testing.T) { story(t, plane) })
	}
}

func meshInOnePool(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, gkeStaging, "workers")
	c.Resize("staging-eu/workers", 0)
	c.addGKENodes("web", "a", "b", "c")
	c.start(realWorkload{resource: "deployments", name: "mesh", pods: 3, requests: `"cpu":"2"`})
	c.addBudget("mesh", 2, 3)
	c.predicts("delete "+gkeStaging, "3 mesh waits, mesh ignored, danger budget-broken", "workers (0 of at most 9)")
	c.predicts(stagingUpgrade, "3 mesh moves, mesh slows")
	c.predicts(stagingUpgrade+" upgrade.strategy=BLUE_GREEN", "3 mesh moves, mesh slows")
	c.predicts("set "+gkeStaging+" machine.type=n2-standard-2", "3 mesh waits, mesh slows")
	c.predicts("set "+gkeStaging+" machine.type=n2-standard-8", "3 mesh moves, mesh slows")
	c.set(gkeStaging, "drain.respectPdbOnDelete=true").exits(0)
	c.predicts("delete "+gkeStaging, "3 mesh waits, mesh slows")
}

func proxyThatNeedsALabel(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, gkeStaging, "workers")
	c.addGKENodes("web", "a", "b", "c")
	c.addGKENodes("workers", "a", "b", "c")
	c.start(realWorkload{resource: "deployments", name: "proxy", pods: 1, spec: onWebTier})
	c.start(realWorkload{resource: "daemonsets", name: "probe", pods: 3, spec: onWebTier})
	c.predicts("set "+gkeStaging+" size=0", "1 proxy stranded, danger stranded-pods", "needs tier=web")
	c.predicts("set "+gkeStaging+" labels.tier=edge", "3 probe stops", "will fail at the next kubelet restart")
	c.predicts("set "+gkeStaging+" taints.a=b:NoSchedule", "", "cannot come back")
	c.predicts("set "+gkeStaging+" machine.type=t2a-standard-4", "1 proxy stranded, danger stranded-pods",
		"does not tolerate the taint kubernetes.io/arch=arm64:NoSchedule")
	c.predicts("set "+gkeStaging+" machine.type=t2a-standard-4 machine.architectureTaint=NONE", "1 proxy moves")
	c.set(gkeStaging, "labels.tier=edge --strict").exits(0)
	c.set(gkeStaging, "labels.tier=web").exits(0)
	c.predicts("undo", "3 probe stops")
}

func budgetsThatAllowNothing(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, gkeStaging, "workers")
	c.addGKENodes("web", "a", "b", "c")
	c.start(realWorkload{resource: "statefulsets", name: "primary", pods: 1})
	c.start(realWorkload{resource: "deployments", name: "crashing", pods: 2, crashes: true})
	c.addBudget("primary", 1, 1)
	c.addBudget("crashing", 1, 0)
	c.predicts(stagingUpgrade, "2 crashing moves, 1 primary moves, crashing blocks, primary blocks, danger budget-blocks")
	c.set(gkeStaging, "kubelet.podPidsLimit=2048 --dry-run").exits(0, "AlwaysAllow", "after 1h")
}

func zonalDisk(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, gkeStaging, "workers")
	c.set("staging-eu/workers", "zones=europe-west4-a,europe-west4-b").exits(0)
	c.addGKENodes("web", "a", "b", "c")
	c.addGKENodes("workers", "a", "b")
	disk := c.addVolume(`"csi":{"driver":"pd.csi.storage.gke.io","volumeHandle":"data"}`, zoneLabel, "europe-west4-c")
	c.start(realWorkload{resource: "statefulsets", name: "db", pods: 1, spec: disk})
	c.predicts("delete "+gkeStaging, "1 db stranded, danger stranded-pods", "its volume needs")
	c.predicts("set "+gkeStaging+" zones=europe-west4-a,europe-west4-b", "1 db stranded, danger stranded-pods")
	c.predicts("set "+gkeStaging+" zones=europe-west4-b,europe-west4-c", "")
	c.predicts(stagingUpgrade, "1 db moves")
}

func agentAndTaint(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, gkeStaging)
	c.addGKENodes("web", "a", "b", "c")
	c.start(realWorkload{resource: "deployments", name: "agent", pods: 2})
	c.start(realWorkload{resource: "daemonsets", name: "logs", pods: 3})
	c.start(realWorkload{resource: "deployments", name: "tolerant", pods: 1, spec: `"tolerations":[{"operator":"Exists"}],`})
	c.predicts("set "+gkeStaging+" taints.a=b:NoExecute", "2 agent stranded, 3 logs stops, danger stranded-pods")
}

func twoPoolsOfABatch(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, gkeStaging, "workers")
	c.addGKENodes("web", "a", "b", "c")
	c.start(realWorkload{resource: "deployments", name: "shop", pods: 3, requests: `"cpu":"2"`})
	c.addGKENodes("workers", "a", "b", "c")
	const taint = " taints.a=b:NoExecute"
	c.predicts("set "+gkeStaging+taint, "3 shop moves")
	c.predicts("set --query cluster=staging-eu"+taint, "3 shop stranded, danger stranded-pods")
	c.set(gkeStaging, "size=0 --strict --dry-run").exits(2, "more than half").omits("without a node")
}

func shrinksOfEachZone(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, gkeStaging)
	c.set(gkeStaging, "size=6").exits(0)
	c.addGKENodes("web", "a", "b", "c")
	for _, zone := range []string{"a", "b", "c"} {
		c.addNode("web-second-"+zone, map[string]string{gkePoolLabel: "web", zoneLabel: "europe-west4-" + zone})
	}
	c.start(realWorkload{resource: "deployments", name: "shop", pods: 6, requests: `"cpu":"2"`})
	c.start(realWorkload{resource: "deployments", name: "picky", pods: 1, spec: onWebTier})
	const want = "3 shop stranded, 1 picky at-risk, danger stranded-pods"
	c.predicts("set "+gkeStaging+" size=3", want, "fits if web keeps 6 nodes")
	c.predicts("undo", want)
	for _, node := range []string{"web-a", "web-b", "web-c", "web-second-a", "web-second-b", "web-second-c"} {
		plane.Must(http.MethodPatch, "/api/v1/nodes/"+node, `{"metadata":{"labels":{"`+zoneLabel+`":null}}}`, nil)
	}
	c.predicts("set "+gkeStaging+" size=3", want)
}

func anAutoscalerAtItsMaximum(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, gkeStaging, "workers")
	c.addGKENodes("web", "a", "b", "c")
	c.addGKENodes("workers", "a", "b", "c")
	c.start(realWorkload{resource: "deployments", name: "shop", pods: 6, requests: `"cpu":"2"`})
	c.predicts("delete "+gkeStaging, "3 shop waits")
	c.set("staging-eu/workers", "autoscaling.max=3").exits(0)
	c.predicts("delete "+gkeStaging, "3 shop stranded, danger stranded-pods", "fits if workers may grow to 6")
	c.predicts("set staging-eu/workers autoscaling.max=2", "1 shop at-risk", "if the autoscaler removes the nodes")
}

func kubeletRestartOnACK(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, ackStagingBatch)
	c.addACKNodes("one", "two")
	c.start(realWorkload{
		resource: "deployments", name: "spark", pods: 2, requests: `"memory":"12Gi"`,
		spec: toleratesBatch + `"nodeSelector":{"workload":"batch"},`,
	})
	set := "set " + ackStagingBatch
	c.predicts(set+" kubelet.podPidsLimit=4096", "")
	c.predicts(set+" kubelet.systemReserved.memory=1536Mi", "", "usage is unknown")
	c.predicts(set+" kubelet.systemReserved.memory=4Gi", "2 spark stranded, danger stranded-pods", "OutOfmemory")
	c.predicts(set+" size=1", "1 spark stranded, danger stranded-pods", "fits if batch keeps 2 nodes")
	c.predicts(set+" taints.a=b:NoExecute --new-nodes-only", "")
	c.predicts(set+" labels.workload=other", "", "will fail at the next kubelet restart")
	plane.Must(http.MethodPatch, "/api/v1/nodes/one", `{"metadata":{"labels":{"workload":"other"}}}`, nil)
	c.predicts(set+" kubelet.podPidsLimit=4096", "1 spark stranded, danger stranded-pods", "NodeAffinity")
}

func newSystemDiskOnACK(t *testing.T, plane *controlplane.ControlPlane) {
	c := newRealCloud(t, plane, ackStagingBatch)
	c.addACKNodes("one", "two")
	disk := c.addVolume(`"local":{"path":"/mnt/data"}`, corev1.LabelHostname, "one")
	c.start(realWorkload{resource: "statefulsets", name: "db", pods: 1, requests: `"cpu":"3"`, spec: toleratesBatch + disk})
	c.predicts("set "+ackStagingBatch+" upgrade.method=replace-disk", "1 db moves", "system disk data")
	c.predicts("set "+ackStagingBatch+" upgrade.method=replace-disk machine.type=ecs.g7.large", "1 db moves")
	c.predicts("set "+ackStagingBatch+" size=0", "1 db stranded, danger stranded-pods, danger local-volume-lost")
}
