package ack

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
)

// standardType covers the sizes whose memory follows their family's ratio.
var standardType = regexp.MustCompile(`^ecs\.(?:(?:hf)?([cgr])[5-9][a-z]*|(?:u1|e)-c1m([1248]))\.(large|xlarge|(?:2|3|4|6|8|16|32)xlarge)$`)

// capacityByName is zero for a type whose name does not tell.
func capacityByName(name string) cache.Capacity {
	match := standardType.FindStringSubmatch(name)
	if match == nil {
		return cache.Capacity{}
	}
	gibPerCPU := map[string]int64{"c": 2, "g": 4, "r": 8, "1": 1, "2": 2, "4": 4, "8": 8}[match[1]+match[2]]
	cpus := map[string]int64{"large": 2, "xlarge": 4}[match[3]]
	if cpus == 0 {
		cpus = 4 * int64(settings.ParseCount(strings.TrimSuffix(match[3], "xlarge")).N)
	}
	return cache.Capacity{CPUs: cpus, MemoryMiB: cpus * gibPerCPU * 1024}
}

var instanceTypes = cache.NewCatalog(capacityByName)

// describeMachine gives the least that any of the pool's instance types offers, since each must run the same kubelet.
func describeMachine(values settings.Values, cluster *model.Cluster) kubelet.Machine {
	const hostNetworkPods = 3
	var least cache.Capacity
	for i, name := range instanceTypesOf(values) {
		capacity := instanceTypes.Get(name)
		if i == 0 {
			least = capacity
		}
		least = cache.Capacity{CPUs: min(least.CPUs, capacity.CPUs), MemoryMiB: min(least.MemoryMiB, capacity.MemoryMiB), Addresses: min(least.Addresses, capacity.Addresses)}
	}
	machine := kubelet.Machine{CPUMillis: least.CPUs * 1000, MemoryBytes: least.MemoryMiB << 20, PodCIDRMask: cluster.PodCIDRMask}
	// With a data disk the kubelet's files may lie on it, and the API does not say.
	if !values.Get("machine.dataDisks").Set {
		machine.DiskBytes = int64(values.Count(settings.KeyDiskSize).N) << 30
	}
	switch {
	case cluster.PodCIDRMask > 0:
		machine.MaxPods = 1 << (32 - cluster.PodCIDRMask)
	case cluster.Network == networkSharedENI && least.Addresses > 0:
		machine.MaxPods = least.Addresses + hostNetworkPods
	}
	return machine
}

// learnMachines asks ECS about the pools' instance types, once for each.
func (s *source) learnMachines(ctx context.Context, pools []*model.Pool) {
	const perCall = 10
	ctx, cancel := wire.Optional(ctx, 3*time.Second)
	defer cancel()
	regions := map[string]string{}
	for _, pool := range pools {
		for name := range strings.FieldsFuncSeq(pool.Settings.Get(settings.KeyMachineType).Text, func(r rune) bool { return r == ',' }) {
			regions[name] = pool.Location
		}
	}
	instanceTypes.Learn(ctx, slices.Collect(maps.Keys(regions)), perCall, func(names []string) (map[string]cache.Capacity, error) {
		return s.describeInstanceTypes(ctx, regions[names[0]], names)
	})
	for _, pool := range pools {
		pool.Machine = describeMachine(pool.Settings, pool.Parent)
		pool.Unread.Machine = instanceTypes.Failure(instanceTypesOf(pool.Settings)...)
	}
}

func (s *source) describeInstanceTypes(ctx context.Context, region string, names []string) (map[string]cache.Capacity, error) {
	query := url.Values{}
	for i, name := range names {
		query.Set("InstanceTypes."+strconv.Itoa(i+1), name)
	}
	reply, err := s.read(ctx, region, plan.Request{Action: "DescribeInstanceTypes", Query: query})
	found := map[string]cache.Capacity{}
	for _, item := range reply.Get("InstanceTypes.InstanceType").Array() {
		// The first network interface is the node's own.
		podInterfaces := max(item.Get("EniQuantity").Int()-1, 0)
		found[item.Get("InstanceTypeId").Str] = cache.Capacity{
			CPUs:      item.Get("CpuCoreCount").Int(),
			MemoryMiB: int64(item.Get("MemorySize").Float() * 1024),
			Addresses: int(podInterfaces * item.Get("EniPrivateIpAddressQuantity").Int()),
		}
	}
	return found, err
}

// commaList holds a JSON list as text with commas, so that machine.type reads alike on every provider.
var commaList = &settings.Codec{
	Read:  settings.List.Show,
	Write: func(text string) string { return settings.JoinList(strings.Split(text, ",")) },
}

func checkInstanceTypes(_, text string) error {
	const most = 10
	names := strings.Split(text, ",")
	if len(names) > most || slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, "ecs.") || strings.Contains(name, " ") }) {
		return fmt.Errorf("needs 1-%d instance types with no spaces, such as ecs.g7.xlarge,ecs.g6.xlarge", most)
	}
	return nil
}

func instanceTypesOf(values settings.Values) []string {
	return strings.Split(values.Get(settings.KeyMachineType).Text, ",")
}

// InspectNodes counts the instance types that nodes were made with before the template last changed.
func (s *source) InspectNodes(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	inspected := *pool
	inspected.Parent = s.withNetwork(ctx, pool.Parent)
	nodes, err := s.nodeRows(ctx, pool.Place)
	names := instanceTypesOf(pool.Settings)
	for _, node := range nodes {
		name := wire.Text(node.Get("instance_type"))
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	inspected.Settings = pool.Settings.With(settings.KeyMachineType, settings.Is(strings.Join(names, ",")))
	s.learnMachines(ctx, []*model.Pool{&inspected})
	inspected.Settings = pool.Settings
	return &inspected, err
}
