package gke

import (
	"math"

	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

// linuxRows are the fields of linuxNodeConfig. The arguments of an init script have none: they may be secret.
func linuxRows() []settings.Setting {
	return settings.Rows(settings.GroupMachine, callLinux, settings.Replaced, []settings.Setting{
		{
			Key: keySysctls, Path: linuxPath + ".sysctls", Kind: settings.JSON, Codec: textValues,
			Check: checkSysctlShape,
			Help:  "Kernel parameters of the nodes, all in one object.",
		},
		{
			Key: keyHugepages2M, Path: linuxPath + ".hugepages.hugepageSize2m", Kind: settings.Int, Unit: "pages",
			Default: "0", Range: &settings.Range{Min: 0, Max: 1 << 24},
			Help: "Huge pages of 2 MiB. All huge pages may take 60% of memory, or 80% above 30 GiB.",
		},
		{
			Key: keyHugepages1G, Path: linuxPath + ".hugepages.hugepageSize1g", Kind: settings.Int, Unit: "pages",
			Default: "0", Range: &settings.Range{Min: 0, Max: 1 << 15},
			Help: "Huge pages of 1 GiB, on the machine families that have them.",
		},
		{
			Key: "machine.hugepages.transparent", Path: linuxPath + ".transparentHugepageEnabled",
			Choices: []string{
				"TRANSPARENT_HUGEPAGE_ENABLED_ALWAYS",
				"TRANSPARENT_HUGEPAGE_ENABLED_MADVISE",
				"TRANSPARENT_HUGEPAGE_ENABLED_NEVER",
			},
			AnyCase: true,
			Help:    "When the kernel gives processes huge pages unasked.",
		},
		{
			Key: "machine.hugepages.defrag", Path: linuxPath + ".transparentHugepageDefrag",
			Choices: []string{
				"TRANSPARENT_HUGEPAGE_DEFRAG_ALWAYS",
				"TRANSPARENT_HUGEPAGE_DEFRAG_DEFER",
				"TRANSPARENT_HUGEPAGE_DEFRAG_DEFER_WITH_MADVISE",
				"TRANSPARENT_HUGEPAGE_DEFRAG_MADVISE",
				"TRANSPARENT_HUGEPAGE_DEFRAG_NEVER",
			},
			AnyCase: true,
			Help:    "When the kernel compacts memory for them.",
		},
		{
			Key: keySwap, Path: swapPath + ".enabled", Kind: settings.Bool, Default: "false",
			Help: "Whether the nodes have swap. Give at most one of the five sizes.",
		},
		{
			Key: keySwapBootGiB, Path: swapPath + ".bootDiskProfile.swapSizeGib", Kind: settings.Int,
			Codec: google.Int64, Unit: "GiB", Range: &settings.Range{Min: 1, Max: 65536},
			Help: "Swap on the boot disk.",
		},
		{
			Key: keySwapBootPercent, Path: swapPath + ".bootDiskProfile.swapSizePercent", Kind: settings.Int,
			Unit: "%", Range: &settings.Range{Min: 1, Max: 100},
			Help: "Swap as a share of the boot disk.",
		},
		{
			Key: keySwapSSDGiB, Path: swapPath + ".ephemeralLocalSsdProfile.swapSizeGib", Kind: settings.Int,
			Codec: google.Int64, Unit: "GiB", Range: &settings.Range{Min: 1, Max: 65536},
			Help: "Swap on the local SSDs that back ephemeral storage.",
		},
		{
			Key: keySwapSSDPercent, Path: swapPath + ".ephemeralLocalSsdProfile.swapSizePercent", Kind: settings.Int,
			Unit: "%", Range: &settings.Range{Min: 1, Max: 100},
			Help: "Swap as a share of those SSDs.",
		},
		{
			Key: keySwapOwnSSDs, Path: swapPath + ".dedicatedLocalSsdProfile.diskCount", Kind: settings.Int,
			Codec: google.Int64, Range: &settings.Range{Min: 1, Max: 32},
			Help: "Local SSDs for swap alone.",
		},
		{
			Key: "machine.swap.unencrypted", Path: swapPath + ".encryptionConfig.disabled", Kind: settings.Bool,
			Default: "false",
			Help:    "Whether swap is left unencrypted.",
		},
		{
			Key: "machine.cgroupMode", Path: linuxPath + ".cgroupMode",
			Choices: []string{"CGROUP_MODE_V1", "CGROUP_MODE_V2"}, AnyCase: true, ServerFills: true,
			Help: "Version of cgroups.",
		},
		{
			Key: "machine.kernel.moduleLoading", Path: linuxPath + ".nodeKernelModuleLoading.policy",
			Choices: []string{"ENFORCE_SIGNED_MODULES", "DO_NOT_ENFORCE_SIGNED_MODULES"}, AnyCase: true,
			Help: "Whether kernel modules must be signed.",
		},
		{
			Key: "machine.kernel.overrides", Path: linuxPath + ".kernelOverrides", Kind: settings.JSON,
			Check: checkObject,
			Help:  "Kernel arguments and multi-generation LRU, as the API's kernelOverrides.",
		},
		{
			Key: "machine.kernel.dmaEntryLimit", Path: linuxPath + ".nodeVfioConfig.dmaEntryLimit",
			Kind: settings.Int, Range: &settings.Range{Min: 65535, Max: 4194304},
			Help: "Most DMA mappings that VFIO gives a container.",
		},
		{
			Key: "machine.ioScheduler.system", Path: linuxPath + ".diskIoScheduler.nodeSystemIoScheduler",
			Choices: []string{"mq-deadline", "bfq", "kyber", "none"}, AnyCase: true,
			Help: "I/O scheduler of the boot disk.",
		},
		{
			Key: "machine.ioScheduler.attached", Path: linuxPath + ".diskIoScheduler.nodeAttachedDiskIoScheduler",
			Choices: []string{"mq-deadline", "bfq", "kyber", "none"}, AnyCase: true,
			Help: "I/O scheduler of attached disks.",
		},
		{
			Key: "machine.timeZone", Path: linuxPath + ".timeZone",
			Help: "Time zone of the nodes, such as Europe/Paris.",
		},
		{
			Key: "machine.accurateTime", Path: linuxPath + ".accurateTimeConfig.enablePtpKvmTimeSync",
			Kind: settings.Bool, Default: "false",
			Help: "Whether the clock follows the host's, through PTP.",
		},
		{
			Key: "machine.etc.hosts", Path: linuxPath + ".additionalEtcHosts", Kind: settings.JSON,
			Check: checkObjects,
			Help:  "Lines for /etc/hosts, each with an ip and a host.",
		},
		{
			Key: "machine.etc.resolvConf", Path: linuxPath + ".additionalEtcResolvConf", Kind: settings.JSON,
			Check: checkObjects,
			Help:  "Lines for /etc/resolv.conf, each with a key and a list as its value.",
		},
		{
			Key: "machine.etc.resolvedConf", Path: linuxPath + ".additionalEtcSystemdResolvedConf",
			Kind: settings.JSON, Check: checkObjects,
			Help: "The same for /etc/systemd/resolved.conf.",
		},
		{
			Key: "machine.initScript.gcsUri", Path: linuxPath + ".customNodeInit.initScript.gcsUri",
			Help: "Script that each node runs as it starts, as gs://BUCKET/OBJECT.",
		},
		{
			Key: "machine.initScript.gcsGeneration", Path: linuxPath + ".customNodeInit.initScript.gcsGeneration",
			Kind: settings.Int, Codec: google.Int64, Range: &settings.Range{Min: 1, Max: math.MaxInt64},
			Help: "Generation of that object.",
		},
		{
			Key:  "machine.initScript.secretUri",
			Path: linuxPath + ".customNodeInit.initScript.gcpSecretManagerSecretUri",
			Help: "Name of the Secret Manager version that holds the script instead.",
		},
	}...)
}
