package workload

import (
	"fmt"
	"math"
	"slices"
)

// shortfall looks for pods that together ask for more than all the nodes that they may use have left.
// It is "" unless that is certain, and says more than the stranded workloads do.
func (r *round) shortfall(promised []*host) string {
	// Each class is compared with each other, so only so many are tried.
	const mostClasses = 16
	if r.failedTrials < r.trials {
		return ""
	}
	demand := map[*class]*amounts{}
	var classes []*class
	for _, p := range r.movers {
		s := r.shapeOf(p)
		if p.node == nil || r.unjudged(p) != "" || r.fates[p.owner].proven > 0 {
			continue
		}
		if demand[s.class] == nil {
			demand[s.class] = &amounts{}
			classes = append(classes, s.class)
		}
		demand[s.class].add(&p.spec.requests, 1)
	}
	if len(classes) == 0 {
		return ""
	}
	defer r.undo(r.mark())
	best := r.bestCase(nil, promised)
	best.clear(math.MinInt32)
	if r.preemptsBelow > math.MinInt32 {
		// A victim may find room elsewhere, so only the sum over every node holds.
		present := slices.DeleteFunc(slices.Concat(r.hosts, r.grown), func(h *host) bool { return !h.present })
		return best.shortfallOn(present, sum(demand))
	}
	usable := map[*class][]*host{}
	for _, c := range classes {
		usable[c] = best.usable(c)
	}
	candidates := [][]*class{classes}
	for _, c := range classes[:min(len(classes), mostClasses)] {
		candidates = append(candidates, []*class{c})
	}
	for _, group := range candidates {
		hosts, within := union(group, usable)
		var confined amounts
		for _, c := range classes {
			if !slices.ContainsFunc(usable[c], func(h *host) bool { return !within[h] }) {
				confined.add(demand[c], 1)
			}
		}
		if message := best.shortfallOn(hosts, &confined); message != "" {
			return message
		}
	}
	return ""
}

func sum(demand map[*class]*amounts) *amounts {
	var all amounts
	for _, part := range demand {
		all.add(part, 1)
	}
	return &all
}

func union(classes []*class, usable map[*class][]*host) (hosts []*host, within map[*host]bool) {
	within = map[*host]bool{}
	for _, c := range classes {
		for _, h := range usable[c] {
			if !within[h] {
				within[h] = true
				hosts = append(hosts, h)
			}
		}
	}
	return hosts, within
}

func (p *proof) shortfallOn(hosts []*host, demand *amounts) string {
	for _, name := range demand.names() {
		asked := demand.of(name)
		_, isExtended := demand.extended[name]
		free := p.total(hosts, func(h *host) int64 {
			if isExtended && h.mayHaveDevices {
				return asked
			}
			return min(max(h.bestRoom.of(name)-h.used.of(name), 0), asked)
		})
		if free < asked {
			return fmt.Sprintf("the pods that must move ask for %s, and the nodes that they may use have %s left",
				showAmount(name, asked), showAmount(name, free))
		}
	}
	return ""
}
