package kube

import (
	"maps"
	"time"

	"pooldeck/internal/sandbox/cloud"
)

// APIs are the clusters' Kubernetes APIs. The zero value is ready.
type APIs struct {
	memories map[*cloud.Cluster]*memory
}

// memory is what writes have done to a cluster. Until the first, its pods follow from its pools alone.
type memory struct {
	cordoned map[string]bool
	replicas map[replicaKey]*replica
}

type replicaKey struct {
	namespace, workload string
	index               int
}

// replica is where one of a workload's pods is. Each new pod in its place has the next generation.
type replica struct {
	// node is "" while it is Pending.
	node       string
	generation int
	readyAt    time.Time
	// isGone is set for a pod that has no controller to make it again.
	isGone bool
}

// remember pins a cluster's pods to the nodes that they are on, if that has not been done.
func (a *APIs) remember(s *state) *memory {
	if s.memory != nil {
		return s.memory
	}
	s.memory = &memory{cordoned: map[string]bool{}, replicas: map[replicaKey]*replica{}}
	for _, each := range s.pods {
		if each.kind == daemonSet {
			continue
		}
		pinned := &replica{}
		if each.node != nil {
			pinned.node = each.node.Name
		}
		s.memory.replicas[each.key()] = pinned
	}
	if a.memories == nil {
		a.memories = map[*cloud.Cluster]*memory{}
	}
	a.memories[s.cluster] = s.memory
	return s.memory
}

// ForgetRemovedNodes drops their cordons, so that a later node of the same name starts without one.
func (a *APIs) ForgetRemovedNodes() {
	for cluster, memory := range a.memories {
		if len(memory.cordoned) == 0 {
			continue
		}
		exists := map[string]bool{}
		for _, pool := range cluster.Pools {
			for _, node := range cluster.Nodes(pool) {
				exists[node.Name] = true
			}
		}
		maps.DeleteFunc(memory.cordoned, func(name string, _ bool) bool { return !exists[name] })
	}
}

// leaveNode ends a replica's pod. Its controller, if it has one, makes the next.
func (r *replica) leaveNode(owner *workload) {
	r.node = ""
	r.generation++
	r.isGone = owner.kind == barePod
}

// placeRemembered puts each pod where it was, and then finds nodes for those that have none.
func (s *state) placeRemembered(world *cloud.World) {
	byName := map[string]*node{}
	for _, host := range s.nodes {
		byName[host.Name] = host
	}
	var pending []*pod
	for i := range s.workloads {
		owner := &s.workloads[i]
		for index := range owner.replicas {
			known := s.memory.replicas[replicaKey{owner.namespace, owner.name, index}]
			if known != nil && known.node != "" && byName[known.node] == nil {
				known.leaveNode(owner)
			}
			if known == nil || known.isGone {
				continue
			}
			added := s.newPod(owner, index, known.generation)
			added.isStarting = world.Now.Before(known.readyAt)
			s.pods = append(s.pods, added)
			if known.node == "" {
				pending = append(pending, added)
			} else {
				byName[known.node].take(added)
			}
		}
	}
	for _, waiting := range pending {
		s.place(waiting, s.nodes)
		if waiting.node != nil {
			known := s.memory.replicas[waiting.key()]
			known.node = waiting.node.Name
			known.readyAt = world.Now.Add(world.OperationTime / 4)
			waiting.isStarting = world.Now.Before(known.readyAt)
		}
	}
}
