package workload

import (
	"cmp"
	"math"
	"slices"
)

// preempt makes room for a pod as the scheduler does, by deleting pods of lower priority from one node.
func (t *trial) preempt(p *pod) (chosen *host, victims []*pod) {
	const enoughFound = 8
	s := t.shapeOf(p)
	if !s.spec.preempts || s.spec.priority <= t.lowestPriority || len(s.hosts) == 0 {
		return nil, nil
	}
	found, start := 0, t.random.IntN(len(s.hosts))
	for seen := 0; seen < len(s.hosts) && found < enoughFound; seen++ {
		h := s.hosts[(start+seen)%len(s.hosts)]
		candidates := t.victimsOn(h, s)
		if len(candidates) == 0 {
			continue
		}
		found++
		// The scheduler takes the victims of lowest priority, unless budgets send it elsewhere.
		isBetter := highestPriority(candidates) < highestPriority(victims)
		if chosen == nil || isBetter && t.prefersEmpty {
			chosen, victims = h, candidates
		}
	}
	if chosen != nil {
		t.freed = append(t.freed, chosen)
	}
	for _, victim := range victims {
		t.evict(victim, chosen)
		delete(t.landed, victim)
		t.preempted[victim] = p
	}
	return chosen, victims
}

// victimsOn finds the pods that would have to leave a node, sparing the highest priorities. It is nil if that is no use.
func (t *trial) victimsOn(h *host, s *shape) []*pod {
	if !h.present || t.closed[h] {
		return nil
	}
	var lower []*pod
	var kept amounts
	for _, p := range h.pods {
		if p.spec.priority < s.spec.priority {
			lower = append(lower, p)
		} else {
			kept.add(&p.spec.requests, 1)
		}
	}
	if len(lower) == 0 || lacking(&s.spec.requests, &h.room, &kept) != "" {
		return nil
	}
	defer t.undo(t.mark())
	for _, p := range lower {
		t.evict(p, h)
	}
	if t.filterFor(s).obstacle(h) != noObstacle {
		return nil
	}
	t.random.Shuffle(len(lower), func(i, j int) { lower[i], lower[j] = lower[j], lower[i] })
	slices.SortStableFunc(lower, func(a, b *pod) int { return cmp.Compare(b.spec.priority, a.spec.priority) })
	var victims []*pod
	for _, p := range lower {
		before := t.mark()
		t.place(p, h)
		if t.filterFor(s).obstacle(h) != noObstacle {
			t.undo(before)
			victims = append(victims, p)
		}
	}
	return victims
}

func highestPriority(pods []*pod) int32 {
	highest := int32(math.MinInt32)
	for _, p := range pods {
		highest = max(highest, p.spec.priority)
	}
	return highest
}
