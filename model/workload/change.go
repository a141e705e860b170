package workload

import (
	"slices"
	"time"
)

// Pool is what a cloud says of a node pool.
type Pool struct {
	// ID is the value of the pool label on its nodes. Name is for people.
	ID, Name string
	// Size is how many nodes the cloud counts, or 0 if it does not say.
	Size int
	// Max is how far an autoscaler may grow the pool. MaxPerZone is 0 unless each zone has a limit of its own.
	Autoscaled      bool
	Max, MaxPerZone int
	// Labels and Taints are those that the pool's settings put on its nodes.
	Labels map[string]string
	Taints []Taint

	// The fields below describe a node of a pool that has none to look at.

	// Zones is empty when they are not known.
	Zones                     []string
	MachineType, Architecture string
	Windows                   bool
	Allocatable               Allocatable
	// MayHaveDevices is set unless the nodes are known to have no extended resource, such as GPUs.
	MayHaveDevices bool
}

// Allocatable says how much of each resource a future node leaves for pods.
type Allocatable struct{ CPU, Memory, Storage, Pods Figure }

// Figure is one resource of a future node.
type Figure struct {
	Basis  Basis
	Amount int64
	// ReservedBefore goes with Reserved. It is what the pool's settings reserve now.
	ReservedBefore int64
}

// Basis says what a Figure's amount is.
type Basis int

// The bases.
const (
	// Unchanged is what the pool's nodes have now.
	Unchanged Basis = iota
	// Reserved is taken from a present node's capacity.
	Reserved
	// Exact and Estimated are the allocatable itself.
	Exact
	Estimated
	// Capacity is the machine's size, of which an unknown part is reserved.
	Capacity
	Unknown
)

// Change is what happens to one pool.
type Change struct {
	// Pool is the ID of the pool.
	Pool string
	// After is the pool as it will be. It is nil when the pool is deleted, and all its nodes go.
	After *Pool

	// Sizes are the numbers of nodes to be, where the change sets them. The provider picks the nodes that go.
	Sizes []Size
	// Remove names nodes that go.
	Remove []string
	// Removal is how nodes are emptied for a delete, Sizes and Remove.
	Removal Drain
	// GrowsFirst is set when the nodes that Sizes adds are ready before any other change begins.
	GrowsFirst bool
	// Only names the nodes that Replace and RestartsKubelet are about. Without it they are about all.
	Only []string

	// Replace is set when each node that stays gives way to a new one, after a drain as Replacement says.
	Replace     bool
	Replacement Drain
	// NewMachine is set when new nodes are of another machine type, and Allocatable is what they will have.
	NewMachine  bool
	Allocatable Allocatable

	// RelabelsNodes and RetaintsNodes are set when present nodes get After's labels or taints in place.
	RelabelsNodes, RetaintsNodes bool
	// RestartsKubelet is set when the kubelets of present nodes restart.
	RestartsKubelet bool
	// AllocatableInPlace is what a present machine has once its kubelet restarts, or it is set up anew.
	AllocatableInPlace Allocatable
}

func (c *Change) reaches(node string) bool { return len(c.Only) == 0 || slices.Contains(c.Only, node) }

// Size is a number of nodes in one zone or, with no zone, in a whole pool.
type Size struct {
	Zone  string
	Nodes int
}

// Drain is how a provider takes the pods off a node.
type Drain struct {
	// IgnoresBudgets says why budgets protect nothing, such as "GKE ignores budgets on a delete". It is "" where they do.
	IgnoresBudgets string
	// Limit is how long a budget can hold a node. Zero is for ever.
	Limit time.Duration
	// AtOnce is how many nodes lose their pods together, or 0 for any number.
	AtOnce int
	// NewNodesFirst is set when a node's replacement is ready before the node is drained.
	NewNodesFirst bool
	// MayKeepNodes is set when an autoscaler takes the nodes, in its own time, and may never do so.
	MayKeepNodes bool
	// ReusesMachines is set when a node comes back as the same machine, with its name and its data disks.
	ReusesMachines bool
	// LeavesNodes is set when the nodes are only emptied, and stay with their disks.
	LeavesNodes bool
	// StopsWhenBlocked is set when a budget that does not give way ends the work, with its pods where they are.
	StopsWhenBlocked bool
}
