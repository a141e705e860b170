package kubelet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const mostNUMANodes = 8

// cpuSet sums up a list such as "0-3,8" without expanding it.
type cpuSet struct{ count, highest int64 }

func parseCPUSet(text string) (cpuSet, bool) {
	if text == "" {
		return cpuSet{}, false
	}
	type span struct{ first, last int64 }
	var spans []span
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseInt(from, 10, 32)
		last, lastErr := strconv.ParseInt(to, 10, 32)
		if firstErr != nil || lastErr != nil || first > last {
			return cpuSet{}, false
		}
		spans = append(spans, span{first, last})
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	set := cpuSet{highest: -1}
	for _, s := range spans {
		set.count += max(s.last-max(s.first-1, set.highest), 0)
		set.highest = max(set.highest, s.last)
	}
	return set, true
}

// checkChoice refuses a policy name that is not on the list, whose first entry is the default.
func (c *checker) checkChoice(key string, choices ...string) {
	text, _ := c.lookup(key)
	if text == "" || slices.Contains(choices, text) {
		return
	}
	fix := cmp.Or(nearest(text, choices), choices[0])
	c.refuse(ruleInvalidValue, key, fix,
		"of %s stops the kubelet; use one of %s", plain(text), strings.Join(choices, ", "))
}

func (c *checker) checkCPUManager() {
	const key = "cpuManagerPolicy"
	c.checkChoice(key, "none", "static")
	c.checkReservedCPUs()
	if c.set[key] != "static" {
		return
	}
	b := c.budget(CPU)
	reserved := wholeCores(b.reserved().Least)
	cores := wholeCores(b.capacity.Value)
	switch {
	case b.reserved().Most == 0 && !c.platform.MeetsPrerequisites:
		c.refuse(ruleStaticCPU, key, noFix,
			"of static stops the kubelet unless some CPU is reserved; set %s to 100m", CPU.kubeKey)
		c.alsoFix(CPU.kubeKey, "100m")
	case b.capacity.Known && reserved > cores:
		c.refuse(ruleStaticCPU, key, noFix,
			"of static rounds the reservation up to %d cores, and the kubelet exits on a node with %d; reserve at most %s",
			reserved, cores, formatMillis(max((cores-1)*Core, Core/10)))
	case b.capacity.Known && reserved == cores && len(c.claims(CPU)) > 0 && cores > 1:
		c.warn(ruleStaticCPU, key, noFix,
			"of static rounds the reservation up to all %d cores, so none is left to pin; reserve at most %d", cores, cores-1)
	case b.capacity.Known && reserved == cores:
		c.warn(ruleStaticCPU, key, "none",
			"of static sets every core aside for the system, so none is left to pin; use none or a larger machine")
	}
}

func (c *checker) checkReservedCPUs() {
	const key = "reservedSystemCPUs"
	text := c.set[key]
	if text == "" {
		return
	}
	cpus, ok := parseCPUSet(text)
	if !ok {
		c.refuse(ruleInvalidValue, key, Unset,
			"of %s stops the kubelet; use a list of CPU numbers such as 0-1,4", plain(text))
	} else if cores := wholeCores(c.machine.CPUMillis); cores > 0 && cpus.highest >= cores {
		c.refuse(ruleOutOfRange, key, "0",
			"names CPU %d, which does not exist and stops the kubelet; use numbers from 0 to %d", cpus.highest, cores-1)
	}
}

func (c *checker) checkTopologyManager() {
	const key = "topologyManagerPolicy"
	c.checkChoice(key, "none", "best-effort", "restricted", "single-numa-node")
	c.checkChoice("topologyManagerScope", "container", "pod")

	policy := c.set[key]
	rejects := policy == "restricted" || policy == "single-numa-node"
	if rejects {
		c.warn(ruleTopologyRejects, key, "best-effort",
			"of %s fails pods that it cannot align, after they are scheduled; use best-effort", policy)
	}
	if !rejects && policy != "best-effort" {
		return
	}
	// No machine this small has that many NUMA nodes.
	small := c.machine.CPUMillis > 0 && c.machine.CPUMillis <= 64*Core
	if nodes := c.machine.NUMANodes; nodes > mostNUMANodes {
		c.refuse(ruleNUMANodes, key, "none",
			"stops the kubelet on %d NUMA nodes, as it handles at most %d; use none", nodes, mostNUMANodes)
	} else if nodes == 0 && !small {
		c.skip(ruleNUMANodes, key, "stops the kubelet on over %d NUMA nodes, and their number is unknown", mostNUMANodes)
	}
}
