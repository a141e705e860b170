package kubelet

// GKEOnVMware has no kubelet settings, only a reservation.
var GKEOnVMware = &Platform{
	name:          "GKE on VMware",
	evictionHard:  map[string]string{memorySignal: "100Mi"},
	visibleMemory: typicalMemory,
	visibleDisk:   typicalDisk,
	reserve:       vmwareReserve,
	offers:        []string{},

	networkSetsMaxPods: true,
	meetsPrerequisites: true,
}

func vmwareReserve(c *config, r *resourceKind) (kube, system amount) {
	capacity := c.capacity(r)
	if !capacity.known || r == storage || c.machine.Windows {
		return unknownAmount, exactly(0)
	}
	if r == cpu {
		kube = exactly(80 + capacity.value/100)
	} else {
		kube = capacity.through(func(bytes int64) int64 { return (330 + bytes/mib/20) * mib })
	}
	// The formula is documented, but no real node confirms it.
	kube.estimated = true
	return kube, exactly(0)
}
