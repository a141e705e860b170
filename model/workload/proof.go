package workload

import (
	"cmp"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// proof bounds from above how many pods of a shape can get a node. Everything that is open goes their way:
// they come first, autoscalers add what they may, and terminating and preemptible pods are gone.
type proof struct {
	*world
	// unsettled counts, for each counter, the pods that may or may not come to count in it.
	unsettled map[*counter]int
	// optional are the nodes that may come, each with how many of it there can be.
	optional map[*host]int
	headroom map[*poolState]int
}

// bestCase brings in the nodes that may come. The caller undoes that.
func (w *world) bestCase(leaving []*pod, promised []*host) *proof {
	p := &proof{world: w, unsettled: map[*counter]int{}, optional: map[*host]int{}, headroom: map[*poolState]int{}}
	for _, leaver := range leaving {
		p.unsettle(leaver)
	}
	for _, h := range promised {
		w.arrive(h)
		p.optional[h] = 1
	}
	for _, pool := range w.pools {
		p.headroom[pool] = pool.headroom()
		var copies []int
		for _, template := range pool.templates {
			copies = append(copies, pool.headroomFor(template))
		}
		for i, template := range pool.templates {
			if copies[i] > 0 {
				p.optional[w.grow(template)] = copies[i]
			}
		}
	}
	return p
}

func (p *proof) unsettle(leaver *pod) {
	for _, c := range p.counters.selecting[leaver.labels.id] {
		p.unsettled[c]++
	}
}

// clear takes away the pods that may not stay, those below a priority among them.
func (p *proof) clear(below int32) {
	for _, h := range slices.Concat(p.hosts, p.grown) {
		for i := len(h.pods) - 1; i >= 0; i-- {
			if resident := h.pods[i]; resident.terminating || resident.doubtful || resident.spec.priority < below {
				p.evict(resident, h)
				p.unsettle(resident)
			}
		}
	}
}

// prove finds how many pods are certainly stranded, of the workloads that every trial left short.
// Leaving are all the pods that lose their node, and promised the nodes that other changes may add.
func (r *round) prove(leaving []*pod, promised []*host) {
	pods := map[*shape]int{}
	for _, p := range r.movers {
		if f := r.fates[p.owner]; f.failures == r.trials && r.unjudged(p) == "" {
			s := r.shapeOf(p)
			pods[s]++
			if s.anyVolume != s {
				pods[s.anyVolume]++
			}
		}
	}
	if len(pods) == 0 {
		return
	}
	defer r.undo(r.mark())
	best := r.bestCase(leaving, promised)
	displaces := func(s *shape) int32 {
		if s.spec.preempts {
			return max(s.spec.priority, r.preemptsBelow)
		}
		return r.preemptsBelow
	}
	withVolumes, without := map[*owner]int{}, map[*owner]int{}
	shapes := slices.SortedFunc(maps.Keys(pods), func(a, b *shape) int { return cmp.Compare(displaces(a), displaces(b)) })
	for i, s := range shapes {
		if i == 0 || displaces(s) > displaces(shapes[i-1]) {
			best.clear(displaces(s))
		}
		short := max(pods[s]-best.mostThatFit(s, pods[s]), 0)
		if len(s.volumes) > 0 {
			withVolumes[s.owner] += short
		} else {
			without[s.owner] += short
		}
		r.fates[s.owner].proven = max(withVolumes[s.owner], without[s.owner])
	}
}

// copiesIn is how many such pods fit into what is left of a node.
func (s *shape) copiesIn(room, used *amounts, mayHaveDevices bool) int {
	copies := int64(math.MaxInt32)
	for _, name := range s.spec.resources {
		if _, isExtended := s.spec.requests.extended[name]; !isExtended || !mayHaveDevices {
			copies = min(copies, max(room.of(name)-used.of(name), 0)/s.spec.requests.of(name))
		}
	}
	if len(s.spec.ports) > 0 {
		copies = min(copies, 1)
	}
	return int(copies)
}

// usable are the nodes that a class may use in the best case.
func (p *proof) usable(c *class) []*host {
	hosts := slices.DeleteFunc(slices.Concat(c.hosts, c.doubtful), func(h *host) bool { return !h.present })
	for _, h := range p.grown {
		if c.maySuit(h.template) {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// total adds up what each node offers. The zones of an autoscaled pool share its maximum.
func (p *proof) total(hosts []*host, offer func(*host) int64) int64 {
	var sum int64
	byZones, largest := map[*poolState]int64{}, map[*poolState]int64{}
	for _, h := range hosts {
		each := offer(h)
		if h.template == nil {
			sum += each
			continue
		}
		byZones[h.pool] += each * int64(p.optional[h])
		largest[h.pool] = max(largest[h.pool], each)
	}
	for pool := range byZones {
		sum += min(byZones[pool], largest[pool]*int64(p.headroom[pool]))
	}
	return sum
}

func (p *proof) mostThatFit(s *shape, pods int) int {
	copies := map[*host]int{}
	var hosts []*host
	for _, h := range p.usable(s.class) {
		if n := min(p.copiesOn(s, h), pods); n > 0 {
			copies[h] = n
			hosts = append(hosts, h)
		}
	}
	most := int(p.total(hosts, func(h *host) int64 { return int64(copies[h]) }))
	for _, c := range s.rules.antiAffinity {
		if s.countsIn(c) && c.key != corev1.LabelHostname {
			most = min(most, p.mostApart(c, copies))
		}
	}
	for i, c := range s.rules.spread {
		if s.countsIn(c) && p.unsettled[c] == pods && len(s.doubtful) == 0 {
			most = min(most, p.mostSpread(c, s.spec.topology.spread[i], copies))
		}
	}
	return most
}

func (p *proof) copiesOn(s *shape, h *host) int {
	copies := s.copiesIn(&h.bestRoom, &h.used, h.mayHaveDevices)
	if copies == 0 || s.takenPort(h) != 0 || s.repelledBy(h) != nil {
		return 0
	}
	labelsAreKnown := !h.guessed && h.bestNode == nil
	for _, c := range s.rules.affinity {
		domain, has := h.domain(c.key)
		if !has && labelsAreKnown || has && c.pods[domain] == 0 && p.unsettled[c] == 0 {
			return 0
		}
	}
	for _, c := range s.rules.spread {
		if _, has := h.domain(c.key); !has && labelsAreKnown {
			return 0
		}
	}
	for _, c := range s.rules.antiAffinity {
		if _, has := h.domain(c.key); has && c.key == corev1.LabelHostname && s.countsIn(c) {
			return 1
		}
	}
	return copies
}

// mostApart is the bound for pods that allow only one of themselves in a domain.
func (p *proof) mostApart(c *counter, copies map[*host]int) int {
	domains, outside := map[string]bool{}, 0
	for h, n := range copies {
		domain, has := h.domain(c.key)
		if has && domain != cmp.Or(h.template, h).node.Name {
			domains[domain] = true
		} else {
			outside += n * max(p.optional[h], 1)
		}
	}
	return len(domains) + outside
}

// mostSpread is the bound for a spread rule: no domain gets far ahead of the one that can hold the fewest.
func (p *proof) mostSpread(c *counter, rule spreadRule, copies map[*host]int) int {
	for h := range p.optional {
		if c.domains.includes(h) || copies[h] > 0 {
			return math.MaxInt // which domains there will be is open
		}
	}
	room := map[string]int{}
	for h, n := range copies {
		domain, has := h.domain(c.key)
		if !has {
			return math.MaxInt
		}
		room[domain] += n
	}
	domains, fewest := p.hostsBy(c.domains), 0
	if len(domains) >= rule.minDomains {
		fewest = math.MaxInt32
		for domain := range domains {
			fewest = min(fewest, c.pods[domain]+room[domain])
		}
		// Pods that have not been evicted yet hold the emptiest domain up, which lets others run this far ahead.
		fewest += rule.maxSkew - 1
	}
	most := 0
	for domain, n := range room {
		most += min(n, max(fewest+rule.maxSkew-c.pods[domain], 0))
	}
	return most
}

// unjudged names what is unknown about where a pod may go, or is "".
func (w *world) unjudged(p *pod) string {
	_, volumesAreKnown := w.volumesOf(p)
	switch {
	case p.spec.unjudged != "":
		return p.spec.unjudged
	case !volumesAreKnown:
		return unjudgedVolumes
	case p.spec.topology != nil && p.spec.topology.needsNamespaces && w.Unread.Namespaces != "":
		return unjudgedNamespaces
	}
	return ""
}

const (
	unjudgedVolumes    = "its volumes"
	unjudgedNamespaces = "the labels of namespaces"
)
