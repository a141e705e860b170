// Package cloud is the state behind the sandbox: clusters, pools and the operations that change them.
//
// It knows no wire format; a Dialect speaks for each API. Nothing here is safe for concurrent use.
package cloud

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/doc"
)

// Provider names an API as a pool's address does.
type Provider string

// The providers that have pools.
const (
	ACK    Provider = "ack"
	GKE    Provider = "gke"
	AWS    Provider = "gke-aws"
	VMware Provider = "gke-vmware"
)

// removedPoolsKept bounds how many deleted pools can still be named.
const removedPoolsKept = 2000

// Dialect writes the shared state in one API's JSON.
type Dialect interface {
	Provider() Provider
	// DescribeCluster fills in a new cluster's ID and JSON.
	DescribeCluster(*Cluster)
	// Build returns the settings of a seeded pool.
	Build(*Cluster, Template) string
	// Render brings a pool's identifiers, etag, state and counts up to date in its JSON.
	Render(*Pool)
	// Adopt follows up an edit made directly to the JSON, keeping any state that the edit wrote.
	Adopt(pool *Pool, before string)
	// Resize is the work of bringing a pool to so many nodes.
	Resize(pool *Pool, nodes int) Work
	// Upgrade is the work of bringing a pool to its cluster's version.
	Upgrade(*Pool) Work
	// Nodes are those of a pool's machines that have joined the cluster.
	Nodes(*Pool) []Node
	// OperationID names a new operation.
	OperationID(Seed, time.Time) string
}

// Project is a Google project.
type Project struct {
	ID, Number string
	// Uses holds the providers whose API is enabled.
	Uses map[Provider]bool
}

// Cluster is a cluster on any provider.
type Cluster struct {
	Dialect
	Scope, Location, Name string
	Version               string
	Zones                 []string
	Channel               string // GKE release channel
	Labels                map[string]string
	Autopilot             bool
	Flannel               bool // an ACK cluster without Terway

	ID      string
	Seed    Seed
	Project *Project
	JSON    string // the part that never changes
	Cached  string // the whole reply; cleared by any change within the cluster
	Pools   []*Pool
	Active  *Operation

	Kubernetes *Kubernetes
	// Seeded are the pools that it started with, which decide its workloads.
	Seeded []Template
}

// Pool returns the pool that the API knows by id, or nil.
func (c *Cluster) Pool(id string) *Pool {
	for _, pool := range c.Pools {
		if pool.ID == id {
			return pool
		}
	}
	return nil
}

// World is everything that the sandbox serves.
type World struct {
	Now           time.Time
	OperationTime time.Duration
	// SmallPages shrinks default page sizes, so that a small fleet exercises paging.
	SmallPages bool
	Kubernetes Kubernetes
	Projects   []*Project
	Clusters   []*Cluster
	// Operations are those in flight and the latest finished ones, oldest first.
	Operations []*Operation
	// NewKeys are keys that direct edits have introduced. The APIs accept them back, as a newer
	// server would accept its newer fields.
	NewKeys map[string]bool
	// ComputeOperations holds the JSON of each, by ZONE/NAME.
	ComputeOperations map[string]string

	timers    []timer
	locations map[string]Provider
	active    []*Operation
	removed   []*Pool
	serial    int
}

// NewWorld returns a world without clusters.
func NewWorld(now time.Time, operationTime time.Duration) *World {
	return &World{
		Now: now, OperationTime: operationTime,
		NewKeys: map[string]bool{}, ComputeOperations: map[string]string{}, locations: map[string]Provider{},
	}
}

// NextSeed returns a seed that has not been used.
func (w *World) NextSeed() Seed {
	w.serial++
	return Seed(0).Child(w.serial)
}

// Project finds a project by its ID or number.
func (w *World) Project(name string) *Project {
	for _, project := range w.Projects {
		if project.ID == name || project.Number == name {
			return project
		}
	}
	return nil
}

// AddProject returns the project with this ID, creating it if need be.
func (w *World) AddProject(id string) *Project {
	project := w.Project(id)
	if project == nil {
		number := 100_000_000_000 + NewSeed(id).Child(0).Below(900_000_000_000)
		project = &Project{ID: id, Number: strconv.Itoa(number), Uses: map[Provider]bool{}}
		w.Projects = append(w.Projects, project)
	}
	return project
}

// AddCluster completes the cluster and serves it.
func (w *World) AddCluster(cluster *Cluster) {
	cluster.Seed = NewSeed(cluster.Scope + "/" + cluster.Name)
	cluster.Kubernetes = &w.Kubernetes
	if cluster.Provider() != ACK {
		cluster.Project = w.AddProject(cluster.Scope)
		cluster.Project.Uses[cluster.Provider()] = true
		w.locations[cluster.Location] = cluster.Provider()
	}
	cluster.DescribeCluster(cluster)
	w.Clusters = append(w.Clusters, cluster)
}

// ProviderAt tells which Google API has clusters in a location: GKE, unless another does.
func (w *World) ProviderAt(location string) Provider {
	if provider, ok := w.locations[location]; ok {
		return provider
	}
	return GKE
}

// ClustersWhere returns a provider's clusters that pass the test, in a new slice.
func (w *World) ClustersWhere(provider Provider, test func(*Cluster) bool) []*Cluster {
	var clusters []*Cluster
	for _, cluster := range w.Clusters {
		if cluster.Provider() == provider && test(cluster) {
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

// AddPool completes the pool and puts it in its cluster.
func (w *World) AddPool(pool *Pool) {
	pool.ID, pool.Seed = pool.Name, w.NextSeed()
	if pool.Created.IsZero() {
		pool.Created = w.Now
	}
	pool.Cluster.Pools = append(pool.Cluster.Pools, pool)
	pool.revise(pool.Created)
}

// Remove deletes a pool at once. An operation in flight on it fails.
func (w *World) Remove(pool *Pool) {
	if op := pool.Active; op != nil {
		op.Failure = "The node pool was deleted while the operation was running."
		w.finish(op, Failed, w.Now)
	}
	if pool.Removed {
		return
	}
	pool.Removed = true
	cluster := pool.Cluster
	cluster.Pools = slices.DeleteFunc(cluster.Pools, func(p *Pool) bool { return p == pool })
	cluster.Cached = ""
	w.removed = append(w.removed[max(0, len(w.removed)-removedPoolsKept):], pool)
}

// Recreate replaces a pool with a new one of the same name and settings.
func (w *World) Recreate(pool *Pool) {
	w.Remove(pool)
	w.AddPool(&Pool{Cluster: pool.Cluster, Name: pool.Name, JSON: pool.JSON, Nodes: pool.Nodes})
}

// Rewrite replaces a pool's JSON at once.
func (w *World) Rewrite(pool *Pool, text string) {
	had, has := map[string]bool{}, map[string]bool{}
	doc.Keys(gjson.Parse(pool.JSON), had)
	doc.Keys(gjson.Parse(text), has)
	for key := range has {
		if !had[key] {
			w.NewKeys[key] = true
		}
	}
	before := pool.JSON
	pool.JSON, pool.Updated, pool.Cluster.Cached = text, w.Now, ""
	pool.revision++
	pool.Cluster.Adopt(pool, before)
}

// Resize changes a pool's size at once.
func (w *World) Resize(pool *Pool, nodes int) {
	edits := pool.Cluster.Resize(pool, nodes).Edits
	pool.JSON, pool.Nodes = doc.Apply(pool.JSON, edits...), nodes
	pool.Short = nil
	if len(edits) == 0 {
		pool.render() // the size is not part of this pool, so its etag stands
		return
	}
	pool.revise(w.Now)
}

// Find returns the pools whose address is or ends in suffix; failing that, the latest such pool to be removed.
func (w *World) Find(suffix string) []*Pool {
	name := suffix[strings.LastIndexByte(suffix, '/')+1:]
	matches := func(pool *Pool) bool {
		return pool.Name == name && strings.HasSuffix("/"+pool.Address(), "/"+suffix)
	}
	var found []*Pool
	for _, cluster := range w.Clusters {
		for _, pool := range cluster.Pools {
			if matches(pool) {
				found = append(found, pool)
			}
		}
	}
	for _, pool := range slices.Backward(w.removed) {
		if found == nil && matches(pool) {
			found = append(found, pool)
		}
	}
	return found
}
