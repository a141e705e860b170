// Package workload holds a cluster's nodes, pods and disruption budgets as plain values,
// and predicts what a change to its node pools does to them. It does no I/O.
package workload

import (
	"maps"
	"math"

	corev1 "k8s.io/api/core/v1"
)

// Cluster is one reading of a cluster. It is filled from one goroutine, nodes first.
// After that it is read-only, and safe for concurrent use.
type Cluster struct {
	Nodes []*Node
	// Unread says why a list could not be read. A field is empty for one that was.
	Unread struct{ Budgets, Volumes, Namespaces, Usage string }
	// Checksums are those of the replies that it was read from, by which a later reading knows that nothing changed.
	Checksums []uint64

	nodesByName map[string]*Node
	// unscheduled are the pods that have no node yet.
	unscheduled    []*pod
	podCount       int
	lowestPriority int32
	budgets        selectorIndex[*budget]
	// claims gives the volume that each claim is bound to.
	claims     map[objectName]string
	volumes    map[string]*volume
	namespaces map[string]map[string]string

	// Replicas share these values.
	owners     map[Ref]*owner
	labelSets  map[string]*labelSet
	specs      map[specKey]*spec
	placements map[string]*placement
	topologies map[string]*topology

	needsVolumes, needsNamespaces bool
}

type objectName struct{ namespace, name string }

// NewCluster makes an empty cluster.
func NewCluster() *Cluster {
	return &Cluster{
		nodesByName:    map[string]*Node{},
		lowestPriority: math.MaxInt32,
		claims:         map[objectName]string{},
		volumes:        map[string]*volume{},
		namespaces:     map[string]map[string]string{},
		owners:         map[Ref]*owner{},
		labelSets:      map[string]*labelSet{},
		specs:          map[specKey]*spec{},
		placements:     map[string]*placement{},
		topologies:     map[string]*topology{},
	}
}

// AddNamespace keeps a namespace's labels, for affinity terms that select namespaces.
func (c *Cluster) AddNamespace(namespace *corev1.Namespace) {
	c.namespaces[namespace.Name] = maps.Clone(namespace.Labels)
}

// SetMemoryInUse records what the metrics API says of a node.
func (c *Cluster) SetMemoryInUse(node string, bytes int64) {
	if known := c.nodesByName[node]; known != nil {
		known.memoryInUse = bytes
		known.hasUsage = true
	}
}

// NeedsVolumes reports whether any pod added so far has a persistent volume claim.
func (c *Cluster) NeedsVolumes() bool { return c.needsVolumes }

// NeedsNamespaces reports whether any pod added so far selects namespaces by their labels.
func (c *Cluster) NeedsNamespaces() bool { return c.needsNamespaces }

// NodesOf lists the nodes whose label poolLabel has the value id.
func (c *Cluster) NodesOf(poolLabel, id string) []*Node {
	var nodes []*Node
	for _, node := range c.Nodes {
		if id != "" && node.Labels[poolLabel] == id {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
