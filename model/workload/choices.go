package workload

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
)

// lottery is some nodes of which the provider takes a number, and does not say which.
type lottery struct {
	hosts []*host
	takes int
}

// choice is the nodes that go, of those in lotteries.
type choice []*host

// removals sorts a pool's nodes that go into those that are known and those that are drawn.
func (p *poolState) removals() (known []*host, lotteries []lottery) {
	if p.isDeleted() {
		return p.hosts, nil
	}
	byZone := map[string][]*host{}
	for _, h := range p.hosts {
		if slices.Contains(p.change.Remove, h.node.Name) {
			known = append(known, h)
			continue
		}
		for _, zone := range slices.Compact([]string{"", zoneOf(h.node)}) {
			byZone[zone] = append(byZone[zone], h)
		}
	}
	for _, size := range p.change.Sizes {
		hosts := byZone[size.Zone]
		switch takes := len(hosts) - size.Nodes; {
		case size.Nodes == 0:
			known = append(known, hosts...)
		case takes > 0:
			lotteries = append(lotteries, lottery{hosts, takes})
		}
	}
	return known, lotteries
}

// allChoices lists every way that the lotteries can go. It is nil if there are more than most.
func allChoices(lotteries []lottery, most int) []choice {
	choices := []choice{nil}
	for _, l := range lotteries {
		if l.hasMoreWaysThan(most / len(choices)) {
			return nil
		}
		var longer []choice
		for _, way := range subsets(l.hosts, l.takes) {
			for _, earlier := range choices {
				longer = append(longer, slices.Concat(earlier, way))
			}
		}
		choices = longer
	}
	return choices
}

func (l lottery) hasMoreWaysThan(most int) bool {
	ways := 1
	for i := range min(l.takes, len(l.hosts)-l.takes) {
		ways = ways * (len(l.hosts) - i) / (i + 1)
		if ways > most {
			return true
		}
	}
	return false
}

func subsets(hosts []*host, size int) []choice {
	switch size {
	case 0:
		return []choice{nil}
	case len(hosts):
		return []choice{hosts}
	}
	all := subsets(hosts[1:], size)
	for _, rest := range subsets(hosts[1:], size-1) {
		all = append(all, append(choice{hosts[0]}, rest...))
	}
	return all
}

// choose takes from each lottery the nodes that weigh most.
func choose(lotteries []lottery, weight func(*host) float64) choice {
	var chosen choice
	for _, l := range lotteries {
		weights := make(map[*host]float64, len(l.hosts))
		for _, h := range l.hosts {
			weights[h] = weight(h)
		}
		sorted := slices.SortedStableFunc(slices.Values(l.hosts), func(a, b *host) int {
			return cmp.Compare(weights[b], weights[a])
		})
		chosen = append(chosen, sorted[:l.takes]...)
	}
	return chosen
}

// busyness is from 0 to 1.
func busyness(h *host) float64 {
	return float64(min(percent(h.used.CPU, h.room.CPU), 100)+min(percent(h.used.Memory, h.room.Memory), 100)) / 201
}

// exposure is a workload with the nodes that it would be worst for it to lose. Each has some of its pods.
type exposure struct {
	owner *owner
	hosts choice
}

func exposures(lotteries []lottery) []exposure {
	worst := map[*owner]choice{}
	for _, l := range lotteries {
		pods := map[*owner]map[*host]int{}
		hosts := map[*owner][]*host{}
		for _, h := range l.hosts {
			for _, p := range h.pods {
				if p.boundToNode() {
					continue
				}
				if pods[p.owner] == nil {
					pods[p.owner] = map[*host]int{}
				}
				if pods[p.owner][h] == 0 {
					hosts[p.owner] = append(hosts[p.owner], h)
				}
				pods[p.owner][h]++
			}
		}
		for workload, own := range hosts {
			slices.SortStableFunc(own, func(a, b *host) int { return pods[workload][b] - pods[workload][a] })
			worst[workload] = append(worst[workload], own[:min(len(own), l.takes)]...)
		}
	}
	var all []exposure
	for _, workload := range sortedOwners(worst) {
		all = append(all, exposure{workload, worst[workload]})
	}
	return all
}

func sortedOwners[V any](byOwner map[*owner]V) []*owner {
	return slices.SortedFunc(maps.Keys(byOwner), func(a, b *owner) int { return compareRefs(a.Ref, b.Ref) })
}

// harm ranks nodes by how much their loss takes: the larger first, and of equal ones the busier.
func harm(h *host) float64 { return float64(h.room.CPU+h.room.Memory>>20) + busyness(h) }

// someChoices stands in for all of them: the harshest, the mildest, the worst for each workload, and then any.
// It also returns the workloads whose worst case found no place in the list.
func someChoices(lotteries []lottery, most int, random *rand.Rand) (choices []choice, untried []exposure) {
	choices = append(choices, choose(lotteries, harm), choose(lotteries, func(h *host) float64 { return -harm(h) }))
	for _, exposed := range exposures(lotteries) {
		if len(choices) >= most {
			untried = append(untried, exposed)
			continue
		}
		choices = append(choices, choose(lotteries, func(h *host) float64 {
			if slices.Contains(exposed.hosts, h) {
				return 1
			}
			return busyness(h)
		}))
	}
	for len(choices) < most {
		choices = append(choices, choose(lotteries, func(*host) float64 { return random.Float64() }))
	}
	return choices, untried
}
