package workload

import (
	"slices"
)

// disturb carries the changes out up to the point where the pods that left need a node.
func (j *judge) disturb(chosen choice) (all []disturbance, isTied bool) {
	drawn := map[*host]bool{}
	for _, h := range chosen {
		drawn[h] = true
	}
	for _, pool := range j.changed {
		for _, h := range pool.hosts {
			found, tied := j.disturbHost(h, drawn[h])
			all = append(all, found...)
			isTied = isTied || tied
		}
		for _, h := range pool.added {
			j.arrive(h)
		}
	}
	return all, isTied
}

func (j *judge) disturbHost(h *host, isDrawn bool) (found []disturbance, isTied bool) {
	change := h.pool.change
	isRemoved := isDrawn || j.known[h]
	found = disturbInPlace(h)
	for _, d := range found {
		j.evict(d.pod, h)
	}
	if !isRemoved && !change.reaches(h.origin.Name) {
		return found, false
	}
	if !isRemoved && !change.Replace {
		if change.RestartsKubelet {
			var failed []disturbance
			failed, isTied = readmit(h, j.random)
			for _, d := range failed {
				j.evict(d.pod, h)
			}
			found = append(found, failed...)
		}
		return found, isTied
	}
	why := nodeReplaced
	if isRemoved {
		why = nodeRemoved
	}
	found = slices.DeleteFunc(found, func(d disturbance) bool { return d.pod.boundToNode() })
	for i := range found {
		found[i].nodeGoes = true
	}
	for _, p := range h.pods {
		if !p.boundToNode() && (!p.terminating || p.returns()) {
			found = append(found, disturbance{pod: p, host: h, cause: why, nodeGoes: true, drawn: isDrawn && !change.Replace})
		}
	}
	j.leave(h)
	if !isRemoved {
		j.arrive(h.pool.successors[h])
	}
	return found, false
}

// movers are the pods that will look for a node: the replacements, and those that are looking already.
func (j *judge) movers(disturbed []disturbance) (movers, leaving []*pod) {
	for _, d := range disturbed {
		leaving = append(leaving, d.pod)
		if d.pod.returns() {
			movers = append(movers, d.pod)
		}
	}
	for _, p := range j.unscheduled {
		if !p.boundToNode() && !p.terminating && p.spec.unjudged == "" {
			movers = append(movers, p)
			leaving = append(leaving, p)
		}
	}
	return movers, leaving
}

func (j *judge) playScenario(chosen choice, trials int) {
	defer j.undo(j.mark())
	disturbed, _ := j.disturb(chosen)
	var movers, leaving []*pod
	if len(disturbed) > 0 {
		movers, leaving = j.movers(disturbed)
	}
	r := j.newRound(j.random, movers)
	r.play(trials)
	r.prove(leaving, j.promised)
	shortfall := r.shortfall(j.promised)
	if shortfall != "" {
		j.shortfalls++
		j.shortfall = shortfall
	}
	isStranded := func(d disturbance) bool { return d.pod.returns() && r.fates[d.pod.owner].proven > 0 }
	if shortfall != "" || slices.ContainsFunc(disturbed, isStranded) {
		j.hopeless++
	}
	if r.load.CPU+r.load.Memory >= j.load.CPU+j.load.Memory {
		j.load = r.load
	}
	r.findStalls(disturbed)
	j.scenarios++
	j.countPods(disturbed)
	j.tallyUp(disturbed, r, r.waysOut)
	j.tallyBudgets(disturbed, r)
}

// probe tries the worst case of each workload that got no scenario of its own, on top of the busiest one.
func (j *judge) probe(busiest choice, untried []exposure) {
	defer j.undo(j.mark())
	disturbed, _ := j.disturb(busiest)
	movers, _ := j.movers(disturbed)
	j.newTrial(j.random, true).settle(movers)
	for _, exposed := range untried {
		before := j.mark()
		var own []disturbance
		var again []*pod
		for _, h := range exposed.hosts {
			for _, p := range h.origin.pods {
				if p.owner == exposed.owner && !p.terminating {
					own = append(own, disturbance{pod: p, host: h, cause: nodeRemoved, nodeGoes: true, drawn: true})
				}
			}
			if !h.present {
				continue
			}
			for _, p := range slices.Clone(h.pods) {
				if p.owner == exposed.owner && p.returns() {
					j.evict(p, h)
					again = append(again, p)
				}
			}
			j.do(move{nil, h, -1}) // its other pods stay out of the way
		}
		r := j.newRound(j.random, again)
		r.skipsLoad = true
		r.play(1)
		j.tallyUp(own, r, func() map[*owner]string { return nil })
		j.tallyBudgets(own, r)
		j.undo(before)
	}
}
