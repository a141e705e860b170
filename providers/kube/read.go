package kube

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"

	"pooldeck/model/workload"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

const nodesPath = "/api/v1/nodes"

// unfinishedPods leaves out those that hold no room on a node.
var unfinishedPods = url.Values{"fieldSelector": {"status.phase!=Succeeded,status.phase!=Failed"}}

// Read lists the cluster's nodes, pods and budgets, and its volumes and namespaces if a pod depends on them.
// Only the nodes and the pods are essential: the cluster says which of the rest could not be read.
// It returns the earlier reading, which may be nil, if the API lists exactly the same again.
func (c *Connection) Read(ctx context.Context, earlier *workload.Cluster) (*workload.Cluster, error) {
	const tries = 3
	var cluster *workload.Cluster
	var err error
	// The token in a 410 would give pages of two snapshots, so the whole reading starts again.
	for range tries {
		cluster, err = c.readOnce(ctx, earlier)
		if !errors.Is(err, errExpired) {
			break
		}
	}
	return cluster, c.explain(err)
}

func (c *Connection) readOnce(ctx context.Context, earlier *workload.Cluster) (*workload.Cluster, error) {
	cluster := workload.NewCluster()
	r := &reading{client: c.client, cluster: cluster, earlier: earlier}
	err := addAll(ctx, r, nodesPath, nil, cluster.AddNode)
	if err != nil {
		return nil, listFailure("nodes", err)
	}
	if !c.isRightCluster(ctx, r.soFar().Nodes) {
		return nil, errWrongCluster
	}
	err = addAll(ctx, r, "/api/v1/pods", unfinishedPods, cluster.AddPod)
	if err != nil {
		return nil, listFailure("pods", err)
	}

	budgetsErr := r.addBudgets(ctx)
	var volumesErr, namespacesErr error
	if r.soFar().NeedsVolumes() {
		volumesErr = r.addVolumes(ctx)
	}
	if r.soFar().NeedsNamespaces() {
		namespacesErr = r.addNamespaces(ctx)
	}
	if errors.Is(errors.Join(budgetsErr, volumesErr, namespacesErr), errExpired) {
		return nil, errExpired
	}
	cluster.Unread.Budgets = reason(budgetsErr)
	cluster.Unread.Volumes = reason(volumesErr)
	cluster.Unread.Namespaces = reason(namespacesErr)
	cluster.Unread.Usage = "it was not asked for"
	return r.finish(), nil
}

func (r *reading) addBudgets(ctx context.Context) error {
	err := addAll(ctx, r, "/apis/policy/v1/poddisruptionbudgets", nil, r.cluster.AddBudget)
	return listFailure("poddisruptionbudgets", err)
}

func (r *reading) addVolumes(ctx context.Context) error {
	err := addAll(ctx, r, "/api/v1/persistentvolumeclaims", nil, r.cluster.AddClaim)
	if err != nil {
		return listFailure("persistentvolumeclaims", err)
	}
	err = addAll(ctx, r, "/api/v1/persistentvolumes", nil, r.cluster.AddVolume)
	return listFailure("persistentvolumes", err)
}

func (r *reading) addNamespaces(ctx context.Context) error {
	err := addAll(ctx, r, "/api/v1/namespaces", nil, r.cluster.AddNamespace)
	return listFailure("namespaces", err)
}

// ReadUsage adds the memory in use on each node to a cluster that has just been read, where it has a metrics API.
func (c *Connection) ReadUsage(ctx context.Context, cluster *workload.Cluster) {
	answer, err := c.client.get(ctx, "/apis/metrics.k8s.io/v1beta1/nodes", nil, runtime.ContentTypeJSON)
	if err != nil {
		cluster.Unread.Usage = "the metrics API gives " + err.Error()
		return
	}
	cluster.Unread.Usage = ""
	for _, item := range gjson.GetBytes(answer.body, "items").Array() {
		memory, err := resource.ParseQuantity(item.Get("usage.memory").Str)
		if err == nil {
			cluster.SetMemoryInUse(item.Get("metadata.name").Str, memory.Value())
		}
	}
}

// KubeletConfig is the JSON of the configuration that a node's kubelet runs with.
func (c *Connection) KubeletConfig(ctx context.Context, node string) (string, error) {
	answer, err := c.client.get(ctx, nodesPath+wire.Path(node, "proxy", "configz"), nil, runtime.ContentTypeJSON)
	if providers.KindOf(err) == providers.Forbidden {
		return "", providers.Errorf(providers.Forbidden, "%s may not get nodes/proxy, which this needs; see docs/pods.md", c.Route)
	}
	if err != nil {
		return "", fmt.Errorf("the kubelet of %s cannot be asked: %w", node, err)
	}
	config := gjson.GetBytes(answer.body, "kubeletconfig")
	if !config.IsObject() {
		return "", providers.Errorf(providers.Malformed, "the answer from %s is not a kubelet's configuration", node)
	}
	return config.Raw, nil
}

// listFailure names the resource, which is what RBAC has to grant.
func listFailure(resource string, err error) error {
	switch kind := providers.KindOf(err); {
	case err == nil, errors.Is(err, errExpired):
		return err
	case kind == providers.Forbidden:
		return providers.Errorf(kind, "listing %s is forbidden (403)", resource)
	case kind == providers.Unreachable || kind == providers.Timeout:
		return err
	default:
		return providers.Errorf(kind, "listing %s failed: %v", resource, err)
	}
}

func reason(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
