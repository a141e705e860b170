package workload

import (
	"cmp"
	"maps"
	"slices"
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
	// roomy remembers withRoom until more pods are cleared away.
	roomy map[shortlistKey][]*host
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
	p.roomy = map[shortlistKey][]*host{}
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
