package cli_test

import "pooldeck/internal/sandbox"

const gkeBlueGreen = "gke/acme-platform/us-east4/data-us/api"

// What some edits need a pool to have, as JSON by path.
var (
	onHyperdisk = map[string]string{
		"config.machineType":  `"c3-standard-8"`,
		"config.diskType":     `"hyperdisk-balanced"`,
		"config.storagePools": `["projects/p/zones/z/storagePools/a"]`,
		"config.bootDisk": `{"diskType":"hyperdisk-balanced","sizeGb":"100",` +
			`"provisionedIops":"3600","provisionedThroughput":"290"}`,
	}
	onWindows    = map[string]string{"config.imageType": `"WINDOWS_LTSC_CONTAINERD"`}
	confidential = map[string]string{"config.confidentialNodes": `{"enabled":true,"confidentialInstanceType":"SEV"}`}
	swapping     = map[string]string{
		"config.linuxNodeConfig.swapConfig": `{"enabled":true,"bootDiskProfile":{"swapSizePercent":10}}`,
	}
	withSecrets = map[string]string{
		"config.linuxNodeConfig.customNodeInit.initScript": `{"gcsUri":"gs://b/old.sh","gcsGeneration":"1",` +
			`"args":["` + sandbox.Secret + `"]}`,
		"config.containerdConfig.registryHosts": `[{"server":"r","hosts":[{"host":"h",` +
			`"header":[{"key":"Authorization","value":["` + sandbox.Secret + `"]}]}]}]`,
	}
	multiHomed = map[string]string{
		"networkConfig.datapathProvider":             `"LEGACY_DATAPATH"`,
		"networkConfig.additionalNodeNetworkConfigs": `[{"network":"a","subnetwork":"a"}]`,
		"networkConfig.additionalPodNetworkConfigs":  `[{"subnetwork":"a"}]`,
	}
)

// gkeEdit is an edit that makes one UpdateNodePool call.
type gkeEdit struct {
	pool          string
	has           map[string]string
	edits, effect string
	// body lacks the etag. SECRET stands for the sandbox's.
	body string
	// moves holds the prefixes of the keys that change besides those given.
	moves string
}

var gkeEdits = []gkeEdit{
	{
		pool: gkeWeb, effect: "Removes 2 nodes in europe-west4-c",
		edits: `zones=europe-west4-b,europe-west4-a`,
		body:  `{"locations":["europe-west4-b","europe-west4-a"]}`,
		moves: "size sizePerZone",
	},
	{
		pool: gkePerZone, effect: "from 9 to 6 nodes",
		edits: `zones=europe-west4-a,europe-west4-b`,
		body:  `{"locations":["europe-west4-a","europe-west4-b"]}`,
		moves: "size autoscaling.min autoscaling.max",
	},
	{
		pool: gkeSpot, effect: "Adds 4 nodes in us-central1-f",
		edits: `zones=us-central1-a,us-central1-f`,
		body:  `{"locations":["us-central1-a","us-central1-f"]}`,
		moves: "size",
	},
	{
		pool: gkeSpot, effect: "Removes 4 nodes in us-central1-a",
		edits: `zones=us-central1-b`,
		body:  `{"locations":["us-central1-b"]}`,
	},
	{
		pool: gkeWeb, effect: "in place",
		edits: `network.tags=web,lb`,
		body:  `{"tags":{"tags":["web","lb"]}}`,
	},
	{
		pool: gkeWeb, effect: "in place",
		edits: `--unset network.tags`,
		body:  `{"tags":{"tags":[]}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `resourceLabels.team=web`,
		body:  `{"resourceLabels":{"labels":{"goog-gke-node-pool-provisioning-model":"on-demand","team":"web"}}}`,
	},
	{
		pool: gkeWeb, effect: "in place",
		edits: `resourceManagerTags.tagKeys/12=tagValues/34`,
		body:  `{"resourceManagerTags":{"tags":{"tagKeys/12":"tagValues/34"}}}`,
	},
	{
		pool: gkeWeb, effect: "No effect",
		edits: `upgrade.maxSurge=100`,
		body:  `{"upgradeSettings":{"strategy":"SURGE","maxSurge":100}}`,
	},
	{
		pool: gkeWeb, effect: "No effect",
		edits: `upgrade.strategy=BLUE_GREEN`,
		body:  `{"upgradeSettings":{"strategy":"BLUE_GREEN"}}`,
		moves: "upgrade.maxSurge upgrade.blueGreen.soak",
	},
	{
		pool: gkeBlueGreen, effect: "No effect",
		edits: `upgrade.strategy=SURGE`,
		body:  `{"upgradeSettings":{"strategy":"SURGE","maxSurge":1}}`,
		moves: "upgrade.maxSurge upgrade.blueGreen.",
	},
	{
		pool: gkeBlueGreen, effect: "No effect",
		edits: `upgrade.blueGreen.soak=7200s upgrade.blueGreen.batchPercent=30% upgrade.blueGreen.batchSoak=60s`,
		body: `{"upgradeSettings":{"strategy":"BLUE_GREEN","blueGreenSettings":{"nodePoolSoakDuration":"7200s",` +
			`"standardRolloutPolicy":{"batchPercentage":0.3,"batchSoakDuration":"60s"}}}}`,
		moves: "upgrade.blueGreen.batchNodes",
	},
	{
		pool: gkeBlueGreen, effect: "No effect",
		edits: `upgrade.blueGreen.batchNodes=3`,
		body: `{"upgradeSettings":{"strategy":"BLUE_GREEN","blueGreenSettings":{"nodePoolSoakDuration":"120s",` +
			`"standardRolloutPolicy":{"batchNodeCount":3,"batchSoakDuration":"10s"}}}}`,
	},
	{
		pool: gkeTotal, effect: "No effect",
		edits: `upgrade.strategy=BLUE_GREEN upgrade.blueGreen.waitForDrain=600s`,
		body: `{"upgradeSettings":{"strategy":"BLUE_GREEN",` +
			`"blueGreenSettings":{"autoscaledRolloutPolicy":{"waitForDrainDuration":"600s"}}}}`,
		moves: "upgrade.maxSurge upgrade.blueGreen.soak",
	},
	{
		pool: gkeWeb, effect: "No effect",
		edits: `drain.respectPdbOnDelete=true drain.pdbTimeout=600s drain.gracePeriod=90s`,
		body: `{"nodeDrainConfig":{"respectPdbDuringNodePoolDeletion":true,"pdbTimeoutDuration":"600s",` +
			`"graceTerminationDuration":"90s"}}`,
	},
	{
		pool: gkeWeb, effect: "No effect",
		edits: `management.excludeUntilEndOfSupport=true`,
		body:  `{"maintenancePolicy":{"exclusionUntilEndOfSupport":{"enabled":true}}}`,
	},
	{
		pool: gkeTotal, effect: "No effect",
		edits: `autoscaling.consolidationDelay=300s`,
		body:  `{"consolidationDelay":"300s"}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.type=c3-standard-8 machine.diskType=hyperdisk-balanced machine.diskIops=5000 ` +
			`machine.diskThroughput=200`,
		body: `{"machineType":"c3-standard-8","diskType":"hyperdisk-balanced",` +
			`"bootDisk":{"diskType":"hyperdisk-balanced","sizeGb":"100","provisionedIops":"5000",` +
			`"provisionedThroughput":"200"}}`,
	},
	{
		pool: gkeWeb, has: onHyperdisk, effect: "Replaces 6 nodes",
		edits: `machine.diskIops=6000`,
		body: `{"bootDisk":{"diskType":"hyperdisk-balanced","sizeGb":"100","provisionedIops":"6000",` +
			`"provisionedThroughput":"290"}}`,
	},
	{
		pool: gkeWeb, has: onHyperdisk, effect: "Replaces 6 nodes",
		edits: `machine.diskType=pd-ssd`,
		body:  `{"diskType":"pd-ssd"}`,
		moves: "machine.diskIops machine.diskThroughput",
	},
	{
		pool: gkeWeb, has: onHyperdisk, effect: "Replaces 6 nodes",
		edits: `machine.storagePools=projects/p/zones/z/storagePools/b`,
		body:  `{"storagePools":["projects/p/zones/z/storagePools/b"]}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.imageType=UBUNTU_CONTAINERD`,
		body:  `{"imageType":"UBUNTU_CONTAINERD"}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.imageType=CUSTOM_CONTAINERD machine.image=hardened-7 machine.imageProject=acme-images`,
		body:  `{"imageType":"CUSTOM_CONTAINERD","image":"hardened-7","imageProject":"acme-images"}`,
	},
	{
		pool: gkeWeb, has: onWindows, effect: "Replaces 6 nodes",
		edits: `machine.windowsVersion=OS_VERSION_LTSC2022`,
		body:  `{"windowsNodeConfig":{"osVersion":"OS_VERSION_LTSC2022"}}`,
	},
	{
		pool: gkeGPU, effect: "Replaces 3 nodes",
		edits: `machine.accelerators=[{"acceleratorType":"nvidia-l4","acceleratorCount":1,` +
			`"gpuSharingConfig":{"gpuSharingStrategy":"TIME_SHARING","maxSharedClientsPerGpu":4}}]`,
		body: `{"accelerators":[{"acceleratorType":"nvidia-l4","acceleratorCount":"1",` +
			`"gpuSharingConfig":{"gpuSharingStrategy":"TIME_SHARING","maxSharedClientsPerGpu":"4"}}]}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.imageStreaming=true`,
		body:  `{"gcfsConfig":{"enabled":true}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.confidentialNodes.enabled=true`,
		body:  `{"confidentialNodes":{"enabled":true}}`,
	},
	{
		pool: gkeWeb, has: confidential, effect: "Replaces 6 nodes",
		edits: `machine.confidentialNodes.type=SEV_SNP`,
		body:  `{"confidentialNodes":{"enabled":true,"confidentialInstanceType":"SEV_SNP"}}`,
	},
	{
		pool: gkeWeb, effect: "in place",
		edits: `machine.architectureTaint=NONE`,
		body:  `{"taintConfig":{"architectureTaintBehavior":"NONE"}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.loggingVariant=MAX_THROUGHPUT`,
		body:  `{"loggingConfig":{"variantConfig":{"variant":"MAX_THROUGHPUT"}}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.flexStart=true`,
		body:  `{"flexStart":true}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.queuedProvisioning=true`,
		body:  `{"queuedProvisioning":{"enabled":true}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.maxRunDuration=86400s`,
		body:  `{"maxRunDuration":"86400s"}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.sysctls={"net.core.somaxconn":4096}`,
		body:  `{"linuxNodeConfig":{"sysctls":{"net.core.somaxconn":"4096"}}}`,
	},
	{
		pool: gkeWeb, has: onHyperdisk, effect: "Replaces 6 nodes",
		edits: `machine.hugepages.size2m=512 machine.hugepages.size1g=2 ` +
			`machine.hugepages.transparent=TRANSPARENT_HUGEPAGE_ENABLED_NEVER ` +
			`machine.hugepages.defrag=TRANSPARENT_HUGEPAGE_DEFRAG_DEFER`,
		body: `{"linuxNodeConfig":{"hugepages":{"hugepageSize2m":512,"hugepageSize1g":2},` +
			`"transparentHugepageEnabled":"TRANSPARENT_HUGEPAGE_ENABLED_NEVER",` +
			`"transparentHugepageDefrag":"TRANSPARENT_HUGEPAGE_DEFRAG_DEFER"}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.swap.enabled=true machine.swap.bootDiskGib=8 machine.swap.unencrypted=true`,
		body: `{"linuxNodeConfig":{"swapConfig":{"enabled":true,"bootDiskProfile":{"swapSizeGib":"8"},` +
			`"encryptionConfig":{"disabled":true}}}}`,
	},
	{
		pool: gkeWeb, has: swapping, effect: "Replaces 6 nodes",
		edits: `machine.swap.bootDiskPercent=20`,
		body:  `{"linuxNodeConfig":{"swapConfig":{"enabled":true,"bootDiskProfile":{"swapSizePercent":20}}}}`,
	},
	{
		pool: gkeWeb, has: swapping, effect: "Replaces 6 nodes",
		edits: `machine.swap.localSsdGib=50`,
		body: `{"linuxNodeConfig":{"swapConfig":{"enabled":true,` +
			`"ephemeralLocalSsdProfile":{"swapSizeGib":"50"}}}}`,
		moves: "machine.swap.bootDiskPercent",
	},
	{
		pool: gkeWeb, has: swapping, effect: "Replaces 6 nodes",
		edits: `machine.swap.localSsdPercent=5`,
		body: `{"linuxNodeConfig":{"swapConfig":{"enabled":true,` +
			`"ephemeralLocalSsdProfile":{"swapSizePercent":5}}}}`,
		moves: "machine.swap.bootDiskPercent",
	},
	{
		pool: gkeWeb, has: swapping, effect: "Replaces 6 nodes",
		edits: `machine.swap.dedicatedSsds=1`,
		body:  `{"linuxNodeConfig":{"swapConfig":{"enabled":true,"dedicatedLocalSsdProfile":{"diskCount":"1"}}}}`,
		moves: "machine.swap.bootDiskPercent",
	},
	{
		pool: gkeWeb, has: swapping, effect: "Replaces 6 nodes",
		edits: `machine.swap.enabled=false`,
		body:  `{"linuxNodeConfig":{"swapConfig":{"enabled":false}}}`,
		moves: "machine.swap.bootDiskPercent",
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.cgroupMode=CGROUP_MODE_V2 machine.kernel.moduleLoading=ENFORCE_SIGNED_MODULES ` +
			`machine.kernel.dmaEntryLimit=70000 machine.accurateTime=true machine.ioScheduler.system=none ` +
			`machine.ioScheduler.attached=kyber`,
		body: `{"linuxNodeConfig":{"cgroupMode":"CGROUP_MODE_V2",` +
			`"nodeKernelModuleLoading":{"policy":"ENFORCE_SIGNED_MODULES"},` +
			`"nodeVfioConfig":{"dmaEntryLimit":70000},"accurateTimeConfig":{"enablePtpKvmTimeSync":true},` +
			`"diskIoScheduler":{"nodeSystemIoScheduler":"none","nodeAttachedDiskIoScheduler":"kyber"}}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.timeZone=Europe/Paris machine.kernel.overrides={"lruGen":{"enabled":true}} ` +
			`machine.etc.hosts=[{"ip":"10.0.0.9","host":"db"}] machine.etc.resolvConf=[{"key":"options",` +
			`"value":["rotate"]}] machine.etc.resolvedConf=[{"key":"Cache","value":["no"]}]`,
		body: `{"linuxNodeConfig":{"timeZone":"Europe/Paris","kernelOverrides":{"lruGen":{"enabled":true}},` +
			`"additionalEtcHosts":[{"ip":"10.0.0.9","host":"db"}],"additionalEtcResolvConf":[{"key":"options",` +
			`"value":["rotate"]}],"additionalEtcSystemdResolvedConf":[{"key":"Cache","value":["no"]}]}}`,
	},
	{
		pool: gkeWeb, has: withSecrets, effect: "Replaces 6 nodes",
		edits: `machine.initScript.gcsUri=gs://b/new.sh machine.initScript.gcsGeneration=1790000000000002`,
		body: `{"linuxNodeConfig":{"customNodeInit":{"initScript":{"gcsUri":"gs://b/new.sh",` +
			`"gcsGeneration":"1790000000000002","args":["SECRET"]}}}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.initScript.secretUri=projects/1/secrets/init/versions/2`,
		body:  `{"linuxNodeConfig":{"customNodeInit":{"initScript":{"gcpSecretManagerSecretUri":"projects/1/secrets/init/versions/2"}}}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `machine.containerd.writableCgroups=true machine.containerd.registryHosts=[{"server":"docker.io",` +
			`"hosts":[{"host":"https://mirror.example.com"}]}] ` +
			`machine.containerd.privateRegistries={"enabled":true,` +
			`"certificateAuthorityDomainConfig":[{"fqdns":["r.example.com"],` +
			`"gcpSecretManagerCertificateConfig":{"secretUri":"projects/1/secrets/ca/versions/1"}}]}`,
		body: `{"containerdConfig":{"writableCgroups":{"enabled":true},"registryHosts":[{"server":"docker.io",` +
			`"hosts":[{"host":"https://mirror.example.com"}]}],"privateRegistryAccessConfig":{"enabled":true,` +
			`"certificateAuthorityDomainConfig":[{"fqdns":["r.example.com"],` +
			`"gcpSecretManagerCertificateConfig":{"secretUri":"projects/1/secrets/ca/versions/1"}}]}}}`,
	},
	{
		pool: gkeWeb, has: withSecrets, effect: "Replaces 6 nodes",
		edits: `machine.containerd.registryHosts=[{"server":"r","hosts":[{"host":"h","dialTimeout":"9s",` +
			`"header":[{"key":"Authorization","value":["<redacted>"]}]}]}]`,
		body: `{"containerdConfig":{"registryHosts":[{"server":"r","hosts":[{"host":"h","dialTimeout":"9s",` +
			`"header":[{"key":"Authorization","value":["SECRET"]}]}]}]}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `network.private=false`,
		body:  `{"nodeNetworkConfig":{"enablePrivateNodes":false}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `network.gvnic=true`,
		body:  `{"gvnic":{"enabled":true}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `network.fastSocket=true`,
		body:  `{"fastSocket":{"enabled":true}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `network.bandwidthTier=TIER_1`,
		body:  `{"nodeNetworkConfig":{"networkPerformanceConfig":{"totalEgressBandwidthTier":"TIER_1"}}}`,
	},
	{
		pool: gkeWeb, has: multiHomed, effect: "Replaces 6 nodes",
		edits: `network.datapath=MIGRATE_TO_ADVANCED_DATAPATH`,
		body:  `{"nodeNetworkConfig":{"datapathProvider":"MIGRATE_TO_ADVANCED_DATAPATH"}}`,
	},
	{
		pool: gkeWeb, has: multiHomed, effect: "Replaces 6 nodes",
		edits: `network.additionalNodeNetworks=[{"network":"b","subnetwork":"b"}] ` +
			`network.additionalPodNetworks=[{"subnetwork":"b"}]`,
		body: `{"nodeNetworkConfig":{"additionalNodeNetworkConfigs":[{"network":"b","subnetwork":"b"}],` +
			`"additionalPodNetworkConfigs":[{"subnetwork":"b"}]}}`,
	},
	{
		pool: gkeWeb, effect: "Replaces 6 nodes",
		edits: `access.workloadMetadata=GCE_METADATA`,
		body:  `{"workloadMetadataConfig":{"mode":"GCE_METADATA"}}`,
	},
}
