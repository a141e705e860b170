package sandbox

import (
	"fmt"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"pooldeck/internal/sandbox/cloud"
)

// The methods in this file act on the fleet from outside the APIs. Each takes a pool's full address
// or a unique suffix of it, and panics on any other, which is a mistake in the calling test.

// Script bends the course of one operation.
type Script = cloud.Script

// Addresses returns every pool as PROVIDER/SCOPE/LOCATION/CLUSTER/POOL.
func (s *Server) Addresses() []string {
	defer s.lock()()
	var addresses []string
	for _, cluster := range s.world.Clusters {
		for _, pool := range cluster.Pools {
			addresses = append(addresses, pool.Address())
		}
	}
	return addresses
}

// Raw returns the pool's JSON as the API would give it now, or "" once it is deleted.
func (s *Server) Raw(pool string) string {
	defer s.lock()()
	if found := s.find(pool); !found.Removed {
		return found.JSON
	}
	return ""
}

// Nodes returns how many nodes the pool has now, which the JSON of a GKE or AWS pool does not tell.
func (s *Server) Nodes(pool string) int {
	defer s.lock()()
	return s.find(pool).Nodes
}

// Busy reports whether an operation is in flight on the pool or its cluster.
func (s *Server) Busy(pool string) bool {
	defer s.lock()()
	return s.find(pool).Blocker() != nil
}

// Mutate edits the pool's JSON at once, as a rival writer would, and gives it a new etag.
// The edit must not call the server. Keys that it introduces become valid in requests.
func (s *Server) Mutate(pool string, edit func(raw string) string) {
	defer s.lock()()
	found := s.find(pool)
	edited := edit(found.JSON)
	if !gjson.Valid(edited) || !gjson.Parse(edited).IsObject() {
		panic(fmt.Sprintf("sandbox: the edit of %s is not a JSON object: %s", pool, edited))
	}
	s.world.Rewrite(found, string(pretty.Ugly([]byte(edited))))
}

// MutateCluster edits the JSON of the pool's cluster.
func (s *Server) MutateCluster(pool string, edit func(raw string) string) {
	defer s.lock()()
	cluster := s.find(pool).Cluster
	cluster.JSON, cluster.Cached = edit(cluster.JSON), ""
}

// ProjectNumber is the other name of a Google project.
func (s *Server) ProjectNumber(id string) string {
	defer s.lock()()
	return s.world.Project(id).Number
}

// Resize changes the pool's size at once, as a rival or the autoscaler would.
func (s *Server) Resize(pool string, nodes int) {
	defer s.lock()()
	s.world.Resize(s.find(pool), nodes)
}

// Vanish deletes the pool at once.
func (s *Server) Vanish(pool string) {
	defer s.lock()()
	s.world.Remove(s.find(pool))
}

// Recreate replaces the pool, present or deleted, with one of the same name and settings but new IDs.
func (s *Server) Recreate(pool string) {
	defer s.lock()()
	s.world.Recreate(s.find(pool))
}

// Next scripts the operation that the next accepted write to the pool starts.
func (s *Server) Next(pool string, script Script) {
	defer s.lock()()
	s.find(pool).Next = &script
}

// StartRollout upgrades an idle pool's nodes to the cluster's version, as if another tool had asked.
// On AWS and VMware the ID is the last part of the operation's name.
func (s *Server) StartRollout(pool string, script Script) (operationID string) {
	defer s.lock()()
	found := s.find(pool)
	if found.Active != nil || found.Removed {
		panic(fmt.Sprintf("sandbox: %s is busy or deleted", pool))
	}
	return s.world.Play(found, found.Cluster.Upgrade(found), script).ID
}

// OccupyCluster starts an operation on the pool's cluster, which blocks writes to all its pools until Release.
func (s *Server) OccupyCluster(pool string) (operationID string) {
	defer s.lock()()
	cluster := s.find(pool).Cluster
	if cluster.Active != nil {
		panic(fmt.Sprintf("sandbox: the cluster of %s is already occupied", pool))
	}
	return s.world.Occupy(cluster).ID
}

// Release lets the held operations of the pool and its cluster run their second half, or ends a soak.
func (s *Server) Release(pool string) {
	defer s.lock()()
	found := s.find(pool)
	for _, op := range []*cloud.Operation{found.Active, found.Cluster.Active} {
		if op != nil {
			op.Release(s.world.Now)
		}
	}
}

func (s *Server) find(pool string) *cloud.Pool {
	found := s.world.Find(pool)
	if len(found) != 1 {
		panic(fmt.Sprintf("sandbox: %q names %d pools", pool, len(found)))
	}
	return found[0]
}

// Node is a machine that has joined its cluster.
type Node = cloud.Node

// JoinedNodes lists those of the pools in the cluster of a pool, for a test that mirrors them into a real one.
func (s *Server) JoinedNodes(pool string) []Node {
	defer s.lock()()
	cluster := s.find(pool).Cluster
	var nodes []Node
	for _, each := range cluster.Pools {
		nodes = append(nodes, cluster.Nodes(each)...)
	}
	return nodes
}
