package cli_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/ack"
)

// ackEdit sets one key. The request must hold the wire value at the field, and undo must restore the pool.
type ackEdit struct {
	key, value, field, wire string
	// from is the field's JSON beforehand, for one that the sandbox's pool lacks and that ACK cannot unset.
	from string
}

const (
	group      = "scaling_group."
	kubernetes = "kubernetes_config."
	hugepage   = "os_config.hugepage."
	repair     = "management.auto_repair_policy."
	vulFix     = "management.auto_vul_fix_policy."
)

var ackEdits = []ackEdit{
	{"name", "renamed", "nodepool_info.name", `"renamed"`, ""},
	{"resourceGroup", "rg-2", "nodepool_info.resource_group_id", `"rg-2"`, ""},
	{"network.vswitches", "vsw-1,vsw-2", group + "vswitch_ids", `["vsw-1","vsw-2"]`, ""},
	{"network.zonePolicy", "COST_OPTIMIZED", group + "multi_az_policy", `"COST_OPTIMIZED"`, ""},
	{"network.securityGroups", "sg-1", group + "security_group_ids", `["sg-1"]`, ""},
	{"network.publicBandwidth", "10", group + "internet_max_bandwidth_out", `10`, `5`},
	{"network.publicChargeType", "PayByTraffic", group + "internet_charge_type", `"PayByTraffic"`, `"PayByBandwidth"`},
	{"network.rdsInstances", "rm-1", group + "rds_instances", `["rm-1"]`, ""},
	{"access.keyPair", "ops-2", group + "key_pair", `"ops-2"`, ""},
	{"tags.team", "db", group + "tags", `[{"key":"cost-centre","value":"platform"},{"key":"team","value":"db"}]`, ""},
	{"machine.image", "m-1", group + "image_id", `"m-1"`, ""},
	{"machine.imageType", "AliyunLinux3", group + "image_type", `"AliyunLinux3"`, ""},
	{"machine.instancePatterns", `[{"cores":4}]`, group + "instance_patterns", `[{"cores":4}]`, ""},
	{"machine.runtime", "docker", kubernetes + "runtime", `"docker"`, ""},
	{"machine.runtimeVersion", "2.1.6", kubernetes + "runtime_version", `"2.1.6"`, ""},
	{"machine.cpuPolicy", "static", kubernetes + "cpu_policy", `"static"`, ""},
	{"machine.unschedulable", "true", kubernetes + "unschedulable", `true`, ""},
	{"machine.nodeNameMode", "customized,a,ip,b", kubernetes + "node_name_mode", `"customized,a,ip,b"`, ""},
	{"machine.cloudMonitor", "true", kubernetes + "cms_enabled", `true`, ""},
	{"machine.confidential", "true", "tee_config.tee_enable", `true`, ""},
	{"machine.deploymentSet", "ds-2", group + "deploymentset_id", `"ds-2"`, `"ds-1"`},
	{"machine.diskTypes", "cloud_essd,cloud_auto", group + "system_disk_categories", `["cloud_essd","cloud_auto"]`, ""},
	{"machine.diskPerformanceLevel", "PL0", group + "system_disk_performance_level", `"PL0"`, ""},
	{"machine.diskIops", "3000", group + "system_disk_provisioned_iops", `3000`, ""},
	{"machine.diskBursting", "true", group + "system_disk_bursting_enabled", `true`, ""},
	{"machine.diskEncrypted", "true", group + "system_disk_encrypted", `true`, ""},
	{"machine.diskKmsKey", "k-2", group + "system_disk_kms_key_id", `"k-2"`, `"k-1"`},
	{"machine.diskEncryptionAlgorithm", "aes-256", group + "system_disk_encrypt_algorithm", `"aes-256"`, `"sm4-128"`},
	{"machine.diskSnapshotPolicy", "sp-2", group + "system_disk_snapshot_policy_id", `"sp-2"`, `"sp-1"`},
	{"machine.dataDisks", `[{"size":200}]`, group + "data_disks", `[{"size":200}]`, ""},
	{"machine.diskInit", `[{"disk_name":"d"}]`, group + "disk_init", `[{"disk_name":"d"}]`, ""},
	{"machine.chargeType", "PrePaid", group + "instance_charge_type", `"PrePaid"`, ""},
	{"machine.period", "3", group + "period", `3`, ""},
	{"machine.periodUnit", "Week", group + "period_unit", `"Week"`, ""},
	{"machine.autoRenew", "true", group + "auto_renew", `true`, ""},
	{"machine.autoRenewPeriod", "3", group + "auto_renew_period", `3`, `1`},
	{"machine.spotStrategy", "SpotAsPriceGo", group + "spot_strategy", `"SpotAsPriceGo"`, ""},
	{"machine.spotPriceLimits", `[{"price_limit":"0.4"}]`, group + "spot_price_limit", `[{"price_limit":"0.4"}]`, ""},
	{"machine.spotPools", "3", group + "spot_instance_pools", `3`, `2`},
	{"machine.spotRemedy", "true", group + "spot_instance_remedy", `true`, ""},
	{"machine.onDemandFallback", "true", group + "compensate_with_on_demand", `true`, ""},
	{"machine.onDemandBase", "2", group + "on_demand_base_capacity", `2`, ""},
	{"machine.onDemandPercent", "20", group + "on_demand_percentage_above_base_capacity", `20`, `0`},
	{"machine.scalingPolicy", "recycle", group + "scaling_policy", `"recycle"`, ""},
	{"machine.privatePoolMatch", "Open", group + "private_pool_options.match_criteria", `"Open"`, ""},
	{"machine.privatePoolId", "eap-2", group + "private_pool_options.id", `"eap-2"`, `"eap-1"`},
	{"machine.resourcePoolStrategy", "PrivatePoolFirst", group + "resource_pool_options.strategy", `"PrivatePoolFirst"`, `"None"`},
	{"machine.resourcePoolIds", "eap-1", group + "resource_pool_options.private_pool_ids", `["eap-1"]`, ""},
	{"management.repairRestartsNodes", "false", repair + "restart_node", `false`, ""},
	{"management.repairNeedsApproval", "true", repair + "approval_required", `true`, ""},
	{"management.repairPolicy", "r-2", repair + "auto_repair_policy_id", `"r-2"`, `"r-1"`},
	{"management.repairMaxParallel", "5", repair + "max_parallel_repairing_nodes", `"5"`, `"1"`},
	{"management.repairMaxUnhealthy", "20%", repair + "max_unhealthy_nodes_threshold", `"20%"`, `"10%"`},
	{"management.faultDiagnosis", "true", "management.auto_fault_diagnosis", `true`, ""},
	{"management.drift", "true", "management.drift_enabled", `true`, ""},
	{"management.upgradeKubelet", "true", "management.auto_upgrade_policy.auto_upgrade_kubelet", `true`, ""},
	{"management.upgradeOS", "true", "management.auto_upgrade_policy.auto_upgrade_os", `true`, ""},
	{"management.upgradeRuntime", "true", "management.auto_upgrade_policy.auto_upgrade_runtime", `true`, `false`},
	{"management.fixLevels", "asap,later", vulFix + "vul_level", `"asap,later"`, ""},
	{"management.fixRestartsNodes", "true", vulFix + "restart_node", `true`, ""},
	{"management.fixExcludes", "kernel,glibc", vulFix + "exclude_packages", `"kernel,glibc"`, ""},
	{"upgrade.maxSurgePercent", "25", "management.upgrade_config.surge_percentage", `25`, ""},
	{"containerd.registryMirrors", "docker.io=https://m.example", "containerd_config.registryMirrors", `["docker.io=https://m.example"]`, ""},
	{"containerd.insecureRegistries", "r.example", "containerd_config.insecureRegistries", `["r.example"]`, ""},
	{"containerd.maxConcurrentDownloads", "6", "containerd_config.maxConcurrentDownloads", `6`, ""},
	{"containerd.ignoreImageDefinedVolume", "false", "containerd_config.ignoreImageDefinedVolume", `false`, ""},
	{"containerd.limitCore", "0", "containerd_config.limitCore", `0`, ""},
	{"containerd.limitNoFile", "65536", "containerd_config.limitNoFile", `65536`, ""},
	{"containerd.limitMemLock", "8589934592", "containerd_config.limitMemLock", `8589934592`, ""},
	{"os.sysctls.fs.file-max", "1048576", "os_config.sysctl", `{"fs.file-max":"1048576"}`, ""},
	{"os.hugepages.enabled", "madvise", hugepage + "transparentEnabled", `"madvise"`, ""},
	{"os.hugepages.defrag", "defer", hugepage + "transparentDefrag", `"defer"`, ""},
	{"os.hugepages.khugepagedDefrag", "1", hugepage + "khugepagedDefrag", `1`, ""},
	{"os.hugepages.allocSleep", "100", hugepage + "khugepagedAllocSleepMillisecs", `100`, ""},
	{"os.hugepages.scanSleep", "200", hugepage + "khugepagedScanSleepMillisecs", `200`, ""},
	{"os.hugepages.pagesToScan", "300", hugepage + "khugepagedPagesToScan", `300`, ""},
}

// ackFollowers are the settings that rightly move with another.
var ackFollowers = map[string]string{
	"machine.imageType":        "machine.image",
	"machine.instancePatterns": "machine.type",
	"machine.cpuPolicy":        "kubelet.cpuManagerPolicy",
}

// meaningful leaves out the values that ACK holds in place of "unset".
func meaningful(values map[string]string) map[string]string {
	kept := maps.Clone(values)
	maps.DeleteFunc(kept, func(key, text string) bool {
		return ack.Cloud.Schema.Holds(key, settings.Value{}, settings.Is(text)) && key != "machine.image"
	})
	return kept
}

func TestEachACKSettingIsSentReadBackAndUndoneAndNothingElseMoves(t *testing.T) {
	skipIfShort(t)
	c := newCloud(t)
	id := gjson.Get(c.Raw(ackPlain), "nodepool_info.nodepool_id").Str
	pool := sibling(ackPlain, id)
	c.plant(ackPlain, map[string]string{group + "period": "1", group + "period_unit": `"Month"`})
	original := c.Raw(ackPlain)

	for _, edit := range ackEdits {
		t.Run(edit.key, func(t *testing.T) {
			c := &cloud{Server: c.Server, t: t}
			c.Mutate(ackPlain, func(string) string { return poolBefore(original, edit) })
			c.ResetLog()
			before := c.run("get", pool, "-o", "json").exits(0).json()
			c.set(pool, edit.key+"="+edit.value).exits(0, ": done")

			write := c.onlyWrite()
			equalJSON(t, edit.field, gjson.Get(write.Body, edit.field).Raw, edit.wire)
			isRollout := strings.HasPrefix(edit.key, "os.") || strings.HasPrefix(edit.key, "containerd.")
			equal(t, "sent to node_config", strings.HasSuffix(write.Path, id+"/node_config"), isRollout)
			equal(t, "reaches existing nodes", gjson.Get(write.Body, "update_nodes").Bool(), false)

			after := c.run("get", pool, "-o", "json").exits(0).json()
			was, is := settingsOf(before), settingsOf(after)
			sent, err := ack.Cloud.Schema.Row(edit.key).Parse(edit.key, edit.value)
			must(t, err)
			if !ack.Cloud.Schema.Holds(edit.key, settings.Is(sent), settings.Is(is[edit.key])) {
				t.Errorf("%s reads back as %q", edit.key, is[edit.key])
			}
			for _, key := range []string{edit.key, ackFollowers[edit.key]} {
				delete(was, key)
				delete(is, key)
			}
			equal(t, "other settings", is, was)
			equalJSON(t, "unlisted settings", after.Get("unlisted").Raw, before.Get("unlisted").Raw)

			c.undoLast().exits(0, ": done").omits("cannot be put back")
			restored := c.run("get", pool, "-o", "json").exits(0).json()
			equal(t, "settings after undo", meaningful(settingsOf(restored)), meaningful(settingsOf(before)))
		})
	}
}

func (c *cloud) undoLast() result {
	return c.run("undo", c.lastEntry().Get("id").Str, "--yes", "--wait")
}

func poolBefore(original string, edit ackEdit) string {
	switch {
	case edit.from != "":
		return rawjson.Put(original, edit.field, edit.from)
	case edit.key == "machine.diskIops" || edit.key == "machine.diskBursting":
		return rawjson.Put(original, group+"system_disk_category", `"cloud_auto"`)
	}
	return original
}

func settingsOf(record gjson.Result) map[string]string {
	values := map[string]string{}
	for key, value := range record.Get("settings|@ugly").ForEach {
		values[key.Str] = value.String()
	}
	values["name"] = record.Get("name").Str
	return values
}

func TestTheACKTableTestCoversEveryLaterSetting(t *testing.T) {
	schema := ack.Cloud.Schema
	for _, row := range schema.Settings {
		isStored := row.Access == settings.Editable && row.Path != ""
		isTested := slices.ContainsFunc(ackEdits, func(edit ackEdit) bool { return row.Owns(edit.key) })
		if isStored && !isTested && !slices.Contains(schema.EarlyRows, row.Key) {
			t.Errorf("ackEdits lacks %s", row.Key)
		}
	}
}

func TestACKEditsThatContradictItsRulesAreRefused(t *testing.T) {
	c := newCloud(t)
	var manyLabels []string
	for _, letter := range "abcdefghijklmnopqrstu" {
		manyLabels = append(manyLabels, "labels."+string(letter)+"=x")
	}
	for _, test := range []struct{ edits, says string }{
		{strings.Join(manyLabels, " "), "at most 20 labels"},
		{"labels.example.com/" + strings.Repeat("a", 53) + "=x", "at most 64"},
		{"labels.aliyun-team=x", "starts with aliyun"},
		{"labels.team=aliyun", "starts with aliyun"},
		{"tags.acs:team=x", "ACK sets this itself"},
		{"tags.docs=https://example.com", "https://"},
		{"name=-x", "not a valid name"},
		{"name=web", "already exists"},
		{"--unset network.vswitches", "cannot be unset"},
		{"--unset access.keyPair", "cannot be unset"},
		{"network.vswitches=1,2,3,4,5,6,7,8,9", "1-8"},
		{"machine.dataDisks={}", "list of objects"},
		{"machine.diskPerformanceLevel=PL2", "461 GiB"},
		{"machine.diskIops=100", "cloud_auto"},
		{"machine.diskType=cloud_auto machine.diskTypes=cloud_essd", "make them agree"},
		{`machine.type=ecs.g7.large machine.instancePatterns=[{"cores":2}]`, "not both"},
		{"machine.chargeType=PrePaid", "machine.period"},
		{"machine.chargeType=PrePaid machine.period=5 machine.periodUnit=Week", "1, 2, 3 or 4"},
		{"machine.chargeType=PrePaid machine.period=1 machine.periodUnit=Month machine.spotStrategy=SpotAsPriceGo", "pay-as-you-go"},
		{"machine.spotStrategy=SpotWithPriceLimit", "machine.spotPriceLimits"},
		{"containerd.maxConcurrentDownloads=21", "1-20"},
		{"os.sysctls.swappiness=1", "not a sysctl"},
		{"upgrade.pausePolicy=FirstBatch", "this edit has none"},
		{"machine.image=m-1 upgrade.method=in-place", "replace-disk"},
	} {
		c.set(ackPlain, test.edits).exits(2, test.says)
	}
	c.nothingSent()
	c.set(ackPlain, strings.Join(manyLabels[:20], " ")).exits(0)
}

func TestUndoSaysWhatACKCannotUnset(t *testing.T) {
	c := newCloud(t)
	c.set(ackPlain, "machine.deploymentSet=ds-1").exits(0, "no way to unset machine.deploymentSet")
	c.undoLast().exits(2, "machine.deploymentSet cannot be put back")
	c.onlyWrite()
}

func TestACKReplacesSystemDisksOnlyWhenAsked(t *testing.T) {
	c := newCloud(t)
	const edits = "machine.image=m-1 upgrade.method=replace-disk upgrade.batchInterval=5"
	review := c.run(append([]string{"set", ackPlain, "--dry-run", "-o", "json"}, strings.Fields(edits)...)...).exits(0).json()
	equal(t, "dangers", review.Get("dangers.#.rule|@ugly").Raw, `["data-loss","replace-nodes"]`)

	c.set(ackPlain, edits).exits(0, "disruption budgets for 30 minutes", ": done")
	writes := c.Writes()
	equal(t, "requests", len(writes), 2)
	equalJSON(t, "upgrade", writes[1].Body, `{"image_id":"m-1","runtime_type":"containerd","runtime_version":"2.1.5",
		"use_replace":true,"rolling_policy":{"max_parallelism":1,"pause_policy":"NotPause","batch_interval":5}}`)

	c.ResetLog()
	c.undoLast().exits(0, "new nodes only")
	equal(t, "undo replaces disks", strings.HasSuffix(c.onlyWrite().Path, "/upgrade"), false)
}

func TestAStoppedDiskReplacementResumesAsOne(t *testing.T) {
	c := newCloud(t)
	c.Next(ackBatch, sandbox.Script{Fail: true})
	c.set(ackBatch, "version=1.33.3-aliyun.1 upgrade.method=replace-disk").exits(1)
	c.run("rollout", "resume", ackBatch, "--yes", "--wait").exits(0, ": done")
	bodies := c.sentBodies()
	equal(t, "requests", bodies, []string{bodies[0], bodies[0]})
	c.run("wait", ackBatch).exits(0)
}

func TestARenamedACKPoolKeepsItsHistoryAndItsProtection(t *testing.T) {
	c := newCloud(t)
	for _, deletion := range []string{"PREVENT", "ABANDON"} {
		c.configure("policies: [{match: name=batch, deletion: " + deletion + "}]")
		c.set(ackBatch, "name=jobs").exits(2, "would not protect it as jobs")
	}
	c.nothingSent()

	c.prevent("cluster=prod-hz")
	snapshot := writeFile(t, c.run("list", "-o", "json", "cluster=prod-hz").exits(0).out)
	c.set(ackBatch, "size=10").exits(0)
	resize := c.lastEntry().Get("id").Str
	c.set(ackBatch, "name=jobs labels.a=b").exits(0, ": done")
	renamed := sibling(ackBatch, "jobs")
	c.run("wait", renamed).exits(0)
	c.run("delete", renamed, "--yes").exits(2, "PREVENT")
	c.run("diff", "--since", snapshot, "cluster=prod-hz").exits(4, "prod-hz/batch → prod-hz/jobs").omits("name batch")
	c.run("undo", resize, "--yes", "--wait").exits(0, ": done")
	equal(t, "size", c.settings(renamed)["size"], "12")
}
