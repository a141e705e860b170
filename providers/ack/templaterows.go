package ack

import "pooldeck/model/settings"

const (
	keyPatterns       = "machine.instancePatterns"
	keyImageType      = "machine.imageType"
	keyImage          = "machine.image"
	keyRuntime        = "machine.runtime"
	keyRuntimeVersion = "machine.runtimeVersion"
	keyCPUPolicy      = "machine.cpuPolicy"

	keyDiskTypes    = "machine.diskTypes"
	keyDiskLevel    = "machine.diskPerformanceLevel"
	keyDiskIOPS     = "machine.diskIops"
	keyDiskBursting = "machine.diskBursting"
	keyDataDisks    = "machine.dataDisks"

	keyChargeType    = "machine.chargeType"
	keyPeriod        = "machine.period"
	keyPeriodUnit    = "machine.periodUnit"
	keySpotStrategy  = "machine.spotStrategy"
	keySpotPrices    = "machine.spotPriceLimits"
	keyScalingPolicy = "machine.scalingPolicy"

	keyVSwitches  = "network.vswitches"
	keyZonePolicy = "network.zonePolicy"
	keyKeyPair    = "access.keyPair"
	keyPassword   = "access.password"

	subscription       = "PrePaid"
	payAsYouGo         = "PostPaid"
	noSpot             = "NoSpot"
	spotWithPriceLimit = "SpotWithPriceLimit"
	mostVSwitches      = 8
)

func machineRows() []settings.Setting {
	return settings.Rows(settings.GroupMachine, callTemplate, settings.NewNodesOnly, []settings.Setting{
		{Key: settings.KeyVersion, Kind: settings.Version, Check: settings.FullVersion("1.33.3-aliyun.1"), Required: true,
			Call: callVersion, Effect: settings.KubeletRestart,
			Help: "Version of the kubelet. The only target is the cluster's version."},
		{Key: settings.KeyMachineType, Aliases: []settings.Alias{{Key: "machine.types"}, {Key: "instanceTypes"}},
			Path: "scaling_group.instance_types", Codec: commaList, Check: checkInstanceTypes, Required: true,
			Help: "ECS instance types, separated by commas, the preferred one first."},
		{Key: keyPatterns, Path: "scaling_group.instance_patterns", Kind: settings.JSON, ServerAddsFields: true,
			Check: checkObjects(10), Help: "Attributes that instance types are chosen by, in place of machine.type."},
		{Key: keyImageType, Path: "scaling_group.image_type", Required: true,
			Help: "Operating system family, such as AliyunLinux3."},
		{Key: keyImage, Path: "scaling_group.image_id", Required: true, ServerFills: true,
			Help: "Image of the nodes. upgrade.method brings it to existing ones."},
		{Key: keyRuntime, Path: "kubernetes_config.runtime", Required: true, Help: "Container runtime."},
		{Key: keyRuntimeVersion, Path: "kubernetes_config.runtime_version", Required: true,
			Help: "Version of the container runtime. upgrade.method brings it to existing nodes."},
		{Key: keyCPUPolicy, Path: "kubernetes_config.cpu_policy", Choices: []string{"none", "static"}, Default: "none",
			Call: callCPUPolicy, Help: "CPU policy that nodes join with, unless kubelet.cpuManagerPolicy is set."},
		{Key: "machine.unschedulable", Aliases: []settings.Alias{{Key: "unschedulable"}},
			Path: "kubernetes_config.unschedulable", Kind: settings.Bool, Help: "Whether nodes join cordoned."},
		{Key: "machine.nodeNameMode", Path: "kubernetes_config.node_name_mode", Required: true,
			Help: "How nodes are named, such as customized,PREFIX,ip,SUFFIX."},
		{Key: "machine.cloudMonitor", Path: "kubernetes_config.cms_enabled", Kind: settings.Bool,
			Help: "Whether nodes get the CloudMonitor agent."},
		{Key: "machine.confidential", Path: "tee_config.tee_enable", Kind: settings.Bool,
			Help: "Whether nodes are set up for confidential computing."},
		{Key: "machine.deploymentSet", Path: "scaling_group.deploymentset_id", Required: true,
			Help: "ID of the deployment set that spreads the instances over hosts."},
		{Key: "machine.userData", Path: "kubernetes_config.user_data", Secret: true, Access: settings.ReadOnly,
			Help: "Script run after a node joins. It is never shown; --like copies it."},
		{Key: "machine.preUserData", Path: "kubernetes_config.pre_user_data", Secret: true, Access: settings.ReadOnly,
			Help: "Script run before a node joins. It is never shown; --like copies it."},
	}...)
}

func diskRows() []settings.Setting {
	const disk = "scaling_group.system_disk_"
	return settings.Rows(settings.GroupMachine, callTemplate, settings.NewNodesOnly, []settings.Setting{
		{Key: settings.KeyDiskSize, Path: disk + "size", Kind: settings.Int, Unit: "GiB", Required: true,
			Range: between(20, 2048), Help: "System disk size."},
		{Key: settings.KeyDiskType, Path: disk + "category", Required: true,
			Help: "System disk category, such as cloud_essd."},
		{Key: keyDiskTypes, Path: disk + "categories", Kind: settings.List,
			Help: "System disk categories to try in turn. The first is machine.diskType."},
		{Key: keyDiskLevel, Path: disk + "performance_level", Choices: []string{"PL0", "PL1", "PL2", "PL3"},
			Required: true, Help: "Performance level of a cloud_essd system disk."},
		{Key: keyDiskIOPS, Path: disk + "provisioned_iops", Kind: settings.Int, Range: between(0, 50000),
			Help: "IOPS of a cloud_auto system disk beyond its baseline."},
		{Key: keyDiskBursting, Path: disk + "bursting_enabled", Kind: settings.Bool,
			Help: "Whether a cloud_auto system disk may burst."},
		{Key: "machine.diskEncrypted", Path: disk + "encrypted", Kind: settings.Bool,
			Help: "Whether the system disk is encrypted."},
		{Key: "machine.diskKmsKey", Path: disk + "kms_key_id", Required: true, Help: "ID of the KMS key that encrypts it."},
		{Key: "machine.diskEncryptionAlgorithm", Path: disk + "encrypt_algorithm", Required: true,
			Help: "Algorithm that encrypts it, such as aes-256."},
		{Key: "machine.diskSnapshotPolicy", Path: disk + "snapshot_policy_id", Required: true,
			Help: "ID of the system disk's snapshot policy."},
		{Key: keyDataDisks, Path: "scaling_group.data_disks", Kind: settings.JSON, ServerAddsFields: true,
			Check: checkObjects(10), Help: `Further disks on each node, such as [{"category":"cloud_essd","size":200}].`},
		{Key: "machine.diskInit", Path: "scaling_group.disk_init", Kind: settings.JSON, ServerAddsFields: true,
			Check: checkObjects(unlimited), Help: "How block devices are formatted and mounted."},
	}...)
}

func billingRows() []settings.Setting {
	const group = "scaling_group."
	return settings.Rows("Billing and Spot", callTemplate, settings.NewNodesOnly, []settings.Setting{
		{Key: keyChargeType, Path: group + "instance_charge_type", Choices: []string{payAsYouGo, subscription},
			Required: true, Help: "Pay as you go, or by subscription."},
		{Key: keyPeriod, Path: group + "period", Kind: settings.Int, ZeroIsUnset: true, Required: true,
			Range: between(1, 60), Help: "Length of a subscription."},
		{Key: keyPeriodUnit, Path: group + "period_unit", Choices: []string{"Month", "Week"}, AnyCase: true,
			Required: true, Help: "Unit of that length."},
		{Key: "machine.autoRenew", Path: group + "auto_renew", Kind: settings.Bool, Help: "Whether subscriptions renew."},
		{Key: "machine.autoRenewPeriod", Path: group + "auto_renew_period", Kind: settings.Int, ZeroIsUnset: true,
			Required: true, Range: between(1, 60), Help: "Length of each renewal."},
		{Key: keySpotStrategy, Path: group + "spot_strategy", Default: noSpot,
			Choices: []string{noSpot, "SpotAsPriceGo", spotWithPriceLimit}, Help: "NoSpot, or how Spot instances are bid for."},
		{Key: keySpotPrices, Path: group + "spot_price_limit", Kind: settings.JSON, Check: checkObjects(unlimited),
			Help: `Highest hourly prices, such as [{"instance_type":"ecs.g7.xlarge","price_limit":"0.4"}].`},
		{Key: "machine.spotPools", Path: group + "spot_instance_pools", Kind: settings.Int, ZeroIsUnset: true,
			Required: true, Range: between(1, 10), Help: "How many of the cheapest types Spot instances are spread over."},
		{Key: "machine.spotRemedy", Path: group + "spot_instance_remedy", Kind: settings.Bool,
			Help: "Whether a Spot instance is replaced as soon as it gets notice."},
		{Key: "machine.onDemandFallback", Path: group + "compensate_with_on_demand", Kind: settings.Bool,
			Help: "Whether pay-as-you-go instances make up for missing Spot ones, under COST_OPTIMIZED."},
		{Key: "machine.onDemandBase", Path: group + "on_demand_base_capacity", Kind: settings.Int,
			Range: between(0, 1000), Help: "Pay-as-you-go instances made before any Spot one."},
		{Key: "machine.onDemandPercent", Path: group + "on_demand_percentage_above_base_capacity", Kind: settings.Int,
			Unit: "%", Required: true, Range: between(0, 100), Help: "Share of pay-as-you-go instances beyond that base."},
		{Key: keyScalingPolicy, Path: group + "scaling_policy", Choices: []string{"release", "recycle"},
			Default: "release", Effect: settings.NoEffect, Help: "Whether a shrink releases instances or only stops them."},
		{Key: "machine.privatePoolMatch", Path: group + "private_pool_options.match_criteria", Default: "None",
			Choices: []string{"None", "Open", "Target"}, Help: "Which reserved capacity instances use."},
		{Key: "machine.privatePoolId", Path: group + "private_pool_options.id", Required: true,
			Help: "The reserved capacity for Target."},
		{Key: "machine.resourcePoolStrategy", Path: group + "resource_pool_options.strategy", Required: true,
			Help: "How pay-as-you-go instances choose between reserved and public capacity."},
		{Key: "machine.resourcePoolIds", Path: group + "resource_pool_options.private_pool_ids", Kind: settings.List,
			Help: "The reserved capacity for that strategy."},
	}...)
}

func networkRows() []settings.Setting {
	const group = "scaling_group."
	return settings.Rows(settings.GroupNetwork, callTemplate, settings.NewNodesOnly, []settings.Setting{
		{Key: keyVSwitches, Aliases: []settings.Alias{{Key: "vswitchIds"}}, Path: group + "vswitch_ids",
			Kind: settings.List, Required: true, Check: checkVSwitches, Help: "vSwitches of the nodes, and so their zones."},
		{Key: keyZonePolicy, Path: group + "multi_az_policy", Choices: []string{"PRIORITY", "BALANCE", "COST_OPTIMIZED"},
			AnyCase: true, Default: "PRIORITY", Help: "How zones are chosen for new nodes, and nodes for a shrink."},
		{Key: "network.securityGroups", Path: group + "security_group_ids", Kind: settings.List, Required: true,
			Help: "Security groups of the nodes."},
		{Key: "network.publicBandwidth", Path: group + "internet_max_bandwidth_out", Kind: settings.Int, Unit: "Mbit/s",
			ZeroIsUnset: true, Required: true, Range: between(1, 100), Help: "Outbound bandwidth of a public address."},
		{Key: "network.publicChargeType", Path: group + "internet_charge_type", Required: true,
			Choices: []string{"PayByTraffic", "PayByBandwidth"}, Help: "How a public address is billed."},
		{Key: "network.rdsInstances", Path: group + "rds_instances", Kind: settings.List,
			Help: "RDS instances whose allowlists get the nodes' addresses."},
		{Key: keyKeyPair, Path: group + "key_pair", Required: true, Help: "Name of the key pair for SSH."},
		{Key: keyPassword, Path: group + "login_password", Secret: true, Access: settings.ReadOnly,
			Help: "Login password. It is never shown or copied."},
	}...)
}
