package kube

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
)

// A cluster is reached at its own endpoint, or by its name through Google's Connect gateway.
var (
	endpointPath = regexp.MustCompile(`^/clusters/([0-9a-f]{16})(/apis?/.*)$`)
	gatewayPath  = regexp.MustCompile(`^/v1/projects/([^/]+)/locations/global/memberships/([^/]+)(/apis?/.*)$`)
	podsPath     = regexp.MustCompile(`^/api/v1(?:/namespaces/([^/]+))?/pods$`)
	scalePath    = regexp.MustCompile(`^/apis/apps/v1/namespaces/([^/]+)/(?:deployments|statefulsets)/([^/]+)/scale$`)
	configzPath  = regexp.MustCompile(`^/api/v1/nodes/([^/]+)/proxy/configz$`)
)

// IsGateway reports whether a path is for the Connect gateway.
func IsGateway(path string) bool { return gatewayPath.MatchString(path) }

// Reply is a whole response.
type Reply struct {
	Status      int
	ContentType string
	Body        []byte
}

// Serve answers one request. Tokens are those that every cluster accepts.
func (a *APIs) Serve(world *cloud.World, r *http.Request, body string, tokens map[string]bool) Reply {
	cluster, path := findCluster(world, r.URL.Path)
	switch {
	case !tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]:
		return failure(http.StatusUnauthorized)
	case cluster == nil:
		return failure(http.StatusNotFound)
	}
	s := stateOf(world, cluster, a.memories[cluster])
	if r.Method != http.MethodGet {
		return a.write(s, r, path, body)
	}
	if match := scalePath.FindStringSubmatch(path); match != nil {
		return s.scale(match[1], match[2])
	}
	if match := configzPath.FindStringSubmatch(path); match != nil {
		return s.configz(match[1])
	}
	if path == "/apis/metrics.k8s.io/v1beta1/nodes" {
		return s.metrics()
	}
	return s.list(r, path)
}

func findCluster(world *cloud.World, path string) (*cloud.Cluster, string) {
	direct, gateway := endpointPath.FindStringSubmatch(path), gatewayPath.FindStringSubmatch(path)
	for _, cluster := range world.Clusters {
		switch {
		case direct != nil && direct[1] == cluster.Seed.Hex(16):
			return cluster, direct[2]
		case gateway != nil && cluster.Project != nil && cluster.Project == world.Project(gateway[1]) && cluster.Name == gateway[2]:
			return cluster, gateway[3]
		}
	}
	return nil, ""
}

func (s *state) list(r *http.Request, path string) Reply {
	var withDisks []*pod
	for _, each := range s.pods {
		if each.zonalDisks {
			withDisks = append(withDisks, each)
		}
	}
	if match := podsPath.FindStringSubmatch(path); match != nil {
		items, meta := page(r, s.selectPods(match[1], r.URL.Query().Get("fieldSelector")), (*pod).object)
		return encode(r, &corev1.PodList{ListMeta: meta, Items: items}, "v1", "PodList")
	}
	switch path {
	case "/api/v1/nodes":
		items, meta := page(r, s.selectNodes(r.URL.Query().Get("labelSelector")), (*node).object)
		return encode(r, &corev1.NodeList{ListMeta: meta, Items: items}, "v1", "NodeList")
	case "/api/v1/persistentvolumeclaims":
		items, meta := page(r, withDisks, (*pod).claim)
		return encode(r, &corev1.PersistentVolumeClaimList{ListMeta: meta, Items: items}, "v1", "PersistentVolumeClaimList")
	case "/api/v1/persistentvolumes":
		items, meta := page(r, withDisks, (*pod).volume)
		return encode(r, &corev1.PersistentVolumeList{ListMeta: meta, Items: items}, "v1", "PersistentVolumeList")
	case "/apis/policy/v1/poddisruptionbudgets":
		items, meta := page(r, s.withBudgets(), s.budget)
		return encode(r, &policyv1.PodDisruptionBudgetList{ListMeta: meta, Items: items}, "policy/v1", "PodDisruptionBudgetList")
	}
	return failure(http.StatusNotFound)
}

// selectPods knows one field, the node's name. No pod here has finished, so a selector on the phase leaves all.
func (s *state) selectPods(namespace, fieldSelector string) []*pod {
	nodeName, byNode := strings.CutPrefix(fieldSelector, "spec.nodeName=")
	return slices.DeleteFunc(s.pods, func(p *pod) bool {
		isElsewhere := byNode && (p.node == nil || p.node.Name != nodeName)
		return isElsewhere || namespace != "" && p.namespace != namespace
	})
}

// selectNodes knows one kind of selector, KEY=VALUE.
func (s *state) selectNodes(labelSelector string) []*node {
	key, value, isGiven := strings.Cut(labelSelector, "=")
	return slices.DeleteFunc(s.nodes, func(n *node) bool { return isGiven && n.allLabels()[key] != value })
}

func (s *state) scale(namespace, name string) Reply {
	for _, owner := range s.workloads {
		if owner.namespace == namespace && owner.name == name {
			return jsonReply(doc.Object("kind", `"Scale"`, "apiVersion", `"autoscaling/v1"`,
				"spec", doc.Object("replicas", doc.NonZero(doc.Int(owner.replicas)))))
		}
	}
	return notFound(name)
}

func (s *state) withBudgets() []*workload {
	var owners []*workload
	for i := range s.workloads {
		if s.workloads[i].hasBudget() {
			owners = append(owners, &s.workloads[i])
		}
	}
	return owners
}

// page renders the part of a listing that a request asks for. Its continue token is an offset.
func page[Item, Object any](r *http.Request, all []Item, render func(Item) Object) ([]Object, metav1.ListMeta) {
	start, _ := strconv.Atoi(r.URL.Query().Get("continue")) // none is the beginning
	limit, _ := strconv.Atoi(r.URL.Query().Get("limit"))    // none is everything
	start = min(max(start, 0), len(all))
	end := len(all)
	meta := metav1.ListMeta{ResourceVersion: "1"}
	if limit > 0 && start+limit < end {
		end = start + limit
		meta.Continue = strconv.Itoa(end)
	}
	objects := []Object{}
	for _, item := range all[start:end] {
		objects = append(objects, render(item))
	}
	return objects, meta
}

type listObject interface {
	runtime.Object
	Marshal() ([]byte, error)
}

// encode speaks protobuf to a client that asks for it, except through the gateway, so that both forms are in use.
func encode(r *http.Request, list listObject, apiVersion, kind string) Reply {
	if !strings.Contains(r.Header.Get("Accept"), runtime.ContentTypeProtobuf) || IsGateway(r.URL.Path) {
		body, err := json.Marshal(list)
		if err != nil {
			return failure(http.StatusInternalServerError)
		}
		return jsonReply(doc.With(string(body), "apiVersion", doc.String(apiVersion), "kind", doc.String(kind)))
	}
	raw, err := list.Marshal()
	if err != nil {
		return failure(http.StatusInternalServerError)
	}
	envelope := runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: apiVersion, Kind: kind}, Raw: raw}
	body, err := envelope.Marshal()
	if err != nil {
		return failure(http.StatusInternalServerError)
	}
	return Reply{http.StatusOK, runtime.ContentTypeProtobuf, append([]byte("k8s\x00"), body...)}
}

func jsonReply(body string) Reply { return Reply{http.StatusOK, runtime.ContentTypeJSON, []byte(body)} }

// failure is a Status, with any further members as names and JSON in turn.
func failure(status int, members ...string) Reply {
	reply := jsonReply(doc.Object(append([]string{"kind", `"Status"`, "apiVersion", `"v1"`, "status", `"Failure"`,
		"message", doc.String(http.StatusText(status)), "code", doc.Int(status)}, members...)...))
	reply.Status = status
	return reply
}

// metrics has each node use four fifths of what its pods request.
func (s *state) metrics() Reply {
	return jsonReply(doc.Object("kind", `"NodeMetricsList"`, "items", doc.ListOf(s.nodes, func(n *node) string {
		usage := doc.Object("cpu", doc.String(doc.Int(n.millis*4/5)+"m"), "memory", doc.String(doc.Int(n.mebibytes*4/5)+"Mi"))
		return doc.Object("metadata", doc.Object("name", doc.String(n.Name)), "usage", usage)
	})))
}

func (s *state) configz(name string) Reply {
	for _, n := range s.nodes {
		if n.Name != name {
			continue
		}
		config := doc.Object("maxPods", doc.Int(n.maxPods()), "cpuManagerPolicy", `"none"`, "cpuCFSQuota", "true", "podPidsLimit", "-1",
			"containerLogMaxSize", `"10Mi"`, "containerLogMaxFiles", "5", "imageGCHighThresholdPercent", "85", "imageGCLowThresholdPercent", "80")
		for key, value := range gjson.Parse(n.Kubelet).ForEach {
			config = doc.Overlay(config, key.Str, value.Raw)
		}
		return jsonReply(doc.Object("kubeletconfig", config))
	}
	return failure(http.StatusNotFound)
}
