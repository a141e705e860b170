package workload

import "slices"

// findStalls counts the pods that a spread rule keeps Pending for as long as their drained node is there,
// since a cordoned node still counts as a domain.
func (r *round) findStalls(disturbed []disturbance) {
	spread := slices.DeleteFunc(slices.Clone(r.movers), func(p *pod) bool {
		topology := p.spec.topology
		countsCordoned := topology != nil && slices.ContainsFunc(topology.spread, func(rule spreadRule) bool {
			return !rule.honoursTaints
		})
		return !countsCordoned || r.fates[p.owner].waiting > 0
	})
	if len(spread) == 0 {
		return
	}
	defer r.undo(r.mark())
	t := r.newTrial(r.random, true)
	t.closed = map[*host]bool{}
	for _, d := range disturbed {
		if !d.host.present {
			r.join(d.host)
			t.closed[d.host] = true
		}
	}
	for _, p := range t.settle(spread) {
		r.fateOf(p.owner).stalled++
	}
}
