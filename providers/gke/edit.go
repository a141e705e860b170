package gke

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/google/anthos"
)

// PlanEdit makes one call for each kind of change, as gcloud and Terraform do.
func (*Provider) PlanEdit(draft *plan.Draft) {
	anthos.SurgeLimit(draft)
	planSizing(draft)
	if draft.Changed(settings.KeyMachineType) {
		draft.Machine.ReservedCPUMillis, draft.Machine.ReservedMemoryBytes = 0, 0
	}
	if draft.Changed(settings.KeyMachineType, settings.KeyDiskSize, keyImageType) {
		draft.Machine = describeMachine(draft.Machine, draft.Values)
	}
	calls := []string{callManagement, callSurge, callLabels, callTaints, callVersion, callImage, callMachine, callKubelet}
	if was, now := draft.Pool.Machine, draft.Machine; now.MemoryBytes < was.MemoryBytes || now.DiskBytes < was.DiskBytes {
		slices.Reverse(calls[len(calls)-2:]) // reservations have to shrink before the machine does
	}
	for _, call := range calls {
		if step, ok := draft.Step(call); ok {
			step.Impact = draft.Impact(step.Effect) + pace(draft, call)
			step.Request, step.VendorCommand = request(draft, call), command(draft, call)
			draft.Steps = append(draft.Steps, step)
		}
	}
	if draft.Changed("management.autoUpgrade") && !draft.Values.Is("management.autoUpgrade") && draft.Pool.Parent.Channel != "" && draft.Pool.Parent.Channel != "UNSPECIFIED" {
		draft.Add(diagnostic.Warning, "management.autoUpgrade", "the cluster is on the %s channel, which may refuse to turn auto-upgrade off", draft.Pool.Parent.Channel)
	}
}

func pace(draft *plan.Draft, call string) string {
	surge := " Surge " + draft.Values.Get("upgrade.maxSurge").Text + ", unavailable " + draft.Values.Get("upgrade.maxUnavailable").Text + "."
	switch {
	case call == callKubelet || call == callMachine:
		return " GKE starts at once and ignores maintenance windows." + surge
	case call != callVersion && call != callImage:
		return ""
	case draft.Values.Get("upgrade.strategy").Text == "BLUE_GREEN":
		return " Blue-green: a second set of nodes is made first."
	}
	return surge
}

// kubeletJSON is the whole object, because GKE replaces it, less what is output-only.
func kubeletJSON(pool string) string {
	const reserved = "reservedResourcesConfig"
	object := rawjson.Drop(rawjson.Take(pool, kubeletPath, "{}"), reserved+".effectiveCpuReservedMillicore", reserved+".effectiveMemoryReservedMib")
	if len(gjson.Get(object, reserved).Map()) == 0 {
		object = rawjson.Drop(object, reserved)
	}
	return object
}

func request(draft *plan.Draft, call string) plan.Request {
	patched, body := draft.Patched(), "{}"
	changed := func(key, field string) {
		if draft.Changed(key) {
			body = rawjson.Put(body, field, rawjson.Quote(draft.Values.Get(key).Text))
		}
	}
	switch call {
	case callManagement:
		management := rawjson.Drop(rawjson.Take(patched, "management", "{}"), "upgradeOptions")
		for _, field := range []string{"autoRepair", "autoUpgrade"} {
			management = rawjson.Put(management, field, strconv.FormatBool(draft.Values.Is("management."+field)))
		}
		return plan.Request{Method: http.MethodPost, Path: poolPath(draft.Pool) + ":setManagement", Body: `{"management":` + management + `}`}
	case callSurge:
		body = rawjson.Put(body, "upgradeSettings", rawjson.Take(patched, "upgradeSettings", "{}"))
	case callLabels:
		body = rawjson.Put(body, "labels.labels", rawjson.Take(patched, "config.labels", "{}"))
	case callTaints:
		body = rawjson.Put(body, "taints.taints", rawjson.Take(patched, "config.taints", "[]"))
	case callVersion:
		changed(settings.KeyVersion, "nodeVersion")
	case callImage:
		changed(keyImageType, "imageType")
	case callMachine:
		changed(settings.KeyMachineType, "machineType")
		changed(keyDiskType, "diskType")
		changed(settings.KeyDiskSize, "diskSizeGb") // an int64 here, though a number in the pool
	case callKubelet:
		body = rawjson.Put(body, "kubeletConfig", kubeletJSON(patched))
	}
	if etag := gjson.Get(draft.Pool.Raw.JSON(), "etag"); etag.Str != "" {
		body = rawjson.Put(body, "etag", etag.Raw)
	}
	return plan.Request{Method: http.MethodPut, Path: poolPath(draft.Pool), Body: body}
}
