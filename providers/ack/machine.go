package ack

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
)

var (
	// standardType covers the sizes whose memory follows their family's ratio.
	standardType = regexp.MustCompile(
		`^ecs\.(?:(?:hf)?([cgr])[5-9][a-z]*|(?:u1|e)-c1m([1248]))\.(large|xlarge|(?:2|3|4|6|8|16|32)xlarge)$`)
	// armType covers the families with Yitian (y) and Ampere (r) processors.
	armType = regexp.MustCompile(`^ecs\.[cgr]\d[yr]\.`)
)

// capacityByName is zero as far as a type's name does not tell.
func capacityByName(name string) cache.Capacity {
	var capacity cache.Capacity
	match := standardType.FindStringSubmatch(name)
	if match != nil {
		capacity.CPUs = cpusOfSize(match[3])
		capacity.MemoryMiB = capacity.CPUs * gibPerCPU(match[1]+match[2]) * 1024
		capacity.Architecture = model.AMD64
	}
	if armType.MatchString(name) {
		capacity.Architecture = model.ARM64
	}
	return capacity
}

func cpusOfSize(size string) int64 {
	switch size {
	case "large":
		return 2
	case "xlarge":
		return 4
	}
	return 4 * int64(settings.ParseCount(strings.TrimSuffix(size, "xlarge")).N)
}

// gibPerCPU takes a family's letter, or the ratio that its name spells out.
func gibPerCPU(family string) int64 {
	switch family {
	case "c":
		return 2
	case "g":
		return 4
	case "r":
		return 8
	}
	return int64(settings.ParseCount(family).N)
}

func architectureOf(name string) model.Architecture { return instanceTypes.Get(name).Architecture }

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
		least.CPUs = min(least.CPUs, capacity.CPUs)
		least.MemoryMiB = min(least.MemoryMiB, capacity.MemoryMiB)
		least.Addresses = min(least.Addresses, capacity.Addresses)
	}
	machine := kubelet.Machine{
		CPUMillis:   least.CPUs * 1000,
		MemoryBytes: least.MemoryMiB << 20,
		PodCIDRMask: cluster.PodCIDRMask,
	}
	// With a data disk the kubelet's files may lie on it, and the API does not say.
	if !values.Get(keyDataDisks).Set {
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
		for _, name := range pool.MachineTypes() {
			regions[name] = pool.Location
		}
	}
	fetch := func(names []string) (map[string]cache.Capacity, error) {
		return s.describeInstanceTypes(ctx, regions[names[0]], names)
	}
	instanceTypes.Learn(ctx, slices.Collect(maps.Keys(regions)), perCall, fetch)
	for _, pool := range pools {
		pool.Machine = describeMachine(pool.Settings, pool.Parent)
		pool.Unread.Machine = instanceTypes.Failure(instanceTypesOf(pool.Settings)...)
	}
}

// commaList holds a JSON list as text with commas, so that machine.type reads alike on every provider.
var commaList = &settings.Codec{
	Read:  settings.List.Show,
	Write: func(text string) string { return settings.JoinList(strings.Split(text, ",")) },
}

func checkInstanceTypes(_, text string) error {
	const most = 10
	names := strings.Split(text, ",")
	isMalformed := func(name string) bool { return !strings.HasPrefix(name, "ecs.") || strings.Contains(name, " ") }
	if len(names) > most || slices.ContainsFunc(names, isMalformed) {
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
	names := pool.MachineTypes()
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
