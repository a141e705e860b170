package workload

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// counters keep, for every affinity term and spread rule in a cluster, how many pods each domain has.
// A domain is the nodes that share a value of the topology key.
type counters struct {
	byKey   map[counterKey]*counter
	index   selectorIndex[*counter]
	rules   map[rulesKey]*rules
	domains map[domainsKey]*domains
	// selecting is, by the ID of a label set, the counters that count such a pod.
	selecting [][]*counter
}

type counter struct {
	id int
	// selectors must all pick a pod for it to count.
	selectors []*podSelector
	key       string
	// domains is set for a spread rule, which counts only on some nodes.
	domains *domains
	// pods counts the selected pods, and repelling those that have this as an anti-affinity term. Zeros are left out.
	pods, repelling map[string]int
}

type counterKey struct {
	selectors, key string
	domains        *domains
}

// rules are the counters behind one topology, in the order of its terms.
type rules struct{ affinity, antiAffinity, spread []*counter }

type rulesKey struct {
	topology  *topology
	placement *placement
}

// domains are those that a spread rule compares.
type domains struct {
	domainsKey
	// required are the keys of all the pod's spread rules. A node that lacks one takes no part.
	required []string
	// hosts counts the nodes in each domain. It is nil until it is needed.
	hosts map[string]int
}

type domainsKey struct {
	placement                    *placement
	key, allKeys                 string
	honoursLabels, honoursTaints bool
}

func (d *domains) includes(h *host) bool {
	for _, key := range d.required {
		if _, has := h.domain(key); !has {
			return false
		}
	}
	isSelected := !d.honoursLabels || d.placement.selects(h.node)
	return isSelected && (!d.honoursTaints || d.placement.barredBy(h.node, false) == nil)
}

func (w *world) buildCounters() {
	c := &w.counters
	*c = counters{byKey: map[counterKey]*counter{}, rules: map[rulesKey]*rules{}, domains: map[domainsKey]*domains{}}
	for _, s := range w.specs {
		if key := (rulesKey{s.topology, s.placement}); s.topology != nil && c.rules[key] == nil {
			c.rules[key] = c.newRules(s)
		}
	}
	c.selecting = make([][]*counter, len(w.labelSets))
	for _, set := range w.labelSets {
		found := slices.DeleteFunc(c.index.candidates(set), func(candidate *counter) bool {
			return slices.ContainsFunc(candidate.selectors, func(selector *podSelector) bool { return !w.selects(selector, set) })
		})
		slices.SortFunc(found, func(a, b *counter) int { return cmp.Compare(a.id, b.id) })
		c.selecting[set.id] = found
	}
}

func (c *counters) newRules(s *spec) *rules {
	made := &rules{}
	// The scheduler counts a pod towards an affinity term only if it matches every one of them.
	var all []*podSelector
	for _, term := range s.topology.affinity {
		all = append(all, term.selector)
	}
	for _, term := range s.topology.affinity {
		made.affinity = append(made.affinity, c.counter(term.key, nil, all...))
	}
	for _, term := range s.topology.antiAffinity {
		made.antiAffinity = append(made.antiAffinity, c.counter(term.key, nil, term.selector))
	}
	var keys []string
	for _, rule := range s.topology.spread {
		keys = append(keys, rule.key)
	}
	for _, rule := range s.topology.spread {
		key := domainsKey{s.placement, rule.key, strings.Join(keys, ","), rule.honoursLabels, rule.honoursTaints}
		if c.domains[key] == nil {
			c.domains[key] = &domains{domainsKey: key, required: keys}
		}
		made.spread = append(made.spread, c.counter(rule.key, c.domains[key], rule.selector))
	}
	return made
}

func (c *counters) counter(topologyKey string, within *domains, selectors ...*podSelector) *counter {
	key := counterKey{key: topologyKey, domains: within}
	for _, selector := range selectors {
		key.selectors += selector.key() + ";"
	}
	if c.byKey[key] == nil {
		made := &counter{
			id: len(c.byKey), selectors: selectors, key: topologyKey, domains: within,
			pods: map[string]int{}, repelling: map[string]int{},
		}
		c.byKey[key] = made
		c.index.add(selectors[0], made)
	}
	return c.byKey[key]
}

var noRules = &rules{}

func (c *counters) rulesOf(s *spec) *rules {
	if s.topology == nil {
		return noRules
	}
	return c.rules[rulesKey{s.topology, s.placement}]
}

func (w *world) countPod(p *pod, h *host, step int) {
	for _, c := range w.counters.selecting[p.labels.id] {
		domain, has := h.domain(c.key)
		if has && (c.domains == nil || !p.terminating && c.domains.includes(h)) {
			addCount(c.pods, domain, step)
		}
	}
	for _, c := range w.counters.rulesOf(p.spec).antiAffinity {
		if domain, has := h.domain(c.key); has {
			addCount(c.repelling, domain, step)
		}
	}
}

func (w *world) countHost(h *host, step int) {
	for _, d := range w.counters.domains {
		if d.hosts != nil && d.includes(h) {
			addCount(d.hosts, h.node.Labels[d.key], step)
		}
	}
}

func addCount(counts map[string]int, domain string, step int) {
	counts[domain] += step
	if counts[domain] == 0 {
		delete(counts, domain)
	}
}

// hostsBy counts the nodes in each of the domains.
func (w *world) hostsBy(d *domains) map[string]int {
	if d.hosts != nil {
		return d.hosts
	}
	d.hosts = map[string]int{}
	for _, h := range slices.Concat(w.hosts, w.grown) {
		if h.present && d.includes(h) {
			d.hosts[h.node.Labels[d.key]]++
		}
	}
	return d.hosts
}

// fewestPods is the count of the emptiest domain, which a spread rule measures the others against.
func (w *world) fewestPods(c *counter, rule spreadRule) int {
	domains := len(w.hostsBy(c.domains))
	if domains < rule.minDomains || len(c.pods) < domains {
		return 0
	}
	fewest := math.MaxInt
	for count := range maps.Values(c.pods) {
		fewest = min(fewest, count)
	}
	return fewest
}
