package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
)

func (c *cloud) dryRun(pool, edits string) result {
	return c.run(append([]string{"set", pool, "--dry-run"}, strings.Fields(edits)...)...)
}

func (c *cloud) dangers(pool, edits string) string {
	return c.dryRun(pool, edits+" -o json --no-kubernetes").exits(0).json().Get("dangers.#.rule").Raw
}

func TestGKERefusesWhatItsAPIWould(t *testing.T) {
	var manyLabels []string
	for i := range 17 {
		manyLabels = append(manyLabels, fmt.Sprintf("labels.k%d=%s", i, strings.Repeat("v", 60)))
	}
	tpuSlice := map[string]string{"config.machineType": `"ct5lp-hightpu-4t"`, "placementPolicy.tpuTopology": `"4x4"`}
	for _, test := range []struct {
		pool        string
		has         map[string]string
		edits, says string
	}{
		{gkeWeb, nil, "machine.type=n2-standrd-4", "is not offered in europe-west4-a, europe-west4-b and europe-west4-c"},
		{gkeWeb, nil, "machine.type=n2-standrd-4", "did you mean n2-standard-4?"},
		{gkeWeb, nil, "machine.type=a2-highgpu-1g", "is not offered in europe-west4-c"},
		{gkeWeb, nil, "machine.type=n4-standard-8 machine.diskType=pd-standard", "cannot boot from pd-standard"},
		{gkeWeb, nil, "machine.diskSizeGb=11", "at least 12"},
		{gkeStaging, nil, "machine.diskSizeGb=14", "at least 15"},
		{gkeWeb, nil, "machine.diskIops=5000", "hyperdisk-balanced"},
		{gkeWeb, onWindows, "kubelet.podPidsLimit=4096", "Windows"},
		{gkeWeb, onWindows, "machine.hugepages.size2m=4", "Windows"},
		{gkeWeb, nil, strings.Join(manyLabels, " "), "1,024"},
		{gkeWeb, nil, "labels.node-role.kubernetes.io/db=true", "reserved"},
		{gkeSpot, tpuSlice, "size=2", "multi-host TPU slice"},
		{gkeWeb, nil, "upgrade.maxSurge=101", "0-100"},
		{gkeBlueGreen, nil, "upgrade.maxSurge=2", "blue-green"},
		{gkeWeb, nil, "upgrade.blueGreen.soak=1h30m", "upgrade.strategy=BLUE_GREEN"},
		{gkeBlueGreen, nil, "upgrade.blueGreen.soak=169h", "7 days"},
		{gkeBlueGreen, nil, "upgrade.blueGreen.batchPercent=0.5", "like 25%"},
		{gkeWeb, nil, "zones=us-central1-a", "not in the cluster's region"},
		{gkeWeb, nil, "--unset zones", "no call that removes it"},
		{gkeWeb, nil, "zones=europe-west4-a size=6", "in a second edit"},
		{gkeGPU, nil, "--unset machine.accelerators", "no call that removes it"},
		{gkeWeb, nil, "network.tags=Web", "not a network tag"},
		{gkeWeb, nil, "resourceLabels.Team=a", "lower-case"},
		{gkeWeb, nil, `machine.sysctls={"net.core.somaxcon":"1"}`, "did you mean net.core.somaxconn?"},
		{gkeWeb, nil, "machine.hugepages.size2m=16000", "80% of its memory"},
		{gkeWeb, nil, "machine.swap.bootDiskGib=4", "machine.swap.enabled=true"},
		{gkeWeb, nil, "machine.imageType=CUSTOM_CONTAINERD", "machine.imageProject"},
		{gkeWeb, nil, `machine.containerd.registryHosts=[{"hosts":[{"header":[{"key":"A","value":["` + sandbox.Secret + `"]}]}]}]`,
			"may be a secret"},
		{gkeTotal, nil, "size=14", "autoscaling.min=15 size=15"},
	} {
		t.Run(test.says, func(t *testing.T) {
			c := newCloud(t)
			c.plant(test.pool, test.has)
			c.set(test.pool, test.edits).exits(2, test.says).omits(sandbox.Secret)
			c.nothingSent()
		})
	}
}

func TestGKEPlansSayWhatHappensToTheNodes(t *testing.T) {
	c := newCloud(t)
	const machine = "machine.diskSizeGb=200"
	c.dryRun(gkeWeb, machine).exits(0, "Surge 1, unavailable 0", "honours disruption budgets for up to 1 hour")
	c.dryRun(gkeWeb, "size=3").exits(0, "busy or not", "for up to 1 hour")
	c.dryRun(gkeSpot, machine).exits(0, "without waiting")
	c.dryRun(gkeBlueGreen, machine).exits(0, "Blue-green", "2 at a time", "soak of 2m").omits("Surge")
	c.dryRun(gkeBlueGreen, machine+" upgrade.blueGreen.batchPercent=100%").exits(0, "all at once")
	c.dryRun(gkeBlueGreen, "kubelet.podPidsLimit=4096").exits(0, "rolls this change by surge")
	c.dryRun(gkeWeb, "network.gvnic=false machine.sysctls={} zones=europe-west4-c,europe-west4-b,europe-west4-a").
		exits(0, "no change")

	equal(t, "x86 to Arm", c.dangers(gkeWeb, "machine.type=t2a-standard-8"), `["replace-nodes","architecture"]`)
	c.plant(gkeWeb, map[string]string{"config.localNvmeSsdBlockConfig.localSsdCount": "1"})
	equal(t, "local SSDs", c.dangers(gkeWeb, machine), `["data-loss","replace-nodes"]`)
	equal(t, "local SSDs, in place", c.dangers(gkeWeb, "labels.a=b"), `[]`)

	c.run("delete", gkeWeb, "--dry-run").exits(0, "ignores disruption budgets")
	c.set(gkeWeb, "drain.respectPdbOnDelete=true").exits(0)
	c.run("delete", gkeWeb, "--dry-run").exits(0, "honours disruption budgets").omits("ignores")
}

func TestAHigherMinimumAddsNodesOnlyWithASize(t *testing.T) {
	for _, test := range []struct{ pool, edits string }{
		{gkeTotal, "autoscaling.min=18 size=18"},
		{gkePerZone, "autoscaling.min=18 size=18"},
		{gkePerZone, "autoscaling.minPerZone=6 sizePerZone=6"},
		{gkeTotal, "autoscaling.minPerZone=6 autoscaling.maxPerZone=9 size=18"},
	} {
		t.Run(test.edits, func(t *testing.T) {
			c := newCloud(t)
			c.dryRun(test.pool, "autoscaling.min=18").exits(0, "No node is added now", "size=18").omits("Adds")
			c.set(test.pool, test.edits).exits(0, "Step 2, size: Adds", ": done")
			equal(t, "requests", len(c.Writes()), 2)
			equalJSON(t, "resize", c.Writes()[1].Body, `{"nodeCount":6}`)
			equal(t, "nodes", c.Nodes(test.pool), 18)
			c.undoLatestEntry().exits(0)
			equal(t, "minimum after undo", c.settings(test.pool)["autoscaling.min"], "3")
		})
	}
}

func TestABlueGreenPoolCountsOneSetOfNodes(t *testing.T) {
	c := newCloud(t)
	c.run("set", gkeBlueGreen, "machine.diskSizeGb=200", "--yes").exits(0)
	equal(t, "groups", gjson.Get(c.Raw(gkeBlueGreen), "instanceGroupUrls.#").Int(), 6)
	equal(t, "size", c.settings(gkeBlueGreen)["size"], "6")
	c.dryRun(gkeBlueGreen, "size=12").omits("no change")
	c.run("rollout", "complete", gkeBlueGreen, "--yes", "--wait").exits(0, "ignores disruption budgets")
	equal(t, "disk", c.settings(gkeBlueGreen)["machine.diskSizeGb"], "200")
}

func TestAutoRepairHoldsUpNeitherAWriteNorARollback(t *testing.T) {
	c := newCloud(t)
	c.AutoRepair(gkeStaging, false)
	c.set(gkeStaging, "labels.a=b").exits(0, ": done")

	c.StartRollout(gkeWeb, sandbox.Script{Fail: true})
	c.AutoRepair(gkeWeb, true)
	c.run("rollout", "rollback", gkeWeb, "--yes", "--wait").exits(0, "honours disruption budgets")
}

func TestGKEsOwnTaintsAreNeitherDeclaredNorLost(t *testing.T) {
	for _, own := range []struct{ taint, edits string }{
		{"kubernetes.io/arch", "machine.type=t2a-standard-4"},
		{"node.kubernetes.io/os", "machine.imageType=WINDOWS_LTSC_CONTAINERD"},
		{"google.com/tpu", "machine.type=ct5lp-hightpu-4t"},
		{"sandbox.gke.io/runtime", "machine.sandbox=GVISOR"},
	} {
		t.Run(own.taint, func(t *testing.T) {
			c := newCloud(t)
			source := sibling(gkeSpot, "source")
			c.run("create", source, "--like", gkeSpot, own.edits, "taints.cloud.google.com/gke-spot=true:NoSchedule",
				"--yes", "--wait").exits(0)
			c.ResetLog()
			c.run("create", "copy", "--like", source, "--yes", "--wait").exits(0)
			equal(t, "declared", gjson.Get(c.onlyWrite().Body, "nodePool.config.taints.#.key").Raw, `["cloud.google.com/gke-spot"]`)

			c.set(source, "--unset taints").exits(0, "GKE's own, and stays")
			equal(t, "left", gjson.Get(c.Raw(source), "config.taints.#.key").Raw, `["`+own.taint+`"]`)
		})
	}
}

func TestAutoscalingOffClearsWhatOnlyAnAutoscalerUses(t *testing.T) {
	c := newCloud(t)
	c.set(gkeTotal, "autoscaling.autoprovisioned=true autoscaling.locationPolicy=BALANCED").exits(0)
	before := c.settings(gkeTotal)
	equal(t, "autoprovisioned", before["autoscaling.autoprovisioned"], "true")
	c.ResetLog()
	c.set(gkeTotal, "autoscaling.enabled=false").exits(0)
	equalJSON(t, "body", c.onlyWrite().Body, `{"autoscaling":{"enabled":false}}`)
	c.undoLatestEntry().exits(0)
	equal(t, "after undo", c.settings(gkeTotal), before)
}

func TestPartialGoogleListingsAreSaid(t *testing.T) {
	c := newCloud(t)
	c.Inject(sandbox.Fault{Kind: sandbox.Partial, Provider: "gke", PathContains: "/operations"})
	c.dryRun(gkeWeb, "labels.a=b").exits(0, "could not list the operations in europe-west4-a")
	c.dryRun(gkeSpot, "labels.a=b").exits(0).omits("could not list")
	if out := c.run("doctor").out; !strings.Contains(out, "could not list the operations") {
		t.Errorf("doctor does not mention the missing zones:\n%s", out)
	}
	c.Heal()
	c.Inject(sandbox.Fault{Kind: sandbox.Partial, Provider: "compute"})
	if out := c.run("doctor").out; !strings.Contains(out, "Compute could not reach") {
		t.Errorf("doctor does not mention the unreachable zone:\n%s", out)
	}
}

func TestAnAutopilotManagedPoolCanOnlyBeUpgraded(t *testing.T) {
	c := newCloud(t)
	c.plant(gkeWeb, map[string]string{"autopilotConfig.enabled": "true"})
	c.set(gkeWeb, "labels.a=b").exits(2, "Autopilot")
	c.set(gkeWeb, "size=3").exits(2, "Autopilot")
	c.run("delete", gkeWeb, "--yes").exits(2, "Autopilot")
	c.nothingSent()
	c.set(gkeWeb, "version=1.35.6-gke.1310000").exits(0, ": done")
}

func TestWithoutComputeAMachineTypeIsUncheckedButItsDiskIsNot(t *testing.T) {
	c := newCloud(t)
	c.Inject(sandbox.Fault{Kind: sandbox.Forbidden, Provider: "compute", PathContains: "machineTypes"})
	c.dryRun(gkeWeb, "machine.type=n2-standrd-4").exits(0, "unchecked", "cannot tell whether the pool's zones offer")
	c.dryRun(gkeWeb, "machine.type=n4-standard-8").exits(2, "cannot boot from pd-balanced")
}

func TestANewPoolsMachineTypeIsHeldToItsClustersZones(t *testing.T) {
	c := newCloud(t)
	c.run("create", "prod-eu/copy", "--like", "prod-us/web", "machine.type=n2-standrd-4", "--dry-run").
		exits(2, "is not offered in europe-west4-a")
	c.dryRun(gkeWeb, "machine.type=n2-custom-6-24576").exits(0).omits("cannot tell whether the pool's zones")
}

func TestUndoGivesAPoolWithoutUpgradeSettingsGKEsDefault(t *testing.T) {
	for _, edits := range []string{"upgrade.maxSurge=3", "upgrade.strategy=BLUE_GREEN"} {
		c := newCloud(t)
		c.plant(gkeWeb, map[string]string{"upgradeSettings": "{}"})
		c.set(gkeWeb, edits).exits(0)
		c.undoLatestEntry().exits(0, ": done")
		equalJSON(t, edits, gjson.Get(c.Raw(gkeWeb), "upgradeSettings").Raw, `{"maxSurge":1,"strategy":"SURGE"}`)
	}
}

func TestAuditMendsAStockOutWithAnotherZone(t *testing.T) {
	c := newCloud(t)
	const broken = "ml-us/gpu-a100"
	c.run("audit", "name=gpu-a100").exits(4, "try us-central1-b in place of us-central1-a")
	c.set(broken, "zones=us-central1-b").exits(0, ": done")
	equal(t, "state", c.run("get", broken, "-o", "json").json().Get("state").Str, "RUNNING")
}
