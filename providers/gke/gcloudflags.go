package gke

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

// option is NAME=VALUE for a field that is there, and nothing otherwise.
func option(name string, field gjson.Result) []string {
	if !field.Exists() {
		return nil
	}
	return []string{name + "=" + field.String()}
}

func autoscalingFlags(draft *plan.Draft) []string {
	values := draft.Values
	if !values.Is(settings.KeyAutoscaling) {
		return []string{"--no-enable-autoscaling"}
	}
	perZone := []string{
		"--min-nodes=" + cmp.Or(values.Get(keyMinPerZone).Text, "0"),
		"--max-nodes=" + cmp.Or(values.Get(keyMaxPerZone).Text, "0"),
	}
	total := []string{
		"--total-min-nodes=" + values.Get(settings.KeyMin).Text,
		"--total-max-nodes=" + values.Get(settings.KeyMax).Text,
	}
	isPerZone := values.Get(keyMaxPerZone).Set
	// gcloud keeps the limits that it is not given, so a change of kind has to zero the old pair.
	changesKind := draft.Pool.Autoscaled() && draft.Pool.Settings.Get(keyMaxPerZone).Set != isPerZone
	flags := []string{"--enable-autoscaling"}
	switch {
	case isPerZone && changesKind:
		flags = slices.Concat(flags, perZone, []string{"--total-min-nodes=0", "--total-max-nodes=0"})
	case isPerZone:
		flags = append(flags, perZone...)
	case changesKind:
		flags = slices.Concat(flags, total, perZone)
	default:
		flags = append(flags, total...)
	}
	if policy := values.Get(keyLocationPolicy); policy.Set {
		flags = append(flags, "--location-policy="+policy.Text)
	}
	if draft.Changed(keyAutoprovisioned) {
		flags = append(flags, google.Switch("enable-autoprovisioning", values.Is(keyAutoprovisioned)))
	}
	return flags
}

func upgradeFlags(draft *plan.Draft, upgrade gjson.Result) []string {
	var flags []string
	switch strategyOf(draft.Values) {
	case surge:
		if surgeTotal(draft.Values) == 0 {
			return nil
		}
		if draft.Changed(keyStrategy) {
			flags = append(flags, "--enable-surge-upgrade")
		}
		return append(flags, "--max-surge-upgrade="+draft.Values.Get(keyMaxSurge).Text,
			"--max-unavailable-upgrade="+draft.Values.Get(keyMaxUnavailable).Text)
	case shortLived:
		return nil
	}
	for _, key := range []string{keySoak, keyBatchSoak} {
		if draft.Changed(key) && !draft.Values.Get(key).Set {
			return nil // gcloud keeps a soak that it is not given
		}
	}
	blue := upgrade.Get("blueGreenSettings")
	flags = slices.Concat(
		[]string{"--enable-blue-green-upgrade"},
		option("--node-pool-soak-duration", blue.Get("nodePoolSoakDuration")),
		option("--autoscaled-rollout-policy=wait-for-drain-duration",
			blue.Get("autoscaledRolloutPolicy.waitForDrainDuration")),
	)
	batches := slices.Concat(
		option("batch-node-count", blue.Get("standardRolloutPolicy.batchNodeCount")),
		option("batch-percent", blue.Get("standardRolloutPolicy.batchPercentage")),
		option("batch-soak-duration", blue.Get("standardRolloutPolicy.batchSoakDuration")),
	)
	switch {
	case len(batches) > 0:
		return append(flags, "--standard-rollout-policy="+strings.Join(batches, ","))
	case draft.Changed(keyBatchNodes, keyBatchPercent, keyWaitForDrain) && !draft.Values.Get(keyWaitForDrain).Set:
		return nil // nor can it take a policy away
	}
	return flags
}

func drainFlags(drain gjson.Result) []string {
	respects := drain.Get("respectPdbDuringNodePoolDeletion").Bool()
	return slices.Concat(
		[]string{google.Switch("respect-pdb-during-node-pool-deletion", respects)},
		option("--node-drain-pdb-timeout-seconds", drain.Get("pdbTimeoutDuration")),
		option("--node-drain-grace-period-seconds", drain.Get("graceTerminationDuration")),
	)
}

func machineFlags(draft *plan.Draft, body gjson.Result) []string {
	for _, key := range diskPerformanceKeys {
		if sendsBootDisk(draft) && draft.Changed(key) && !draft.Values.Get(key).Set {
			return nil // gcloud cannot unset one
		}
	}
	return slices.Concat(
		option("--machine-type", body.Get("machineType")),
		option("--disk-type", body.Get("diskType")),
		option("--disk-size", body.Get("diskSizeGb")),
		option("--boot-disk-provisioned-iops", body.Get("bootDisk.provisionedIops")),
		option("--boot-disk-provisioned-throughput", body.Get("bootDisk.provisionedThroughput")),
	)
}

func acceleratorFlags(accelerators []gjson.Result) []string {
	if len(accelerators) != 1 {
		return nil
	}
	gpu := accelerators[0]
	options := slices.Concat(
		option("type", gpu.Get("acceleratorType")),
		option("count", gpu.Get("acceleratorCount")),
		option("gpu-partition-size", gpu.Get("gpuPartitionSize")),
		option("max-shared-clients-per-gpu", gpu.Get("gpuSharingConfig.maxSharedClientsPerGpu")),
	)
	if sharing := gpu.Get("gpuSharingConfig.gpuSharingStrategy").Str; sharing != "" {
		options = append(options, "gpu-sharing-strategy="+hyphenated(sharing))
	}
	switch driver := gpu.Get("gpuDriverInstallationConfig.gpuDriverVersion").Str; driver {
	case "":
	case "DEFAULT", "LATEST":
		options = append(options, "gpu-driver-version="+hyphenated(driver))
	case "INSTALLATION_DISABLED":
		options = append(options, "gpu-driver-version=disabled")
	default:
		return nil
	}
	return []string{"--accelerator=" + strings.Join(options, ",")}
}

func taintFlags(values settings.Values) []string {
	for _, entry := range values.Under(settings.KeyTaints + ".") {
		if len(settings.SplitTaints(entry.Text)) > 1 {
			return nil // gcloud keeps one effect for each key
		}
	}
	return []string{"--node-taints=" + google.Pairs(values, settings.KeyTaints)}
}

func confidentialFlags(values settings.Values) []string {
	if technology := values.Get(keyConfidentialType); technology.Set && values.Is(keyConfidential) {
		return []string{"--confidential-node-type=" + strings.ToLower(technology.Text)}
	}
	return []string{google.Switch("enable-confidential-nodes", values.Is(keyConfidential))}
}
