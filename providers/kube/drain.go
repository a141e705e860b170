package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"pooldeck/model/workload"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

// Nodes lists the nodes that have a label, without their pods.
func (c *Connection) Nodes(ctx context.Context, label, value string) ([]*workload.Node, error) {
	cluster := workload.NewCluster()
	filter := url.Values{"labelSelector": {labels.Set{label: value}.String()}}
	err := eachItem(ctx, c.client, nodesPath, filter, cluster.AddNode)
	return cluster.NodesOf(label, value), c.explain(listFailure("nodes", err))
}

// PodsOn lists the unfinished pods of a node.
func (c *Connection) PodsOn(ctx context.Context, node string) ([]workload.PodStatus, error) {
	filter := url.Values{"fieldSelector": {fields.OneTermEqualSelector("spec.nodeName", node).String()}}
	// The node is checked here too, because what is listed gets evicted.
	return c.pods(ctx, "/api/v1/pods", filter, func(pod workload.PodStatus) bool { return pod.Node == node })
}

// PodsIn lists the unfinished pods of a namespace.
func (c *Connection) PodsIn(ctx context.Context, namespace string) ([]workload.PodStatus, error) {
	path := wire.Path("api", "v1", "namespaces", namespace, "pods")
	return c.pods(ctx, path, unfinishedPods, func(workload.PodStatus) bool { return true })
}

func (c *Connection) pods(
	ctx context.Context, path string, filter url.Values, isWanted func(workload.PodStatus) bool,
) ([]workload.PodStatus, error) {
	var pods []workload.PodStatus
	err := eachItem(ctx, c.client, path, filter, func(item *corev1.Pod) {
		pod, isUnfinished := workload.StatusOf(item)
		if isUnfinished && isWanted(pod) {
			pods = append(pods, pod)
		}
	})
	return pods, c.explain(listFailure("pods", err))
}

// WantedReplicas is how many pods a Deployment, StatefulSet or ReplicaSet asks for now: none, if it was deleted.
// It reports false for another kind, and when it cannot be read.
func (c *Connection) WantedReplicas(ctx context.Context, owner workload.Ref) (int, bool) {
	if owner.Kind != "Deployment" && owner.Kind != "StatefulSet" && owner.Kind != "ReplicaSet" {
		return 0, false
	}
	resource := strings.ToLower(owner.Kind) + "s"
	path := wire.Path("apis", "apps", "v1", "namespaces", owner.Namespace, resource, owner.Name, "scale")
	answer, err := c.client.send(ctx, http.MethodGet, path, "", "")
	switch {
	case err != nil:
		return 0, false
	case answer.isGone():
		return 0, true
	}
	scale := gjson.ParseBytes(answer.body)
	return int(scale.Get("spec.replicas").Int()), answer.isOK() && scale.Get("kind").Str == "Scale"
}

// SetCordon cordons a node, or uncordons it. A node that is gone needs neither.
func (c *Connection) SetCordon(ctx context.Context, node string, isCordoned bool) error {
	patch := fmt.Sprintf(`{"spec":{"unschedulable":%t}}`, isCordoned)
	answer, err := c.client.send(ctx, http.MethodPatch, nodesPath+wire.Path(node), string(types.MergePatchType), patch)
	if err != nil || answer.isOK() || answer.isGone() {
		return err
	}
	return c.refusal(answer, "patch nodes")
}

// Evict asks for a pod's eviction, which the API server grants only within the pod's disruption budget.
// A refusal that may pass is Busy. It is safe to repeat,
// because it can only reach the pod with that UID. A pod that is gone needs none.
func (c *Connection) Evict(ctx context.Context, pod workload.PodStatus) error {
	body, err := json.Marshal(policyv1.Eviction{
		TypeMeta:      metav1.TypeMeta{APIVersion: "policy/v1", Kind: "Eviction"},
		ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Owner.Namespace, Name: pod.Name},
		DeleteOptions: &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(pod.UID)},
	})
	if err != nil {
		return err
	}
	path := wire.Path("api", "v1", "namespaces", pod.Owner.Namespace, "pods", pod.Name, "eviction")
	answer, err := c.client.send(ctx, http.MethodPost, path, runtime.ContentTypeJSON, string(body))
	switch {
	case err != nil || answer.isOK() || answer.isGone():
		return err
	case answer.status == http.StatusTooManyRequests, answer.status == http.StatusConflict:
		return providers.Errorf(providers.Busy, "%s", answer.reason())
	case answer.hasCause(corev1.NamespaceTerminatingCause):
		return providers.Errorf(providers.Busy, "its namespace is being deleted")
	}
	return c.refusal(answer, "create pods/eviction")
}

// refusal names the right that RBAC has to grant, where that is the cause.
func (c *Connection) refusal(answer reply, right string) error {
	failure := wire.Reply{Status: answer.status}.Failure(answer.reason())
	if failure.Kind == providers.Forbidden {
		failure.Message += fmt.Sprintf("; %s must be allowed to %s, see docs/nodes.md", c.Route, right)
	}
	return failure
}
