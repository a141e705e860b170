package kubelet

// Resource is something that can be reserved.
type Resource struct {
	name, noun, kubeKey, systemKey string
	// signal is the hard threshold that counts against it, if any.
	signal string
	parse  func(string) (int64, bool)
	// format is exact; rough is for figures that nobody has to match.
	format, rough func(int64) string
}

// The resources. CPU is counted in thousandths of a core, the others in bytes.
var (
	CPU = &Resource{
		name: "cpu", noun: "CPU", kubeKey: "kubeReserved.cpu", systemKey: "systemReserved.cpu",
		parse: parseMillis, format: formatMillis, rough: formatMillis,
	}
	Memory = &Resource{
		name: "memory", noun: "memory", kubeKey: "kubeReserved.memory", systemKey: "systemReserved.memory",
		signal: MemorySignal, parse: ParseCount, format: formatBytes, rough: RoughBytes,
	}
	Storage = &Resource{
		name: "ephemeral-storage", noun: "storage",
		kubeKey: "kubeReserved.ephemeral-storage", systemKey: "systemReserved.ephemeral-storage",
		signal: NodefsSignal, parse: ParseCount, format: formatBytes, rough: RoughBytes,
	}
	resources = []*Resource{CPU, Memory, Storage}
)

// KubeReservedKey is the resource's entry in kubeReserved.
func (r *Resource) KubeReservedKey() string { return r.kubeKey }

// Parse reads a quantity of the resource.
func (r *Resource) Parse(text string) (int64, bool) { return r.parse(text) }

// Format is exact, so that its result can be used as a setting.
func (r *Resource) Format(size int64) string { return r.format(size) }

// Rough is for figures that nobody has to match.
func (r *Resource) Rough(size int64) string { return r.rough(size) }

func (r *Resource) sizeOn(m Machine) int64 {
	switch r {
	case CPU:
		return m.CPUMillis
	case Memory:
		return m.MemoryBytes
	}
	return m.DiskBytes
}
