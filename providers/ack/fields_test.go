package ack

import (
	"slices"
	"strings"
	"testing"

	"pooldeck/model/settings"
)

// requestFields are the fields of ModifyClusterNodePool, ModifyNodePoolNodeConfig and UpgradeClusterNodepool
// in version 2015-12-15 of the API, by the object that holds them.
var requestFields = map[string]string{
	"":              "update_nodes concurrency eflo_node_group node_names",
	"nodepool_info": "name resource_group_id",
	"auto_scaling":  "enable min_instances max_instances type is_bond_eip eip_bandwidth eip_internet_charge_type",
	"tee_config":    "tee_enable",
	"kubernetes_config": `cms_enabled cpu_policy labels node_name_mode pre_user_data runtime runtime_version taints
		unschedulable user_data`,
	"management":                     "enable auto_fault_diagnosis auto_repair auto_upgrade auto_vul_fix drift_enabled",
	"management.auto_upgrade_policy": "auto_upgrade_kubelet auto_upgrade_os auto_upgrade_runtime",
	"management.auto_vul_fix_policy": "exclude_packages restart_node vul_level",
	"management.upgrade_config":      "auto_upgrade max_unavailable surge surge_percentage",
	"management.auto_repair_policy": `approval_required auto_repair_policy_id max_parallel_repairing_nodes
		max_unhealthy_nodes_threshold restart_node`,
	"scaling_group": `auto_renew auto_renew_period compensate_with_on_demand data_disks deploymentset_id desired_size
		disk_init image_id image_type instance_charge_type instance_patterns instance_types internet_charge_type
		internet_max_bandwidth_out key_pair login_password multi_az_policy on_demand_base_capacity
		on_demand_percentage_above_base_capacity period period_unit platform private_pool_options.id
		private_pool_options.match_criteria rds_instances resource_pool_options.private_pool_ids
		resource_pool_options.strategy scaling_policy security_group_ids spot_instance_pools spot_instance_remedy
		spot_price_limit spot_strategy system_disk_bursting_enabled system_disk_categories system_disk_category
		system_disk_encrypt_algorithm system_disk_encrypted system_disk_kms_key_id system_disk_performance_level
		system_disk_provisioned_iops system_disk_size system_disk_snapshot_policy_id tags vswitch_ids`,

	"kubelet_config": `allowedUnsafeSysctls clusterDNS containerLogMaxFiles containerLogMaxSize containerLogMaxWorkers
		containerLogMonitorInterval cpuCFSQuota cpuCFSQuotaPeriod cpuManagerPolicy eventBurst eventRecordQPS evictionHard
		evictionSoft evictionSoftGracePeriod featureGates imageGCHighThresholdPercent imageGCLowThresholdPercent
		kubeAPIBurst kubeAPIQPS kubeReserved maxPods memoryManagerPolicy podPidsLimit readOnlyPort registryBurst
		registryPullQPS reservedMemory serializeImagePulls serverTLSBootstrap systemReserved topologyManagerPolicy
		tracing.endpoint tracing.samplingRatePerMillion`,
	"containerd_config": `ignoreImageDefinedVolume insecureRegistries limitCore limitMemLock limitNoFile
		maxConcurrentDownloads registryMirrors`,
	"os_config": "sysctl",
	"os_config.hugepage": `khugepagedAllocSleepMillisecs khugepagedDefrag khugepagedPagesToScan
		khugepagedScanSleepMillisecs transparentDefrag transparentEnabled`,
	"rolling_policy": "max_parallelism max_failed_nodes batch_interval pause_policy",

	"upgrade": "kubernetes_version image_id runtime_type runtime_version use_replace ignore_warning_check",
}

// keyOfField names the key for each field that does not lie at its key's path.
var keyOfField = map[string]string{
	"auto_scaling.enable":           settings.KeyAutoscaling,
	"auto_scaling.min_instances":    settings.KeyMin,
	"auto_scaling.max_instances":    settings.KeyMax,
	"scaling_group.desired_size":    settings.KeySize,
	"upgrade.kubernetes_version":    settings.KeyVersion,
	"upgrade.image_id":              keyImage,
	"upgrade.runtime_type":          keyRuntime,
	"upgrade.runtime_version":       keyRuntimeVersion,
	"upgrade.use_replace":           keyUpgradeMethod,
	"rolling_policy.batch_interval": keyBatchInterval,
	"rolling_policy.pause_policy":   keyPausePolicy,
}

const (
	secret     = "a secret: as an edit it would be kept by the shell's history and the journal"
	deprecated = "deprecated by ACK"
)

var fieldsWithoutKey = map[string]string{
	"update_nodes":                           "set by --new-nodes-only",
	"rolling_policy.max_parallelism":         "set by --max-parallelism",
	"rolling_policy.max_failed_nodes":        "left at 0, so that a rollout stops at its first failed node",
	"upgrade.ignore_warning_check":           "ACK's checks before an upgrade are never skipped",
	"concurrency":                            "writes to one pool go one at a time",
	"node_names":                             "the pool would show a value that its other nodes lack",
	"eflo_node_group":                        "ACK says that it has no effect",
	"kubernetes_config.user_data":            secret,
	"kubernetes_config.pre_user_data":        secret,
	"scaling_group.login_password":           secret,
	"scaling_group.platform":                 deprecated,
	"auto_scaling.type":                      deprecated,
	"auto_scaling.is_bond_eip":               deprecated,
	"auto_scaling.eip_bandwidth":             deprecated,
	"auto_scaling.eip_internet_charge_type":  deprecated,
	"management.upgrade_config.auto_upgrade": "deprecated, and kept in step with management.autoUpgrade",
}

func TestEveryFieldOfAnUpdateCallIsEditableOrHasAReason(t *testing.T) {
	inPool := strings.NewReplacer("kubelet_config", kubeletPath, "containerd_config", containerdPath, "os_config", osPath)
	for object, names := range requestFields {
		for name := range strings.FieldsSeq(names) {
			field := strings.TrimPrefix(object+"."+name, ".")
			isEditable := slices.ContainsFunc(schema.Settings, func(row settings.Setting) bool {
				return row.Access == settings.Editable && (row.Path == inPool.Replace(field) || row.Key == keyOfField[field])
			})
			if reason := fieldsWithoutKey[field]; isEditable == (reason != "") {
				t.Errorf("%s: editable is %v, and the reason is %q", field, isEditable, reason)
			}
		}
	}
	for _, row := range schema.Settings {
		if row.Access == settings.CreateOnly {
			t.Errorf("%s is create-only, although ACK can change every field that has a key", row.Key)
		}
	}
}
