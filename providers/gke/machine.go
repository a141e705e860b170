package gke

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
)

var (
	standardType = regexp.MustCompile(`^([a-z0-9]+)-(standard|highmem|highcpu)-(\d{1,3})(-lssd)?$`)
	customType   = regexp.MustCompile(`^(?:[a-z0-9]+-)?custom-(\d{1,3})-(\d{1,8})(-ext)?$`)
)

// mebibytesPerCPU gives each family's standard, highmem and highcpu ratio.
var mebibytesPerCPU = map[string][3]float64{
	"n1": {3840, 6656, 921.6}, "e2": {4096, 8192, 1024}, "n2": {4096, 8192, 1024}, "n2d": {4096, 8192, 1024},
	"n4": {4096, 8192, 2048}, "c2": {4096}, "c2d": {4096, 8192, 2048}, "c3": {4096, 8192, 2048}, "c3d": {4096, 8192, 2048},
	"c4": {3840, 7936, 2048}, "c4a": {4096, 8192, 2048}, "t2d": {4096}, "t2a": {4096}, "g2": {4096},
}

var sharedCoreTypes = map[string]cache.Capacity{
	"e2-micro": {CPUs: 2, MemoryMiB: 1024}, "e2-small": {CPUs: 2, MemoryMiB: 2048}, "e2-medium": {CPUs: 2, MemoryMiB: 4096},
}

// capacityByName is zero for a type whose name does not tell.
func capacityByName(name string) cache.Capacity {
	number := func(digits string) int64 {
		n, _ := strconv.ParseInt(digits, 10, 64) // the patterns bound its length
		return n
	}
	if match := customType.FindStringSubmatch(name); match != nil {
		return cache.Capacity{CPUs: number(match[1]), MemoryMiB: number(match[2])}
	}
	if match := standardType.FindStringSubmatch(name); match != nil {
		if ratio := mebibytesPerCPU[match[1]][map[string]int{"highmem": 1, "highcpu": 2}[match[2]]]; ratio > 0 {
			return cache.Capacity{CPUs: number(match[3]), MemoryMiB: int64(ratio * float64(number(match[3])))}
		}
	}
	return sharedCoreTypes[name]
}

// machineTypes is shared by all projects: a type's name means the same everywhere.
var machineTypes = cache.NewCatalog(capacityByName)

// describeMachine fills in what a pool's settings say of its nodes.
func describeMachine(machine kubelet.Machine, values settings.Values) kubelet.Machine {
	name, image := values.Get(settings.KeyMachineType).Text, values.Get(keyImageType).Text
	capacity := machineTypes.Get(name)
	machine.CPUMillis, machine.MemoryBytes = capacity.CPUs*1000, capacity.MemoryMiB*mebibyte
	_, machine.SharedCore = sharedCoreTypes[name]
	machine.DiskBytes = int64(values.Count(settings.KeyDiskSize).N) << 30
	machine.Ubuntu, machine.Windows = strings.HasPrefix(image, "UBUNTU"), strings.HasPrefix(image, "WINDOWS")
	machine.Spot = values.Is("machine.spot") || values.Is("machine.preemptible")
	machine.LocalSSDs = values.Count("machine.localSsds").N
	machine.MaxPods = values.Count("kubelet.maxPods").N
	return machine
}

// learnMachines asks Compute about the pools' machine types, once for each.
func (s *source) learnMachines(ctx context.Context, pools []*model.Pool) {
	ctx, cancel := wire.Optional(ctx, 3*time.Second)
	defer cancel()
	zones := map[string]string{}
	for _, pool := range pools {
		if name := pool.Settings.Get(settings.KeyMachineType).Text; name != "" && len(pool.Groups) > 0 {
			zones[name], _, _ = strings.Cut(pool.Groups[0], "/")
		}
	}
	machineTypes.Learn(ctx, slices.Collect(maps.Keys(zones)), 1, func(names []string) (map[string]cache.Capacity, error) {
		name := names[0]
		path := wire.Path("projects", s.project, "zones", zones[name], "machineTypes", name)
		reply, err := s.login.Read(ctx, google.Call{API: google.Compute, Path: path})
		capacity := cache.Capacity{CPUs: reply.Get("guestCpus").Int(), MemoryMiB: reply.Get("memoryMb").Int()}
		return map[string]cache.Capacity{name: capacity}, err
	})
	for _, pool := range pools {
		pool.Machine = describeMachine(pool.Machine, pool.Settings)
		pool.Unread.Machine = machineTypes.Failure(pool.Settings.Get(settings.KeyMachineType).Text)
	}
}
