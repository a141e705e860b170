package model

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
)

// State is a pool's place in its life, in the same words on every provider.
type State string

// The states. A provider's word that maps to none of them is Unknown.
const (
	Unknown      State = "UNKNOWN"
	Provisioning State = "PROVISIONING"
	Running      State = "RUNNING"
	Reconciling  State = "RECONCILING"
	Stopping     State = "STOPPING"
	Error        State = "ERROR"
	Degraded     State = "DEGRADED"
)

// States lists every state, the one that most needs attention first.
var States = []State{Error, Degraded, Unknown, Stopping, Provisioning, Reconciling, Running}

// Cluster is what a pool's plans need to know of its cluster.
type Cluster struct {
	Location string
	ID       string // as the API's paths name it
	Name     string
	UID      string // differs when a cluster is recreated under its old name
	Version  string // of the control plane
	Channel  string
	// ManagedBy names the tool that made the cluster, when its labels say.
	ManagedBy string
	ReadOnly  string // why none of its pools can be changed
	Zones     int
	// PodCIDRMask is the size of each node's pod range, where the cluster fixes it.
	PodCIDRMask int
	// Network is the provider's name for how pods get their addresses, where that decides how many fit on a node.
	Network string
	// Subnets are the IDs of the cluster's own subnets, separated by spaces, where a pool chooses its own.
	Subnets string
	// PrivateNodes is set where nodes have no public address unless their pool says otherwise.
	PrivateNodes bool
	// OwnScope is the account or project as the provider's own links spell it, where they do.
	OwnScope string
}

// Unread says why parts of a reading are missing, for those that a failed request left out.
type Unread struct {
	Size, Machine string
}

// Pool is one reading of a node pool. It is never changed once a provider has handed it out.
type Pool struct {
	Address
	Key    Key
	Place  Place
	Parent *Cluster
	Schema *Schema

	State         State
	ProviderState string
	Reconciling   bool
	Messages      []string
	ReadOnly      string // why the pool cannot be changed

	Nodes    settings.Count // ready
	Failed   settings.Count
	Settings settings.Values
	prepared prepared
	Machine  kubelet.Machine
	Unread   Unread
	// Unfinished is the rollout that stopped halfway, if the cluster's operations have been read and show one.
	Unfinished *Operation
	// Stall says why the pool's operation in flight seems stuck, if the operations have been read and it does.
	Stall string

	// Groups names the machine groups behind the pool, where the API gives the pool no ID.
	// Two readings that share none are of different pools.
	Groups []string
	// Uneven is each group's size, when they are not all the same.
	Uneven []int
	// ClusterUsage is nil unless the cluster's Kubernetes API has been asked. Plans never rest on it.
	ClusterUsage *ClusterUsage
	// Listed is nil unless the cloud has been asked for the pool's machines.
	Listed *InstanceList

	// Raw is the API's JSON, secrets included. It is empty for a pool from a snapshot.
	Raw settings.Packed
	// SavedDetails stands in for Raw on a pool from a snapshot.
	SavedDetails settings.Values
	// Saved is nil unless the pool comes from a snapshot or from a file for create.
	Saved *Saved
}

// Version is the pool's Kubernetes or product version, or "" when unknown.
func (p *Pool) Version() string { return p.Settings.Get(settings.KeyVersion).Text }

// Autoscaled reports whether the provider decides the pool's size.
func (p *Pool) Autoscaled() bool { return p.Settings.Is(settings.KeyAutoscaling) }

// Tainted reports whether the pool's nodes refuse a pod that has no tolerations.
func (p *Pool) Tainted() bool {
	return slices.ContainsFunc(p.Settings.Under(settings.KeyTaints+"."), func(entry *settings.Entry) bool {
		return slices.ContainsFunc(settings.SplitTaints(entry.Text), settings.KeepsPodsOff)
	})
}

// Phase is the state to show: a running pool with a change in flight is reconciling.
func (p *Pool) Phase() State {
	if p.State == Running && p.Reconciling {
		return Reconciling
	}
	return p.State
}

// Changing reports whether the pool is expected to look different soon.
func (p *Pool) Changing() bool {
	return p.Reconciling || p.State == Provisioning || p.State == Reconciling || p.State == Stopping
}

// Troubled reports whether the pool needs an operator's attention.
func (p *Pool) Troubled() bool {
	isUnwell := p.State == Error || p.State == Degraded || p.State == Unknown
	hasNodeTrouble := p.Failed.N > 0 || p.MissingNodes() > 0 || len(p.UnderPressure()) > 0 || p.AllCordoned()
	return isUnwell || hasNodeTrouble || p.Unfinished != nil || p.Stall != ""
}

// UnderPressure are the nodes that are known to be evicting pods for want of memory, disk or process IDs.
func (p *Pool) UnderPressure() []*workload.Node {
	usage, _ := p.Usage()
	if usage == nil {
		return nil
	}
	return usage.UnderPressure
}

// AllCordoned reports whether a settled pool is known to have nodes, and none that takes new pods.
func (p *Pool) AllCordoned() bool {
	usage, _ := p.Usage()
	return usage != nil && usage.Cordoned > 0 && usage.Cordoned == len(usage.Nodes) && !p.Changing()
}

// MissingNodes is how many ready nodes a settled pool is known to lack.
func (p *Pool) MissingNodes() int {
	ready := p.Ready()
	if p.Changing() || !ready.Known {
		return 0
	}
	return max(p.Size().N-ready.N, 0)
}

// SameIdentity reports whether two readings are of the same pool, not of a namesake made since.
func (p *Pool) SameIdentity(other *Pool) bool {
	if p.Key != other.Key {
		return false
	}
	return len(p.Groups) == 0 || len(other.Groups) == 0 ||
		slices.ContainsFunc(p.Groups, func(group string) bool { return slices.Contains(other.Groups, group) })
}

// Unchanged reports whether a later reading says nothing new.
func (p *Pool) Unchanged(later *Pool) bool {
	if p == later {
		return true
	}
	return p.Raw == later.Raw && p.Address == later.Address && p.Nodes == later.Nodes && p.Machine == later.Machine &&
		p.Unread == later.Unread && *p.Parent == *later.Parent &&
		p.Settings.Equal(later.Settings) && slices.Equal(p.Uneven, later.Uneven)
}

// Details are the facts that the provider keeps about the pool, such as its IDs and times.
func (p *Pool) Details() settings.Values {
	if p.Raw.Empty() {
		return p.SavedDetails
	}
	return p.Schema.Details(p.Raw.JSON())
}

// ComparePools orders pools by address.
func ComparePools(a, b *Pool) int {
	if a.Parent != b.Parent {
		order := cmp.Or(strings.Compare(a.Provider, b.Provider), strings.Compare(a.Scope, b.Scope),
			strings.Compare(a.Location, b.Location), strings.Compare(a.Cluster, b.Cluster))
		if order != 0 {
			return order
		}
	}
	return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key))
}

// AddMessage records a cause that the provider gives, once. It is for providers, as they read a pool.
func (p *Pool) AddMessage(text string) {
	if text == "" {
		return
	}
	text = strings.Clone(settings.CleanMessage(text, p.Schema.SecretsIn(p.Raw.JSON())))
	if !slices.Contains(p.Messages, text) {
		p.Messages = append(p.Messages, text)
	}
}
