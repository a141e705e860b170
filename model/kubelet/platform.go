package kubelet

// Platform is whoever configures the kubelet beneath the operator's settings.
// Each one lives in a file of its own, and no rule asks which one it is.
type Platform struct {
	name string

	// defaults lie over the kubelet's own; "" hides one that is not known to hold.
	defaults Settings
	// oldDefaults lie over those before the release oldDefaultsUntil.
	oldDefaults      Settings
	oldDefaultsUntil release
	// evictionHard is keyed by signal; nil means unknown.
	evictionHard map[string]string

	// visibleMemory and visibleDisk estimate what the OS sees of a nominal machine.
	visibleMemory, visibleDisk func(Machine) amount
	// reserve gives the default kubeReserved and systemReserved of a resource.
	reserve func(*config, *resourceKind) (kube, system amount)

	// offers lists the fields that an operator can set; nil means all.
	offers []string
	// limits checks what the provider documents beyond the kubelet's rules.
	limits func(*checker)

	// networkSetsMaxPods: the default of maxPods comes from the pool's network.
	networkSetsMaxPods bool
	// restartsInPlace: an edit restarts the kubelet instead of replacing the node.
	restartsInPlace bool
	// meetsPrerequisites: the provider sets the gates, reservations and
	// reservedMemory that its own fields need, and offers them only where they work.
	meetsPrerequisites bool
	// mayMergeMaps: whether a partial map keeps the other defaults is
	// undocumented, and an empty one is how the API unsets it.
	mayMergeMaps bool
	// rejectsNewFields: a field newer than the version is an error, not ignored.
	rejectsNewFields bool
	// foldsMemoryPolicy: the API takes the memory policy in either letter case.
	foldsMemoryPolicy bool
}

// String is the name used in messages.
func (p *Platform) String() string { return p.name }

// amount is a figure and how well it is known: the truth lies in least..most.
type amount struct {
	value, least, most int64
	known, estimated   bool
}

var unknownAmount = amount{most: unbounded}

func exactly(value int64) amount {
	return amount{value: value, least: value, most: value, known: true}
}

func between(least, value, most int64) amount {
	return amount{value: value, least: least, most: most, known: true, estimated: least != most}
}

func (a amount) plus(b amount) amount {
	return amount{
		value: a.value + b.value, least: a.least + b.least, most: a.most + b.most,
		known: a.known && b.known, estimated: a.estimated || b.estimated,
	}
}

// through applies a formula that never falls as its input grows.
func (a amount) through(formula func(int64) int64) amount {
	result := between(formula(a.least), formula(a.value), formula(a.most))
	result.known = a.known
	return result
}

// shrunk estimates what firmware, kernel and file system leave of a nominal
// size. Only the nominal size itself is a certain ceiling.
func shrunk(nominal int64, usualLoss, worstLoss float64) amount {
	size := float64(nominal)
	return between(int64(size*(1-worstLoss)), int64(size*(1-usualLoss)), nominal)
}

func typicalMemory(m Machine) amount { return shrunk(m.MemoryBytes, 0.025, 0.10) }
func typicalDisk(m Machine) amount   { return shrunk(m.DiskBytes, 0.02, 0.10) }

// tier is one step of a marginal rate, as in a tax table.
type tier struct{ upTo, basisPoints int64 }

// marginal rounds each step down, which is how the published tables add up.
func marginal(size int64, tiers []tier) int64 {
	var total, floor int64
	for _, step := range tiers {
		total += max(min(size, step.upTo)-floor, 0) * step.basisPoints / 10000
		floor = step.upTo
	}
	return total
}

// taperedCPU is the CPU reservation that several providers share.
var taperedCPU = []tier{{core, 600}, {2 * core, 100}, {4 * core, 50}, {unbounded, 25}}
