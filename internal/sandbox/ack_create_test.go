package sandbox_test

import "testing"

func TestACKTurnsOnOmittedSwitchesAndIgnoresContainerdInACreate(t *testing.T) {
	c := instant(t)
	cluster, _ := c.prodHZ("batch")
	created := c.ack("POST", cluster+"/nodepools", `{
		"nodepool_info": {"name": "new"},
		"scaling_group": {"instance_charge_type": "PostPaid", "instance_types": ["ecs.g7.xlarge"], "vswitch_ids": ["vsw-1"]},
		"management": {"enable": true, "auto_repair": false},
		"node_config": {"containerd_config": {"maxConcurrentDownloads": 5}}}`).ok()
	c.ack("GET", cluster+"/nodepools/"+created.Get("nodepool_id").Str, "").has(
		"management.auto_repair", "false",
		"management.auto_upgrade", "true",
		"management.auto_vul_fix", "true",
		"management.auto_upgrade_policy.auto_upgrade_kubelet", "true",
		"node_config.containerd_config", "")
}
