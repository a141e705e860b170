package workload

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// poolState is a pool in a world. Its Pool is as the change leaves it.
type poolState struct {
	Pool
	before Pool
	// change is nil for a pool that is left alone.
	change *Change
	hosts  []*host
	// successors replace hosts, added come with a larger size, and templates are what an autoscaler copies, one a zone.
	successors       map[*host]*host
	added, templates []*host
	// size counts the present nodes, with any that the cloud has and Kubernetes does not show.
	size   int
	sizeIn map[string]int
	// sharedLabels and sharedTaints are on every one of its nodes.
	sharedLabels map[string]string
	sharedTaints []Taint
}

func (p *poolState) isDeleted() bool { return p.change != nil && p.change.After == nil }

// headroom is how many more nodes an autoscaler may add to the pool.
func (p *poolState) headroom() int {
	if !p.Autoscaled {
		return 0
	}
	return max(p.Max-p.size, 0)
}

// headroomFor is headroom within the zone of a template.
func (p *poolState) headroomFor(template *host) int {
	if p.MaxPerZone == 0 {
		return p.headroom()
	}
	return max(min(p.headroom(), p.MaxPerZone-p.sizeIn[zoneOf(template.node)]), 0)
}

// newWorld has every pod where it is now, and the nodes with what the changes do to them in place.
func newWorld(cluster *Cluster, poolLabel string, pools []Pool, changes []Change) *world {
	w := &world{
		Cluster: cluster, hostOf: make(map[*Node]*host, len(cluster.Nodes)), book: newBudgetBook(cluster),
		classes: map[classKey]*class{}, shapes: map[shapeKey]*shape{}, shapeBy: map[*pod]*shape{},
	}
	w.buildCounters()
	byID := map[string]*poolState{}
	for _, pool := range pools {
		if pool.ID != "" && byID[pool.ID] == nil {
			byID[pool.ID] = &poolState{Pool: pool, before: pool, sizeIn: map[string]int{}}
			w.pools = append(w.pools, byID[pool.ID])
		}
	}
	for i, change := range changes {
		state := byID[change.Pool]
		if state == nil {
			continue
		}
		state.change = &changes[i]
		if change.After != nil {
			state.Pool = *change.After
		}
	}
	for _, node := range cluster.Nodes {
		w.addPresent(node, byID[node.Labels[poolLabel]])
	}
	w.findDaemons()
	for _, state := range w.pools {
		if state.change == nil || len(state.change.Sizes) == 0 {
			state.size = max(state.size, state.before.Size)
		}
		if !state.isDeleted() {
			w.addFutureNodes(state, poolLabel)
		}
	}
	return w
}

func (w *world) addPresent(node *Node, pool *poolState) {
	labels, taints := node.Labels, node.Taints
	h := &host{pool: pool, origin: node, room: amounts{node.Allocatable, node.extended}, pods: make([]*pod, 0, len(node.pods))}
	h.bestRoom = h.room
	if pool != nil && pool.change != nil {
		if pool.change.RelabelsNodes {
			labels = pool.relabel(labels)
		}
		if pool.change.RetaintsNodes {
			taints = pool.retaint(taints)
		}
		if pool.change.RestartsKubelet {
			h.room.Resources, h.bestRoom.Resources = pool.change.AllocatableInPlace.of(node)
		}
	}
	if node.Cordoned {
		taints = append(slices.Clip(taints), cordon)
	}
	h.node = apiNode(node.Name, labels, taints)
	w.hosts = append(w.hosts, h)
	w.hostOf[node] = h
	if pool != nil {
		pool.hosts = append(pool.hosts, h)
	}
	w.apply(move{nil, h, 1})
	for _, p := range node.pods {
		w.apply(move{p, h, 1})
	}
}

var cordon = Taint{Key: corev1.TaintNodeUnschedulable, Effect: string(corev1.TaintEffectNoSchedule)}

// relabel takes the pool's old labels off a node and puts its new ones on.
func (p *poolState) relabel(labels map[string]string) map[string]string {
	next := map[string]string{}
	for key, value := range labels {
		if _, wasPools := p.before.Labels[key]; !wasPools {
			next[key] = value
		}
	}
	maps.Copy(next, p.Labels)
	return next
}

func (p *poolState) retaint(taints []Taint) []Taint {
	pools := slices.Concat(p.before.Taints, p.Taints)
	kept := slices.DeleteFunc(slices.Clone(taints), func(taint Taint) bool {
		return slices.ContainsFunc(pools, func(other Taint) bool { return other.Key == taint.Key && other.Effect == taint.Effect })
	})
	return append(kept, p.Taints...)
}
