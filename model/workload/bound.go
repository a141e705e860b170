package workload

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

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

func (p *proof) mostThatFit(s *shape, pods int) int {
	copies := map[*host]int{}
	var hosts []*host
	// Unless a rule ties the nodes together, there is nothing to prove once enough places are found.
	isByNode := len(s.rules.spread) == 0 && !slices.ContainsFunc(s.rules.antiAffinity, spansNodes)
	places := 0
	for _, h := range p.withRoom(s) {
		n := min(p.copiesOn(s, h), pods)
		if n == 0 {
			continue
		}
		copies[h] = n
		hosts = append(hosts, h)
		if h.template == nil {
			places += n
		}
		if isByNode && places >= pods {
			return pods
		}
	}
	most := int(p.total(hosts, func(h *host) int64 { return int64(copies[h]) }))
	for _, c := range s.rules.antiAffinity {
		if s.countsIn(c) && spansNodes(c) {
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

func spansNodes(c *counter) bool { return c.key != corev1.LabelHostname }

// withRoom are the usable nodes that have room for one such pod.
func (p *proof) withRoom(s *shape) []*host {
	// mostKept bounds the memory for clusters whose every workload has a size of its own.
	const mostKept = 128
	key := shortlistKeyOf(s)
	hosts, known := p.roomy[key]
	if known {
		return hosts
	}
	hosts = slices.DeleteFunc(p.usable(s.class), func(h *host) bool {
		return !h.mayHaveDevices && lacking(&s.spec.requests, &h.bestRoom, &h.used) != ""
	})
	if len(p.roomy) < mostKept {
		p.roomy[key] = hosts
	}
	return hosts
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
