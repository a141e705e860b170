package ack

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

const (
	keyManaged        = settings.KeyManaged
	keyAutoUpgrade    = "management.autoUpgrade"
	keyAutoFix        = "management.autoVulnerabilityFix"
	keyUpgradeKubelet = "management.upgradeKubelet"
	keyUpgradeOS      = "management.upgradeOS"
	keyUpgradeRuntime = "management.upgradeRuntime"
	keyMaxUnavailable = "upgrade.maxUnavailable"

	upgradePolicyPath  = "management.auto_upgrade_policy"
	upgradeKubeletPath = upgradePolicyPath + ".auto_upgrade_kubelet"
	legacyUpgradePath  = "management.upgrade_config.auto_upgrade"
)

var (
	managedFeatures    = []string{settings.KeyAutoRepair, keyAutoUpgrade, keyAutoFix}
	managementSwitches = append([]string{keyManaged}, managedFeatures...)
)

// settleManagement makes a request that touches management say what every switch is.
// ACK turns on the switches that a managed pool's request leaves out.
func settleManagement(draft *plan.Draft) {
	if !sendsManagement(draft) {
		return
	}
	if !draft.Change.Exact {
		enableManagement(draft)
	}
	for _, key := range managementSwitches {
		if !draft.Values.Get(key).Set {
			draft.Derive(key, settings.Is("false"), "not asked for")
		}
	}
	settleUpgradeParts(draft)
	spellOutSwitches(draft)
}

// settleUpgradeParts keeps auto-upgrade from being on with nothing to upgrade.
func settleUpgradeParts(draft *plan.Draft) {
	parts := []string{keyUpgradeKubelet, keyUpgradeOS, keyUpgradeRuntime}
	upgradesNothing := draft.Values.Get(keyUpgradeKubelet).Set && !slices.ContainsFunc(parts, draft.Values.Is)
	switch {
	case !draft.Values.Is(keyAutoUpgrade) || !upgradesNothing || draft.Change.Exact:
	case draft.Changed(keyAutoUpgrade) && !draft.Asked(keyUpgradeKubelet):
		draft.Derive(keyUpgradeKubelet, settings.Is("true"), "or ACK would upgrade nothing")
		draft.Add(diagnostic.Note, keyAutoUpgrade, "auto_upgrade_kubelet is turned on too, or ACK would upgrade nothing")
	case draft.Kind == model.CreateKind || draft.Changed(keyAutoUpgrade) || draft.Changed(parts...):
		draft.Add(diagnostic.Warning, keyAutoUpgrade, "auto_upgrade_kubelet is false, so auto-upgrade upgrades nothing")
	}
}

func sendsManagement(draft *plan.Draft) bool {
	if draft.Kind != model.CreateKind {
		return len(draft.Diffs(callManagement)) > 0
	}
	stated := slices.ContainsFunc(managementSwitches, func(key string) bool { return draft.Values.Get(key).Set })
	return stated || gjson.Get(draft.Patched(), "management").Exists()
}

// enableManagement turns management on for a feature that needs it, and says what else that starts.
func enableManagement(draft *plan.Draft) {
	// A file that turns a feature on and says nothing of management asks for both.
	unstated := !draft.Values.Get(keyManaged).Set
	turnsOn := func(key string) bool { return draft.Values.Is(key) && (draft.Changed(key) || unstated) }
	if slices.ContainsFunc(managedFeatures, turnsOn) && !draft.Values.Is(keyManaged) {
		if draft.Asked(keyManaged) {
			draft.Refuse(keyManaged, "ACK repairs and upgrades only pools that it manages; set %s=true", keyManaged)
		}
		draft.Derive(keyManaged, settings.Is("true"), "ACK repairs and upgrades only pools that it manages")
	}
	if !draft.Values.Is(keyManaged) || !draft.Changed(keyManaged) {
		return
	}
	for _, key := range managedFeatures {
		if draft.Values.Is(key) && !turnsOn(key) && !draft.Asked(key) {
			draft.Add(diagnostic.Warning, key, "%s is already true, and takes effect once the pool is managed", key)
		}
	}
}

// spellOutSwitches writes the switches into the JSON that the request is built from. A switch that
// the pool's reply leaves out reads as false, so no diff would write it.
func spellOutSwitches(draft *plan.Draft) {
	raw := draft.Pool.Raw.JSON()
	for _, key := range managementSwitches {
		raw = rawjson.Put(raw, schema.Row(key).Path, strconv.FormatBool(draft.Pool.Settings.Is(key)))
	}
	upgrades := draft.Values.Is(keyAutoUpgrade)
	if !gjson.Get(raw, upgradeKubeletPath).IsBool() {
		raw = rawjson.Put(raw, upgradeKubeletPath, strconv.FormatBool(upgrades))
	}
	// The older name of the switch must not turn on what the newer one turns off.
	if gjson.Get(raw, legacyUpgradePath).Exists() && (!upgrades || draft.Changed(keyAutoUpgrade)) {
		raw = rawjson.Put(raw, legacyUpgradePath, strconv.FormatBool(upgrades))
	}
	pool := *draft.Pool
	pool.Raw = schema.Pack(raw)
	draft.Pool = &pool
}

// planManagement sends the whole block, which is right whether ACK merges it or replaces it.
func planManagement(draft *plan.Draft, step *plan.Step) {
	body := rawjson.Put("{}", "management", rawjson.Take(draft.Patched(), "management", "{}"))
	for _, diff := range step.Diff {
		if row := schema.Row(diff.Key); !diff.New.Set {
			body = rawjson.Put(body, row.Path, cleared(row))
		}
	}
	// A reply says 0 for a limit that was never set, which is out of range in a request.
	if !draft.Values.Get(keyMaxUnavailable).Set {
		body = rawjson.Drop(body, schema.Row(keyMaxUnavailable).Path)
	}
	step.Impact = draft.Impact(step.Effect)
	step.Request = modify(draft.Pool, body, false)
}
