package sandbox_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"pooldeck/internal/sandbox"
)

const instanceTypes = "?Action=DescribeInstanceTypes&Version=2014-05-26&InstanceTypes.1=ecs.g7.2xlarge&InstanceTypes.2=no%20such*type~"

func TestACKChecksSignatures(t *testing.T) {
	c := instant(t)
	plain := roundTripper(c.transport.RoundTrip)
	for _, target := range []string{"/api/v1/clusters?name=%E6%95%B0%20x&region_id=", instanceTypes} {
		c.ack("GET", target, "").ok()
		c.alibaba(sandbox.AccessKeyID, "wrong", plain, "GET", target, "").refused(400, `"Code":"SignatureDoesNotMatch"`)
		c.alibaba("stranger", "secret", plain, "GET", target, "").refused(404, "InvalidAccessKeyId.NotFound")
	}
	c.AllowKey("stranger", "secret")
	c.alibaba("stranger", "secret", plain, "POST", "?Action=GetCallerIdentity&Version=2015-04-01", "").ok().has("IdentityType", `"RAMUser"`)
	c.ack("POST", instanceTypes, "").ok().has("InstanceTypes.InstanceType.#.CpuCoreCount", "[8]", "InstanceTypes.InstanceType.0.MemorySize", "32.0")
	if writes := c.Writes(); len(writes) != 0 {
		t.Errorf("RPC reads were logged as writes: %+v", writes)
	}

	_, batch := c.prodHZ("batch")
	altered := roundTripper(func(r *http.Request) (*http.Response, error) {
		r.Body = io.NopCloser(strings.NewReader(`{"scaling_group":{"desired_size":0}}`))
		return plain(r)
	})
	c.alibaba(sandbox.AccessKeyID, sandbox.AccessKeySecret, altered, "PUT", batch, `{"scaling_group":{"desired_size":5}}`).refused(400, "ContentMD5NotMatched")
}

func TestACKListings(t *testing.T) {
	c := instant(t)
	c.ack("GET", "/api/v1/clusters", "").has("clusters.#", "3", "page_info.total_count", "4")
	c.ack("GET", "/api/v1/clusters?page_number=2", "").has("clusters.#.name", `["shop-sg"]`)
	c.ack("GET", "/api/v1/clusters?page_size=50", "").has("clusters.#", "4")
	c.ack("GET", "/regions/cn-shanghai/clusters", "").has("clusters.#.name", `["staging-sh"]`)
	cluster, batch := c.prodHZ("batch")
	c.ack("GET", cluster, "").has("size", "25", "current_version", `"1.33.3-aliyun.1"`)
	c.ack("GET", cluster+"/nodes?pageNumber=2&nodepool_id="+batch[strings.LastIndex(batch, "/")+1:], "").has("nodes.#", "2", "page.total_count", "12")
	c.ack("GET", cluster+"/nodepools/np0", "").refused(404, `"code":"ErrorNodePoolNotFound"`)
	c.ack("GET", "/api/v1/metadata/versions", "").refused(400, "MissingParameter")
	c.ack("GET", "/api/v1/metadata/versions?Region=cn-hangzhou&ClusterType=ManagedKubernetes&KubernetesVersion=1.33.3-aliyun.1", "").has("#", "1")

	c.StartRollout("prod-hz/batch", sandbox.Script{Degrade: true})
	c.ack("GET", batch, "").has("status.failed_nodes", "1", "status.conditions.#", "1")
	c.ack("GET", cluster+"/nodepools", "").has("nodepools.0.status.failed_nodes", "1", "nodepools.0.status.conditions", "")
}

func TestACKModifyMergesObjectsAndReplacesLists(t *testing.T) {
	c := instant(t)
	_, batch := c.prodHZ("batch")
	c.ack("PUT", batch, `{"kubernetes_config":{"labels":[{"key":"a","value":"b"}],"taints":[]},"update_nodes":true}`).ok()
	c.ack("PUT", batch+"/node_config", `{"kubelet_config":{"maxPods":64,"kubeApiQps":9,"clusterDNS":[]}}`).ok()
	c.ack("PUT", batch+"/node_config", `{"kubelet_config":{"maxPods":"64"}}`).refused(400, "maxPods")
	c.ack("PUT", batch+"/node_config", `{"kubelet_config":{},"rolling_policy":{"max_parallelism":11}}`).refused(400, "max_parallelism")
	c.ack("GET", batch, "").has("kubernetes_config.labels", `[{"key":"a","value":"b"}]`, "kubernetes_config.taints", "[]",
		"kubernetes_config.user_data", `"`+sandbox.UserData()+`"`, "node_config.kubelet_configuration", `{"maxPods":64}`, "scaling_group.desired_size", "12")
}

func TestACKEditKeepsAResizeMadeMeanwhile(t *testing.T) {
	c := instant(t)
	_, batch := c.prodHZ("batch")
	c.Next("prod-hz/batch", sandbox.Script{Hold: true})
	c.ack("PUT", batch, `{"kubernetes_config":{"taints":[]}}`).ok()
	c.Resize("prod-hz/batch", 7)
	c.Release("prod-hz/batch")
	c.ack("GET", batch, "").has("kubernetes_config.taints", "[]", "scaling_group.desired_size", "7")
}

func TestACKSizeAndAutoscaling(t *testing.T) {
	c := instant(t)
	_, web := c.prodHZ("web")
	c.ack("PUT", web, `{"scaling_group":{"desired_size":4}}`).refused(400, "InvalidDesiredSizeOrCount.NotNull")
	c.ack("PUT", web, `{"auto_scaling":{"max_instances":5}}`).ok()
	c.ack("GET", web, "").has("status.total_nodes", "5", "scaling_group.desired_size", "")
	c.ack("PUT", web, `{"auto_scaling":{"enable":false}}`).ok()
	c.ack("PUT", web, `{"scaling_group":{"desired_size":0}}`).ok()
	c.ack("POST", web, `{"count":2}`).ok()
	c.Next("prod-hz/web", sandbox.Script{Hold: true})
	c.ack("PUT", web, `{"scaling_group":{"desired_size":10}}`).ok()
	c.ack("GET", web, "").has("status.state", `"scaling"`, "status.serving_nodes", "6", "scaling_group.desired_size", "10")
	c.ack("DELETE", web, "").refused(400, "InvalidNodePoolStatus.Forbidden")
}

func TestACKTasksPauseResumeAndCancel(t *testing.T) {
	c := instant(t)
	cluster, batch := c.prodHZ("batch")
	c.ack("POST", batch+"/upgrade", `{"kubernetes_version":"1.34.1-aliyun.1"}`).refused(400, "cluster's version")
	accepted := c.ack("POST", batch+"/upgrade", `{"kubernetes_version":"1.33.3-aliyun.1","rolling_policy":{"max_parallelism":4,"pause_policy":"EveryBatch"}}`).ok()
	id, pool := accepted.Get("task_id").Str, accepted.Get("nodepool_id")
	const succeeded = `task_result.#(status=="success")#|#`
	c.ack("GET", "/tasks/"+id, "").has("state", `"paused"`, succeeded, "4", "target.id", pool.Raw,
		"task_result.1.data", c.ack("GET", cluster+"/nodes?nodepool_id="+pool.Str, "").Get("nodes.0.instance_id").Raw)
	c.ack("GET", cluster+"/tasks", "").has("tasks.0.task_type", `"nodepool_upgrade"`, "tasks.0.task", "")
	c.ack("GET", cluster+"/tasks?detail=true&target_id="+pool.Str, "").has("tasks.0.task.target.id", pool.Raw)
	c.ack("GET", cluster+"/tasks?target_id=np0", "").has("tasks", "[]")
	c.ack("GET", cluster+"/events?task_id="+id, "").has("events.0.subject", pool.Raw, "events.0.data.reason", `"Paused"`)
	c.ack("POST", "/tasks/"+id+"/resume", "").ok()
	c.ack("GET", "/tasks/"+id, "").has("state", `"paused"`, succeeded, "8")
	c.ack("POST", "/tasks/"+id+"/cancel", "").ok()
	c.ack("GET", "/tasks/"+id, "").has("state", `"canceled"`)
	c.ack("GET", batch, "").has("status.state", `"active"`, "node_components.0.version", `"1.32.7-aliyun.1"`)

	held := c.StartRollout("prod-hz/batch", sandbox.Script{Hold: true, Fail: true})
	c.ack("POST", "/tasks/"+held+"/pause", "").ok()
	c.Release("prod-hz/batch")
	c.ack("GET", "/tasks/"+held, "").has("state", `"paused"`)
	c.ack("POST", "/tasks/"+held+"/resume", "").ok()
	c.ack("GET", "/tasks/"+held, "").has("state", `"fail"`, "error.code", `"NodeNotReady"`, `task_result.#(status=="failed")#|#`, "1")
}

func TestACKCreateRenameAndDelete(t *testing.T) {
	c := instant(t)
	cluster, _ := c.prodHZ("batch")
	const body = `{"nodepool_info":{"name":"new"},"scaling_group":{"instance_charge_type":"PostPaid","instance_types":["ecs.g7.xlarge"],"vswitch_ids":["v"],"desired_size":2}}`
	c.ack("POST", cluster+"/nodepools", strings.Replace(body, "vswitch_ids", "vswitches", 1)).refused(400, "vswitch_ids is required")
	pool := cluster + "/nodepools/" + c.ack("POST", cluster+"/nodepools", body).ok().Get("nodepool_id").Str
	c.ack("PUT", pool, `{"nodepool_info":{"name":"renamed"}}`).ok()
	c.json(c.Raw("prod-hz/renamed")).has("status.serving_nodes", "2")
	c.Next("prod-hz/renamed", sandbox.Script{Hold: true})
	task := c.ack("DELETE", pool+"?force=true", "").ok().Get("task_id").Str
	c.ack("POST", "/tasks/"+task+"/cancel", "").refused(400, "TaskOperationNotSupported")
	c.Release("prod-hz/renamed")
	c.ack("GET", pool, "").refused(404, "ErrorNodePoolNotFound")
}
