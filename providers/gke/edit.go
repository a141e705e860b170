package gke

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

// PlanEdit makes one call for each kind of change, as gcloud and Terraform do.
func (*Provider) PlanEdit(draft *plan.Draft) {
	keepGKEs(draft)
	ignoreRespellings(draft)
	settlePrivateNodes(draft)
	checkAutopilot(draft)
	if draft.Refused() {
		return
	}
	checkRemovals(draft)
	settle(draft)
	if draft.Refused() {
		return
	}
	planZones(draft)
	if !changesZoneCount(draft) {
		planSizing(draft)
	}
	planManagement(draft)
	for _, next := range updatesInOrder(draft) {
		planUpdate(draft, next)
	}
	warnOfSideEffects(draft)
}

func updatesInOrder(draft *plan.Draft) []update {
	was, will := draft.Pool.Machine, draft.Machine
	if will.MemoryBytes >= was.MemoryBytes && will.DiskBytes >= was.DiskBytes {
		return updates
	}
	// Reservations, huge pages and swap have to shrink before the machine does.
	machine := slices.IndexFunc(updates, func(u update) bool { return u.call == callMachine })
	linux := slices.IndexFunc(updates, func(u update) bool { return u.call == callLinux })
	return slices.Concat(updates[:machine], updates[machine+1:linux+1], updates[machine:machine+1], updates[linux+1:])
}

func planUpdate(draft *plan.Draft, next update) {
	step, changes := draft.Step(next.call)
	if !changes {
		return
	}
	body := next.fields(draft, step.Diff)
	step.Request = updateRequest(draft.Pool, body)
	step.VendorCommand = gcloudFor(draft, next.call, gjson.Parse(body))
	step.Impact = draft.Impact(step.Effect)
	if step.Effect == settings.Replaced {
		describeRollout(draft, &step, next)
	}
	if next.effectAssumed {
		draft.Add(diagnostic.Note, step.Diff[0].Key,
			"Google does not say whether a change of %s recreates nodes; the plan assumes that it does", next.call)
	}
	draft.Steps = append(draft.Steps, step)
}

func planManagement(draft *plan.Draft) {
	step, changes := draft.Step(callManagement)
	if !changes {
		return
	}
	repairs := draft.Values.Is(settings.KeyAutoRepair)
	upgrades := draft.Values.Is(keyAutoUpgrade)
	management := rawjson.Drop(rawjson.Take(draft.Patched(), "management", "{}"), "upgradeOptions")
	management = rawjson.Put(management, "autoRepair", strconv.FormatBool(repairs))
	management = rawjson.Put(management, "autoUpgrade", strconv.FormatBool(upgrades))
	step.Impact = draft.Impact(step.Effect)
	step.Request = post(draft.Pool, "setManagement", `{"management":`+management+`}`)
	step.VendorCommand = gcloudUpdate(draft.Pool,
		google.Switch("enable-autorepair", repairs), google.Switch("enable-autoupgrade", upgrades))
	draft.Steps = append(draft.Steps, step)
}

func post(pool *model.Pool, verb, body string) plan.Request {
	return plan.Request{Method: http.MethodPost, Path: poolPath(pool) + ":" + verb, Body: body}
}

// settlePrivateNodes states the cluster's choice for a pool that gives up its own, as an update cannot unset it.
func settlePrivateNodes(draft *plan.Draft) {
	if !draft.Changed(keyPrivate) || draft.Resends(keyPrivate) {
		return
	}
	inherited := settings.Is(strconv.FormatBool(draft.Pool.Parent.PrivateNodes))
	switch wanted := draft.Values.Get(keyPrivate); {
	case !wanted.Set:
		draft.Derive(keyPrivate, inherited, "the cluster's choice")
	case wanted == inherited && !draft.Pool.Settings.Get(keyPrivate).Set:
		draft.Derive(keyPrivate, settings.Value{}, "")
	}
}

// irremovableKeys have no value that means "none": to the API an empty list is an absent field.
var irremovableKeys = []string{keyZones, keyAccelerators, keyStoragePools, keyDatapath, keyNodeNetworks, keyPodNetworks}

func checkRemovals(draft *plan.Draft) {
	for _, key := range irremovableKeys {
		switch {
		case !draft.Changed(key):
		case !draft.Values.Get(key).Set:
			draft.Refuse(key, "GKE can change %s but has no call that removes it; give it a value, "+
				"or make a pool without it with `pooldeck create ADDRESS --like POOL --unset %s`", key, key)
		case !draft.Pool.Settings.Get(key).Set && key != keyZones:
			draft.Add(diagnostic.Warning, key, "undo cannot take %s away again: GKE has no call that removes it", key)
		}
	}
}

const autopilotPoolReason = "Autopilot manages this pool, so only its version can be changed"

// isAutopilotManaged reports whether a pool of a Standard cluster is one that Autopilot made.
func isAutopilotManaged(pool *model.Pool) bool {
	return gjson.Get(pool.Raw.JSON(), "autopilotConfig.enabled").Bool()
}

func checkAutopilot(draft *plan.Draft) {
	changesMore := len(draft.Diffs("")) > len(draft.Diffs(callVersion))
	if changesMore && isAutopilotManaged(draft.Pool) {
		draft.Refuse("", autopilotPoolReason)
	}
}

func warnOfSideEffects(draft *plan.Draft) {
	values := draft.Values
	channel := draft.Pool.Parent.Channel
	isOnChannel := channel != "" && channel != "UNSPECIFIED"
	if draft.Changed(keyAutoUpgrade) && !values.Is(keyAutoUpgrade) && isOnChannel {
		draft.Add(diagnostic.Warning, keyAutoUpgrade,
			"the cluster is on the %s channel, which may refuse to turn auto-upgrade off", channel)
	}
	if draft.Changed(keyMetadata) {
		draft.Add(diagnostic.Warning, keyMetadata,
			"pods switch between Workload Identity and the nodes' service account, and may lose access to Google APIs")
	}
	if draft.Changed(keyPrivate) && values.Is(keyPrivate) {
		draft.Add(diagnostic.Warning, keyPrivate, "private nodes reach the internet only through Cloud NAT or a proxy")
	}
	movesToArm := draft.Pool.Architecture() == model.AMD64 && draft.Outcome().Architecture() == model.ARM64
	if movesToArm && values.Get(keyArmTaint).Text != "NONE" {
		draft.Add(diagnostic.Warning, settings.KeyMachineType,
			"GKE taints Arm nodes with kubernetes.io/arch=arm64:NoSchedule, which keeps off pods that do not tolerate it")
	}
}
