// Package platform describes how GKE configures the kubelet: its defaults, reservations, limits and spellings.
package platform

import "pooldeck/model/kubelet"

const (
	criticalShutdownKey = "shutdownGracePeriodCriticalPods"
	shutdownKey         = "shutdownGracePeriod"
	gcHighKey           = "imageGCHighThresholdPercent"
	gcLowKey            = "imageGCLowThresholdPercent"
	insecurePortKey     = "insecureKubeletReadonlyPortEnabled"

	mib = kubelet.MiB
	gib = kubelet.GiB
)

// GKE is Google Kubernetes Engine.
var GKE = &kubelet.Platform{
	Name:     "GKE",
	Defaults: kubelet.Settings{insecurePortKey: "false", "serializeImagePulls": "false", "podPidsLimit": ""},
	EvictionHard: map[string]string{
		kubelet.MemorySignal: "100Mi", kubelet.NodefsSignal: "10%",
		kubelet.NodefsInodesSignal: "5%", kubelet.PIDSignal: "10%",
	},
	VisibleMemory: visibleMemory,
	VisibleDisk:   visibleDisk,
	Reserve:       reserve,
	Offers: []string{
		"allowedUnsafeSysctls", "containerLogMaxFiles", "containerLogMaxSize", "containerLogMaxWorkers",
		"containerLogMonitorInterval", "cpuCFSQuota", "cpuCFSQuotaPeriod", "cpuManagerPolicy", "crashLoopBackOff",
		"evictionMaxPodGracePeriod", "evictionMinimumReclaim", "evictionSoft", "evictionSoftGracePeriod",
		gcHighKey, gcLowKey, "imageMaximumGCAge", "imageMinimumGCAge", insecurePortKey,
		"kubeReserved.cpu", "kubeReserved.memory", "maxParallelImagePulls", "maxPods", "memoryManagerPolicy",
		"podPidsLimit", "reservedSystemCPUs", shutdownKey, criticalShutdownKey, "singleProcessOOMKill",
		"topologyManagerPolicy", "topologyManagerScope",
	},
	ReadOnlyPortSwitch: insecurePortKey,
	Limits:             checkLimits,
	// A node system configuration, a node pool, a cluster, and a ComputeClass.
	Wrappers: []string{
		"$.kubeletConfig", ".config.kubeletConfig", ".nodeConfig.kubeletConfig", ".nodeKubeletConfig",
		".nodeSystemConfig.kubeletConfig",
	},
	Spelling: spelling,

	NetworkSetsMaxPods: true,
	MeetsPrerequisites: true,
	FoldsMemoryPolicy:  true,
}

var spelling = &kubelet.Spelling{
	Renamed: map[string]string{
		"cpuCfsQuota":                      "cpuCFSQuota",
		"cpuCfsQuotaPeriod":                "cpuCFSQuotaPeriod",
		"evictionMaxPodGracePeriodSeconds": "evictionMaxPodGracePeriod",
		"imageGcHighThresholdPercent":      gcHighKey,
		"imageGcLowThresholdPercent":       gcLowKey,
		"imageMaximumGcAge":                "imageMaximumGCAge",
		"imageMinimumGcAge":                "imageMinimumGCAge",
		"memoryManager.policy":             "memoryManagerPolicy",
		"reservedSystemCpus":               "reservedSystemCPUs",
		"singleProcessOomKill":             "singleProcessOOMKill",
		"topologyManager.policy":           "topologyManagerPolicy",
		"topologyManager.scope":            "topologyManagerScope",
	},
	Counts: map[string]kubelet.Count{
		"podPidsLimit": {Key: "podPidsLimit"},
		"reservedResourcesConfig.cpuReservedMillicore": {Key: "kubeReserved.cpu", Unit: "m"},
		"reservedResourcesConfig.memoryReservedMib":    {Key: "kubeReserved.memory", Unit: "Mi"},
		"shutdownGracePeriodCriticalPodsSeconds":       {Key: criticalShutdownKey, Unit: "s"},
		"shutdownGracePeriodSeconds":                   {Key: shutdownKey, Unit: "s"},
	},
	Signals: map[string]string{
		"memoryAvailable": kubelet.MemorySignal, "pidAvailable": kubelet.PIDSignal,
		"nodefsAvailable": kubelet.NodefsSignal, "nodefsInodesFree": kubelet.NodefsInodesSignal,
		"imagefsAvailable": kubelet.ImagefsSignal, "imagefsInodesFree": kubelet.ImagefsInodesSignal,
	},
	Groups:         []string{"memoryManager", "topologyManager", "reservedResourcesConfig"},
	ReportedPrefix: "reservedResourcesConfig.effective",
}
