package ack

import "pooldeck/model/settings"

func managementRows() []settings.Setting {
	const (
		repair  = "management.auto_repair_policy."
		fix     = "management.auto_vul_fix_policy."
		upgrade = "management.upgrade_config."
	)
	return settings.Rows(settings.GroupManagement, callManagement, settings.NoEffect, []settings.Setting{
		{Key: keyManaged, Path: "management.enable", Kind: settings.Bool, Implied: "false",
			Help: "Whether ACK manages the pool. The other management settings need it."},
		{Key: settings.KeyAutoRepair, Path: "management.auto_repair", Kind: settings.Bool, Default: "true",
			Implied: "false", Help: "Whether unhealthy nodes are repaired."},
		{Key: "management.repairRestartsNodes", Path: repair + "restart_node", Kind: settings.Bool, Default: "true",
			Help: "Whether a repair may restart a node."},
		{Key: "management.repairNeedsApproval", Path: repair + "approval_required", Kind: settings.Bool,
			Help: "Whether a repair waits for approval."},
		{Key: "management.repairPolicy", Path: repair + "auto_repair_policy_id", Required: true,
			Help: "ID of the repair policy."},
		{Key: "management.repairMaxParallel", Path: repair + "max_parallel_repairing_nodes", Required: true,
			Help: "Most nodes repaired at once, as a number or a percentage."},
		{Key: "management.repairMaxUnhealthy", Path: repair + "max_unhealthy_nodes_threshold", Required: true,
			Help: "Threshold of unhealthy nodes for repairs, as a number or a percentage."},
		{Key: "management.faultDiagnosis", Path: "management.auto_fault_diagnosis", Kind: settings.Bool,
			Help: "Whether ECS faults are detected, for repair."},
		{Key: "management.drift", Path: "management.drift_enabled", Kind: settings.Bool, Help: "ACK's drift_enabled switch."},
		{Key: keyAutoUpgrade, Path: "management.auto_upgrade", Kind: settings.Bool, Implied: "false",
			Help: "Whether ACK upgrades the nodes."},
		{Key: keyUpgradeKubelet, Path: upgradeKubeletPath, Kind: settings.Bool, Help: "Whether that covers the kubelet."},
		// ACK's replies are not specified to hold the next two, so a write is not held to them.
		{Key: keyUpgradeOS, Path: upgradePolicyPath + ".auto_upgrade_os", Kind: settings.Bool, Drifts: true,
			Help: "Whether it covers the operating system. ACK may not show it."},
		{Key: keyUpgradeRuntime, Path: upgradePolicyPath + ".auto_upgrade_runtime", Kind: settings.Bool, Drifts: true,
			Required: true, Help: "Whether it covers the container runtime. ACK may not show it."},
		{Key: keyAutoFix, Path: "management.auto_vul_fix", Kind: settings.Bool, Implied: "false",
			Help: "Whether ACK patches vulnerabilities."},
		{Key: "management.fixLevels", Path: fix + "vul_level", Required: true,
			Help: "Urgencies that are patched, separated by commas: asap, later and nntf."},
		{Key: "management.fixRestartsNodes", Path: fix + "restart_node", Kind: settings.Bool,
			Help: "Whether a patch may restart a node."},
		{Key: "management.fixExcludes", Path: fix + "exclude_packages", Default: "kernel",
			Help: "Packages that are never patched."},
		{Key: "upgrade.maxSurge", Path: upgrade + "surge", Kind: settings.Int, Unit: "nodes", Implied: "0",
			Range: between(0, 1000), Help: "Extra nodes during a managed upgrade."},
		{Key: "upgrade.maxSurgePercent", Path: upgrade + "surge_percentage", Kind: settings.Int, Unit: "%",
			ZeroIsUnset: true, Range: between(0, 100), Help: "The same as a share of the pool, in place of upgrade.maxSurge."},
		{Key: keyMaxUnavailable, Path: upgrade + "max_unavailable", Kind: settings.Int, Unit: "nodes", Required: true,
			ZeroIsUnset: true, Range: between(1, 1000), Help: "Nodes that may be down during a managed upgrade."},
	}...)
}
