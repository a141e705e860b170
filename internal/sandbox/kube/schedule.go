package kube

import (
	"cmp"
	"slices"
	"strconv"

	"pooldeck/internal/sandbox/cloud"
)

// state is a cluster at one moment. It is worked out anew for each request, from its pools and its memory.
type state struct {
	// memory is nil until the first write.
	memory    *memory
	cluster   *cloud.Cluster
	nodes     []*node
	workloads []workload
	pods      []*pod
}

type node struct {
	cloud.Node
	// cordoned is what the API shows. Only isClosed keeps pods off: a stalled rollout's node has its pods still.
	cordoned, isClosed bool
	// The fields below add up its pods.
	millis, mebibytes, gpus, pods int
}

type pod struct {
	*workload
	name string
	// node is nil for a pod that fits nowhere.
	node *node
	// zone is that of its disk, if it has one.
	zone string
	// index is its place among its workload's replicas, and generation counts the pods that had that place before.
	index, generation int
	isStarting        bool
}

func (p *pod) key() replicaKey { return replicaKey{p.namespace, p.workload.name, p.index} }

func (p *pod) uid() string { return p.namespace + "." + p.name + "." + strconv.Itoa(p.generation) }

func (p *pod) isReady() bool { return p.node != nil && p.node.Ready && !p.isStarting }

// visibleMiB is the memory that the operating system leaves of a machine's.
func (n *node) visibleMiB() int { return n.MemoryMiB * 975 / 1000 }

func (n *node) maxPods() int { return cmp.Or(n.MaxPods, 110) }

func stateOf(world *cloud.World, cluster *cloud.Cluster, memory *memory) *state {
	s := &state{cluster: cluster, workloads: workloadsOf(cluster), memory: memory}
	for _, pool := range cluster.Pools {
		s.addNodes(pool)
	}
	for i := range s.workloads {
		if s.workloads[i].kind == daemonSet {
			s.placeDaemons(&s.workloads[i])
		}
	}
	if memory != nil {
		s.placeRemembered(world)
		return s
	}
	// Pods go to their home pools first, so that those which have lost theirs get only the room that is left.
	homeless := s.placeAtHome()
	// Running pods do not move to a pool that is new, so such a pool gets only those that fit nowhere else.
	established := slices.DeleteFunc(slices.Clone(s.nodes), func(host *node) bool {
		return !slices.ContainsFunc(cluster.Seeded, func(pool cloud.Template) bool { return pool.Name == host.Pool.Name })
	})
	for _, waiting := range homeless {
		s.place(waiting, established)
		if waiting.node == nil {
			s.place(waiting, s.nodes)
		}
	}
	return s
}

// addNodes shows the node that a stalled rollout is draining as cordoned, and still running its pods.
func (s *state) addNodes(pool *cloud.Pool) {
	isStalled := pool.Active != nil && pool.Active.Stalled()
	hasCordon := false
	for _, machine := range s.cluster.Nodes(pool) {
		added := &node{Node: machine}
		if isStalled && !hasCordon && (!machine.Ready || pool.OutOfService() == 0) {
			added.cordoned, added.Ready, hasCordon = true, true, true
		}
		added.isClosed = s.memory != nil && s.memory.cordoned[machine.Name]
		added.cordoned = added.cordoned || added.isClosed
		s.nodes = append(s.nodes, added)
	}
}

func (s *state) placeDaemons(daemons *workload) {
	for _, host := range s.nodes {
		if host.admits(daemons) {
			added := &pod{workload: daemons, name: daemons.name + "-" + cloud.NewSeed(daemons.name+host.Name).Hex(5)}
			host.take(added)
			s.pods = append(s.pods, added)
		}
	}
}

func (s *state) placeAtHome() (homeless []*pod) {
	byPool := map[string][]*node{}
	for _, host := range s.nodes {
		byPool[host.Pool.Name] = append(byPool[host.Pool.Name], host)
	}
	for i := range s.workloads {
		owner := &s.workloads[i]
		for replica := range owner.replicas {
			added := s.newPod(owner, replica, 0)
			s.place(added, byPool[owner.home])
			if added.node == nil && owner.kind == barePod {
				continue // nothing would make it again
			}
			s.pods = append(s.pods, added)
			if added.node == nil {
				homeless = append(homeless, added)
			}
		}
	}
	return homeless
}

func (s *state) newPod(owner *workload, replica, generation int) *pod {
	added := &pod{workload: owner, name: owner.name, index: replica, generation: generation}
	switch owner.kind {
	case statefulSet:
		added.name += "-" + strconv.Itoa(replica)
	case deployment:
		added.name = replicaSetOf(owner) + "-" + cloud.NewSeed(owner.name).Child(replica+generation*owner.replicas).Hex(5)
	}
	if owner.zonalDisks {
		added.zone = s.cluster.Zones[replica%len(s.cluster.Zones)]
	}
	return added
}

func templateHash(owner *workload) string { return cloud.NewSeed(owner.namespace + owner.name).Hex(10) }

func replicaSetOf(owner *workload) string { return owner.name + "-" + templateHash(owner) }

// place puts a pod on the emptiest of the nodes that can take it.
func (*state) place(waiting *pod, candidates []*node) {
	var best *node
	for _, host := range candidates {
		if host.canTake(waiting) && (best == nil || host.load() < best.load()) {
			best = host
		}
	}
	if best != nil {
		best.take(waiting)
	}
}

func (n *node) load() int { return n.millis / max(n.CPUs, 1) }

func (n *node) take(added *pod) {
	added.node = n
	n.millis += added.millis
	n.mebibytes += added.mebibytes
	n.gpus += added.gpus
	n.pods++
}

func (n *node) canTake(waiting *pod) bool {
	hasRoom := n.millis+waiting.millis <= n.CPUs*1000-n.ReservedMillis &&
		n.mebibytes+waiting.mebibytes <= n.visibleMiB()-n.ReservedMiB &&
		n.gpus+waiting.gpus <= n.GPUs && n.pods < n.maxPods()
	return hasRoom && n.Ready && !n.isClosed && n.admits(waiting.workload) && (waiting.zone == "" || waiting.zone == n.Zone)
}

func (n *node) admits(owner *workload) bool {
	for key, value := range owner.selector {
		if n.Labels[key] != value {
			return false
		}
	}
	return !slices.ContainsFunc(n.Taints, func(taint cloud.NodeTaint) bool {
		return taint.Effect != "PreferNoSchedule" && owner.tolerates != "*" && owner.tolerates != taint.Key
	})
}
