package gke

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
)

// rule judges one setting of a pool.
type rule struct {
	path  string
	check func(cluster *cloud.Cluster, pool, value gjson.Result) error
}

var rules = []rule{
	{"autoscaling", checkAutoscaling},
	{"management", checkManagement},
	{"upgradeSettings", checkUpgradeSettings},
	{"locations", checkLocations},
	{"config.machineType", checkMachineType},
	{"config.imageType", oneOf("image_type", append([]string{"CUSTOM", "CUSTOM_CONTAINERD"}, imageTypes...)...)},
	{"config.diskType", oneOf("disk_type", "pd-standard", "pd-balanced", "pd-ssd", "pd-extreme", "hyperdisk-balanced")},
	{"config.diskSizeGb", checkDiskSize},
	{"config.machineType", checkBootDisk},
	{"config.diskType", checkBootDisk},
	{"config.bootDisk.provisionedIops", checkProvisioned},
	{"config.bootDisk.provisionedThroughput", checkProvisioned},
	{"config.labels", checkLabels},
	{"config.linuxNodeConfig", checkSwap},
	{"config.taints", func(_ *cloud.Cluster, _, taints gjson.Result) error { return google.CheckTaints(taints) }},
	{"config.kubeletConfig", checkKubelet},
}

// checkEdits judges only what the edits touch: an old fault blocks nothing else.
func checkEdits(pool *cloud.Pool, edits []doc.Edit) error {
	return check(pool.Cluster, gjson.Parse(doc.Apply(pool.JSON, edits...)), func(path string) bool {
		return slices.ContainsFunc(edits, func(edit doc.Edit) bool { return edit.Path == path })
	})
}

func check(cluster *cloud.Cluster, pool gjson.Result, touched func(path string) bool) error {
	for _, rule := range rules {
		if value := pool.Get(rule.path); value.Exists() && touched(rule.path) {
			if err := rule.check(cluster, pool, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func oneOf(field string, allowed ...string) func(*cloud.Cluster, gjson.Result, gjson.Result) error {
	return func(_ *cloud.Cluster, _, value gjson.Result) error {
		if !slices.Contains(allowed, value.Str) {
			return google.Invalid("Unsupported %s %q.", field, value.Str)
		}
		return nil
	}
}

func checkAutoscaling(_ *cloud.Cluster, _, a gjson.Result) error {
	low, high := a.Get("minNodeCount").Int(), a.Get("maxNodeCount").Int()
	totalLow, totalHigh := a.Get("totalMinNodeCount").Int(), a.Get("totalMaxNodeCount").Int()
	perZone, total := low != 0 || high != 0, totalLow != 0 || totalHigh != 0
	switch enabled := a.Get("enabled").Bool(); {
	case perZone && total:
		return google.Invalid("Per-zone and total autoscaling limits are mutually exclusive.")
	case !enabled && (perZone || total):
		return google.Invalid("Autoscaling limits cannot be set while autoscaling is disabled.")
	case enabled && (low+totalLow < 0 || high+totalHigh < max(1, low+totalLow)):
		return google.Invalid("The maximum node count must be at least 1 and no less than the minimum.")
	}
	return nil
}

func checkManagement(cluster *cloud.Cluster, _, management gjson.Result) error {
	if cluster.Channel != "" && !management.Get("autoUpgrade").Bool() {
		return google.Invalid("Auto_upgrade cannot be false when release_channel %s is set.", cluster.Channel)
	}
	return nil
}

func checkLocations(cluster *cloud.Cluster, pool, zones gjson.Result) error {
	for _, zone := range doc.Texts(zones) {
		if region := regionOf(cluster.Zones[0]); regionOf(zone) != region {
			return google.Invalid("Location %q is not a zone in the cluster's region %q.", zone, region)
		}
	}
	return checkMachineType(cluster, pool, pool.Get("config.machineType"))
}

func checkMachineType(_ *cloud.Cluster, pool, name gjson.Result) error {
	m, exists := findMachine(name.Str)
	for _, zone := range doc.Texts(pool.Get("locations")) {
		if !exists || !m.offeredIn(zone) {
			return google.Invalid("Invalid machine type %q in zone %s.", name.Str, zone)
		}
	}
	return nil
}

type limit struct {
	path      string
	read      func(string) (float64, bool)
	low, high float64
}

func number(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}

func seconds(text string) (float64, bool) {
	d, err := time.ParseDuration(text)
	return d.Seconds(), err == nil
}

func percent(text string) (float64, bool) {
	digits, marked := strings.CutSuffix(text, "%")
	n, ok := number(digits)
	return n, ok && marked
}

func mebibytes(text string) (float64, bool) {
	for unit, factor := range map[string]float64{"Ki": 1.0 / 1024, "Mi": 1, "Gi": 1024} {
		if digits, ok := strings.CutSuffix(text, unit); ok {
			n, ok := number(digits)
			return n * factor, ok
		}
	}
	return 0, false
}

var kubeletLimits = []limit{
	{"cpuCfsQuotaPeriod", seconds, 0.001, 1},
	{"podPidsLimit", number, 1024, 4194303},
	{"imageGcLowThresholdPercent", number, 10, 85},
	{"imageGcHighThresholdPercent", number, 10, 85},
	{"imageMinimumGcAge", seconds, 1e-9, 120},
	{"containerLogMaxSize", mebibytes, 10, 500},
	{"containerLogMaxFiles", number, 2, 10},
	{"containerLogMaxWorkers", number, 1, 10},
	{"containerLogMonitorInterval", seconds, 3, 300},
	{"maxParallelImagePulls", number, 2, 5},
	{"crashLoopBackOff.maxContainerRestartPeriod", seconds, 1, 300},
	{"shutdownGracePeriodCriticalPodsSeconds", number, 0, 120},
	{"evictionMaxPodGracePeriodSeconds", number, 0, 300},
	{"evictionSoft.nodefsAvailable", percent, 10, 50},
	{"evictionSoft.pidAvailable", percent, 10, 50},
	{"evictionSoft.imagefsAvailable", percent, 15, 50},
	{"evictionSoft.nodefsInodesFree", percent, 5, 50},
	{"evictionSoft.imagefsInodesFree", percent, 5, 50},
}

var kubeletChoices = map[string][]string{
	"cpuManagerPolicy":           {"none", "static"},
	"memoryManager.policy":       {"None", "Static", "none", "static"},
	"topologyManager.policy":     {"none", "best-effort", "restricted", "single-numa-node"},
	"topologyManager.scope":      {"container", "pod"},
	"shutdownGracePeriodSeconds": {"0", "30", "120"},
}

var kubeletSince = map[string]string{"crashLoopBackOff": "1.35", "shutdownGracePeriodSeconds": "1.35", "reservedResourcesConfig": "1.37"}

func checkKubelet(_ *cloud.Cluster, pool, kubelet gjson.Result) error {
	limits := slices.Clone(kubeletLimits)
	for signal := range signalsShape {
		limits = append(limits, limit{"evictionSoftGracePeriod." + signal, seconds, 0, 300}, limit{"evictionMinimumReclaim." + signal, percent, 0, 10})
		if kubelet.Get("evictionSoft."+signal).Exists() && !kubelet.Get("evictionSoftGracePeriod."+signal).Exists() {
			return google.Invalid("The soft eviction threshold %s needs a grace period.", signal)
		}
	}
	for _, limit := range limits {
		value := kubelet.Get(limit.path)
		if n, ok := limit.read(value.String()); value.Exists() && (!ok || n < limit.low || n > limit.high) {
			return google.Invalid("Invalid kubelet config: %s is malformed or out of range: %s.", limit.path, value.Raw)
		}
	}
	for path, choices := range kubeletChoices {
		if value := kubelet.Get(path); value.Exists() && !slices.Contains(choices, value.String()) {
			return google.Invalid("Invalid kubelet config: %s must be one of %s.", path, strings.Join(choices, ", "))
		}
	}
	for path, version := range kubeletSince {
		if kubelet.Get(path).Exists() && cloud.CompareVersions(pool.Get("version").Str, version) < 0 {
			return google.Invalid("Invalid kubelet config: %s needs node version %s or later.", path, version)
		}
	}
	if cmp.Or(kubelet.Get("imageGcLowThresholdPercent").Int(), 80) >= cmp.Or(kubelet.Get("imageGcHighThresholdPercent").Int(), 85) {
		return google.Invalid("Invalid kubelet config: imageGcLowThresholdPercent must be below imageGcHighThresholdPercent.")
	}
	if kubelet.Get("shutdownGracePeriodSeconds").Int() > 0 && !pool.Get("config.spot").Bool() && !pool.Get("config.preemptible").Bool() {
		return google.Invalid("Invalid kubelet config: shutdownGracePeriodSeconds needs Spot or preemptible nodes.")
	}
	return nil
}
