package kubelet

import "slices"

func (c *checker) checkStateFiles(before *config) {
	const cpuFile, memoryFile = "cpu_manager_state", "memory_manager_state"
	stale := func(key, change, file string) {
		c.warn(ruleStateFile, key, noFix,
			"%s, and an old state file can stop the kubelet on existing nodes; delete %s on each, or use a new pool",
			change, file)
	}

	const cpuKey = "cpuManagerPolicy"
	if was, now := before.text(cpuKey), c.text(cpuKey); was != now {
		stale(cpuKey, "changes from "+plain(was)+" to "+plain(now), cpuFile)
	} else if key := c.movedCores(before); now == "static" && key != "" {
		stale(key, "changes the reserved cores, which pods may have pinned", cpuFile)
	}

	if was, now := before.text(memoryPolicyKey), c.text(memoryPolicyKey); was != now {
		stale(memoryPolicyKey, "changes from "+plain(was)+" to "+plain(now), memoryFile)
	} else if now == "Static" {
		old, _ := parseNUMALimits(before.text(reservedMemoryKey))
		current, _ := parseNUMALimits(c.text(reservedMemoryKey))
		if !slices.Equal(old, current) {
			stale(reservedMemoryKey, "changes under the Static policy", memoryFile)
		}
	}
}

// movedCores names the setting that takes other cores for the system, or is empty.
func (c *checker) movedCores(before *config) string {
	const listKey = "reservedSystemCPUs"
	if before.set[listKey] != c.set[listKey] {
		return listKey
	}
	// The static policy always holds at least one core, whatever an unknown default is.
	cores := func(of *config) int64 { return max(wholeCores(of.budget(CPU).reserved().Value), 1) }
	if cores(&c.config) > cores(before) {
		return c.firstChanged(before, CPU.kubeKey, CPU.systemKey)
	}
	return ""
}

func (c *checker) firstChanged(before *config, keys ...string) string {
	for _, key := range keys {
		if before.set[key] != c.set[key] {
			return key
		}
	}
	return ""
}

func (c *checker) checkLowerAllocatable(before *config) {
	for _, r := range resources {
		c.checkLowerShare(before, r)
	}
	if was, now := before.pods(), c.pods(); now.Known && now.Allocatable < was.Allocatable {
		key := c.firstChanged(before, "maxPods", "podsPerCore")
		if was.Estimated || now.Estimated {
			c.skip(ruleLowerAllocatable, key,
				"may lower the limit on pods, whose default is unknown; pods over it are rejected when the kubelet restarts")
		} else {
			c.warn(ruleLowerAllocatable, key, noFix,
				"lowers the limit on pods from %d to %d, and pods over it are rejected when the kubelet restarts; "+
					"drain full nodes first", was.Allocatable, now.Allocatable)
		}
	}
}
