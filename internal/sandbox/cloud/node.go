package cloud

// Node is a machine that has joined its cluster.
type Node struct {
	Pool                   *Pool
	Name, ProviderID, Zone string
	Version                string
	Ready                  bool
	MemoryPressure         bool
	// Labels are the pool's and the provider's own. Kubernetes adds the well-known ones.
	Labels map[string]string
	Taints []NodeTaint
	Machine
}

// Machine is a node's hardware, and what its kubelet keeps from pods.
type Machine struct {
	Type                     string
	CPUs, MemoryMiB, DiskGiB int
	GPUs                     int
	Arm                      bool
	MaxPods                  int
	ReservedMillis           int
	ReservedMiB              int
	// Kubelet is the pool's kubelet settings, as JSON in the kubelet's own spelling.
	Kubelet string
}

// NodeTaint is a taint as Kubernetes spells it.
type NodeTaint struct{ Key, Value, Effect string }

// Kubernetes is where the sandbox serves the clusters' Kubernetes APIs.
type Kubernetes struct {
	// Host is 127.0.0.1:PORT, and CA the PEM certificate that it shows.
	Host, CA string
	// Token is what an issued kubeconfig signs in with.
	Token string
}

// Endpoint is the address of the cluster's Kubernetes API, without its scheme. One port serves all, so it has a path.
func (c *Cluster) Endpoint() string { return c.Kubernetes.Host + "/clusters/" + c.Seed.Hex(16) }

// Tier is a share, in ten-thousandths, of the next so many units of a resource.
type Tier struct{ Units, BasisPoints int }

// Reserve adds up the tiers that an amount reaches.
func Reserve(amount int, tiers ...Tier) int {
	reserved := 0
	for _, tier := range tiers {
		part := min(amount, tier.Units)
		reserved += part * tier.BasisPoints
		amount -= part
	}
	return reserved / 10000
}
