package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
	"pooldeck/model/rawjson"
)

func (c *cloud) sentBodies() []string {
	var bodies []string
	for _, write := range c.Writes() {
		bodies = append(bodies, write.Body)
	}
	return bodies
}

func TestOfflineACKNodesAreFailedOnes(t *testing.T) {
	c := newCloud(t)
	c.Next(ackPlain, sandbox.Script{LoseNode: true})
	c.set(ackPlain, "labels.a=b").exits(0)
	equal(t, "the sandbox's counts", gjson.Get(c.Raw(ackPlain), "[status.offline_nodes,status.failed_nodes]").Raw, "[1,0]")

	equal(t, "failed nodes", c.run("get", ackPlain, "-o", "json").exits(0).json().Get("failedNodes").Int(), 1)
	c.run("wait", ackPlain).exits(1, "1 failed node")
	if audit := c.run("audit", "id="+ackPlain); !strings.Contains(audit.out, "failed") {
		t.Errorf("audit is content:\n%s", audit.out)
	}
}

func TestACKsCPUPolicyIsTheKubelets(t *testing.T) {
	c := newCloud(t)
	c.plant(ackPlain, map[string]string{kubernetes + "cpu_policy": `"static"`})
	equal(t, "policy", c.settings(ackPlain)["kubelet.cpuManagerPolicy"], "static")

	c.set(ackPlain, "--unset kubelet.cpuManagerPolicy").exits(0, ": done")
	equal(t, "requests", c.sentBodies(), []string{
		`{"kubelet_config":{"cpuManagerPolicy":"none"},"rolling_policy":{"max_parallelism":1}}`,
		`{"kubernetes_config":{"cpu_policy":"none"},"update_nodes":false}`,
	})
	c.undoLast().exits(0, ": done")
	equal(t, "policy after undo", c.settings(ackPlain)["kubelet.cpuManagerPolicy"], "static")
}

func TestKubeletSettingsInACKsComponentsAreReadAndKept(t *testing.T) {
	c := newCloud(t)
	custom := `{"cpuManagerPolicy":"static","podPidsLimit":"4096","featureGates":"{\"MemoryQoS\":true}"}`
	c.plant(ackPlain, map[string]string{"node_components.0.config.custom_config": custom})
	equal(t, "policy", c.settings(ackPlain)["kubelet.cpuManagerPolicy"], "static")

	c.set(ackPlain, "--unset kubelet.podPidsLimit").exits(2, "node_components")
	c.set(ackPlain, "kubelet.containerLogMaxFiles=7").exits(0, ": done")
	equalJSON(t, "kubelet_config", gjson.Get(c.onlyWrite().Body, "kubelet_config").Raw,
		`{"containerLogMaxFiles":7,"cpuManagerPolicy":"static","podPidsLimit":4096,"featureGates":{"MemoryQoS":true}}`)
}

func TestACKPoolsWithoutAScalingGroupAreNotResized(t *testing.T) {
	for _, kind := range []string{"edge", "lingjun"} {
		c := newCloud(t)
		c.plant(ackPlain, map[string]string{"nodepool_info.type": rawjson.Quote(kind)})
		for _, edits := range []string{"size=5", "machine.type=ecs.g7.large", "autoscaling.enabled=true"} {
			c.set(ackPlain, edits).exits(2, kind+" has no scaling group")
		}
		c.nothingSent()
		c.set(ackPlain, "labels.a=b").exits(0, ": done")
	}
}

func TestACKAutoModePoolsTakeLimitsTypesLabelsAndTaints(t *testing.T) {
	c := newCloud(t)
	c.plant(ackWeb, map[string]string{"auto_mode.enable": "true"})
	for _, edits := range []string{"autoscaling.enabled=false", "machine.diskSizeGb=200", "kubelet.maxPods=30"} {
		c.set(ackWeb, edits).exits(2, "auto mode")
	}
	c.nothingSent()
	c.set(ackWeb, "autoscaling.max=30 machine.type=ecs.g7.xlarge labels.a=b taints.c=d:NoSchedule").exits(0, ": done")
}

func TestACKsPatternsAndDiskCategoriesFollowAnEdit(t *testing.T) {
	c := newCloud(t)
	c.plant(ackPlain, map[string]string{
		group + "instance_types":         "[]",
		group + "instance_patterns":      `[{"cores":4}]`,
		group + "system_disk_categories": `["cloud_essd","cloud_auto"]`,
	})
	before := c.settings(ackPlain)
	c.set(ackPlain, "machine.type=ecs.g7.xlarge machine.diskType=cloud_auto").exits(0, ": done")
	equalJSON(t, "scaling group", gjson.Get(c.onlyWrite().Body, "scaling_group").Raw, `{"instance_types":["ecs.g7.xlarge"],
		"instance_patterns":[],"system_disk_category":"cloud_auto","system_disk_categories":["cloud_auto"]}`)
	c.undoLast().exits(0, ": done")
	equal(t, "settings after undo", c.settings(ackPlain), before)
}

func TestACKTurnsAutoscalingOffBeforeItTakesASize(t *testing.T) {
	const off = `{"auto_scaling":{"enable":false},"update_nodes":false}`
	for edits, size := range map[string]string{"size=4": "4", "size=+2": "8", "": "6"} {
		c := newCloud(t)
		c.set(ackWeb, "autoscaling.enabled=false "+edits).exits(0, ": done")
		equal(t, "requests", c.sentBodies(), []string{off, `{"scaling_group":{"desired_size":` + size + `},"update_nodes":false}`})
	}

	c := newCloud(t)
	c.plant(ackWeb, map[string]string{group + "desired_size": "2"})
	c.Resize(ackWeb, 6)
	c.set(ackWeb, "autoscaling.enabled=false").exits(0, "old desired size of 2", ": done")
	equal(t, "size", c.settings(ackWeb)["size"], "6")
}

func TestASizeWithItsMinimumOnlyRaisesACKsMinimum(t *testing.T) {
	c := newCloud(t)
	c.set(ackWeb, "autoscaling.min=9 size=9").exits(0, "Adds 3 nodes", ": done")
	equalJSON(t, "body", c.onlyWrite().Body,
		`{"auto_scaling":{"enable":true,"min_instances":9,"max_instances":20},"update_nodes":false}`)
	equal(t, "nodes", c.Nodes(ackWeb), 9)
}

func TestACKsManagementRequestUpgradesSomethingAndEchoesNoZeroLimit(t *testing.T) {
	c := newCloud(t)
	c.plant(ackPlain, map[string]string{"management.upgrade_config.max_unavailable": "0"})
	c.set(ackPlain, "management.autoUpgrade=true").exits(0, ": done")
	management := gjson.Get(c.onlyWrite().Body, "management")
	equal(t, "upgrades the kubelet", management.Get("auto_upgrade_policy.auto_upgrade_kubelet").Bool(), true)
	equal(t, "max_unavailable is sent", management.Get("upgrade_config.max_unavailable").Exists(), false)
}

func TestACKsShrinkAndDeleteSayWhatBecomesOfPodsAndInstances(t *testing.T) {
	c := newCloud(t)
	c.run("set", ackBatch, "size=10", "--dry-run").exits(0, "even if its drain fails").omits("Subscription")
	c.run("set", ackWeb, "autoscaling.max=4", "--dry-run").exits(0, "even if its drain fails")
	c.run("set", ackBatch, "size=14", "--dry-run").exits(0).omits("drain")
	c.run("delete", ackBatch, "--dry-run").exits(0, "force=true", "no drain").omits("can stick")
	c.run("delete", ackWeb, "--dry-run").exits(0, "can stick", "autoscaling.min=0")

	c.plant(ackBatch, map[string]string{group + "instance_charge_type": `"PrePaid"`})
	c.run("set", ackBatch, "size=10", "--dry-run").exits(0, "Subscription instances are not released")
	c.run("delete", ackBatch, "--dry-run").exits(0, "Subscription instances are not released")
}

func TestACKsInstanceTypesAreLookedUp(t *testing.T) {
	c := newCloud(t)
	for edits, says := range map[string]string{
		"machine.type=ecs.nope":                     "ecs.nope is not an instance type in cn-hangzhou",
		"machine.type=ecs.g7.xlarg":                 "did you mean ecs.g7.xlarge",
		"machine.type=ecs.r8y.xlarge":               "not offered in cn-hangzhou-h or cn-hangzhou-i",
		"machine.type=ecs.g7.xlarge,ecs.g8y.xlarge": "one architecture",
		"machine.diskType=cloud_efficiency":         "cannot boot from cloud_efficiency",
	} {
		c.set(ackPlain, edits).exits(2, says)
	}
	c.nothingSent()
	c.run("set", ackPlain, "machine.type=ecs.c8y.xlarge", "--dry-run").
		exits(0, "from amd64 to arm64", "not offered in cn-hangzhou-i", "for the other architecture", "Allocatable")
	c.run("set", ackPlain, "machine.type=ecs.g7.2xlarge", "--dry-run").exits(0).omits("cannot tell")

	c.plant(ackPlain, map[string]string{group + "vswitch_ids": `["vsw-unknown"]`})
	c.run("set", ackPlain, "machine.type=ecs.g7.2xlarge", "--dry-run").exits(0, "unchecked", "vsw-unknown")
	c.run("set", ackPlain, "machine.type=ecs.nope", "--dry-run").exits(2, "not an instance type")
}

func TestAuditMendsAnACKPoolThatHasNoAddressLeft(t *testing.T) {
	c := newCloud(t)
	const pool = "shop-sg/promo"
	finding := c.run("audit", "name=promo", "-o", "json").json().Get(`#(fix%"*network.vswitches=*")`)
	fix := strings.Fields(strings.ReplaceAll(finding.Get("fix").Str, "'", ""))
	if len(fix) == 0 {
		t.Fatal("audit proposes no vSwitch")
	}
	c.run(append(fix[1:], "--yes", "--wait")...).exits(0, ": done")
	equal(t, "state", c.run("get", pool, "-o", "json").exits(0).json().Get("state").Str, "RUNNING")
}

func TestTheAccountInUseIsShownWhenKeysOutrankAProfile(t *testing.T) {
	c := newCloud(t)
	profiles := `{"current":"work","profiles":[{"name":"work","access_key_id":"LTAI-other-1234","access_key_secret":"s"}]}`
	t.Setenv("ALIBABA_CLOUD_CONFIG_FILE", writeFile(t, profiles))
	for _, name := range []string{"ACCESS_KEY_ID", "ACCESS_KEY_SECRET"} {
		t.Setenv("ALICLOUD_"+name, os.Getenv("ALIBABA_CLOUD_"+name))
		t.Setenv("ALIBABA_CLOUD_"+name, "")
	}
	c.run("doctor", "--provider", "ack").exits(0, "ALICLOUD_ACCESS_KEY_ID, not profile work")
	c.run("delete", ackBatch, "--dry-run").exits(0, "this is sent as access key", "not profile work")
}

func TestTheRecordedACKPoolCanBeListedEditedAndCloned(t *testing.T) {
	skipIfShort(t)
	samples(t)
	recorded := readFile(t, filepath.Join(samplesFolder, "ack/recorded_node_pool_detail_2022.json"))
	c := newCloud(t)
	c.Mutate(ackPlain, func(raw string) string {
		return rawjson.Put(recorded, "nodepool_info.nodepool_id", gjson.Get(raw, "nodepool_info.nodepool_id").Raw)
	})
	pool := sibling(ackPlain, "nodepoolx")
	equal(t, "listed", c.ids("name=nodepoolx"), []string{"prod-hz/nodepoolx"})

	edits := "tags.team=db network.vswitches=vsw-1 management.autoRepair=true labels.a=b autoscaling.max=6 os.hugepages.enabled=never"
	c.set(pool, edits).exits(0, ": done")
	c.set(pool, "containerd.maxConcurrentDownloads=5").exits(2, "1.6.20")

	for _, how := range []string{"clone", "yaml"} {
		c.run(append([]string{"create", sibling(pool, how), "--yes", "--wait"}, c.sourceFlags(pool, how)...)...).exits(0, ": done")
		made := c.settings(sibling(pool, how))
		for key, want := range meaningful(c.settings(pool)) {
			if key != "size" {
				equal(t, how+" "+key, made[key], want)
			}
		}
	}
	for _, write := range c.Writes() {
		if write.Status != http.StatusOK || strings.Contains(write.Body, "null") {
			t.Errorf("status %d for %s", write.Status, write.Body)
		}
	}
}
