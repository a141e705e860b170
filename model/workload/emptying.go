package workload

import (
	"cmp"
	"slices"
)

// Node is the node with a name, or nil.
func (c *Cluster) Node(name string) *Node { return c.nodesByName[name] }

// PodsToEvict counts the pods that a drain of the node would still have to evict.
func (n *Node) PodsToEvict() int { return len(n.evictable()) }

// HasPodsToLeave reports whether a drain of the node would still have to evict a pod, or wait for one to stop.
func (n *Node) HasPodsToLeave() bool {
	isLeaving := func(p *pod) bool { return p.terminating && !p.boundToNode() }
	return n.PodsToEvict() > 0 || n.Ready && slices.ContainsFunc(n.pods, isLeaving)
}

// HasReadyReplica reports whether a drain of the node would evict a ready pod that another has to replace.
func (n *Node) HasReadyReplica() bool {
	return slices.ContainsFunc(n.evictable(), func(p *pod) bool { return p.ready && p.owner.KeepsReplicas() })
}

func (n *Node) evictable() []*pod {
	return slices.DeleteFunc(slices.Clone(n.pods), func(p *pod) bool { return p.boundToNode() || p.terminating })
}

// LastingHold finds a pod on a node that a budget will not let go, however long a drain waits.
func (c *Cluster) LastingHold(node *Node) (Hold, bool) {
	book := newBudgetBook(c)
	for _, p := range node.evictable() {
		for _, b := range book.over(p) {
			reason, lasting := book.refusal(p, b)
			if lasting {
				return Hold{b.namespace, b.name, p.name, node.Name, reason}, true
			}
		}
	}
	return Hold{}, false
}

// EmptiestFirst orders nodes by what their drain would cost. Those that are out of service come first,
// and those with a pod that would be lost or held come last.
func (c *Cluster) EmptiestFirst(nodes []*Node) []*Node {
	const outOfService, ordinary, harmful = 0, 1, 2
	type cost struct {
		rank, pods int
		requests   Resources
	}
	costs := map[*Node]cost{}
	for _, node := range nodes {
		pods := node.evictable()
		total := cost{rank: ordinary, pods: len(pods)}
		for _, p := range pods {
			total.requests.add(p.spec.requests.Resources, 1)
		}
		_, isHeld := c.LastingHold(node)
		switch {
		case isHeld || slices.ContainsFunc(pods, func(p *pod) bool { return !p.returns() }):
			total.rank = harmful
		case !node.Ready || node.Cordoned:
			total.rank = outOfService
		}
		costs[node] = total
	}
	return slices.SortedFunc(slices.Values(nodes), func(x, y *Node) int {
		a, b := costs[x], costs[y]
		return cmp.Or(
			cmp.Compare(a.rank, b.rank),
			cmp.Compare(a.requests.CPU, b.requests.CPU),
			cmp.Compare(a.requests.Memory, b.requests.Memory),
			cmp.Compare(a.pods, b.pods),
			cmp.Compare(x.Name, y.Name),
		)
	})
}
