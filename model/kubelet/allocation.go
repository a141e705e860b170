package kubelet

// Share divides one resource of a node. Unless Known, Allocatable is zero and
// the other figures hold whatever could be found.
type Share struct {
	Known, Estimated                              bool
	Capacity, Kube, System, Eviction, Allocatable int64
	// HugePages is taken from memory only.
	HugePages int64
}

// Allocation is what one node leaves for pods: CPU in thousandths of a core,
// memory and storage in bytes.
type Allocation struct {
	CPU, Memory, Storage, Pods Share
}

// Allocation applies the kubelet's arithmetic to the effective configuration.
func (n Node) Allocation() Allocation {
	c := n.config()
	return Allocation{CPU: c.share(CPU), Memory: c.share(Memory), Storage: c.share(Storage), Pods: c.pods()}
}

// budget is one resource's capacity and the claims on it.
type budget struct {
	capacity, kube, system Amount
	hard                   threshold
	// hardKnown is false for a threshold that is malformed or undocumented.
	hardKnown bool
	// merged: a partial map was filled with defaults that the provider may not keep.
	merged bool
}

// What the OS does not see of a nominal size, where the platform has no better figure.
const (
	typicalMemoryLoss = 0.025
	typicalDiskLoss   = 0.02
	worstLoss         = 0.10
)

func (c *config) capacity(r *Resource) Amount {
	m := c.machine
	size := r.sizeOn(m)
	switch {
	case size <= 0 || size > Unbounded:
		return UnknownAmount()
	case m.Exact || r == CPU:
		return Exactly(size)
	case r == Memory && c.platform.VisibleMemory != nil:
		return c.platform.VisibleMemory(m)
	case r == Memory:
		return Shrunk(size, typicalMemoryLoss, worstLoss)
	case c.platform.VisibleDisk != nil:
		return c.platform.VisibleDisk(m)
	}
	return Shrunk(size, typicalDiskLoss, worstLoss)
}

func (c *config) budget(r *Resource) budget {
	b := budget{capacity: c.capacity(r), hardKnown: true}
	kube, system := c.reservations(r)
	b.kube = c.reserved(r, r.kubeKey, kube)
	b.system = c.reserved(r, r.systemKey, system)

	if r == CPU {
		// A list of CPUs overrides both reservations.
		if cpus, ok := parseCPUSet(c.set["reservedSystemCPUs"]); ok {
			b.kube = Exactly(0)
			b.system = Exactly(cpus.count * Core)
		}
	} else if text := c.hardText(r.signal); text != "" {
		b.hard, b.hardKnown = parseThreshold(text)
	} else {
		b.hardKnown = c.platform.EvictionHard != nil || c.replacesHardEviction()
	}

	if c.platform.MayMergeMaps && len(c.set) > 0 {
		b.merged = (b.kube.Value > 0 && c.omits("kubeReserved", r.name)) ||
			(b.system.Value > 0 && c.omits("systemReserved", r.name)) ||
			(b.hard.active() && c.omits("evictionHard", r.signal))
	}
	return b
}

// omits reports whether a map is set without one of its keys.
func (c *config) omits(name, entry string) bool {
	return !c.has(name+"."+entry) && len(c.entries(name)) > 0
}

func (c *config) reserved(r *Resource, key string, fallback Amount) Amount {
	text, ok := c.set[key]
	if !ok {
		return fallback
	}
	if value, ok := r.parse(text); ok && value >= 0 {
		return Exactly(value)
	}
	return UnknownAmount()
}

func (b budget) eviction() Amount {
	switch {
	case !b.hardKnown:
		return UnknownAmount()
	case b.hard.relative:
		return b.capacity.Through(b.hard.of)
	}
	return Exactly(b.hard.count)
}

func (b budget) reserved() Amount { return b.kube.plus(b.system) }
func (b budget) withheld() Amount { return b.reserved().plus(b.eviction()) }

func (c *config) share(r *Resource) Share {
	b := c.budget(r)
	withheld := b.withheld()
	share := Share{
		Known:    b.capacity.Known && withheld.Known,
		Capacity: b.capacity.Value, Kube: b.kube.Value, System: b.system.Value, Eviction: b.eviction().Value,
	}
	if r == Memory {
		share.HugePages = c.machine.HugePagesBytes
	}
	share.Estimated = b.capacity.Estimated || (share.Known && (withheld.Estimated || b.merged))
	if share.Known {
		share.Allocatable = max(share.Capacity-withheld.Value-share.HugePages, 0)
	}
	return share
}

func (c *config) pods() Share {
	if pods, ok := c.integer("maxPods"); c.has("maxPods") && (!ok || pods < 0) {
		return Share{}
	}
	pods := c.maxPods()
	share := Share{Known: true, Estimated: pods.Estimated, Capacity: pods.Value}
	if perCore, ok := c.setInteger("podsPerCore"); ok && perCore > 0 {
		if cores := c.capacity(CPU); cores.Known {
			share.Capacity = min(share.Capacity, min(wholeCores(cores.Value), 1<<31)*min(perCore, 1<<31))
		} else {
			share.Estimated = true
		}
	}
	share.Allocatable = share.Capacity
	return share
}

func wholeCores(millis int64) int64 { return (millis + Core - 1) / Core }
