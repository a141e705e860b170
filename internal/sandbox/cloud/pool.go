package cloud

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Health is how a pool stands when nothing is being done to it.
type Health int

// From best to worst.
const (
	Healthy Health = iota
	Degraded
	Broken
)

// Condition is a pool's health with its cause.
type Condition struct {
	Health Health
	Cause  string
	// Unready counts the nodes that exist but do not serve.
	Unready int
	// Word replaces the state that ACK would report for an idle pool.
	Word string

	fromFailure bool // any successful operation mends it
}

// Pool is a node pool. Its settings live in JSON alone, so unknown keys survive every change.
type Pool struct {
	Cluster *Cluster
	Name    string
	JSON    string
	Nodes   int
	Condition
	Machines

	ID               string // what the API's paths call it
	Seed             Seed
	Created, Updated time.Time
	Removed          bool
	Active, Last     *Operation
	Next             *Script
	// Generation counts blue-green upgrades, each of which leaves new instance groups.
	Generation int
	Groups     []*Group
	// OldType is the JSON instance type of an ACK pool's first OldNodes nodes, made before its template changed.
	OldType  string
	OldNodes int

	revision int
}

// Group is the managed instance group of a GKE pool in one zone.
type Group struct {
	Pool                      *Pool
	Zone, Name                string
	Seed                      Seed
	Target, Existing, Unready int
	// Cached is the group's JSON under the field selection CachedFor.
	Cached, CachedFor string
}

// Template describes a seeded pool in terms that every provider shares.
type Template struct {
	Name, Machine string
	Version       string // the cluster's, if empty
	Nodes         int
	Min, Max      int  // autoscaling limits; off without a Max
	TotalLimits   bool // on GKE, the limits are for the pool and not for each zone
	Spot          bool
	Labels        map[string]string
	Taints        []Taint
	Kubelet       string // overrides, in the API's JSON
}

// Taint is a taint with the effect NoSchedule.
type Taint struct{ Key, Value string }

// Address is PROVIDER/SCOPE/LOCATION/CLUSTER/POOL.
func (p *Pool) Address() string {
	c := p.Cluster
	return strings.Join([]string{string(c.Provider()), c.Scope, c.Location, c.Name, p.Name}, "/")
}

// Get reads from the pool's JSON.
func (p *Pool) Get(path string) gjson.Result { return gjson.Get(p.JSON, path) }

// Etag changes with every revision.
func (p *Pool) Etag() string { return p.Seed.Child(1_000_000 + p.revision).UUID() }

// Target is the size that the pool is heading for.
func (p *Pool) Target() int {
	if p.Active != nil && p.Active.Grow != 0 {
		return p.Active.From + p.Active.Grow
	}
	return p.Nodes
}

// OutOfService counts the nodes that are unready or being replaced.
func (p *Pool) OutOfService() int {
	out := p.Unready
	if p.Active != nil && p.Active.Replacing {
		out++
	}
	return min(out, p.Nodes)
}

// Blocker is the operation that keeps the pool from starting another, or nil.
func (p *Pool) Blocker() *Operation {
	if p.Active != nil {
		return p.Active
	}
	return p.Cluster.Active
}

// GoogleState is the pool's state in the words that the Google APIs share, bar their word for degraded.
func (p *Pool) GoogleState(degraded string) string {
	switch op := p.Active; {
	case op != nil && op.Kind == Create:
		return "PROVISIONING"
	case op != nil && op.Kind == Delete:
		return "STOPPING"
	case op != nil:
		return "RECONCILING"
	case p.Health == Broken:
		return "ERROR"
	case p.Health == Degraded:
		return degraded
	}
	return "RUNNING"
}

func (p *Pool) render() {
	p.Cluster.Cached = ""
	p.Cluster.Render(p)
}

func (p *Pool) revise(at time.Time) {
	p.revision++
	p.Updated = at
	p.render()
}
