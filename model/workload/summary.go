package workload

import (
	"cmp"
	"maps"
	"slices"
)

// Summary is what runs on one pool now. Its text holds names from the cluster as they were read.
type Summary struct {
	Nodes []*Node
	// Ready and Cordoned count nodes. UnderPressure are the ready ones that are short of memory, disk or process IDs.
	Ready, Cordoned int
	UnderPressure   []*Node
	// NodeCapacity and NodeAllocatable are those of the node with the least allocatable memory.
	NodeCapacity, NodeAllocatable Resources
	// Requested and Allocatable are totals over the nodes.
	Requested, Allocatable Resources
	// Workloads have the largest CPU request first.
	Workloads []Resident
	// Blocking are the budgets that would block a drain of the pool for good.
	Blocking []Hold
	// Held are the pods on its cordoned nodes that may not be evicted now.
	Held []Hold
	// NoSpare are the workloads that the loss of one node would certainly strand. NodesTried is how many were tried.
	NoSpare    []Stuck
	NodesTried int
	// Pending are the workloads with pods that the scheduler finds no node for. Each is told under one pool only.
	Pending []Stuck
}

// Resident is a workload that runs on a pool.
type Resident struct {
	Ref
	// Pods are those on the pool, and Requests their total. AllPods are those in the cluster.
	Pods, AllPods int
	Requests      Resources
	// Budget names its disruption budget, or is "". Allowed is how many evictions that allows now.
	Budget  string
	Allowed int
}

// Hold is a pod that a budget keeps on its node. Both are in Namespace.
type Hold struct{ Namespace, Budget, Pod, Node, Reason string }

// Stuck is a workload with pods that have no node, or would have none without Node.
type Stuck struct {
	Ref
	Pods   int
	Node   string
	Reason string
}

// Summarize describes each pool, by its ID. A pool with no node has a Summary too.
func Summarize(cluster *Cluster, poolLabel string, pools []Pool) map[string]*Summary {
	pools = slices.Clone(pools)
	listed := map[string]bool{"": true}
	for _, pool := range pools {
		listed[pool.ID] = true
	}
	for _, node := range cluster.Nodes {
		if id := node.Labels[poolLabel]; !listed[id] {
			listed[id] = true
			pools = append(pools, Pool{ID: id, Name: id})
		}
	}
	w := newWorld(cluster, poolLabel, pools, nil)
	summaries := map[string]*Summary{}
	for _, pool := range w.pools {
		summary := w.summarize(pool)
		summary.NoSpare, summary.NodesTried = w.strandedByOneNode(pool)
		summaries[pool.ID] = summary
	}
	w.addPending(summaries)
	return summaries
}

func (w *world) summarize(pool *poolState) *Summary {
	s := &Summary{}
	residents := map[*owner]*Resident{}
	blocking := map[*budget]bool{}
	for _, h := range pool.hosts {
		node := h.origin
		if len(s.Nodes) == 0 || node.Allocatable.Memory < s.NodeAllocatable.Memory {
			s.NodeCapacity, s.NodeAllocatable = node.Capacity, node.Allocatable
		}
		s.Nodes = append(s.Nodes, node)
		if node.Ready {
			s.Ready++
		}
		if node.Cordoned {
			s.Cordoned++
		}
		if node.Ready && len(node.Pressures()) > 0 {
			s.UnderPressure = append(s.UnderPressure, node)
		}
		s.Requested.add(h.used.Resources, 1)
		s.Allocatable.add(node.Allocatable, 1)
		for _, p := range node.pods {
			if residents[p.owner] == nil {
				residents[p.owner] = w.resident(p)
			}
			residents[p.owner].Pods++
			residents[p.owner].Requests.add(p.spec.requests.Resources, 1)
			w.addHolds(s, p, blocking)
		}
	}
	for resident := range maps.Values(residents) {
		s.Workloads = append(s.Workloads, *resident)
	}
	slices.SortFunc(s.Workloads, func(a, b Resident) int {
		return cmp.Or(cmp.Compare(b.Requests.CPU, a.Requests.CPU), compareRefs(a.Ref, b.Ref))
	})
	return s
}

func (w *world) resident(p *pod) *Resident {
	resident := &Resident{Ref: p.owner.Ref, AllPods: len(p.owner.pods)}
	budgets := w.book.over(p)
	if len(budgets) > 0 {
		resident.Budget = budgets[0].name
	}
	// A pod under two budgets cannot be evicted at all.
	if len(budgets) == 1 {
		resident.Allowed = w.book.status(budgets[0]).allowed
	}
	return resident
}

func (w *world) addHolds(s *Summary, p *pod, blocking map[*budget]bool) {
	if p.boundToNode() {
		return
	}
	for _, b := range w.book.over(p) {
		reason, lasting := w.book.refusal(p, b)
		if reason == "" {
			continue
		}
		hold := Hold{b.namespace, b.name, p.name, p.node.Name, reason}
		if p.node.Cordoned {
			s.Held = append(s.Held, hold)
		}
		if lasting && !blocking[b] {
			blocking[b] = true
			s.Blocking = append(s.Blocking, hold)
		}
	}
}

// addPending tells each workload that is Pending under the pool that it is meant for.
func (w *world) addPending(summaries map[string]*Summary) {
	pods, samples := map[*owner]int{}, map[*owner]*pod{}
	for _, p := range w.unscheduled {
		if p.unschedulable && !p.terminating {
			pods[p.owner]++
			samples[p.owner] = p
		}
	}
	if len(w.pools) == 0 {
		return
	}
	for _, workload := range sortedOwners(pods) {
		p := samples[workload]
		s := w.shapeOf(p)
		summary := summaries[w.poolMeantFor(s).ID]
		summary.Pending = append(summary.Pending, Stuck{Ref: workload.Ref, Pods: pods[workload], Reason: w.whyPending(p)})
	}
}

func (w *world) whyPending(p *pod) string {
	s := w.shapeOf(p)
	f := w.filterFor(s)
	switch unjudged := w.unjudged(p); {
	case p.boundToNode():
		return "it does not fit the node that it is made for"
	case !slices.ContainsFunc(s.hosts, func(h *host) bool { return f.obstacle(h) == noObstacle }):
		return w.explain(s, s.hosts)
	case unjudged != "":
		return "the obstacle may lie in " + unjudged + "; see the pod's events"
	}
	return "the scheduler found no node, for a reason that pooldeck cannot see; see the pod's events"
}

// poolMeantFor prefers a pool that suits the pod, then one whose labels it selects, then the first.
func (w *world) poolMeantFor(s *shape) *poolState {
	isSelected := func(h *host) bool { return s.placement.selects(h.node) }
	for _, matches := range []func(*host) bool{s.suits, isSelected} {
		for _, pool := range w.pools {
			if slices.ContainsFunc(pool.hosts, matches) {
				return pool
			}
		}
		for _, pool := range w.pools {
			if slices.ContainsFunc(pool.templates, matches) {
				return pool
			}
		}
	}
	return w.pools[0]
}
