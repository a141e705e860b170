package gke

import (
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

func machineRows() []settings.Setting {
	return settings.Rows(settings.GroupMachine, callMachine, settings.Replaced, []settings.Setting{
		{
			Key: settings.KeyVersion, Path: "version", Kind: settings.Version,
			Check: settings.FullVersion("1.33.3-gke.100"), Required: true, Call: callVersion,
			Help: "Kubernetes version of the nodes.",
		},
		{
			Key: settings.KeyMachineType, Path: "config.machineType", Required: true,
			Help: "Compute machine type.",
		},
		{
			Key: settings.KeyDiskSize, Path: "config.diskSizeGb", Kind: settings.Int, Unit: "GiB", Required: true,
			Range: &settings.Range{Min: 10, Max: 65536},
			Help:  "Boot disk size; GKE needs 12, or 15 from 1.36.3-gke.1480000.",
		},
		{
			Key: settings.KeyDiskType, Path: "config.diskType", Required: true,
			Help: "Boot disk type, such as pd-balanced.",
		},
		{
			Key: keyDiskIOPS, Path: bootDiskPath + ".provisionedIops", Kind: settings.Int, Codec: google.Int64,
			ServerFills: true, Range: &settings.Range{Min: 2000, Max: 160000},
			Help: "Provisioned IOPS of a hyperdisk-balanced boot disk.",
		},
		{
			Key: keyDiskThroughput, Path: bootDiskPath + ".provisionedThroughput", Kind: settings.Int,
			Codec: google.Int64, Unit: "MiB/s", ServerFills: true, Range: &settings.Range{Min: 140, Max: 2400},
			Help: "Provisioned throughput of a hyperdisk-balanced boot disk.",
		},
		{
			Key: keyStoragePools, Path: "config.storagePools", Kind: settings.List, Unordered: true,
			Call: callStoragePools,
			Help: "Storage pools that hold the boot disks, one for each zone.",
		},
		{
			Key: keyImageType, Path: "config.imageType", Required: true, Call: callImage,
			Choices: []string{"COS_CONTAINERD", "UBUNTU_CONTAINERD", "WINDOWS_LTSC_CONTAINERD", "CUSTOM_CONTAINERD"},
			AnyCase: true, FileChoices: customImageTypes,
			Help: "Node image.",
		},
		{
			Key: keyImage, Path: imagePath + ".image", Call: callImage,
			Help: "Name of an image of your own, for CUSTOM_CONTAINERD.",
		},
		{
			Key: keyImageProject, Path: imagePath + ".imageProject", Call: callImage,
			Help: "Project that holds that image.",
		},
		{
			Key: keyWindowsVersion, Path: "config.windowsNodeConfig.osVersion",
			Choices: []string{"OS_VERSION_LTSC2019", "OS_VERSION_LTSC2022"}, AnyCase: true,
			FileChoices: []string{"OS_2019", "OS_2022"}, Default: "OS_VERSION_UNSPECIFIED", Call: callWindows,
			Help: "Release of Windows Server.",
		},
		{
			Key: keyStreaming, Path: "config.gcfsConfig.enabled", Kind: settings.Bool, Default: "false",
			Call: callStreaming,
			Help: "Whether containers start while their images are still being pulled.",
		},
		{
			Key: keySpot, Path: "config.spot", Kind: settings.Bool, Access: settings.CreateOnly,
			Help: "Whether the nodes are Spot VMs.",
		},
		{
			Key: keyPreemptible, Path: "config.preemptible", Kind: settings.Bool, Access: settings.CreateOnly,
			Help: "Whether the nodes are preemptible VMs.",
		},
		{
			Key: keyFlexStart, Path: "config.flexStart", Kind: settings.Bool, Default: "false", Call: callFlexStart,
			Help: "Whether the nodes are flex-start VMs.",
		},
		{
			Key: keyQueued, Path: "queuedProvisioning.enabled", Kind: settings.Bool, Default: "false",
			Call: callQueued,
			Help: "Whether nodes come only through a ProvisioningRequest.",
		},
		{
			Key: keyMaxRun, Path: "config.maxRunDuration", Kind: settings.Duration, Codec: protoDuration,
			Default: "0s", Check: checkNotNegative, Call: callMaxRun,
			Help: "How long a node may exist; 0s is for ever.",
		},
		{
			Key: keyAccelerators, Path: "config.accelerators", Kind: settings.JSON, Codec: acceleratorCounts,
			Check: checkAccelerators, Call: callAccelerators,
			Help: "GPUs on each node: a list, each with an acceleratorType and an acceleratorCount.",
		},
		{
			Key: keyLocalSSDs, Path: "config.ephemeralStorageLocalSsdConfig.localSsdCount", Kind: settings.Int,
			Access: settings.CreateOnly,
			Help:   "Local SSDs that back ephemeral storage.",
		},
		{
			Key: "machine.sandbox", Path: "config.sandboxConfig.type", Access: settings.CreateOnly,
			Help: "Sandbox that pods run in.",
		},
		{
			Key: "machine.shielded", Path: "config.shieldedInstanceConfig", Kind: settings.JSON,
			Access: settings.CreateOnly,
			Help:   "Secure boot and integrity monitoring.",
		},
		{
			Key: keyConfidential, Path: "config.confidentialNodes.enabled", Kind: settings.Bool, Default: "false",
			Call: callConfidential,
			Help: "Whether the nodes are Confidential VMs.",
		},
		{
			Key: keyConfidentialType, Path: "config.confidentialNodes.confidentialInstanceType",
			Choices: []string{"SEV", "SEV_SNP", "TDX"}, AnyCase: true, ServerFills: true, Call: callConfidential,
			Help: "Technology of the Confidential VMs.",
		},
		{
			Key: keyArmTaint, Path: "config.taintConfig.architectureTaintBehavior", Choices: []string{"ARM", "NONE"},
			AnyCase: true, Default: "ARM", Call: callArmTaint, Effect: settings.InPlace,
			FileChoices: []string{"ARCHITECTURE_TAINT_BEHAVIOR_UNSPECIFIED"},
			Help:        "ARM has GKE taint Arm nodes.",
		},
		{
			Key: keyLogging, Path: "config.loggingConfig.variantConfig.variant",
			Choices: []string{"DEFAULT", "MAX_THROUGHPUT"}, AnyCase: true, Default: "DEFAULT", Call: callLogging,
			Help: "Logging agent of the nodes.",
		},
	}...)
}

func containerdRows() []settings.Setting {
	return settings.Rows(settings.GroupMachine, callContainerd, settings.Replaced, []settings.Setting{
		{
			Key: "machine.containerd.privateRegistries", Path: containerdPath + ".privateRegistryAccessConfig",
			Kind: settings.JSON, Check: checkObject,
			Help: "Certificate authorities of private registries, as the API's privateRegistryAccessConfig.",
		},
		{
			Key: keyRegistryHosts, Path: containerdPath + ".registryHosts", Kind: settings.JSON, Codec: hiddenHeaders,
			Check: checkRegistryHosts,
			Help:  "Mirrors of up to 25 registries. Header values are hidden; a <redacted> keeps the one that is there.",
		},
		{
			Key: "machine.containerd.writableCgroups", Path: containerdPath + ".writableCgroups.enabled",
			Kind: settings.Bool, Default: "false",
			Help: "Whether containers may write to their own cgroups.",
		},
	}...)
}
