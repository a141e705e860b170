package gke

import (
	"fmt"
	"slices"
	"strconv"

	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

// kubeletRows gives GKE's kubelet fields their upstream names.
func kubeletRows() []settings.Setting {
	rows := slices.Concat(evictionRows(), reservedRows(), resourceRows(), imageAndLogRows(), otherKubeletRows())
	return settings.KubeletRows(kubeletPath, rows)
}

func evictionRows() []settings.Setting {
	rows := slices.Concat(
		signalRows("evictionSoft", settings.Threshold, "Free %s below which pods are evicted after the grace period."),
		signalRows("evictionSoftGracePeriod", settings.Duration,
			"How long free %s may stay below its soft threshold; under 5m."),
		signalRows("evictionMinimumReclaim", settings.Threshold, "How much %s an eviction frees at least; up to 10%%."),
	)
	rows = append(rows, settings.Setting{
		Key: "evictionMaxPodGracePeriod", Aliases: alias("evictionMaxPodGracePeriodSeconds", ""),
		Path: "evictionMaxPodGracePeriodSeconds", Kind: settings.Int, Unit: "seconds", Default: "0", ZeroIsUnset: true,
		Help: "Longest shutdown of a pod in a soft eviction; 0-300.",
	})
	return settings.Rows(settings.GroupEviction, callKubelet, settings.Replaced, rows...)
}

func reservedRows() []settings.Setting {
	return settings.Rows(settings.GroupReserved, callKubelet, settings.Replaced, []settings.Setting{
		{
			Key: "kubeReserved.cpu", Aliases: alias("reservedResourcesConfig.cpuReservedMillicore", "m"),
			Path: "reservedResourcesConfig.cpuReservedMillicore", Kind: settings.Quantity, Codec: millicores,
			Check: wholeMillicores,
			Help:  "CPU kept for Kubernetes; from the default to under half the node. Needs 1.37.",
		},
		{
			Key: "kubeReserved.memory", Aliases: alias("reservedResourcesConfig.memoryReservedMib", "Mi"),
			Path: "reservedResourcesConfig.memoryReservedMib", Kind: settings.Quantity, Codec: mebibytes,
			Check: wholeMebibytes,
			Help:  "Memory kept for Kubernetes; from the default to under half the node. Needs 1.37.",
		},
		{
			Key: "reservedSystemCPUs", Path: "reservedSystemCpus",
			Help: "Cores kept from pods, such as 0-3.",
		},
	}...)
}

func resourceRows() []settings.Setting {
	return settings.Rows(settings.GroupResources, callKubelet, settings.Replaced, []settings.Setting{
		{
			Key: "cpuManagerPolicy", Path: "cpuManagerPolicy", Choices: []string{"none", "static"}, Default: "none",
			Help: "static gives Guaranteed pods cores of their own.",
		},
		{
			Key: "cpuCFSQuota", Path: "cpuCfsQuota", Kind: settings.Bool, Default: "true",
			Help: "Whether CPU limits are enforced.",
		},
		{
			Key: "cpuCFSQuotaPeriod", Path: "cpuCfsQuotaPeriod", Kind: settings.Duration, Default: "100ms",
			Help: "Period over which CPU limits are measured; 1ms-1s.",
		},
		{
			Key: "memoryManagerPolicy", Path: "memoryManager.policy", Choices: []string{"None", "Static"},
			AnyCase: true, Default: "None",
			Help: "Static gives Guaranteed pods memory on one NUMA node.",
		},
		{
			Key: "topologyManagerPolicy", Path: "topologyManager.policy",
			Choices: []string{"none", "best-effort", "restricted", "single-numa-node"}, Default: "none",
			Help: "How strictly a pod's resources share a NUMA node.",
		},
		{
			Key: "topologyManagerScope", Path: "topologyManager.scope", Choices: []string{"container", "pod"},
			Default: "container",
			Help:    "What the topology policy aligns.",
		},
		{
			Key: "podPidsLimit", Path: "podPidsLimit", Kind: settings.Int, Codec: google.Int64,
			Help: "Most processes and threads in a pod; 1024-4194303.",
		},
		{
			Key: "singleProcessOOMKill", Path: "singleProcessOomKill", Kind: settings.Bool, Default: "false",
			Help: "Kill one process, not the whole container, when memory runs out.",
		},
	}...)
}

func imageAndLogRows() []settings.Setting {
	return settings.Rows(settings.GroupImages, callKubelet, settings.Replaced, []settings.Setting{
		{
			Key: "imageGCHighThresholdPercent", Path: "imageGcHighThresholdPercent", Kind: settings.Int, Unit: "%",
			Default: "85",
			Help:    "Disk use at which images are collected; 10-85.",
		},
		{
			Key: "imageGCLowThresholdPercent", Path: "imageGcLowThresholdPercent", Kind: settings.Int, Unit: "%",
			Default: "80",
			Help:    "Disk use that collection aims for; below the high threshold.",
		},
		{
			Key: "imageMinimumGCAge", Path: "imageMinimumGcAge", Kind: settings.Duration, Default: "2m",
			Help: "Youngest unused image that may be collected; up to 2m.",
		},
		{
			Key: "imageMaximumGCAge", Path: "imageMaximumGcAge", Kind: settings.Duration, Default: "0s",
			Help: "Age at which an unused image is collected; 0s is never.",
		},
		{
			Key: "maxParallelImagePulls", Path: "maxParallelImagePulls", Kind: settings.Int, ServerFills: true,
			Help: "Images pulled at once; 2-5. GKE fills in 2 or 3.",
		},
		{
			Key: "containerLogMaxSize", Path: "containerLogMaxSize", Kind: settings.Quantity, Default: "10Mi",
			Help: "Size at which a container's log rotates; 10Mi-500Mi.",
		},
		{
			Key: "containerLogMaxFiles", Path: "containerLogMaxFiles", Kind: settings.Int, Default: "5",
			Help: "Log files kept for each container; 2-10.",
		},
		{
			Key: "containerLogMaxWorkers", Path: "containerLogMaxWorkers", Kind: settings.Int, Default: "1",
			Help: "Logs rotated at once; 1-10.",
		},
		{
			Key: "containerLogMonitorInterval", Path: "containerLogMonitorInterval", Kind: settings.Duration,
			Codec: protoDuration, Default: "10s",
			Help: "How often log sizes are checked; 3s-300s.",
		},
	}...)
}

func otherKubeletRows() []settings.Setting {
	return settings.Rows(settings.GroupKubeletOther, callKubelet, settings.Replaced, []settings.Setting{
		google.ReadOnlyPortRow(settings.Editable),
		{
			Key: "allowedUnsafeSysctls", Path: "allowedUnsafeSysctls", Kind: settings.List,
			Help: "Namespaced sysctls that pods may set, such as net.*.",
		},
		{
			Key: "crashLoopBackOff.maxContainerRestartPeriod", Path: "crashLoopBackOff.maxContainerRestartPeriod",
			Kind: settings.Duration,
			Help: "Longest wait between restarts of a container; 1s-300s. Needs 1.35.",
		},
		{
			Key: "shutdownGracePeriod", Aliases: alias("shutdownGracePeriodSeconds", "s"),
			Path: "shutdownGracePeriodSeconds", Kind: settings.Duration, Codec: seconds, Check: wholeSeconds,
			Help: "Time for pods when a Spot node shuts down; 0s, 30s or 120s. Needs 1.35.",
		},
		{
			Key: "shutdownGracePeriodCriticalPods", Aliases: alias("shutdownGracePeriodCriticalPodsSeconds", "s"),
			Path: "shutdownGracePeriodCriticalPodsSeconds", Kind: settings.Duration, Codec: seconds,
			Check: wholeSeconds,
			Help:  "The part of that time kept for critical pods.",
		},
	}...)
}

var evictionSignals = []struct{ name, field, resource string }{
	{"memory.available", "memoryAvailable", "memory"},
	{"nodefs.available", "nodefsAvailable", "node disk"},
	{"nodefs.inodesFree", "nodefsInodesFree", "node inodes"},
	{"imagefs.available", "imagefsAvailable", "image disk"},
	{"imagefs.inodesFree", "imagefsInodesFree", "image inodes"},
	{"pid.available", "pidAvailable", "process IDs"},
}

func signalRows(name string, kind settings.Kind, help string) []settings.Setting {
	var rows []settings.Setting
	for _, signal := range evictionSignals {
		rows = append(rows, settings.Setting{
			Key: name + "." + signal.name, Path: name + "." + signal.field, Kind: kind,
			Help: fmt.Sprintf(help, signal.resource),
		})
	}
	return rows
}

// alias accepts the API's own name for a field, whose values are bare numbers in a unit.
func alias(key, unit string) []settings.Alias {
	return []settings.Alias{{Key: key, Convert: func(text string) (string, error) {
		if _, err := strconv.Atoi(text); err != nil {
			return "", fmt.Errorf("%s takes a whole number, not %q", key, text)
		}
		return text + unit, nil
	}}}
}
