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

// resourceKind is something that can be reserved.
type resourceKind struct {
	name, noun, kubeKey, systemKey string
	// signal is the hard threshold that counts against it, if any.
	signal string
	parse  func(string) (int64, bool)
	// format is exact; rough is for figures that nobody has to match.
	format, rough func(int64) string
}

var (
	cpu = &resourceKind{
		name: "cpu", noun: "CPU", kubeKey: "kubeReserved.cpu", systemKey: "systemReserved.cpu",
		parse: parseMillis, format: formatMillis, rough: formatMillis,
	}
	memory = &resourceKind{
		name: "memory", noun: "memory", kubeKey: "kubeReserved.memory", systemKey: "systemReserved.memory",
		signal: memorySignal, parse: parseCount, format: formatBytes, rough: roughBytes,
	}
	storage = &resourceKind{
		name: "ephemeral-storage", noun: "storage",
		kubeKey: "kubeReserved.ephemeral-storage", systemKey: "systemReserved.ephemeral-storage",
		signal: nodefsSignal, parse: parseCount, format: formatBytes, rough: roughBytes,
	}
	resourceKinds = []*resourceKind{cpu, memory, storage}
)

// Allocation applies the kubelet's arithmetic to the effective configuration.
func (n Node) Allocation() Allocation {
	c := n.config()
	return Allocation{CPU: c.share(cpu), Memory: c.share(memory), Storage: c.share(storage), Pods: c.pods()}
}

// budget is one resource's capacity and the claims on it.
type budget struct {
	capacity, kube, system amount
	hard                   threshold
	// hardKnown is false for a threshold that is malformed or undocumented.
	hardKnown bool
	// merged: a partial map was filled with defaults that the provider may not keep.
	merged bool
}

func (c *config) capacity(r *resourceKind) amount {
	m := c.machine
	size, visible := m.CPUMillis, (func(Machine) amount)(nil)
	switch r {
	case memory:
		size, visible = m.MemoryBytes, c.platform.visibleMemory
	case storage:
		size, visible = m.DiskBytes, c.platform.visibleDisk
	}
	switch {
	case size <= 0 || size > unbounded:
		return unknownAmount
	case m.Exact || visible == nil:
		return exactly(size)
	}
	return visible(m)
}

func (c *config) budget(r *resourceKind) budget {
	b := budget{capacity: c.capacity(r), hardKnown: true}
	kube, system := c.platform.reserve(c, r)
	b.kube, b.system = c.reserved(r, r.kubeKey, kube), c.reserved(r, r.systemKey, system)

	if r == cpu {
		// A list of CPUs overrides both reservations.
		if cpus, ok := parseCPUSet(c.set["reservedSystemCPUs"]); ok {
			b.kube, b.system = exactly(0), exactly(cpus.count*core)
		}
	} else if text := c.hardText(r.signal); text != "" {
		b.hard, b.hardKnown = parseThreshold(text)
	} else {
		b.hardKnown = c.platform.evictionHard != nil || c.replacesHardEviction()
	}

	if c.platform.mayMergeMaps && len(c.set) > 0 {
		b.merged = (b.kube.value > 0 && c.omits("kubeReserved", r.name)) ||
			(b.system.value > 0 && c.omits("systemReserved", r.name)) ||
			(b.hard.active() && c.omits("evictionHard", r.signal))
	}
	return b
}

// omits reports whether a map is set without one of its keys.
func (c *config) omits(name, entry string) bool {
	return !c.has(name+"."+entry) && len(c.entries(name)) > 0
}

func (c *config) reserved(r *resourceKind, key string, fallback amount) amount {
	text, ok := c.set[key]
	if !ok {
		return fallback
	}
	if value, ok := r.parse(text); ok && value >= 0 {
		return exactly(value)
	}
	return unknownAmount
}

func (b budget) eviction() amount {
	switch {
	case !b.hardKnown:
		return unknownAmount
	case b.hard.relative:
		return b.capacity.through(b.hard.of)
	}
	return exactly(b.hard.count)
}

func (b budget) reserved() amount { return b.kube.plus(b.system) }
func (b budget) withheld() amount { return b.reserved().plus(b.eviction()) }

func (c *config) share(r *resourceKind) Share {
	b := c.budget(r)
	withheld := b.withheld()
	share := Share{
		Known:    b.capacity.known && withheld.known,
		Capacity: b.capacity.value, Kube: b.kube.value, System: b.system.value, Eviction: b.eviction().value,
	}
	if r == memory {
		share.HugePages = c.machine.HugePagesBytes
	}
	share.Estimated = b.capacity.estimated || (share.Known && (withheld.estimated || b.merged))
	if share.Known {
		share.Allocatable = max(share.Capacity-withheld.value-share.HugePages, 0)
	}
	return share
}

func (c *config) pods() Share {
	if pods, ok := c.integer("maxPods"); c.has("maxPods") && (!ok || pods < 0) {
		return Share{}
	}
	pods := c.maxPods()
	share := Share{Known: true, Estimated: pods.estimated, Capacity: pods.value}
	if perCore, ok := c.setInteger("podsPerCore"); ok && perCore > 0 {
		if cores := c.capacity(cpu); cores.known {
			share.Capacity = min(share.Capacity, min(wholeCores(cores.value), 1<<31)*min(perCore, 1<<31))
		} else {
			share.Estimated = true
		}
	}
	share.Allocatable = share.Capacity
	return share
}

func wholeCores(millis int64) int64 { return (millis + core - 1) / core }
