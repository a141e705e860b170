package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

// replay answers each route with a recorded body, so that the providers meet something other than our sandbox.
// A route is a method and the end of a path.
func replay(t *testing.T, routes map[string]string) (lastWrite *atomic.Value) {
	t.Helper()
	samples(t)
	bodies := map[string]string{}
	for route, file := range routes {
		if bodies[route] = file; strings.HasSuffix(file, ".json") {
			bodies[route] = readFile(t, filepath.Join(samplesFolder, file))
		}
	}
	lastWrite = &atomic.Value{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if sent, _ := io.ReadAll(r.Body); r.Method != http.MethodGet {
			lastWrite.Store(string(sent))
		}
		for route, body := range bodies {
			if method, ending, _ := strings.Cut(route, " "); method == r.Method && strings.HasSuffix(r.URL.Path, ending) {
				if status := gjson.Get(body, "[error.code,status]|#(>=400)").Int(); status != 0 {
					w.WriteHeader(int(status))
				}
				_, _ = io.WriteString(w, body)
				return
			}
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(server.Close)
	for name, value := range map[string]string{"ALIBABA_CLOUD_ACCESS_KEY_ID": "id", "ALIBABA_CLOUD_ACCESS_KEY_SECRET": "secret", "POOLDECK_ACK_ENDPOINT": server.URL,
		"CLOUDSDK_AUTH_ACCESS_TOKEN": "token", "CLOUDSDK_CORE_PROJECT": "p", "CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE": server.URL + "/compute/v1/"} {
		t.Setenv(name, value)
	}
	for _, api := range []string{"CONTAINER", "GKEMULTICLOUD", "GKEONPREM", "CLOUDRESOURCEMANAGER"} {
		t.Setenv("CLOUDSDK_API_ENDPOINT_OVERRIDES_"+api, server.URL+"/")
	}
	return lastWrite
}

func TestSizesComeFromRecordedManagers(t *testing.T) {
	replay(t, map[string]string{"GET /-/clusters": "gke/clusterlist-seven-clusters.json", "GET /aggregated/instanceGroupManagers": "gke/igmlist-aggregated.json"})
	managers := gjson.Get(readFile(t, filepath.Join(samplesFolder, "gke/igmlist-aggregated.json")), "items.@values.#.instanceGroupManagers|@flatten")
	records := run(t, "list", "--provider", "gke", "-o", "json").exits(0).json()
	counted := 0
	for _, cluster := range gjson.Get(readFile(t, filepath.Join(samplesFolder, "gke/clusterlist-seven-clusters.json")), "clusters").Array() {
		for _, pool := range cluster.Get("nodePools").Array() {
			size, known := int64(0), len(pool.Get("instanceGroupUrls").Array()) > 0
			for _, link := range pool.Get("instanceGroupUrls").Array() {
				manager := managers.Get(`#(selfLink=="` + link.Str + `")`)
				size, known = size+manager.Get("targetSize").Int(), known && manager.Exists()
			}
			got := records.Get(`#(cluster=="` + cluster.Get("name").Str + `")#|#(name=="` + pool.Get("name").Str + `").size`)
			equal(t, cluster.Get("name").Str+" known", got.Type == gjson.Number, known)
			if known {
				counted++
				equal(t, cluster.Get("name").Str+" size", got.Int(), size)
			}
		}
	}
	if counted == 0 {
		t.Error("no recorded pool was joined to its managers")
	}
}

func TestRecordedGKERepliesToAWrite(t *testing.T) {
	const pool = "gke/p/us-central1-a/cluster-sample-abc123/nodepool-sample-abc123"
	routes := func(write string) map[string]string {
		return map[string]string{"GET /cluster-sample-abc123": "gke/cluster-kubeletconfig.json", "GET /nodepool-sample-abc123": "gke/nodepool-kubeletconfig-before.json",
			"GET /operations": "{}", "PUT /nodepool-sample-abc123": write, "GET 444455556666": "gke/operation-upgrade-nodes-done.json"}
	}
	edit := strings.Fields("set " + pool + " --yes kubelet.podPidsLimit=2048 kubelet.imageGCHighThresholdPercent=80 kubelet.imageGCLowThresholdPercent=60 " +
		"kubelet.imageMaximumGCAge=2h0m0s kubelet.imageMinimumGCAge=2m0s")
	t.Run("the request is a real client's, with what the server had filled in", func(t *testing.T) {
		sent := replay(t, routes("gke/operation-upgrade-nodes-running.json"))
		run(t, edit...).exits(0, "accepted", "operation-1711974896123")
		recorded := gjson.Get(readFile(t, filepath.Join(samplesFolder, "gke/request-update-kubeletconfig.json")), "kubeletConfig").Raw
		equalJSON(t, "kubeletConfig", gjson.Get(sent.Load().(string), "kubeletConfig").Raw,
			gjson.Get("["+recorded+`,{"insecureKubeletReadonlyPortEnabled":false,"maxParallelImagePulls":2}]`, "@join").Raw)
	})
	for reply, says := range map[string]string{"gke/error-400-cluster-busy-rebuilt.json": "busy: Cluster is running incompatible operation operation-1731137433803",
		"gke/error-400-failed-precondition-not-busy.json": "refused: GKE says", "gke/error-400-empty-update-rebuilt.json": "refused: GKE says"} {
		t.Run(reply, func(t *testing.T) {
			replay(t, routes(reply))
			run(t, edit...).exits(2, says)
		})
	}
	t.Run("an API that is off", func(t *testing.T) {
		replay(t, map[string]string{"GET lusters": "gke/error-403-service-disabled-spanner.json", "GET /api/v1/clusters": `{"clusters":[]}`})
		run(t, "doctor", "--provider", "gke,gke-vmware").exits(3, "has not been used in project")
	})
}

func TestDocumentedACKReplies(t *testing.T) {
	const cluster = "c3fb96524f9274b4495df0f12a6b5****"
	routes := map[string]string{
		"GET /clusters":  `{"clusters":[{"cluster_id":"` + cluster + `","name":"demo","region_id":"cn-beijing"}],"page_info":{"total_count":1}}`,
		"GET /nodepools": "ack/describe_cluster_node_pools.json", "GET afe0****": "ack/describe_cluster_node_pool_detail.json",
		"PUT afe0****": `{"task_id":"T-1"}`, "GET /events": "ack/describe_events.json",
		"GET /tasks":     `{"tasks":[{"task_id":"T-1","state":"failed","task_type":"nodepool_update","updated":"2999-01-01T00:00:00Z"}]}`,
		"GET /tasks/T-1": `{"task_id":"T-1","state":"failed","updated":"2999-01-01T00:00:00Z","error":{"message":"no quota"}}`,
	}
	const pool = "ack/default/cn-beijing/demo/default-nodepool"
	t.Run("a task that names no pool is still ours", func(t *testing.T) {
		replay(t, routes)
		run(t, "wait", pool).exits(0)
		run(t, "set", pool, "labels.a=b", "--yes").exits(0, "T-1")
		run(t, "wait", pool).exits(1, "T-1 failed: no quota")
	})
	t.Run("errors in lower case, with a numeric code", func(t *testing.T) {
		routes["PUT afe0****"] = `{"code":400,"message":"not today","status":400}`
		replay(t, routes)
		run(t, "set", pool, "labels.a=b", "--yes").exits(2, "400: not today")
	})
	t.Run("a listing that is shorter than its count", func(t *testing.T) {
		routes["GET /clusters"] = "ack/describe_clusters_v1.json"
		replay(t, routes)
		run(t, "list", "--provider", "ack").exits(3, "default-nodepool", "fewer than it counted")
	})
}
