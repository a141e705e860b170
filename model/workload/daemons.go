package workload

import (
	"cmp"
	"slices"
)

// daemon is a DaemonSet, as far as its pods show it.
type daemon struct {
	sample *pod
	nodes  map[*Node]bool
	// selective is set when it skips nodes that its pods' selector and tolerations allow.
	// It must have a node affinity then, which its pods do not show.
	selective bool
}

func (w *world) findDaemons() {
	var asRead []*host
	for _, workload := range w.owners {
		if workload.Kind != kindDaemonSet {
			continue
		}
		if asRead == nil {
			for _, node := range w.Nodes {
				asRead = append(asRead, &host{origin: node, node: apiNode(node.Name, node.Labels, node.Taints)})
			}
		}
		found := daemon{nodes: map[*Node]bool{}}
		found.sample = slices.MaxFunc(workload.pods, func(a, b *pod) int { return cmp.Compare(a.created, b.created) })
		for _, p := range workload.pods {
			found.nodes[p.node] = true
		}
		found.selective = slices.ContainsFunc(asRead, func(h *host) bool {
			return !found.nodes[h.origin] && found.sample.spec.placement.allows(h.node)
		})
		w.daemons = append(w.daemons, found)
	}
	// On a node that is too small for them all, the higher priority wins.
	slices.SortFunc(w.daemons, func(a, b daemon) int {
		byPriority := cmp.Compare(b.sample.spec.priority, a.sample.spec.priority)
		return cmp.Or(byPriority, compareRefs(a.sample.owner.Ref, b.sample.owner.Ref))
	})
}

// daemonsFor lists the pods that a future node starts with. Model is the node that it was copied from, if any.
func (w *world) daemonsFor(h *host, model *Node) []*pod {
	var pods []*pod
	add := func(like *pod, doubtful bool) {
		pods = append(pods, &pod{
			name: like.name, owner: like.owner, labels: like.labels, spec: like.spec, mirror: like.mirror, doubtful: doubtful,
		})
	}
	var modelHost *host
	if model != nil {
		modelHost = &host{node: apiNode(model.Name, model.Labels, model.Taints)}
		for _, p := range model.pods {
			if p.mirror {
				add(p, false)
			}
		}
	}
	for _, d := range w.daemons {
		wants := d.sample.spec.placement
		switch {
		case !wants.allows(h.node):
			if h.bestNode != nil && wants.allows(h.bestNode) {
				add(d.sample, true)
			}
		case model != nil && d.nodes[model]:
			add(d.sample, false)
		case model != nil && wants.allows(modelHost.node):
			// Its hidden affinity keeps it off this pool.
		default:
			add(d.sample, d.selective)
		}
	}
	return pods
}
