package gke

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/google"
)

func checkUpgradeSettings(_ *cloud.Cluster, _, settings gjson.Result) error {
	if strategy := settings.Get("strategy").Str; strategy == "SHORT_LIVED" || strategy == "BLUE_GREEN" {
		return checkBlueGreen(settings.Get("blueGreenSettings"))
	}
	surge, unavailable := settings.Get("maxSurge").Int(), settings.Get("maxUnavailable").Int()
	if min(surge, unavailable) < 0 || surge+unavailable < 1 || surge+unavailable > 100 {
		return google.Invalid("The sum of max_surge and max_unavailable must be between 1 and 100.")
	}
	return nil
}

func checkBlueGreen(settings gjson.Result) error {
	batches := settings.Get("standardRolloutPolicy")
	soak, _ := seconds(settings.Get("nodePoolSoakDuration").Str)
	switch {
	case batches.Exists() && settings.Get("autoscaledRolloutPolicy").Exists():
		return google.Invalid("Invalid JSON payload received. Oneof field 'rollout_policy' is already set.")
	case batches.Get("batchNodeCount").Exists() && batches.Get("batchPercentage").Exists():
		return google.Invalid("Invalid JSON payload received. Oneof field 'update_batch_size' is already set.")
	case batches.Get("batchPercentage").Float() > 1:
		return google.Invalid("batch_percentage must be in the range (0.0, 1.0].")
	case soak > 604800:
		return google.Invalid("node_pool_soak_duration must be at most 7 days.")
	}
	return nil
}

func checkDiskSize(_ *cloud.Cluster, pool, size gjson.Result) error {
	smallest := int64(12)
	if cloud.CompareVersions(pool.Get("version").Str, "1.36.3-gke.1480000") >= 0 {
		smallest = 15
	}
	if size.Int() < smallest || size.Int() > 65536 {
		return google.Invalid("disk_size_gb must be between %d and 65536.", smallest)
	}
	return nil
}

var (
	needsHyperdisk = regexp.MustCompile(`^(n4|c4|c4a)-`)
	takesHyperdisk = regexp.MustCompile(`^(n4|c4|c4a|c3)-`)
	noStandardDisk = regexp.MustCompile(`^(c3|g2)-`)
)

func checkBootDisk(_ *cloud.Cluster, pool, _ gjson.Result) error {
	machine, disk := pool.Get("config.machineType").Str, pool.Get("config.diskType").Str
	usable := !needsHyperdisk.MatchString(machine)
	switch disk {
	case "hyperdisk-balanced":
		usable = takesHyperdisk.MatchString(machine)
	case "pd-standard":
		usable = usable && !noStandardDisk.MatchString(machine)
	}
	if !usable {
		return google.Invalid("%s disk type cannot be used by %s machine type.", disk, machine)
	}
	return nil
}

func checkProvisioned(_ *cloud.Cluster, pool, _ gjson.Result) error {
	if pool.Get("config.diskType").Str != "hyperdisk-balanced" {
		return google.Invalid("Provisioned IOPS and throughput need a hyperdisk-balanced boot disk.")
	}
	return nil
}

var (
	kubernetesLabel = regexp.MustCompile(`(^|\.)(kubernetes|k8s)\.io/`)
	openLabel       = regexp.MustCompile(`(^|\.)(node|kubelet|node-restriction)\.kubernetes\.io/`)
)

func checkLabels(_ *cloud.Cluster, _, labels gjson.Result) error {
	characters := 0
	for key, value := range labels.ForEach {
		if kubernetesLabel.MatchString(key.Str) && !openLabel.MatchString(key.Str) {
			return google.Invalid("Applying kubernetes label is not allowed: %s.", key.Str)
		}
		characters += len(key.Str) + len(value.Str)
	}
	if characters > 1024 {
		return google.Invalid("Node labels must total at most 1024 characters.")
	}
	return nil
}

func checkSwap(_ *cloud.Cluster, _, linux gjson.Result) error {
	if strings.Count(linux.Get("swapConfig").Raw, `Profile"`) > 1 {
		return google.Invalid("Invalid JSON payload received. Oneof field 'performance_profile' is already set.")
	}
	return nil
}

func runsWindows(pool gjson.Result) bool {
	return strings.HasPrefix(pool.Get("config.imageType").Str, "WINDOWS")
}

// isMultiHostSlice holds for a topology with more chips than the four of one machine.
func isMultiHostSlice(pool *cloud.Pool) bool {
	chips := 1
	for side := range strings.SplitSeq(pool.Get("placementPolicy.tpuTopology").Str, "x") {
		length, _ := strconv.Atoi(side)
		chips *= length
	}
	return chips > 4
}
