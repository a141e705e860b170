package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"pooldeck/internal/testkit/controlplane"
)

const (
	gkePoolLabel = "cloud.google.com/gke-nodepool"
	zoneLabel    = corev1.LabelTopologyZone
	appsPath     = "/apis/apps/v1/namespaces/default/"
	corePath     = "/api/v1/namespaces/default/"
	budgetsPath  = "/apis/policy/v1/namespaces/default/poddisruptionbudgets"

	stagingUpgrade  = "set " + gkeStaging + " kubelet.podPidsLimit=2048"
	ackStagingBatch = "ack/default/cn-shanghai/staging-sh/batch"
)

// realCloud is a sandbox in which one pool's cluster is a real control plane. Its other pools are gone unless kept.
type realCloud struct {
	*cloud
	plane *controlplane.ControlPlane
	// pods is how many the test has asked for.
	pods int
}

func newRealCloud(t *testing.T, plane *controlplane.ControlPlane, pool string, kept ...string) *realCloud {
	c := &realCloud{cloud: newCloud(t), plane: plane}
	cluster := pool[:strings.LastIndex(pool, "/")+1]
	for _, other := range c.Addresses() {
		name, isBeside := strings.CutPrefix(other, cluster)
		if isBeside && other != pool && !slices.Contains(kept, name) {
			c.Vanish(other)
		}
	}
	fields := map[string]string{
		"endpoint":                        strings.TrimPrefix(plane.URL, "https://"),
		"masterAuth.clusterCaCertificate": base64.StdEncoding.EncodeToString(plane.CA),
	}
	if strings.HasPrefix(pool, "ack/") {
		fields = map[string]string{"master_url": fmt.Sprintf(`{"api_server_endpoint":%q}`, plane.URL)}
	}
	c.MutateCluster(pool, func(raw string) string {
		for path, value := range fields {
			var err error
			raw, err = sjson.Set(raw, path, value)
			must(t, err)
		}
		return raw
	})
	t.Setenv("KUBECONFIG", plane.Kubeconfig(controlplane.AdminToken))
	t.Cleanup(c.empty)
	return c
}

// empty leaves the control plane ready for the next test.
func (c *realCloud) empty() {
	for _, path := range []string{
		appsPath + "deployments", appsPath + "daemonsets", appsPath + "statefulsets", appsPath + "replicasets", budgetsPath,
		corePath + "pods", corePath + "persistentvolumeclaims", "/api/v1/persistentvolumes", "/api/v1/nodes",
	} {
		c.plane.Must(http.MethodDelete, path, nil, nil)
	}
	c.plane.Await("no pods", func() bool { return len(c.listPods()) == 0 })
}

func (c *realCloud) listPods() []corev1.Pod {
	var list corev1.PodList
	c.plane.Must(http.MethodGet, corePath+"pods", nil, &list)
	return list.Items
}

func (c *realCloud) addNode(name string, labels map[string]string) {
	labels = maps.Clone(labels)
	labels[corev1.LabelHostname] = name
	encoded, err := json.Marshal(labels)
	must(c.t, err)
	c.plane.Must(http.MethodPost, "/api/v1/nodes", fmt.Sprintf(`{"metadata":{"name":%q,"labels":%s},"status":{
		"capacity":{"cpu":"4","memory":"16Gi","pods":"110"},"allocatable":{"cpu":"3600m","memory":"13Gi","pods":"110"},
		"conditions":[{"type":"Ready","status":"True"}]}}`, name, encoded), nil)
}

// addGKENodes adds a node in each zone, given by its letter.
func (c *realCloud) addGKENodes(pool string, zones ...string) {
	for _, zone := range zones {
		c.addNode(pool+"-"+zone, map[string]string{
			gkePoolLabel: pool, "tier": pool, zoneLabel: "europe-west4-" + zone,
		})
	}
}

func (c *realCloud) addACKNodes(names ...string) {
	pool := gjson.Get(c.Raw(ackStagingBatch), "nodepool_info.nodepool_id").Str
	cluster := ""
	c.MutateCluster(ackStagingBatch, func(raw string) string {
		cluster = gjson.Get(raw, "cluster_id").Str
		return raw
	})
	for _, name := range names {
		c.addNode(name, map[string]string{"ack.aliyun.com": cluster, "alibabacloud.com/nodepool-id": pool, "workload": "batch"})
	}
}

// realWorkload is one to start. Spec is more fields of its pods' spec, each with a comma after it.
type realWorkload struct {
	resource, name, requests, spec string
	pods                           int
	crashes                        bool
}

// start waits until the workload's pods run.
func (c *realCloud) start(a realWorkload) {
	labels := fmt.Sprintf(`{"app":%q}`, a.name)
	if a.crashes {
		labels = fmt.Sprintf(`{"app":%q,%q:""}`, a.name, controlplane.NeverReadyLabel)
	}
	c.plane.Must(http.MethodPost, appsPath+a.resource, fmt.Sprintf(`{"metadata":{"name":%q},"spec":{"replicas":%d,
		"selector":{"matchLabels":%[3]s},"template":{"metadata":{"labels":%[3]s},"spec":{%s
		"containers":[{"name":"c","image":"c","resources":{"requests":{%s}}}]}}}}`, a.name, a.pods, labels, a.spec, a.requests), nil)
	c.pods += a.pods
	c.plane.Await(a.name+" to run", func() bool {
		waits := func(pod corev1.Pod) bool { return pod.Status.Phase != corev1.PodRunning }
		return len(slices.DeleteFunc(c.listPods(), waits)) == c.pods
	})
}

func (c *realCloud) addBudget(name string, least int, healthy int32) {
	c.plane.Must(http.MethodPost, budgetsPath, fmt.Sprintf(`{"metadata":{"name":%[1]q},
		"spec":{"minAvailable":%d,"selector":{"matchLabels":{"app":%[1]q}}}}`, name, least), nil)
	c.plane.Await("the budget's status", func() bool {
		var budget policyv1.PodDisruptionBudget
		c.plane.Must(http.MethodGet, budgetsPath+"/"+name, nil, &budget)
		return budget.Status.ObservedGeneration > 0 && budget.Status.CurrentHealthy == healthy
	})
}

// addVolume binds a claim to a volume that only nodes with a label reach, and returns the part of a spec that mounts it.
func (c *realCloud) addVolume(source, key, value string) string {
	c.plane.Must(http.MethodPost, "/api/v1/persistentvolumes", fmt.Sprintf(`{"metadata":{"name":"data"},"spec":{%s,
		"capacity":{"storage":"1Gi"},"accessModes":["ReadWriteOnce"],"claimRef":{"namespace":"default","name":"data"},
		"nodeAffinity":{"required":{"nodeSelectorTerms":[{"matchExpressions":[{"key":%q,"operator":"In","values":[%q]}]}]}}}}`,
		source, key, value), nil)
	c.plane.Must(http.MethodPost, corePath+"persistentvolumeclaims", `{
		"metadata":{"name":"data","annotations":{"pv.kubernetes.io/bind-completed":"yes"}},
		"spec":{"volumeName":"data","accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"1Gi"}}}}`, nil)
	return `"volumes":[{"name":"data","persistentVolumeClaim":{"claimName":"data"}}],`
}

// predicts compares a command's verdicts with a list such as "2 cart moves, cart ignored, danger budget-broken".
func (c *realCloud) predicts(command, want string, phrases ...string) {
	c.t.Helper()
	review := c.run(strings.Fields(command+" --dry-run -o json")...).exits(0, phrases...).json()
	if review.IsArray() {
		review = review.Get(`#(target=="` + gkeStaging + `")`)
	}
	var got []string
	for _, v := range review.Get("pods.workloads").Array() {
		got = append(got, fmt.Sprint(v.Get("pods"), " ", v.Get("name"), " ", v.Get("outcome")))
	}
	for _, v := range review.Get("pods.budgets").Array() {
		got = append(got, fmt.Sprint(v.Get("name"), " ", v.Get("outcome")))
	}
	aboutPods := []string{"stranded-pods", "lost-pods", "no-room", "budget-blocks", "budget-broken", "local-volume-lost"}
	for _, rule := range review.Get("dangers.#.rule").Array() {
		if slices.Contains(aboutPods, rule.Str) {
			got = append(got, "danger "+rule.Str)
		}
	}
	if !review.Get("pods.checked").Bool() || strings.Join(got, ", ") != want {
		c.t.Errorf("%s: got %q, want %q\n%s", command, strings.Join(got, ", "), want, review.Get("pods|@ugly"))
	}
}
