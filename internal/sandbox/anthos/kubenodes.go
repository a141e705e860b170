package anthos

import (
	"fmt"
	"strconv"
	"strings"

	"pooldeck/internal/sandbox/cloud"
	g "pooldeck/internal/sandbox/google"
)

// Nodes are EC2 instances, sized by the usual rule for their type's name.
func (AWS) Nodes(pool *cloud.Pool) []cloud.Node {
	instanceType := pool.Get("config.instanceType").Str
	family, size, _ := strings.Cut(instanceType, ".")
	cpus, gibPerCPU := 2, 4
	if times, isLarger := strings.CutSuffix(size, "xlarge"); isLarger {
		multiple, _ := strconv.Atoi(times) // a bare xlarge is one
		cpus = 4 * max(multiple, 1)
	}
	switch {
	case strings.HasPrefix(family, "c"):
		gibPerCPU = 2
	case strings.HasPrefix(family, "r"):
		gibPerCPU = 8
	}
	node := g.NodeOf(pool, pool.Get("version").Str, cloud.Machine{
		Type: instanceType, CPUs: cpus, MemoryMiB: cpus * gibPerCPU << 10, Arm: strings.HasSuffix(family, "g"),
		DiskGiB: int(pool.Get("config.rootVolume.sizeGib").Int()), MaxPods: int(pool.Get("maxPodsConstraint.maxPodsPerNode").Int()),
	})
	region := awsRegions[pool.Cluster.Location]
	node.Zone = region + "a"
	nodes := make([]cloud.Node, pool.Nodes)
	for i := range nodes {
		node.Name = fmt.Sprintf("ip-10-0-%d-%d.%s.compute.internal", pool.Seed.Below(250), 10+i, region)
		node.ProviderID = "aws:///" + node.Zone + "/i-0" + pool.Seed.Child(i).Hex(16)
		node.Ready = i >= pool.OutOfService()
		nodes[i] = node
	}
	return nodes
}

// Nodes are vSphere VMs.
func (VMware) Nodes(pool *cloud.Pool) []cloud.Node {
	node := g.NodeOf(pool, pool.Get("onPremVersion").Str, cloud.Machine{
		CPUs: int(pool.Get("config.cpus").Int()), MemoryMiB: int(pool.Get("config.memoryMb").Int()),
		DiskGiB: int(pool.Get("config.bootDiskSizeGb").Int()),
	})
	nodes := make([]cloud.Node, pool.Nodes)
	for i := range nodes {
		node.Name = pool.Name + "-" + pool.Seed.Hex(9) + "-" + pool.Seed.Child(i).Hex(5)
		node.ProviderID = "vsphere://" + pool.Seed.Child(i).UUID()
		node.Ready = i >= pool.OutOfService()
		nodes[i] = node
	}
	return nodes
}
