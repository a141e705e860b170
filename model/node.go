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
	// Healthy is set when Status is the one of a machine in service.
	Healthy   bool
	Readiness Readiness
	// Problem, Address and Zone are empty when the cloud gives none.
	Problem, Address, Zone string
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
	var nodes []Node
	usage, _ := p.Usage()
	if usage != nil {
		for _, node := range usage.Nodes {
			nodes = append(nodes, Node{Name: node.Name, Kube: node})
		}
	}
	if p.Listed == nil {
		return nodes
	}
	index := map[string]int{}
	for i, node := range nodes {
		index[instanceName(node.Kube.ProviderID)] = i
	}
	for i, node := range nodes {
		index[node.Name] = i
	}
	for _, instance := range p.Listed.Instances {
		i, isRegistered := index[instance.Name]
		if isRegistered {
			nodes[i].Instance = &instance
		} else {
			nodes = append(nodes, Node{Name: instance.Name, Instance: &instance, Unregistered: usage != nil})
		}
	}
	return nodes
}

// instanceName is the last part of a provider ID, which clouds write as a path or with dots.
func instanceName(providerID string) string {
	return providerID[strings.LastIndexAny(providerID, "/.")+1:]
}
