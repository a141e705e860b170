package ack

import (
	"slices"

	"pooldeck/model/settings"
)

var (
	signals = []string{
		"memory.available", "nodefs.available", "nodefs.inodesFree",
		"imagefs.available", "imagefs.inodesFree", "pid.available",
	}

	resources = []string{"cpu", "memory", "ephemeral-storage", "pid"}
	rate      = between(0, 50)
	burst     = between(0, 100)
)

// kubeletRows are ACK's kubelet fields. Their wire names are the upstream ones.
func kubeletRows() []settings.Setting {
	group := func(name string, rows []settings.Setting) []settings.Setting {
		return settings.Rows(name, callKubelet, settings.KubeletRestart, rows...)
	}
	return settings.KubeletRows(kubeletPath, slices.Concat(
		group(settings.GroupEviction, []settings.Setting{
			{Key: "evictionHard", Shape: settings.Object, Kind: settings.Threshold, Keys: signals,
				Help: "Free amount below which pods are evicted at once."},
			{Key: "evictionSoft", Shape: settings.Object, Kind: settings.Threshold, Keys: signals,
				Help: "Free amount below which pods are evicted after the grace period."},
			{Key: "evictionSoftGracePeriod", Shape: settings.Object, Kind: settings.Duration, Keys: signals,
				Help: "How long a signal may stay below its soft threshold."},
		}),
		group(settings.GroupReserved, []settings.Setting{
			{Key: "kubeReserved", Shape: settings.Object, Kind: settings.Quantity, Keys: resources,
				Help: "Kept from pods for the kubelet and the runtime."},
			{Key: "systemReserved", Shape: settings.Object, Kind: settings.Quantity, Keys: resources,
				Help: "Kept from pods for the operating system."},
			{Key: "reservedMemory", Aliases: []settings.Alias{{Key: "reservedMemories"}}, Kind: settings.ReservedMemory,
				Help: "Reserved memory on each NUMA node, such as 0:memory=1Gi, for the Static memory policy."},
		}),
		group(settings.GroupResources, []settings.Setting{
			{Key: "maxPods", Kind: settings.Int, Help: "Most pods on a node. Raising it adds no pod addresses."},
			{Key: "podPidsLimit", Kind: settings.Int, Range: between(-1, 1<<53), Default: "16384",
				Help: "Most processes and threads in a pod; -1 is unlimited."},
			{Key: "cpuManagerPolicy", Choices: []string{"none", "static"}, Default: "none",
				Help: "static gives Guaranteed pods cores of their own."},
			{Key: "cpuCFSQuota", Kind: settings.Bool, Default: "true", Help: "Whether CPU limits are enforced."},
			{Key: "cpuCFSQuotaPeriod", Kind: settings.Duration, Default: "100ms",
				Help: "Period over which CPU limits are measured. Needs the gate CustomCPUCFSQuotaPeriod."},
			{Key: "memoryManagerPolicy", Choices: []string{"None", "Static"}, Default: "None",
				Help: "Static gives Guaranteed pods memory on one NUMA node, and needs reservedMemory."},
			{Key: "topologyManagerPolicy", Choices: []string{"none", "best-effort", "restricted", "single-numa-node"},
				Default: "none", Help: "How strictly a pod's resources share a NUMA node."},
		}),
		group(settings.GroupImages, []settings.Setting{
			{Key: "imageGCHighThresholdPercent", Kind: settings.Int, Unit: "%", Default: "85",
				Help: "Disk use at which images are collected."},
			{Key: "imageGCLowThresholdPercent", Kind: settings.Int, Unit: "%", Default: "80",
				Help: "Disk use that collection aims for; below the high threshold."},
			{Key: "serializeImagePulls", Kind: settings.Bool, Default: "false",
				Help: "Whether images are pulled one at a time."},
			{Key: "containerLogMaxSize", Kind: settings.Quantity, Default: "100Mi",
				Help: "Size at which a container's log rotates."},
			{Key: "containerLogMaxFiles", Kind: settings.Int, Default: "10", Help: "Log files kept for each container."},
			{Key: "containerLogMaxWorkers", Kind: settings.Int, Default: "1", Help: "Logs rotated at once. Needs 1.30."},
			{Key: "containerLogMonitorInterval", Kind: settings.Duration, Default: "10s",
				Help: "How often log sizes are checked. Needs 1.30."},
		}),
		group(settings.GroupRates, []settings.Setting{
			{Key: "kubeAPIQPS", Kind: settings.Int, Range: rate, Default: "5",
				Help: "Requests a second to the API server."},
			{Key: "kubeAPIBurst", Kind: settings.Int, Range: burst, Default: "10",
				Help: "Burst of requests to the API server."},
			{Key: "eventRecordQPS", Kind: settings.Int, Range: rate, Default: "5", Help: "Events a second."},
			{Key: "eventBurst", Kind: settings.Int, Range: burst, Default: "10", Help: "Burst of events."},
			{Key: "registryPullQPS", Kind: settings.Int, Range: rate, Default: "5",
				Help: "Image pulls a second; 0 is unlimited."},
			{Key: "registryBurst", Kind: settings.Int, Range: burst, Default: "10", Help: "Burst of image pulls."},
		}),
		group(settings.GroupKubeletOther, []settings.Setting{
			{Key: "readOnlyPort", Kind: settings.Int, Range: between(0, 65535),
				Help: "Port that serves pod specs without authentication; 0 is none."},
			{Key: "allowedUnsafeSysctls", Kind: settings.List,
				Help: "Namespaced sysctls that pods may set, such as net.*."},
			{Key: "clusterDNS", Kind: settings.List, Help: "Addresses of the DNS servers that pods use."},
			{Key: "featureGates", Shape: settings.Object, Kind: settings.Bool,
				Help: "Feature gates. A name that this kubelet does not know stops it."},
			{Key: "tracing.endpoint", Help: "Collector for the kubelet's traces, such as localhost:4317."},
			{Key: "tracing.samplingRatePerMillion", Kind: settings.Int, Range: between(0, 1000000),
				Help: "Spans sampled in each million."},
			{Key: "serverTLSBootstrap", Kind: settings.Bool,
				Help: "Whether the kubelet asks the cluster for its serving certificate."},
		}),
	))
}
