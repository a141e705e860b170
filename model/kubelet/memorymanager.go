package kubelet

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const (
	memoryPolicyKey   = "memoryManagerPolicy"
	reservedMemoryKey = "reservedMemory"
)

// numaLimit is one resource of one reservedMemory entry.
type numaLimit struct {
	node     int32
	resource string
	bytes    int64
}

// parseNUMALimits gives the limits in order, so that equal lists compare equal.
func parseNUMALimits(text string) ([]numaLimit, bool) {
	if text == "" {
		return nil, true
	}
	var entries []struct {
		NUMANode int32                      `json:"numaNode"`
		Limits   map[string]json.RawMessage `json:"limits"`
	}
	if json.Unmarshal([]byte(text), &entries) != nil {
		return nil, false
	}
	var limits []numaLimit
	for _, entry := range entries {
		for name, raw := range entry.Limits {
			// Unlike the reservation maps, these are quantities, which may be bare numbers.
			bytes, ok := ParseCount(strings.TrimSpace(strings.Trim(string(raw), `"`)))
			if !ok {
				return nil, false
			}
			limits = append(limits, numaLimit{entry.NUMANode, name, bytes})
		}
	}
	slices.SortFunc(limits, func(a, b numaLimit) int {
		return cmp.Or(cmp.Compare(a.node, b.node), cmp.Compare(a.resource, b.resource), cmp.Compare(a.bytes, b.bytes))
	})
	return limits, true
}

func onFirstNUMANode(bytes int64) string {
	return `[{"numaNode":0,"limits":{"memory":"` + formatBytes(bytes) + `"}}]`
}

func (c *checker) checkMemoryManager() {
	if !c.has(memoryPolicyKey) && !c.has(reservedMemoryKey) {
		return
	}
	policy := c.text(memoryPolicyKey)
	if !c.platform.FoldsMemoryPolicy || (policy != "none" && policy != "static") {
		c.checkChoice(memoryPolicyKey, "None", "Static")
	}
	limits, ok := parseNUMALimits(c.text(reservedMemoryKey))
	c.checkNUMALimits(limits)
	if !ok || c.platform.MeetsPrerequisites {
		return
	}
	if policy == "None" && len(limits) > 0 {
		c.warn(ruleNoEffect, reservedMemoryKey, Unset,
			"is ignored unless %s is Static; set that or unset this", memoryPolicyKey)
	}
	if policy == "Static" {
		c.requireGate(memoryPolicyKey, "MemoryManager")
		c.checkStaticNodes(limits)
		c.checkStaticTotal(limits)
	}
}

// checkNUMALimits holds under any policy.
func (c *checker) checkNUMALimits(limits []numaLimit) {
	for i, limit := range limits {
		name := plain(limit.resource)
		if limit.resource != Memory.name && !strings.HasPrefix(limit.resource, "hugepages-") {
			c.refuse(ruleReservedMemory, reservedMemoryKey, noFix,
				"limits %s, which stops the kubelet; use memory or hugepages-<size>", name)
		}
		if limit.bytes == 0 {
			c.refuse(ruleReservedMemory, reservedMemoryKey, noFix,
				"has zero %s on NUMA node %d, which stops the kubelet; remove that limit", name, limit.node)
		}
		if i > 0 && limits[i-1].node == limit.node && limits[i-1].resource == limit.resource {
			c.refuse(ruleReservedMemory, reservedMemoryKey, noFix,
				"repeats %s on NUMA node %d, which stops the kubelet; give it once", name, limit.node)
		}
	}
}

func (c *checker) checkStaticNodes(limits []numaLimit) {
	nodes := c.machine.NUMANodes
	for _, limit := range limits {
		switch {
		case limit.node < 0 || (nodes > 0 && int(limit.node) >= nodes):
			c.refuse(ruleNUMANodes, reservedMemoryKey, noFix,
				"names NUMA node %d, which does not exist and stops the kubelet; use node 0", limit.node)
		case limit.node > 0 && nodes == 0:
			c.skip(ruleNUMANodes, reservedMemoryKey, "names NUMA node %d, and whether that exists is unknown", limit.node)
		}
		if strings.HasPrefix(limit.resource, "hugepages-") {
			c.refuse(ruleStaticMemory, reservedMemoryKey, noFix,
				"limits %s, which no reservation can match, and stops the kubelet; keep only memory", plain(limit.resource))
		}
	}
}

func (c *checker) checkStaticTotal(limits []numaLimit) {
	const sum = "kubeReserved + systemReserved + hard memory.available"
	var total int64
	for _, limit := range limits {
		if limit.resource == Memory.name {
			total = max(min(total+limit.bytes, Unbounded), -Unbounded)
		}
	}
	b := c.budget(Memory)
	want := b.withheld()
	exact := want.Least == want.Most

	switch {
	case want.Most == 0:
		c.refuse(ruleStaticMemory, memoryPolicyKey, "None",
			"of Static stops the kubelet when no memory is reserved; use None, or reserve some and list it in reservedMemory")
	case exact && total == want.Value && !b.merged:
	case exact && total != want.Value:
		wanted, found := inOneUnit(want.Value, total)
		c.refuse(ruleStaticMemory, reservedMemoryKey, onFirstNUMANode(want.Value),
			"must total %s, it totals %s; under the Static policy the kubelet exits unless it equals %s", wanted, found, sum)
	case total <= 0 || total < want.Least || total > want.Most:
		c.refuse(ruleStaticMemory, reservedMemoryKey, noFix,
			"totals %s, which cannot equal %s, so the kubelet would exit; set those three as quantities and total them",
			formatBytes(total), sum)
		c.pinMemory(b)
	case want.Known && total == want.Value && !b.hard.relative:
		c.skip(ruleStaticMemory, reservedMemoryKey,
			"matches %s only if the provider's defaults are as estimated; set all three to be sure", sum)
	default:
		c.warn(ruleStaticMemory, reservedMemoryKey, noFix,
			"must equal %s to the byte or the kubelet exits, and that sum is not known exactly; "+
				"set those three as quantities", sum)
		c.pinMemory(b)
	}
}

// inOneUnit writes two sizes so that their difference is plain to see.
func inOneUnit(a, b int64) (first, second string) {
	if a%MiB == 0 && b%MiB == 0 {
		return formatInt(a/MiB) + "Mi", formatInt(b/MiB) + "Mi"
	}
	return formatInt(a) + " bytes", formatInt(b) + " bytes"
}

// pinMemory offers to spell out every term of the sum, which makes it certain.
func (c *checker) pinMemory(b budget) {
	if !b.withheld().Known {
		return
	}
	var total int64
	pin := func(key string, term Amount) {
		if term.Least != term.Most {
			term.Value = term.Value / MiB * MiB
			c.alsoFix(key, formatBytes(term.Value))
		}
		total += term.Value
	}
	pin(Memory.kubeKey, b.kube)
	pin(Memory.systemKey, b.system)
	pin("evictionHard."+MemorySignal, b.eviction())
	c.alsoFix(reservedMemoryKey, onFirstNUMANode(total))
}
