package ack

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

const (
	keyUpgradeMethod = "upgrade.method"
	keyPausePolicy   = "upgrade.pausePolicy"
	keyBatchInterval = "upgrade.batchInterval"

	inPlace     = "in-place"
	replaceDisk = "replace-disk"
	neverPause  = "NotPause"

	// drainLimit is how long disruption budgets can hold a node whose disk is to be replaced.
	drainLimit = 30 * time.Minute
)

// upgradeRows say how one upgrade runs. ACK keeps none of them with the pool, so they are neither read back
// nor undone. They are in the diff, and so in the journal, so that a stopped upgrade resumes as it began.
func upgradeRows() []settings.Setting {
	rows := []settings.Setting{
		{Key: keyUpgradeMethod, Choices: []string{inPlace, replaceDisk}, Effect: settings.Replaced,
			Help: "Upgrades existing nodes now: in-place to the pool's runtime version, replace-disk to its image too. Not kept."},
		{Key: keyPausePolicy, Choices: []string{neverPause, "FirstBatch", "EveryBatch"},
			Help: "After which batches this edit's upgrade waits for `rollout resume`. Not kept."},
		{Key: keyBatchInterval, Kind: settings.Int, Unit: "minutes", Range: between(5, 120),
			Help: "Time between the batches of this edit's upgrade. Not kept."},
	}
	for i := range rows {
		rows[i].Drifts = true
		rows[i].Required = true
	}
	return settings.Rows(settings.GroupManagement, callVersion, settings.NoEffect, rows...)
}

// upgradeOptions are empty where the operator gave none.
type upgradeOptions struct {
	method, pausePolicy, batchInterval string
}

func upgradeOptionsOf(values settings.Values) upgradeOptions {
	return upgradeOptions{
		method:        values.Get(keyUpgradeMethod).Text,
		pausePolicy:   values.Get(keyPausePolicy).Text,
		batchInterval: values.Get(keyBatchInterval).Text,
	}
}

func addUpgradeStep(draft *plan.Draft) {
	options := upgradeOptionsOf(draft.Values)
	changesVersion := draft.Changed(settings.KeyVersion)
	if !changesVersion && options.method == "" {
		dropPace(draft)
		return
	}
	step, _ := draft.Step(callVersion)
	body := "{}"
	if changesVersion {
		version := draft.Values.Get(settings.KeyVersion).Text
		if target := draft.Pool.Parent.Version; version != target {
			draft.Refuse(settings.KeyVersion, "ACK upgrades a pool only to its cluster's version; use %s", target)
		}
		body = rawjson.Put(body, "kubernetes_version", rawjson.Quote(version))
	} else {
		step.Title = "upgrade"
	}
	body = withUpgradeTargets(body, draft, options.method)
	body = rawjson.Put(body, "use_replace", strconv.FormatBool(options.method == replaceDisk))
	body = rawjson.Put(body, "rolling_policy", rollingPolicy(draft, options))
	step.Request = plan.Request{
		Action: "UpgradeClusterNodepool",
		Method: http.MethodPost,
		Path:   poolPath(draft.Pool) + "/upgrade",
		Body:   body,
	}
	describeUpgrade(draft, &step, options)
	draft.Steps = append(draft.Steps, step)
}

// dropPace is for an edit that upgrades nothing. If it names a version, the pool has that already.
func dropPace(draft *plan.Draft) {
	for _, key := range []string{keyPausePolicy, keyBatchInterval} {
		if draft.Asked(key) && !draft.Asked(settings.KeyVersion) {
			draft.Refuse(key, "%s paces an upgrade, and this edit has none; add %s or %s",
				key, settings.KeyVersion, keyUpgradeMethod)
		}
		draft.Derive(key, settings.Value{}, "")
	}
}

// withUpgradeTargets names what of the pool's template the method brings to existing nodes.
func withUpgradeTargets(body string, draft *plan.Draft, method string) string {
	put := func(field, key string) {
		if value := draft.Values.Get(key); value.Set {
			body = rawjson.Put(body, field, rawjson.Quote(value.Text))
		}
	}
	if method != "" {
		put("runtime_type", keyRuntime)
		put("runtime_version", keyRuntimeVersion)
	}
	if method == replaceDisk {
		put("image_id", keyImage)
	}
	if method == inPlace && draft.Changed(keyImage, keyImageType, keyRuntime) {
		draft.Refuse(keyUpgradeMethod, "another image or runtime cannot be installed in place; use %s=%s",
			keyUpgradeMethod, replaceDisk)
	}
	return body
}

func rollingPolicy(draft *plan.Draft, options upgradeOptions) string {
	pausePolicy := cmp.Or(options.pausePolicy, neverPause)
	policy := fmt.Sprintf(`{"max_parallelism":%d,"pause_policy":%s}`, parallelism(draft), rawjson.Quote(pausePolicy))
	if options.batchInterval == "" {
		return policy
	}
	if pausePolicy != neverPause {
		draft.Refuse(keyBatchInterval, "ACK ignores %s when it pauses between batches; keep one of the two", keyBatchInterval)
	}
	return rawjson.Put(policy, "batch_interval", options.batchInterval)
}

func describeUpgrade(draft *plan.Draft, step *plan.Step, options upgradeOptions) {
	pace := fmt.Sprintf("%s, %d at a time", draft.Nodes(), draft.Parallelism)
	step.Effect = settings.KubeletRestart
	switch options.method {
	case replaceDisk:
		step.Effect = settings.Replaced
		step.Drain = plan.Drain{
			Budgets: plan.BudgetsHonoured, Limit: drainLimit, AtOnce: draft.Parallelism, ReusesMachines: true,
		}
		step.Impact = "Replaces the system disk of " + pace + ". ACK drains each node first, " +
			"and honours disruption budgets for 30 minutes before it goes on."
		if draft.SizeAfter != settings.Counted(0) {
			draft.AddDanger(plan.DangerDataLoss, "all that the nodes keep on their system disks is lost")
		}
	case inPlace:
		step.Impact = "Upgrades and restarts the runtime and the kubelet on " + pace + "; no node is replaced or drained."
	default:
		step.Impact = "Upgrades and restarts the kubelet on " + pace + "; no node is replaced or drained."
	}
	switch {
	case options.batchInterval != "":
		step.Impact += " It waits " + options.batchInterval + " minutes between batches."
	case options.pausePolicy == "FirstBatch":
		step.Impact += " It pauses after the first batch, until `pooldeck rollout resume`."
	case options.pausePolicy == "EveryBatch":
		step.Impact += " It pauses after every batch, until `pooldeck rollout resume`."
	}
	if options.method != "" {
		draft.Add(diagnostic.Note, keyUpgradeMethod, "an undo restores the settings of new nodes, not the upgraded nodes")
	}
}
