package workload

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Node is a node as Kubernetes knows it.
type Node struct {
	Name, ProviderID string
	Labels           map[string]string
	Taints           []Taint
	// Version is the kubelet's.
	Version         string
	Created         time.Time
	Ready, Cordoned bool
	// NotReadySince is zero for a ready node, and for one that does not say.
	NotReadySince time.Time
	// Problems are the conditions other than Ready that hold, such as MemoryPressure.
	Problems              []string
	Capacity, Allocatable Resources

	extended    map[string]int64
	pods        []*pod
	memoryInUse int64
	hasUsage    bool
}

// Pressures are those of the node's problems for which the kubelet evicts pods.
func (n *Node) Pressures() []string {
	evicting := []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure}
	return slices.DeleteFunc(slices.Clone(n.Problems), func(problem string) bool {
		return !slices.Contains(evicting, corev1.NodeConditionType(problem))
	})
}

// Taint is a node's taint. Effect is spelt as in Kubernetes.
type Taint struct{ Key, Value, Effect string }

func (t Taint) String() string {
	taint := t.api()
	return taint.ToString()
}

func (t Taint) api() corev1.Taint {
	return corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)}
}

func (t Taint) evicts() bool { return t.Effect == string(corev1.TaintEffectNoExecute) }

// Zone is the node's zone, or "" when it has no such label.
func (n *Node) Zone() string {
	return cmp.Or(n.Labels[corev1.LabelTopologyZone], n.Labels[corev1.LabelFailureDomainBetaZone])
}

// AddNode adds a node. All nodes come before the first pod.
func (c *Cluster) AddNode(from *corev1.Node) {
	allocatable := amountsOf(from.Status.Allocatable)
	node := &Node{
		Name: from.Name, ProviderID: from.Spec.ProviderID, Labels: maps.Clone(from.Labels),
		Version: from.Status.NodeInfo.KubeletVersion, Cordoned: from.Spec.Unschedulable, Created: from.CreationTimestamp.Time,
		Capacity: amountsOf(from.Status.Capacity).Resources, Allocatable: allocatable.Resources, extended: allocatable.extended,
	}
	for _, taint := range from.Spec.Taints {
		node.Taints = append(node.Taints, Taint{taint.Key, taint.Value, string(taint.Effect)})
	}
	for _, condition := range from.Status.Conditions {
		switch {
		case condition.Type == corev1.NodeReady && condition.Status != corev1.ConditionTrue:
			node.NotReadySince = condition.LastTransitionTime.Time
		case condition.Status != corev1.ConditionTrue:
		case condition.Type == corev1.NodeReady:
			node.Ready = true
		default:
			node.Problems = append(node.Problems, string(condition.Type))
		}
	}
	c.Nodes = append(c.Nodes, node)
	c.nodesByName[node.Name] = node
}
