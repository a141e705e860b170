package gke

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

func update(pool *model.Pool, flags ...string) string {
	return google.Gcloud(pool, append([]string{"node-pools", "update", pool.Name, "--cluster=" + pool.Cluster}, flags...)...)
}

func autoscalingFlags(draft *plan.Draft) []string {
	value := func(key string) string { return draft.Values.Get(key).Text }
	perZone := []string{"--min-nodes=" + cmp.Or(value(keyMinPerZone), "0"), "--max-nodes=" + cmp.Or(value(keyMaxPerZone), "0")}
	total := []string{"--total-min-nodes=" + value(settings.KeyMin), "--total-max-nodes=" + value(settings.KeyMax)}
	flags := []string{google.Switch("enable-autoscaling", draft.Values.Is(settings.KeyAutoscaling))}
	// gcloud keeps the limits that it is not given, so a change of kind has to zero the old pair.
	switches := draft.Pool.Autoscaled() && draft.Pool.Settings.Get(keyMaxPerZone).Set != draft.Values.Get(keyMaxPerZone).Set
	switch {
	case !draft.Values.Is(settings.KeyAutoscaling):
	case value(keyMaxPerZone) != "" && switches:
		flags = slices.Concat(flags, perZone, []string{"--total-min-nodes=0", "--total-max-nodes=0"})
	case value(keyMaxPerZone) != "":
		flags = append(flags, perZone...)
	case switches:
		flags = slices.Concat(flags, total, perZone)
	default:
		flags = append(flags, total...)
	}
	if policy := value("autoscaling.locationPolicy"); policy != "" {
		flags = append(flags, "--location-policy="+policy)
	}
	return flags
}

// command is the gcloud equivalent of one call, or "" when gcloud cannot make it.
func command(draft *plan.Draft, call string) string {
	pool, values := draft.Pool, draft.Values
	var flags []string
	changed := func(key, flag string) {
		if draft.Changed(key) {
			flags = append(flags, flag+"="+values.Get(key).Text)
		}
	}
	switch call {
	case callManagement:
		flags = []string{google.Switch("enable-autorepair", values.Is(settings.KeyAutoRepair)), google.Switch("enable-autoupgrade", values.Is("management.autoUpgrade"))}
	case callSurge:
		flags = []string{"--max-surge-upgrade=" + values.Get("upgrade.maxSurge").Text, "--max-unavailable-upgrade=" + values.Get("upgrade.maxUnavailable").Text}
	case callLabels:
		flags = []string{"--node-labels=" + google.Pairs(values, settings.KeyLabels)}
	case callTaints:
		if slices.ContainsFunc(values.Under(settings.KeyTaints+"."), func(e settings.Entry) bool { return len(settings.SplitTaints(e.Text)) > 1 }) {
			return "" // gcloud keeps one effect for each key
		}
		flags = []string{"--node-taints=" + google.Pairs(values, settings.KeyTaints)}
	case callMachine:
		changed(settings.KeyMachineType, "--machine-type")
		changed(keyDiskType, "--disk-type")
		changed(settings.KeyDiskSize, "--disk-size")
	case callVersion:
		return google.Gcloud(pool, "clusters", "upgrade", pool.Cluster, "--node-pool="+pool.Name, "--cluster-version="+values.Get(settings.KeyVersion).Text)
	case callKubelet:
		config, ok := systemConfig(kubeletJSON(draft.Patched()))
		if !ok {
			return ""
		}
		return "printf %s " + safetext.ShellCommand(config) + " | " + update(pool, "--system-config-from-file=/dev/stdin")
	default:
		return ""
	}
	return update(pool, flags...)
}

// systemConfigFields are the kubelet fields that gcloud's --system-config-from-file takes as the API spells them.
var systemConfigFields = []string{
	"cpuManagerPolicy", "insecureKubeletReadonlyPortEnabled", "allowedUnsafeSysctls", "containerLogMaxSize", "containerLogMaxFiles",
	"imageGcHighThresholdPercent", "imageGcLowThresholdPercent", "imageMinimumGcAge", "imageMaximumGcAge", "topologyManager",
	"memoryManager", "singleProcessOomKill", "maxParallelImagePulls", "shutdownGracePeriodSeconds", "shutdownGracePeriodCriticalPodsSeconds",
	"evictionSoft", "evictionSoftGracePeriod", "evictionMinimumReclaim", "evictionMaxPodGracePeriodSeconds", "crashLoopBackOff",
}

// systemConfig reports false when gcloud would drop or reject a field.
func systemConfig(kubeletConfig string) (string, bool) {
	config := "{}"
	for name, value := range gjson.Parse(kubeletConfig).ForEach {
		switch {
		case name.Str == "cpuCfsQuota":
			config = rawjson.Put(config, "cpuCFSQuota", value.Raw)
		case name.Str == "cpuCfsQuotaPeriod":
			config = rawjson.Put(config, "cpuCFSQuotaPeriod", value.Raw)
		case name.Str == "podPidsLimit":
			config = rawjson.Put(config, name.Str, value.String())
		case slices.Contains(systemConfigFields, name.Str):
			config = rawjson.Put(config, name.Str, value.Raw)
		default:
			return "", false
		}
	}
	return `{"kubeletConfig":` + config + `}`, config != "{}"
}
