package apischema_test

import (
	"strings"
	"testing"

	"pooldeck/internal/testkit/apischema"
)

const (
	location   = "/v1/projects/p/locations/l"
	gkePool    = location + "/clusters/c/nodePools/n"
	awsPool    = location + "/awsClusters/c/awsNodePools/n"
	vmwarePool = location + "/vmwareClusters/c/vmwareNodePools/n"
	managers   = "/compute/v1/projects/p/aggregated/instanceGroupManagers"
	operation  = location + "/operations/o"

	awsMetadata    = `"@type":"type.googleapis.com/google.cloud.gkemulticloud.v1.OperationMetadata"`
	vmwareMetadata = `"@type":"type.googleapis.com/google.cloud.gkeonprem.v1.OperationMetadata"`
)

// Each case is a sound exchange, and the one slip in it that must be caught.
func TestCheckCatchesOneSlip(t *testing.T) {
	for _, c := range []struct {
		name, request, body string
		status              int
		reply               string
		sound, slip, blamed string
	}{
		{"GKE route", "POST " + gkePool + ":setSize", "", 0, "", "setSize", "resize", "no such method"},
		{"GKE method", "PUT " + gkePool, "", 0, "", "PUT", "PATCH", "no such method"},
		{"GKE parameter", "PUT " + gkePool + "?prettyPrint=false", "", 0, "", "prettyPrint", "validateOnly", "validateOnly"},
		{"GKE field", "PUT " + gkePool, `{"kubeletConfig":{"cpuCfsQuota":false}}`, 0, "", "cpuCfsQuota", "cpuCFSQuota", "body.kubeletConfig.cpuCFSQuota"},
		{"GKE int64", "PUT " + gkePool, `{"diskSizeGb":"200"}`, 0, "", `"200"`, `200`, "body.diskSizeGb"},
		{"GKE int32", "GET " + gkePool, "", 200, `{"config":{"diskSizeGb":200}}`, `200`, `"200"`, "reply.config.diskSizeGb"},
		{"GKE enum", "PUT " + gkePool, `{"taints":{"taints":[{"effect":"NO_SCHEDULE"}]}}`, 0, "", "NO_SCHEDULE", "NoSchedule", "taints.0.effect"},
		{"GKE duration", "PUT " + gkePool, `{"kubeletConfig":{"containerLogMonitorInterval":"60s"}}`, 0, "", "60s", "1m", "google-duration"},
		{"GKE repeated key", "PUT " + gkePool, `{"etag":"a","name":"b"}`, 0, "", "name", "etag", "twice"},
		{"broken body", "PUT " + gkePool, `{"etag":"a"}`, 0, "", `"a"}`, `"a"`, "not JSON"},
		{"error code", "GET " + gkePool, "", 404, `{"error":{"code":404,"message":"gone"}}`, "404", "400", "code 404"},
		{"Compute selection", "GET " + managers + "?fields=items/*/instanceGroupManagers(name,status/isStable),nextPageToken", "", 0, "", "isStable", "stable", `"stable"`},
		{"Compute undeclared parameter", "GET " + managers + "?returnPartialSuccess=true", "", 0, "", "aggregated", "zones/z", "returnPartialSuccess"},
		{"Compute page size", "GET " + managers + "?maxResults=500", "", 0, "", "500", "many", "maxResults"},
		{"Compute map entry", "GET " + managers, "", 200, `{"items":{"zones/a":{"instanceGroupManagers":[{"targetSize":3}]}}}`, "targetSize", "size", "size: unknown"},
		{"project state", "GET /v3/projects:search", "", 200, `{"projects":[{"state":"ACTIVE"}]}`, "ACTIVE", "LIVE", "state"},
		{"VMware mask", "PATCH " + vmwarePool + "?updateMask=config.memory_mb,displayName", "", 0, "", "memory_mb", "memory", "config.memory"},
		{"VMware int64", "PATCH " + vmwarePool, `{"config":{"replicas":"3"}}`, 0, "", `"3"`, `3`, "config.replicas"},
		{"AWS route", "POST " + awsPool + ":rollback", `{"respectPdb":true}`, 0, "", "rollback", "undo", "no such method"},
		{"AWS parameter", "DELETE " + awsPool + "?etag=e&validateOnly=true", "", 0, "", "validateOnly", "dryRun", "dryRun"},
		{"AWS parameter type", "DELETE " + awsPool + "?validateOnly=true", "", 0, "", "true", "yes", "validateOnly"},
		{"AWS mask", "PATCH " + awsPool + "?updateMask=autoscaling.min_node_count", "", 0, "", "min_node_count", "min", "autoscaling.min"},
		{"AWS field", "PATCH " + awsPool, `{"config":{"instanceType":"m5.large"}}`, 0, "", "instanceType", "machineType", "machineType"},
		{"AWS int64", "GET " + awsPool, "", 200, `{"maxPodsConstraint":{"maxPodsPerNode":"110"}}`, `"110"`, `110`, "maxPodsPerNode"},
		{"GKE operation", "GET " + operation, "", 200, `{"status":"DONE","zone":"l"}`, `"zone":"l"`, `"done":true`, "unknown field"},
		{"AWS operation", "GET " + operation, "", 200, `{"metadata":{` + awsMetadata + `,"statusDetail":"x"}}`, "statusDetail", "statusMessage", "statusMessage"},
		{"VMware operation", "GET " + operation, "", 200, `{"metadata":{` + vmwareMetadata + `,"statusMessage":"x"}}`, "statusMessage", "statusDetail", "statusDetail"},
	} {
		t.Run(c.name, func(t *testing.T) {
			check := func(edit *strings.Replacer) error {
				method, target, _ := strings.Cut(edit.Replace(c.request), " ")
				path, query, _ := strings.Cut(target, "?")
				return apischema.Check(method, path, query, edit.Replace(c.body), c.status, edit.Replace(c.reply))
			}
			if err := check(strings.NewReplacer()); err != nil {
				t.Errorf("the sound exchange was refused: %v", err)
			}
			if err := check(strings.NewReplacer(c.sound, c.slip)); err == nil || !strings.Contains(err.Error(), c.blamed) {
				t.Errorf("with %s for %s, got %v; want an error about %s", c.slip, c.sound, err, c.blamed)
			}
		})
	}
}

func TestCheckLeavesACKAlone(t *testing.T) {
	for _, path := range []string{"/", "/api/v1/clusters", "/clusters/c1/nodepools/np1", "/tasks/T-1/pause"} {
		if err := apischema.Check("POST", path, "any=thing", `{"any":1}`, 200, ""); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
