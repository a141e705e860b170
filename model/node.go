package model

import (
	"cmp"
	"strings"

	"pooldeck/model/workload"
)

// Readiness is whether a node can run pods.
type Readiness int

// The answers. A machine that runs is not yet known to be a ready node.
const (
	ReadinessUnknown Readiness = iota
	Ready
	NotReady
)

// Instance is one machine of a pool, as its cloud lists it.
type Instance struct {
	Name, Status string
	// ID is what the cloud's calls know the machine by, and Group the one of the pool's Groups that it is in, if any.
	ID, Group string
	// Healthy is set when Status is the one of a machine in service.
	Healthy   bool
	Readiness Readiness
	// IsBeingDeleted is set where the cloud's list says so.
	IsBeingDeleted bool
	// Problem, Address and Zone are empty when the cloud gives none.
	Problem, Address, Zone string
}

// KubeContext is a kubeconfig context that is known to lead to a cluster.
type KubeContext struct {
	Name string
	// File holds the context whole, or is "". Merged with other files, the same name may lead to another cluster.
	File string
}

// InstanceList is one listing of a pool's machines, or the failure of one.
type InstanceList struct {
	Instances []Instance
	Problem   string
}

// Node is one node of a pool. Instance is the cloud's view of it and Kube that of Kubernetes. One of them may be nil.
type Node struct {
	Name     string
	Instance *Instance
	Kube     *workload.Node
	// Unregistered is set when Kubernetes was asked, and has no node for the machine.
	Unregistered bool
}

// Readiness goes by Kubernetes' word where it has been asked, and else by the cloud's.
func (n Node) Readiness() Readiness {
	switch {
	case n.Kube != nil && n.Kube.Ready:
		return Ready
	case n.Kube != nil || n.Unregistered:
		return NotReady
	}
	return n.Instance.Readiness
}

// IsCalled reports whether a name is the node's, or its machine's.
func (n Node) IsCalled(name string) bool {
	return n.Name == name || n.Instance != nil && name != "" && (n.Instance.Name == name || n.Instance.ID == name)
}

// Zone is "" when unknown.
func (n Node) Zone() string {
	zone := ""
	if n.Kube != nil {
		zone = n.Kube.Zone()
	}
	if zone == "" && n.Instance != nil {
		zone = n.Instance.Zone
	}
	return zone
}

// Troubled reports whether the cloud or Kubernetes has something against the node. A cordon is no trouble.
func (n Node) Troubled() bool {
	inCloud := n.Instance != nil && (!n.Instance.Healthy || n.Instance.Problem != "")
	inKubernetes := n.Kube != nil && len(n.Kube.Problems) > 0
	return inCloud || inKubernetes || n.Readiness() == NotReady
}

// urgency is lowest for the nodes that an operator should see first.
func (n Node) urgency() int {
	hasCause := n.Instance != nil && n.Instance.Problem != ""
	switch {
	case n.Readiness() == NotReady && hasCause:
		return 0
	case n.Readiness() == NotReady:
		return 1
	case n.Troubled():
		return 2
	case n.Kube != nil && n.Kube.Cordoned:
		return 3
	}
	return 4
}

// CompareNodes puts problems first, and then goes by name.
func CompareNodes(a, b Node) int {
	return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), strings.Compare(a.Name, b.Name))
}

// WithInstances is the pool with a listing of its machines.
func (p *Pool) WithInstances(listed *InstanceList) *Pool {
	pool := *p
	pool.Listed = listed
	return &pool
}

// NodesKnown reports whether the cloud or Kubernetes has listed the pool's nodes.
func (p *Pool) NodesKnown() bool {
	usage, _ := p.Usage()
	return usage != nil || p.Listed != nil && p.Listed.Problem == ""
}

// JoinNodes pairs the machines that the cloud listed with the nodes that Kubernetes has, in no order.
func (p *Pool) JoinNodes() []Node {
	var instances []Instance
	if p.Listed != nil {
		instances = p.Listed.Instances
	}
	usage, _ := p.Usage()
	if usage == nil {
		return JoinNodes(nil, false, instances)
	}
	return JoinNodes(usage.Nodes, true, instances)
}

// JoinNodes pairs a pool's machines with its nodes in Kubernetes, which are unknown unless wereRead is set.
func JoinNodes(registered []*workload.Node, wereRead bool, instances []Instance) []Node {
	var nodes []Node
	for _, node := range registered {
		nodes = append(nodes, Node{Name: node.Name, Kube: node})
	}
	index := map[string]int{}
	for i, node := range nodes {
		index[instanceName(node.Kube.ProviderID)] = i
	}
	for i, node := range nodes {
		index[node.Name] = i
	}
	for _, instance := range instances {
		i, isRegistered := index[instance.Name]
		if isRegistered {
			nodes[i].Instance = &instance
		} else {
			nodes = append(nodes, Node{Name: instance.Name, Instance: &instance, Unregistered: wereRead})
		}
	}
	return nodes
}

// instanceName is the last part of a provider ID, which clouds write as a path or with dots.
func instanceName(providerID string) string {
	return providerID[strings.LastIndexAny(providerID, "/.")+1:]
}

// NodeNames lists the names of all the nodes that are known of some pools.
func NodeNames(pools ...*Pool) []string {
	var names []string
	for _, pool := range pools {
		for _, node := range pool.JoinNodes() {
			names = append(names, node.Name)
		}
	}
	return names
}
