package cli_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// call is a request as the API references describe it. Its path follows the pool's own; ETAG stands for the pool's etag.
type call struct {
	method, suffix, mask, body string
}

var exactEdits = []struct {
	pool, edits, effect string
	calls               []call
	// reads is what `get` must show afterwards; "" is unset.
	reads map[string]string
}{
	{ackBatch, "size=5", "Removes 7 nodes", []call{{"PUT", "", "", `{"scaling_group":{"desired_size":5},"update_nodes":false}`}}, map[string]string{"size": "5"}},
	{ackWeb, "autoscaling.max=4", "Removes 2 nodes", []call{{"PUT", "", "", `{"auto_scaling":{"enable":true,"min_instances":3,"max_instances":4},"update_nodes":false}`}}, map[string]string{"autoscaling.max": "4"}},
	{ackWeb, "autoscaling.enabled=false", "No node is added or removed", []call{{"PUT", "", "", `{"auto_scaling":{"enable":false},"update_nodes":false}`}, {"PUT", "", "", `{"scaling_group":{"desired_size":6},"update_nodes":false}`}}, map[string]string{"size": "6", "autoscaling.max": ""}},
	{ackBatch, "autoscaling.enabled=true autoscaling.min=2 autoscaling.max=30", "12 is within 2-30", []call{{"PUT", "", "", `{"auto_scaling":{"enable":true,"min_instances":2,"max_instances":30},"update_nodes":false}`}}, map[string]string{"autoscaling.min": "2"}},
	{ackBatch, "labels.example.com/tier=a", "in place", []call{{"PUT", "", "", `{"kubernetes_config":{"labels":[{"key":"team","value":"data"},{"key":"workload","value":"batch"},{"key":"example.com/tier","value":"a"}]},"update_nodes":true}`}}, map[string]string{"labels.example.com/tier": "a"}},
	{ackBatch, "--unset labels.team --new-nodes-only", "new nodes only", []call{{"PUT", "", "", `{"kubernetes_config":{"labels":[{"key":"workload","value":"batch"}]},"update_nodes":false}`}}, map[string]string{"labels.team": ""}},
	{ackBatch, "--unset taints.dedicated", "in place", []call{{"PUT", "", "", `{"kubernetes_config":{"taints":[]},"update_nodes":true}`}}, map[string]string{"taints.dedicated": ""}},
	{ackBatch, "taints.dedicated=batch:NoExecute", "in place", []call{{"PUT", "", "", `{"kubernetes_config":{"taints":[{"key":"dedicated","value":"batch","effect":"NoSchedule"},{"key":"dedicated","value":"batch","effect":"NoExecute"}]},"update_nodes":true}`}}, map[string]string{"taints.dedicated": "batch:NoExecute,batch:NoSchedule"}},
	{ackBatch, "machine.type=ecs.g7.4xlarge machine.diskSizeGb=200", "new nodes only", []call{{"PUT", "", "", `{"scaling_group":{"instance_types":["ecs.g7.4xlarge"],"system_disk_size":200},"update_nodes":false}`}}, map[string]string{"machine.type": "ecs.g7.4xlarge"}},
	{ackBatch, "management.autoRepair=false upgrade.maxSurge=2", "No effect", []call{{"PUT", "", "", `{"management":{"enable":true,"auto_repair":false,"auto_repair_policy":{"restart_node":true},"auto_upgrade":false,"auto_upgrade_policy":{"auto_upgrade_kubelet":false},"auto_vul_fix":true,"auto_vul_fix_policy":{"restart_node":false,"vul_level":"asap"},"upgrade_config":{"auto_upgrade":false,"surge":2,"surge_percentage":0,"max_unavailable":1}},"update_nodes":false}`}}, map[string]string{"management.autoRepair": "false"}},
	{ackPlain, "kubelet.evictionHard.memory.available=500Mi", "3 nodes, 1 at a time", []call{{"PUT", "/node_config", "", `{"kubelet_config":{"evictionHard":{"memory.available":"500Mi","nodefs.available":"10%","nodefs.inodesFree":"5%","imagefs.available":"15%"}},"rolling_policy":{"max_parallelism":1}}`}}, map[string]string{"kubelet.evictionHard.nodefs.available": "10%"}},
	{ackPlain, "kubelet.kubeReserved.memory=1Gi --max-parallelism 3", "3 at a time", []call{{"PUT", "/node_config", "", `{"kubelet_config":{"kubeReserved":{"cpu":"40m","memory":"1Gi","pid":"1000"}},"rolling_policy":{"max_parallelism":3}}`}}, map[string]string{"kubelet.kubeReserved.cpu": "40m"}},
	{ackBatch, "version=1.33.3-aliyun.1", "no node is replaced", []call{{"POST", "/upgrade", "", `{"kubernetes_version":"1.33.3-aliyun.1","use_replace":false,"rolling_policy":{"max_parallelism":1,"pause_policy":"NotPause"}}`}}, map[string]string{"version": "1.33.3-aliyun.1"}},

	{gkeWeb, "size=9", "3 x 3 zones", []call{{"POST", ":setSize", "", `{"nodeCount":3}`}}, map[string]string{"size": "9", "sizePerZone": "3"}},
	{gkeWeb, "sizePerZone=0", "Removes 6 nodes", []call{{"POST", ":setSize", "", `{"nodeCount":0}`}}, map[string]string{"size": "0"}},
	{gkeTotal, "autoscaling.max=20", "12 is within 3-20", []call{{"POST", ":setAutoscaling", "", `{"autoscaling":{"enabled":true,"locationPolicy":"ANY","totalMinNodeCount":3,"totalMaxNodeCount":20}}`}}, map[string]string{"autoscaling.max": "20", "autoscaling.maxPerZone": ""}},
	{gkePerZone, "autoscaling.max=6", "Removes 3 nodes", []call{{"POST", ":setAutoscaling", "", `{"autoscaling":{"enabled":true,"locationPolicy":"BALANCED","minNodeCount":1,"maxNodeCount":2}}`}}, map[string]string{"autoscaling.maxPerZone": "2"}},
	{gkePerZone, "autoscaling.min=2 autoscaling.max=20", "whole-pool", []call{{"POST", ":setAutoscaling", "", `{"autoscaling":{"enabled":true,"locationPolicy":"BALANCED","totalMinNodeCount":2,"totalMaxNodeCount":20}}`}}, map[string]string{"autoscaling.maxPerZone": ""}},
	{gkeTotal, "autoscaling.minPerZone=1 autoscaling.maxPerZone=5", "5 x 3 zones", []call{{"POST", ":setAutoscaling", "", `{"autoscaling":{"enabled":true,"locationPolicy":"ANY","minNodeCount":1,"maxNodeCount":5}}`}}, map[string]string{"autoscaling.max": "15"}},
	{gkeTotal, "autoscaling.enabled=false size=9", "Step 2, size: Removes 3 nodes", []call{{"POST", ":setAutoscaling", "", `{"autoscaling":{"enabled":false}}`}, {"POST", ":setSize", "", `{"nodeCount":3}`}}, map[string]string{"autoscaling.enabled": "false"}},
	{gkeWeb, "labels.team=a", "no node is replaced", []call{{"PUT", "", "", `{"labels":{"labels":{"env":"prod","tier":"web","team":"a"}},"etag":"ETAG"}`}}, map[string]string{"labels.team": "a"}},
	{gkeWeb, "--unset labels", "in place", []call{{"PUT", "", "", `{"labels":{"labels":{}},"etag":"ETAG"}`}}, map[string]string{"labels.env": ""}},
	{gkeGPU, "taints.spare:PreferNoSchedule", "in place", []call{{"PUT", "", "", `{"taints":{"taints":[{"key":"nvidia.com/gpu","value":"present","effect":"NO_SCHEDULE"},{"key":"spare","value":"","effect":"PREFER_NO_SCHEDULE"}]},"etag":"ETAG"}`}}, map[string]string{"taints.spare": ":PreferNoSchedule"}},
	{gkeStaging, "management.autoUpgrade=false", "No effect", []call{{"POST", ":setManagement", "", `{"management":{"autoRepair":true,"autoUpgrade":false}}`}}, map[string]string{"management.autoUpgrade": "false"}},
	{gkeWeb, "upgrade.maxSurge=0 upgrade.maxUnavailable=2", "No effect", []call{{"PUT", "", "", `{"upgradeSettings":{"strategy":"SURGE","maxSurge":0,"maxUnavailable":2},"etag":"ETAG"}`}}, map[string]string{"upgrade.maxSurge": "0"}},
	{gkeWeb, "machine.type=n2-standard-16 machine.diskSizeGb=200", "Replaces 6 nodes", []call{{"PUT", "", "", `{"machineType":"n2-standard-16","diskSizeGb":"200","etag":"ETAG"}`}}, map[string]string{"machine.diskSizeGb": "200"}},
	{gkeWeb, "kubelet.pod_pids_limit=4096", "ignores maintenance windows", []call{{"PUT", "", "", `{"kubeletConfig":{"insecureKubeletReadonlyPortEnabled":false,"maxParallelImagePulls":2,"podPidsLimit":"4096"},"etag":"ETAG"}`}}, map[string]string{"kubelet.podPidsLimit": "4096"}},
	{gkeWeb, "version=1.35.6-gke.1310000", "Replaces 6 nodes", []call{{"PUT", "", "", `{"nodeVersion":"1.35.6-gke.1310000","etag":"ETAG"}`}}, map[string]string{"version": "1.35.6-gke.1310000"}},

	{awsFixed, "size=5", "Adds 2 nodes", []call{{"PATCH", "", "autoscaling.max_node_count,autoscaling.min_node_count", `{"autoscaling":{"minNodeCount":5,"maxNodeCount":5},"etag":"ETAG"}`}}, map[string]string{"size": "5", "autoscaling.min": "5"}},
	{awsLegacy, "autoscaling.min=0", "No node is added or removed", []call{{"PATCH", "", "autoscaling.min_node_count", `{"autoscaling":{"minNodeCount":0,"maxNodeCount":5},"etag":"ETAG"}`}}, map[string]string{"autoscaling.min": "0", "size": ""}},
	{awsLegacy, "autoscaling.max=2", "Removes up to 3 nodes", []call{{"PATCH", "", "autoscaling.max_node_count", `{"autoscaling":{"minNodeCount":1,"maxNodeCount":2},"etag":"ETAG"}`}}, map[string]string{"autoscaling.max": "2"}},
	{awsFixed, "autoscaling.max=6", "3 is within 3-6", []call{{"PATCH", "", "autoscaling.max_node_count", `{"autoscaling":{"minNodeCount":3,"maxNodeCount":6},"etag":"ETAG"}`}}, map[string]string{"autoscaling.enabled": "true"}},
	{awsFixed, "annotations.note=a,b", "No effect", []call{{"PATCH", "", "annotations", `{"annotations":{"example.com/owner":"platform","note":"a,b"},"etag":"ETAG"}`}}, map[string]string{"annotations.note": "a,b"}},
	{awsFixed, "labels.team=a machine.type=m5.xlarge machine.diskSizeGb=80", "Replaces 3 nodes", []call{{"PATCH", "", "config.instance_type,config.labels,config.root_volume.size_gib", `{"config":{"labels":{"team":"a"},"instanceType":"m5.xlarge","rootVolume":{"sizeGib":80}},"etag":"ETAG"}`}}, map[string]string{"labels.team": "a"}},
	{awsFixed, "management.autoRepair=false upgrade.maxSurge=2", "No effect", []call{{"PATCH", "", "management.auto_repair,update_settings.surge_settings.max_surge", `{"management":{"autoRepair":false},"updateSettings":{"surgeSettings":{"maxSurge":2}},"etag":"ETAG"}`}}, map[string]string{"management.autoRepair": "false"}},
	{awsFixed, "machine.diskThroughput=250 machine.diskIops=4000", "Replaces 3 nodes", []call{{"PATCH", "", "config.root_volume.iops,config.root_volume.throughput", `{"config":{"rootVolume":{"iops":4000,"throughput":250}},"etag":"ETAG"}`}}, map[string]string{"machine.diskThroughput": "250"}},
	{awsFixed, "machine.diskType=GP2", "only a GP3 volume", []call{{"PATCH", "", "config.root_volume.iops,config.root_volume.throughput,config.root_volume.volume_type", `{"config":{"rootVolume":{"volumeType":"GP2"}},"etag":"ETAG"}`}}, map[string]string{"machine.diskIops": ""}},
	{awsFixed, "machine.tenancy=DEDICATED", "Replaces 3 nodes", []call{{"PATCH", "", "config.instance_placement.tenancy", `{"config":{"instancePlacement":{"tenancy":"DEDICATED"}},"etag":"ETAG"}`}}, map[string]string{"machine.tenancy": "DEDICATED"}},
	{awsFixed, `network.proxy={"secretArn":"arn:aws:secretsmanager:us-west-2:111122223333:secret:proxy","secretVersion":"v1"}`, "Replaces 3 nodes", []call{{"PATCH", "", "config.proxy_config", `{"config":{"proxyConfig":{"secretArn":"arn:aws:secretsmanager:us-west-2:111122223333:secret:proxy","secretVersion":"v1"}},"etag":"ETAG"}`}}, nil},
	{awsFixed, "network.securityGroups=sg-1,sg-2 access.diskKey=arn:aws:kms:us-west-2:111122223333:key/a --unset access.keyPair", "Replaces 3 nodes", []call{{"PATCH", "", "config.root_volume.kms_key_arn,config.security_group_ids,config.ssh_config.ec2_key_pair", `{"config":{"securityGroupIds":["sg-1","sg-2"],"rootVolume":{"kmsKeyArn":"arn:aws:kms:us-west-2:111122223333:key/a"}},"etag":"ETAG"}`}}, map[string]string{"access.keyPair": ""}},
	{awsFixed, "metrics.names=GroupTotalInstances", "No effect", []call{{"PATCH", "", "config.autoscaling_metrics_collection.metrics", `{"config":{"autoscalingMetricsCollection":{"metrics":["GroupTotalInstances"]}},"etag":"ETAG"}`}}, map[string]string{"metrics.granularity": "1Minute"}},
	{awsFixed, "--unset metrics.granularity", "No effect", []call{{"PATCH", "", "config.autoscaling_metrics_collection", `{"etag":"ETAG"}`}}, map[string]string{"metrics.names": ""}},
	{awsLegacy, "version=1.34.1-gke.4700", "Replaces every node", []call{{"PATCH", "", "version", `{"version":"1.34.1-gke.4700","etag":"ETAG"}`}}, map[string]string{"version": "1.34.1-gke.4700"}},

	{vmwareLine, "size=4", "Adds 1 node ", []call{{"PATCH", "", "config.replicas", `{"config":{"replicas":"4"},"etag":"ETAG"}`}}, map[string]string{"size": "4"}},
	{vmwareAuto, "autoscaling.max=12", "within 3-12", []call{{"PATCH", "", "node_pool_autoscaling.max_replicas", `{"nodePoolAutoscaling":{"minReplicas":3,"maxReplicas":12},"etag":"ETAG"}`}}, map[string]string{"autoscaling.max": "12"}},
	{vmwareAuto, "autoscaling.enabled=false", "No node is added or removed", []call{{"PATCH", "", "node_pool_autoscaling", `{"etag":"ETAG"}`}}, map[string]string{"autoscaling.enabled": "false", "size": "4"}},
	{vmwareLine, "autoscaling.enabled=true autoscaling.min=3 autoscaling.max=5", "within 3-5", []call{{"PATCH", "", "node_pool_autoscaling.max_replicas,node_pool_autoscaling.min_replicas", `{"nodePoolAutoscaling":{"minReplicas":3,"maxReplicas":5},"etag":"ETAG"}`}}, map[string]string{"autoscaling.max": "5"}},
	{vmwareLine, "network.loadBalancer=true", "Replaces 3 nodes", []call{{"PATCH", "", "config.enable_load_balancer", `{"config":{"enableLoadBalancer":true},"etag":"ETAG"}`}}, map[string]string{"network.loadBalancer": "true"}},
	{vmwareLine, `machine.vsphere={"datastore":"vsan-02"}`, "Replaces 3 nodes", []call{{"PATCH", "", "config", `{"config":{"cpus":"8","memoryMb":"32768","replicas":"3","imageType":"ubuntu_cgv2","bootDiskSizeGb":"80","labels":{"site":"plant-02"},"vsphereConfig":{"datastore":"vsan-02"}},"etag":"ETAG"}`}}, map[string]string{"machine.vsphere": `{"datastore":"vsan-02"}`}},
	{vmwareLine, "displayName=产线", "No effect", []call{{"PATCH", "", "display_name", `{"displayName":"产线","etag":"ETAG"}`}}, map[string]string{"displayName": "产线"}},
	{vmwareAuto, "--unset effectiveAnnotations.example.com/owner", "No effect", []call{{"PATCH", "", "annotations", `{"etag":"ETAG"}`}}, map[string]string{"annotations.example.com/owner": ""}},
	{vmwareAuto, "machine.cpus=16 machine.memoryMb=32768 labels.a=b taints.c=d:NoSchedule", "spare IP", []call{{"PATCH", "", "config.cpus,config.labels,config.memory_mb,config.taints", `{"config":{"cpus":"16","memoryMb":"32768","labels":{"a":"b"},"taints":[{"key":"c","value":"d","effect":"NO_SCHEDULE"}]},"etag":"ETAG"}`}}, map[string]string{"machine.cpus": "16"}},
	{vmwareLine, "version=1.33.200-gke.70 size=4", "Step 2, version", []call{{"PATCH", "", "config.replicas", `{"config":{"replicas":"4"},"etag":"ETAG"}`}, {"PATCH", "", "on_prem_version", `{"onPremVersion":"1.33.200-gke.70","etag":"ETAG"}`}}, map[string]string{"version": "1.33.200-gke.70"}},
}

func TestEachEditSendsExactlyItsRequestAndUndoRestoresThePool(t *testing.T) {
	skipIfShort(t)
	for _, test := range exactEdits {
		t.Run(test.pool[:strings.Index(test.pool, "/")]+" "+test.edits, func(t *testing.T) {
			c := newCloud(t)
			before := c.settings(test.pool)
			c.set(test.pool, test.edits).exits(0, test.effect, ": done")

			writes := c.Writes()
			equal(t, "number of requests", len(writes), len(test.calls))
			for i, want := range test.calls[:min(len(writes), len(test.calls))] {
				got := writes[i]
				query, err := url.ParseQuery(got.Query)
				must(t, err)
				pool := gjson.Parse(got.Before)
				ending := "/" + pool.Get("nodepool_info.nodepool_id").Str
				if ending == "/" {
					ending = test.pool[strings.LastIndex(test.pool, "/"):]
				}
				if got.Pool != test.pool || got.Method != want.method || !strings.HasSuffix(got.Path, ending+want.suffix) {
					t.Errorf("sent %s %s to %s, want %s …%s", got.Method, got.Path, got.Pool, want.method, ending+want.suffix)
				}
				equal(t, "mask", query.Get("updateMask"), want.mask)
				equalJSON(t, "body", got.Body, strings.ReplaceAll(want.body, "ETAG", pool.Get("etag").Str))
			}
			after := c.settings(test.pool)
			for key, want := range test.reads {
				equal(t, key, after[key], want)
			}

			undo := c.run("undo", c.lastEntry().Get("id").Str, "--yes", "--wait")
			if strings.Contains(test.edits, "version=") {
				if !strings.Contains(undo.err, "cannot be undone") {
					t.Errorf("undo of an upgrade does not explain itself:\n%s%s", undo.out, undo.err)
				}
				return
			}
			undo.exits(0, "reverses entry", "made by")
			restored := c.settings(test.pool)
			for _, settings := range []map[string]string{before, restored} {
				delete(settings, "initialNodeCount") // a resize rewrites it
				if settings["autoscaling.enabled"] == "true" {
					delete(settings, "size")
					delete(settings, "sizePerZone")
				}
			}
			equal(t, "settings after undo", restored, before)
		})
	}
}

func TestRefusedEditsSendNothingAndSayWhatWouldWork(t *testing.T) {
	c := newCloud(t)
	for _, test := range []struct{ pool, edits, says string }{
		{gkeWeb, "size=10", "use 9 or 12"},
		{gkeWeb, "size=", "needs a value"},
		{gkeWeb, "size=-9", "fewer than none"},
		{gkeWeb, "size=3.0", "not a whole number"},
		{gkeWeb, "size=3 size=9", "given twice"},
		{gkeWeb, "--unset size", "cannot be unset"},
		{gkeWeb, "szie=3", "did you mean size?"},
		{gkeWeb, "version=latest", "not a full version"},
		{gkeWeb, "version=-", "not a full version"},
		{gkeWeb, "version=1.99.0-gke.1", "newer than the cluster's"},
		{gkeWeb, "version=1.35.0-gke.1", "is not offered"},
		{gkeWeb, "autoscaling.max=9", "autoscaling is off"},
		{gkeWeb, "autoscaling.enabled=true autoscaling.max=9", "needs both limits"},
		{gkeWeb, "labels.-bad=x", "not a valid key"},
		{gkeWeb, "labels." + strings.Repeat("a", 64) + "=x", "at most 63"},
		{gkeWeb, "labels.Bad_Prefix/a=x", "DNS subdomain"},
		{gkeWeb, "taints.a=b", "has no effect"},
		{gkeWeb, "taints.a=b:Sometimes", "not a taint effect"},
		{gkeWeb, "labels.a=b --new-nodes-only", "existing nodes too"},
		{gkeWeb, "upgrade.maxSurge=60 upgrade.maxUnavailable=41", "1-100"},
		{gkeWeb, "kubelet.cpuCFSQuotaPeriod=100us", "1ms"},
		{gkeWeb, "kubelet.evictionSoft.memory.available=500Mi", "evictionSoftGracePeriod"},
		{gkeWeb, "machine.spot=true", "create-only"},
		{gkePerZone, "size=12", "pooldeck set " + gkePerZone + " autoscaling.min=12"},
		{gkePerZone, "autoscaling.max=10", "use 9 or 12"},
		{gkeTotal, "autoscaling.maxPerZone=4", "give both"},
		{gkeTotal, "autoscaling.min=40", "is above"},
		{"apps-auto/pool-1", "labels.a=b", "Autopilot"},
		{ackWeb, "size=30", "autoscaling.min=30 autoscaling.max=30"},
		{ackBatch, "kubelet.kubeApiQps=51", "0-50"},
		{ackBatch, "kubelet.event_burst=101", "0-100"},
		{ackBatch, "kubelet.cpuManagerPolicy=dynamic", "use none or static"},
		{ackBatch, "kubelet.memoryManagerPolicy=static", "use None or Static"},
		{ackBatch, "kubelet.serializeImagePulls=maybe", "true or false"},
		{ackBatch, "kubelet.kubeReserved.memory=500MB", "no B"},
		{ackBatch, "kubelet.kubeReserved.cpu=9400m", "kubelet"},
		{ackBatch, "kubelet.kubeReserved.ephemeral-storage=200Gi", "ephemeral-storage"},
		{ackBatch, "kubelet.allowedUnsafeSysctls=fs.aio-max-nr", "fs.aio-max-nr"},
		{ackBatch, "kubelet.imageGCLowThresholdPercent=90", "imageGCLowThresholdPercent"},
		{ackBatch, "kubelet.memoryManagerPolicy=Static kubelet.reservedMemories=0:memory=2Gi", "2348Mi"},
		{ackBatch, "kubelet.maxPods=64 --max-parallelism 11", "1-10"},
		{ackBatch, "machine.userData=abc", "read-only"},
		{awsLegacy, "size=3", "autoscaling.min=3"},
		{awsFixed, "kubelet.podPidsLimit=4096", "create-only"},
		{awsFixed, "taints.a=b:NoSchedule", "create-only"},
		{awsFixed, "annotations.a=" + strings.Repeat("x", 256<<10), "256 KiB"},
		{vmwareLine, "kubelet.maxPods=50", "has no kubelet settings"},
		{vmwareLine, "machine.memoryMb=9001", "multiple of 4"},
		{vmwareLine, "machine.cpus=2", "4-1024"},
	} {
		c.set(test.pool, test.edits).exits(2, test.says)
	}
	c.nothingSent()
	equal(t, "journal", c.run("history", "-o", "json").out, "[]\n")
}

func TestAValueThatThePoolHasIsNoChange(t *testing.T) {
	c := newCloud(t)
	for pool, edits := range map[string]string{
		ackBatch:   "size=12 kubelet.kubeReserved.memory=1024Mi kubelet.kubeReserved.cpu=0.2 --unset labels.absent",
		gkePerZone: "autoscaling.min=3 autoscaling.max=30 management.autoRepair=yes kubelet.evictionMaxPodGracePeriod=0",
		awsFixed:   "size=03 annotations.example.com/owner=platform",
		vmwareLine: "machine.cpus=8",
	} {
		c.set(pool, edits).exits(0, "no change")
	}
	c.nothingSent()
}

func TestRiskyEditsWarnOnStandardErrorAndGoAhead(t *testing.T) {
	for _, test := range []struct{ pool, edits, warns string }{
		{ackBatch, "kubelet.evictionHard.nodefs.inodesFree=100Mi", "million"},
		{ackBatch, "kubelet.cpuManagerPolicy=static", "cpu_manager_state"},
		{ackBatch, "kubelet.kubeReserved.memory=500m", "byte"},
		{gkeWeb, "kubelet.cpuCFSQuota=false", "CPU limits"},
		{gkeWeb, "labels.a=b", "Terraform"},
	} {
		t.Run(test.edits, func(t *testing.T) {
			c := newCloud(t)
			if result := c.set(test.pool, test.edits).exits(0); !strings.Contains(result.err, test.warns) {
				t.Errorf("no warning about %q:\n%s", test.warns, result.err)
			}
			c.onlyWrite()
		})
	}
}
