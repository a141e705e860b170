package sandbox_test

import (
	"strings"
	"testing"
	"time"

	"pooldeck/internal/sandbox"
)

const gkeOperations = locations + "europe-west4/operations/"

func (c client) managers(pool string) []string {
	var paths []string
	for _, link := range c.get(pool).Get("instanceGroupUrls").Array() {
		paths = append(paths, strings.TrimPrefix(link.Str, "https://www.googleapis.com"))
	}
	return paths
}

func TestGKEResizeIsPerZoneAndShowsOnlyInTheManagers(t *testing.T) {
	c := instant(t)
	c.Next("prod-eu/web", sandbox.Script{Hold: true})
	c.google("POST", gkeWeb+":setSize", `{"nodeCount":4}`).ok().has("operationType", `"SET_NODE_POOL_SIZE"`)
	manager := c.managers(gkeWeb)[0]
	c.get(manager).has("targetSize", "4", "currentActions.none", "3", "currentActions.creating", "1", "status.isStable", "false")
	instances := c.pages("POST", manager+"/listManagedInstances?alt=json")
	if got := collect(instances, `managedInstances.#(currentAction=="CREATING")#`); len(instances) != 2 || len(got) != 1 || got[0].Get("instanceStatus").Exists() {
		t.Errorf("want two pages, and one VM that does not exist yet; got %d and %v", len(instances), got)
	}
	c.Release("prod-eu/web")
	c.get(manager).has("currentActions.none", "4", "status.isStable", "true")
	c.get(gkeWeb).has("initialNodeCount", "2", "status", `"RUNNING"`)
	if writes := c.Writes(); len(writes) != 1 || writes[0].NodesBefore != 6 || writes[0].NodesAfter != 12 {
		t.Errorf("writes: %+v", writes)
	}
}

func TestGKEUpdatesReplaceAndKeepPresence(t *testing.T) {
	c := instant(t)
	workers := prodEU + "/nodePools/workers"
	c.google("PUT", workers, `{"kubeletConfig":{"cpuCfsQuota":false,"evictionMaxPodGracePeriodSeconds":0}}`).ok()
	c.google("PUT", workers, `{"labels":{"labels":{"a":"b"}}}`).ok()
	c.google("PUT", workers, `{"diskSizeGb":"200"}`).ok()
	c.google("POST", workers+":setManagement", `{"management":{"autoUpgrade":true,"autoRepair":false}}`).ok()
	c.google("PUT", prodEU, `{"update":{"desiredNodePoolId":"workers","desiredNodePoolAutoscaling":{"enabled":true,"totalMinNodeCount":0,"totalMaxNodeCount":9}}}`).ok()
	c.get(workers).has(
		"config.kubeletConfig", `{"cpuCfsQuota":false,"maxParallelImagePulls":2}`, "config.labels", `{"a":"b"}`, "config.diskSizeGb", "200",
		"config.bootDisk.sizeGb", `"200"`, "management", `{"autoUpgrade":true}`, "autoscaling", `{"enabled":true,"totalMaxNodeCount":9}`)
	c.google("PUT", workers, `{"labels":{}}`).ok()
	c.get(workers).has("config.labels", "")
	if writes := c.Writes(); writes[len(writes)-1].After != c.Raw("prod-eu/workers") {
		t.Errorf("After is not what the pool became: %s", writes[len(writes)-1].After)
	}
}

func TestGKERefusals(t *testing.T) {
	c := instant(t)
	before := c.Raw("prod-eu/web")
	for body, words := range map[string]string{
		`{}`: "must be specified",
		`{"kubeletConfig":{"cpuCFSQuota":false}}`:                      "Cannot find field",
		`{"kubeletConfig":{"cpuCfsQuotaPeriod":"100us"}}`:              "out of range",
		`{"kubeletConfig":{"containerLogMonitorInterval":"1m"}}`:       "Duration",
		`{"kubeletConfig":{"evictionSoft":{"memoryAvailable":"1Gi"}}}`: "grace period",
		`{"taints":{"taints":[{"key":"k","effect":"NoSchedule"}]}}`:    "TYPE_ENUM",
		`{"nodeVersion":"1.36"}`:                                       "control plane",
		`{"machineType":"n9-huge-1"}`:                                  "machine type",
		`{"upgradeSettings":{"maxSurge":101}}`:                         "max_surge",
	} {
		c.google("PUT", gkeWeb, body).refused(400, words)
	}
	c.google("PUT", gkeWeb, `{"etag":"old","labels":{}}`).refused(409, "ABORTED")
	c.google("PUT", gkeWeb+"?validateOnly=true", `{"labels":{}}`).refused(400, "Cannot bind")
	c.google("POST", gkeWeb+":setAutoscaling", `{"autoscaling":{"enabled":true,"maxNodeCount":3,"totalMaxNodeCount":9}}`).refused(400, "exclusive")
	c.google("POST", gkeWeb+":setManagement", `{"management":{}}`).refused(400, "release_channel")
	c.google("POST", gkeWeb+":rollback", "").refused(400, "FAILED_PRECONDITION")
	c.google("GET", prodEU+"/nodePools/none", "").refused(404, "NOT_FOUND")
	c.google("GET", locations+"asia-northeast1/clusters/apps-auto/nodePools/pool-1", "").refused(400, "Autopilot")
	hidden := c.json(c.Raw("apps-auto/pool-1")).Get("instanceGroupUrls.0").Str
	c.google("GET", strings.TrimPrefix(hidden, "https://www.googleapis.com"), "").refused(404, "was not found")
	c.google("GET", "/v1/projects/"+sandbox.IdleProject+"/locations/-/clusters", "").refused(403, "SERVICE_DISABLED")
	c.google("GET", "/v1/projects/other/locations/-/clusters", "").refused(403, "container.clusters.list")
	if c.Raw("prod-eu/web") != before {
		t.Error("a refused write changed the pool")
	}
}

func TestGKEOperationsBlockTheirPoolOrCluster(t *testing.T) {
	c := instant(t)
	rollout := c.StartRollout("prod-eu/web", sandbox.Script{Hold: true})
	c.google("PUT", gkeWeb, `{"labels":{}}`).refused(400, rollout)
	c.google("PUT", prodEU+"/nodePools/gpu", `{"labels":{}}`).ok()
	occupation := c.OccupyCluster("prod-eu/gpu")
	c.google("PUT", prodEU+"/nodePools/gpu", `{"labels":{}}`).refused(400, "incompatible operation "+occupation)
	c.get(prodEU).has("status", `"RECONCILING"`)
	c.Release("prod-eu/gpu")
	c.google("PUT", prodEU+"/nodePools/gpu", `{"labels":{}}`).ok()
}

func TestGKEStalledUpgradeIsCancelledAndRolledBack(t *testing.T) {
	c := instant(t)
	old := c.get(gkeWeb).Get("version").Raw
	c.Next("prod-eu/web", sandbox.Script{Stall: true})
	operation := gkeOperations + c.google("PUT", gkeWeb, `{"nodeVersion":"-"}`).ok().Get("name").Str
	running := c.get(operation).has("status", `"RUNNING"`, `progress.metrics.#(name=="NODES_DONE").intValue`, `"3"`, "statusMessage", "")
	if running.Get(`progress.metrics.#(name=="NODE_PDB_DELAY_SECONDS").intValue`).Int() == 0 || strings.Contains(running.Get("targetLink").Str, "acme") {
		t.Errorf("want a budget delay and a project number: %s", running.Raw)
	}
	c.google("POST", gkeWeb+":rollback", "").refused(400, "Please wait")
	c.google("POST", operation+":cancel", "{}").ok()
	c.get(operation).has("status", `"DONE"`, "error.code", "1")
	c.get(gkeWeb).has("version", c.get(prodEU).Get("currentMasterVersion").Raw)
	c.google("POST", gkeWeb+":rollback", `{"respectPdb":true}`).ok()
	c.get(gkeWeb).has("version", old)
}

func TestGKEBlueGreenSoaksUntilCompleted(t *testing.T) {
	c := instant(t)
	blue := c.managers(gkeWeb)
	c.google("POST", gkeWeb+":completeUpgrade", "{}").refused(400, "soak")
	operation := gkeOperations + c.StartRollout("prod-eu/web", sandbox.Script{BlueGreen: true})
	c.get(gkeWeb).has("updateInfo.blueGreenInfo.phase", `"NODE_POOL_SOAKING"`, "instanceGroupUrls.#", "6")
	c.get(operation).has(`progress.metrics.#(name=="UPGRADE_STAGE").stringValue`, `"NODE_POOL_SOAKING"`)
	c.google("POST", gkeWeb+":completeUpgrade", "{}").ok()
	c.get(operation).has("status", `"DONE"`, "error", "")
	c.get(gkeWeb).has("updateInfo", "", "instanceGroupUrls.#", "3")
	c.google("GET", blue[0], "").refused(404, "was not found")
}

func TestGKECreateAndDeleteTakeTime(t *testing.T) {
	c := start(t, sandbox.Options{OperationTime: 30 * time.Millisecond, Quiet: true})
	const gpu = `"accelerators":[{"acceleratorCount":"1","acceleratorType":"nvidia-l4"}]`
	c.google("POST", prodEU+"/nodePools", `{"nodePool":{"name":"new","config":{`+gpu+`,"taints":[{"key":"nvidia.com/gpu","effect":"NO_SCHEDULE"}]}}}`).
		refused(400, "more than one taint")
	c.google("POST", prodEU+"/nodePools", `{"nodePool":{"name":"web"}}`).refused(409, "ALREADY_EXISTS")
	c.google("POST", prodEU+"/nodePools", `{"nodePool":{"name":"new","initialNodeCount":2,"config":{`+gpu+`}}}`).ok().has("status", `"PENDING"`)
	c.await("the pool to run", func() bool { return c.get(prodEU+"/nodePools/new").Get("status").Str == "RUNNING" })
	c.get(prodEU+"/nodePools/new").has("config.taints.#.key", `["nvidia.com/gpu"]`)
	if nodes := c.Nodes("prod-eu/new"); nodes != 6 {
		t.Errorf("%d nodes, want 6", nodes)
	}
	c.google("DELETE", prodEU+"/nodePools/new", "").ok()
	c.await("the pool to go", func() bool { return c.Raw("prod-eu/new") == "" })
	c.get(prodEU+"/nodePools").has("nodePools.#", "4")
}

func TestComputePagesAndSelects(t *testing.T) {
	c := instant(t)
	const aggregated = compute + "/aggregated/instanceGroupManagers?"
	const names = "items.@values.#.instanceGroupManagers|@flatten"
	paged, whole := c.pages("GET", aggregated+"alt=json"), c.pages("GET", aggregated+"maxResults=500")
	if len(paged) < 2 || len(whole) != 1 || len(collect(paged, names)) != len(collect(whole, names)) {
		t.Errorf("%d pages of %d managers, against %d of %d", len(paged), len(collect(paged, names)), len(whole), len(collect(whole, names)))
	}
	c.get(aggregated+"fields=items/*/instanceGroupManagers(targetSize,status/isStable)").has(
		"@keys", `["items"]`, "items.zones/europe-west2-a.instanceGroupManagers", `[{"status":{"isStable":true},"targetSize":2}]`)
	c.Resize("tools/runners", 5)
	c.get(compute+"/zones/europe-west2-a/instanceGroupManagers?fields=items/targetSize").has("@this", `{"items":[{"targetSize":5}]}`)
	c.google("GET", aggregated+"fields=items(", "").refused(400, "Invalid field selection")
	c.google("GET", aggregated+"pageToken=nonsense", "").refused(400, "pageToken")

	const types = compute + "/zones/europe-west4-a/machineTypes"
	c.get(types+"/n2-custom-6-24576").has("guestCpus", "6", "memoryMb", "24576")
	c.get(types+"?maxResults=500").has(`items.#(name=="e2-medium").isSharedCpu`, "true", `items.#(name=="n2-standard-8").memoryMb`, "32768")
	c.google("GET", types+"/n2-standard-7", "").refused(404, "was not found")
}

func TestGKERefusesWhatGoogleDocumentsAsInvalid(t *testing.T) {
	c := instant(t)
	for body, words := range map[string]string{
		`{"machineType":"n4-standard-8","diskType":"pd-standard"}`: "cannot be used",
		`{"machineType":"a2-highgpu-1g"}`:                          "europe-west4-c",
		`{"diskSizeGb":"11"}`:                                      "between 12",
		`{"labels":{"labels":{"node-role.kubernetes.io/db":""}}}`:  "not allowed",
		`{"bootDisk":{"provisionedIops":"4000"}}`:                  "hyperdisk-balanced",
		`{"accelerators":[]}`:                                      "must be specified",
	} {
		c.google("PUT", gkeWeb, body).refused(400, words)
	}
	c.google("PUT", gkeWeb, `{"imageType":"WINDOWS_LTSC_CONTAINERD"}`).ok()
	c.google("PUT", gkeWeb, `{"kubeletConfig":{}}`).refused(400, "Windows")
}
