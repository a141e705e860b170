package gke

import (
	"net/http"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// update is one kind of UpdateNodePool call.
type update struct {
	call string
	// field is the request's field, and path the object or value in the pool's JSON that it carries whole.
	field, path string
	// empty is sent when the pool would have nothing at path. Without it, an unset key is sent as its default.
	empty string
	// body is for a call with several fields, or with one that the pool spells otherwise.
	body func(draft *plan.Draft, pool string) string
	// followsStrategy is set where a blue-green pool rolls blue-green. Any other change rolls by surge.
	followsStrategy bool
	// effectAssumed is set where Google does not say that nodes are recreated, which is its default for an update.
	effectAssumed bool
}

// updates are in the order of sending: what steers a rollout, what changes nodes in place, and what replaces them.
var updates = []update{
	{call: callExclusion, field: "maintenancePolicy", path: "maintenancePolicy"},
	{call: callUpgrade, body: upgradeBody},
	{call: callDrain, field: "nodeDrainConfig", path: "nodeDrainConfig", empty: "{}"},
	{call: callConsolidation, field: "consolidationDelay", path: "config.consolidationDelay"},

	{call: callLabels, field: "labels.labels", path: "config.labels", empty: "{}"},
	{call: callTaints, field: "taints.taints", path: "config.taints", empty: "[]"},
	{call: callArmTaint, field: "taintConfig", path: "config.taintConfig"},
	{call: callTags, field: "tags.tags", path: "config.tags", empty: "[]"},
	{call: callManagerTags, field: "resourceManagerTags.tags", path: "config.resourceManagerTags.tags", empty: "{}"},

	{call: callVersion, field: "nodeVersion", path: "version", followsStrategy: true},
	{call: callImage, body: imageBody, followsStrategy: true},
	{call: callWindows, field: "windowsNodeConfig", path: "config.windowsNodeConfig"},
	{call: callMachine, body: machineBody, followsStrategy: true},
	{call: callKubelet, body: kubeletBody},
	{call: callLinux, field: "linuxNodeConfig", path: linuxPath, empty: "{}"},
	{call: callStoragePools, field: "storagePools", path: "config.storagePools", followsStrategy: true},
	{call: callAccelerators, field: "accelerators", path: "config.accelerators"},
	{call: callConfidential, field: "confidentialNodes", path: "config.confidentialNodes"},
	{call: callContainerd, field: "containerdConfig", path: containerdPath, empty: "{}"},
	{call: callStreaming, field: "gcfsConfig", path: "config.gcfsConfig"},
	{call: callLogging, field: "loggingConfig", path: "config.loggingConfig"},
	{call: callResourceLabels, field: "resourceLabels.labels", path: "config.resourceLabels", empty: "{}"},
	{call: callMetadata, field: "workloadMetadataConfig", path: "config.workloadMetadataConfig"},
	{call: callGVNIC, field: "gvnic", path: "config.gvnic"},
	{call: callFastSocket, field: "fastSocket", path: "config.fastSocket", effectAssumed: true},
	// GKE changes only the named fields of nodeNetworkConfig, most of whose others are immutable.
	{call: callPrivate, field: "nodeNetworkConfig.enablePrivateNodes", path: "networkConfig.enablePrivateNodes"},
	{
		call: callBandwidth, field: "nodeNetworkConfig.networkPerformanceConfig",
		path: "networkConfig.networkPerformanceConfig",
	},
	{
		call: callDatapath, field: "nodeNetworkConfig.datapathProvider",
		path: "networkConfig.datapathProvider", effectAssumed: true,
	},
	{call: callNetworks, body: networksBody, effectAssumed: true},
	{call: callQueued, field: "queuedProvisioning", path: "queuedProvisioning", effectAssumed: true},
	{call: callFlexStart, field: "flexStart", path: "config.flexStart", effectAssumed: true},
	{call: callMaxRun, field: "maxRunDuration", path: "config.maxRunDuration", effectAssumed: true},
}

// fields is the request's body, without its etag.
func (u update) fields(draft *plan.Draft, diffs []settings.Diff) string {
	pool := table.WithoutBookkeeping(patchedPool(draft))
	if u.body != nil {
		return u.body(draft, pool)
	}
	for _, diff := range diffs {
		// To GKE an absent field means "leave it as it is".
		if byDefault := table.Row(diff.Key).Default; !diff.New.Set && u.empty == "" && byDefault != "" {
			pool = table.Patch(pool, []settings.Diff{{Key: diff.Key, New: settings.Is(byDefault)}})
		}
	}
	return rawjson.Put("{}", u.field, rawjson.Take(pool, u.path, u.empty))
}

func updateRequest(pool *model.Pool, body string) plan.Request {
	if etag := gjson.Get(pool.Raw.JSON(), "etag"); etag.Str != "" {
		body = rawjson.Put(body, "etag", etag.Raw)
	}
	return plan.Request{Method: http.MethodPut, Path: poolPath(pool), Body: body}
}

// putChanged adds a key's value to a body as a string, if it changes.
func putChanged(body, field string, draft *plan.Draft, key string) string {
	if !draft.Changed(key) {
		return body
	}
	return rawjson.Put(body, field, rawjson.Quote(draft.Values.Get(key).Text))
}

func upgradeBody(draft *plan.Draft, pool string) string {
	object := rawjson.Take(pool, "upgradeSettings", "{}")
	if draft.Changed(keyStrategy) {
		object = rawjson.Put(object, "strategy", rawjson.Quote(strategyOf(draft.Values)))
	}
	if strategyOf(draft.Values) == surge && surgeTotal(draft.Values) == 0 {
		object = rawjson.Put(object, "maxSurge", "1")
	}
	return `{"upgradeSettings":` + object + `}`
}

func imageBody(draft *plan.Draft, _ string) string {
	body := rawjson.Put("{}", "imageType", rawjson.Quote(draft.Values.Get(keyImageType).Text))
	if image := draft.Values.Get(keyImage); image.Set {
		body = rawjson.Put(body, "image", rawjson.Quote(image.Text))
		body = rawjson.Put(body, "imageProject", rawjson.Quote(draft.Values.Get(keyImageProject).Text))
	}
	return body
}

func machineBody(draft *plan.Draft, pool string) string {
	body := putChanged("{}", "machineType", draft, settings.KeyMachineType)
	body = putChanged(body, "diskType", draft, settings.KeyDiskType)
	body = putChanged(body, "diskSizeGb", draft, settings.KeyDiskSize) // an int64 here, though a number in the pool
	if !sendsBootDisk(draft) {
		return body
	}
	disk := rawjson.Put(rawjson.Take(pool, bootDiskPath, "{}"), "diskType", rawjson.Quote(hyperdisk))
	if size := draft.Values.Get(settings.KeyDiskSize); size.Set {
		disk = rawjson.Put(disk, "sizeGb", rawjson.Quote(size.Text))
	}
	return rawjson.Put(body, "bootDisk", disk)
}

// sendsBootDisk reports whether the machine call states a Hyperdisk's performance, so that new disks keep it.
func sendsBootDisk(draft *plan.Draft) bool {
	values := draft.Values
	isProvisioned := values.Get(keyDiskIOPS).Set || values.Get(keyDiskThroughput).Set
	return values.Get(settings.KeyDiskType).Text == hyperdisk && (isProvisioned || draft.Changed(diskPerformanceKeys...))
}

func kubeletBody(_ *plan.Draft, pool string) string {
	return `{"kubeletConfig":` + rawjson.Take(pool, kubeletPath, "{}") + `}`
}

func networksBody(_ *plan.Draft, pool string) string {
	body := "{}"
	for _, field := range []string{"additionalNodeNetworkConfigs", "additionalPodNetworkConfigs"} {
		if networks := gjson.Get(pool, "networkConfig."+field); networks.IsArray() {
			body = rawjson.Put(body, "nodeNetworkConfig."+field, networks.Raw)
		}
	}
	return body
}
