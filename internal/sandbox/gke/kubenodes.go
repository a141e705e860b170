package gke

import (
	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
)

// Nodes are the VMs of the pool's groups.
func (Dialect) Nodes(pool *cloud.Pool) []cloud.Node {
	hardware, _ := findMachine(pool.Get("config.machineType").Str) // a write of an unknown type is refused
	kubelet := pool.Get("config.kubeletConfig")
	node := google.NodeOf(pool, pool.Get("version").Str, cloud.Machine{
		Type: hardware.name, CPUs: hardware.cpus, MemoryMiB: hardware.memoryMB, Arm: hardware.arm,
		DiskGiB: int(pool.Get("config.diskSizeGb").Int()),
		GPUs:    int(pool.Get("config.accelerators.0.acceleratorCount").Int()),
		MaxPods: int(pool.Get("maxPodsConstraint.maxPodsPerNode").Int()),
		Kubelet: doc.Object(
			"podPidsLimit", doc.NonZero(doc.Int(int(kubelet.Get("podPidsLimit").Int()))),
			"cpuManagerPolicy", kubelet.Get("cpuManagerPolicy").Raw,
			"cpuCFSQuota", kubelet.Get("cpuCfsQuota").Raw,
			"containerLogMaxSize", kubelet.Get("containerLogMaxSize").Raw,
			"containerLogMaxFiles", kubelet.Get("containerLogMaxFiles").Raw,
			"maxParallelImagePulls", kubelet.Get("maxParallelImagePulls").Raw),
	})
	var nodes []cloud.Node
	for _, group := range pool.Groups {
		for i := range group.Existing {
			node.Name = instanceName(group, i)
			node.Zone = group.Zone
			node.ProviderID = "gce://" + pool.Cluster.Scope + "/" + group.Zone + "/" + node.Name
			node.Ready = i >= group.Unready && !pool.Recreating[node.Name]
			nodes = append(nodes, node)
		}
	}
	return nodes
}
