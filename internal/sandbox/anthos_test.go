package sandbox_test

import (
	"strings"
	"testing"

	"pooldeck/internal/sandbox"
)

func TestAWSPatchFollowsItsMask(t *testing.T) {
	c := instant(t)
	legacy := awsPools + "/legacy"
	before := c.get(legacy)
	if strings.Contains(before.Get("name").Str, "acme") {
		t.Errorf("the name should carry the project's number: %s", before.Get("name"))
	}
	const body = `{"autoscaling":{"minNodeCount":2,"maxNodeCount":9},"version":"ignored"}`
	c.google("PATCH", legacy, body).refused(400, "update_mask")
	c.google("PATCH", legacy+"?updateMask=config.taints", "{}").refused(400, "config.taints")
	c.google("PATCH", legacy+"?updateMask=autoscaling.max_node_count", "{}").refused(400, "at least 1")
	c.google("PATCH", legacy+"?updateMask=annotations", `{"etag":"old"}`).refused(409, "ABORTED")
	c.google("PATCH", legacy+"?updateMask=autoscaling.max_node_count&validateOnly=True", body).ok()
	c.get(legacy).has("etag", before.Get("etag").Raw, "autoscaling.maxNodeCount", "5")
	if last := c.Requests()[5]; last.Method != "PATCH" || last.Write {
		t.Errorf("validateOnly was logged as %+v", last)
	}

	c.google("PATCH", legacy+"?updateMask=autoscaling.max_node_count,config.labels", body).ok().has("done", "true")
	c.get(legacy).has("autoscaling", `{"minNodeCount":1,"maxNodeCount":9}`, "config.labels", "", "version", before.Get("version").Raw)
	c.google("DELETE", legacy+"?etag="+before.Get("etag").Str, "").refused(409, "ABORTED")
}

func TestAWSFailedUpdateDegradesUntilRolledBack(t *testing.T) {
	c := instant(t)
	c.Next("aws-west/fixed", sandbox.Script{Fail: true})
	name := c.google("PATCH", awsPools+"/fixed?updateMask=config.instance_type", `{"config":{"instanceType":"c5.large"}}`).ok().Get("name").Str
	c.get("/v1/"+name).has("done", "true", "error.code", "9")
	c.get(awsPools+"/fixed").has("state", `"DEGRADED"`, "errors.#", "1", "config.instanceType", `"c5.large"`)
	c.google("POST", awsPools+"/fixed:rollback", `{"respectPdb":true}`).ok()
	c.get(awsPools+"/fixed").has("state", `"RUNNING"`, "errors", "", "config.instanceType", `"m5.large"`)
}

func TestAWSCreateNeedsItsRequiredFields(t *testing.T) {
	c := instant(t)
	version := c.get(locations + "us-west1/awsServerConfig").Get("validVersions.1.version").Raw
	body := `{"version":` + version + `,"subnetId":"s","autoscaling":{"maxNodeCount":2},"maxPodsConstraint":{"maxPodsPerNode":"64"},` +
		`"config":{"iamInstanceProfile":"p","configEncryption":{"kmsKeyArn":"k"}}}`
	c.google("POST", awsPools+"?awsNodePoolId=new", strings.Replace(body, `"subnetId":"s",`, "", 1)).refused(400, "subnetId")
	c.google("POST", awsPools+"?awsNodePoolId=new", body).ok()
	c.google("POST", awsPools+"?awsNodePoolId=new", body).refused(409, "ALREADY_EXISTS")
	c.get(awsPools+"/new").has("state", `"RUNNING"`, "config.instanceType", `"m5.large"`)
	c.google("DELETE", awsPools+"/new", "").ok()
	c.google("DELETE", awsPools+"/new", "").refused(404, "NOT_FOUND")
}

func TestVMwarePatch(t *testing.T) {
	c := instant(t)
	line := vmPools + "/line"
	c.google("PATCH", line, `{"displayName":"","config":{"replicas":"5"}}`).ok()
	c.get(line).has("displayName", `"plant-02 line"`, "config.cpus", `"8"`, "config.replicas", `"5"`, "status.versions.versions.0.count", `"5"`)
	c.google("PATCH", line+"?updateMask=config.cpus", `{"config":{"cpus":"2"}}`).refused(400, "at least 4")
	query := locations + "us-east1/vmwareClusters:queryVersionConfig?upgradeConfig.clusterName="
	c.google("POST", query+"plant-02", "").refused(400, "full resource name")
	version := c.google("POST", query+"projects/acme-platform/locations/us-east1/vmwareClusters/plant-02", "").ok().Get("versions.#(isInstalled==true).version").Raw
	c.google("PATCH", line+"?updateMask=on_prem_version,display_name", `{"onPremVersion":`+version+`}`).refused(400, "together")
	c.google("PATCH", vmPools+"/burst?updateMask=node_pool_autoscaling.min_replicas,node_pool_autoscaling.max_replicas", "{}").ok()
	c.get(vmPools+"/burst").has("nodePoolAutoscaling", "")
	c.google("POST", vmPools+"?vmwareNodePoolId=new", `{"config":{"replicas":"3"}}`).refused(400, "image_type")
	c.google("POST", vmPools+"?vmwareNodePoolId=new", `{"config":{"replicas":"3","imageType":"cos"}}`).ok().has("response.config.memoryMb", `"8192"`)
}

func TestVMwareCancelsOnlyRollouts(t *testing.T) {
	c := instant(t)
	c.Next("plant-02/burst", sandbox.Script{Hold: true})
	resize := c.google("PATCH", vmPools+"/burst?updateMask=config.replicas", `{"config":{"replicas":"8"}}`).ok().Get("name").Str
	c.google("POST", "/v1/"+resize+":cancel", "{}").refused(501, "UNIMPLEMENTED")

	rollout := locations + "us-east1/operations/" + c.StartRollout("plant-02/line", sandbox.Script{Hold: true})
	c.get(vmPools+"/line").has("state", `"RECONCILING"`, "reconciling", "true")
	c.get(rollout).has(`metadata.progress.stages.1.metrics.#(metric=="NODES_UPGRADED").intValue`, `"1"`, "done", "")
	c.google("POST", rollout+":cancel", "{}").ok()
	c.get(rollout).has("metadata.requestedCancellation", "true", "done", "true", "error.code", "1")
}

func TestOperationsAreAnsweredByLocation(t *testing.T) {
	c := start(t, sandbox.Options{})
	for location, mark := range map[string]string{"-": "targetLink", "europe-west1": "metadata.statusDetail", "europe-central2": "metadata.progress"} {
		listed := c.get(locations + location + "/operations")
		if all := listed.Get("operations.#").Int(); all == 0 || int64(len(listed.Get("operations.#."+mark).Array())) != all {
			t.Errorf("every operation in %s should have %s: %s", location, mark, listed.Raw)
		}
	}
}
