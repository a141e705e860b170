package gke

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
)

// machineTypes is shared by all projects: a type's name means the same everywhere.
var machineTypes = cache.NewCatalog(capacityByName)

func architectureOf(name string) model.Architecture {
	return cmp.Or(machineTypes.Get(name).Architecture, familyOf(name).architecture)
}

// describeMachine fills in what a pool's settings say of its nodes.
func describeMachine(machine kubelet.Machine, values settings.Values) kubelet.Machine {
	name := values.Get(settings.KeyMachineType).Text
	capacity := machineTypes.Get(name)
	machine.CPUMillis = capacity.CPUs * 1000
	machine.MemoryBytes = capacity.MemoryMiB * mebibyte
	_, machine.SharedCore = sharedCoreTypes[name]
	machine.DiskBytes = int64(values.Count(settings.KeyDiskSize).N) << 30
	machine.Ubuntu = strings.HasPrefix(values.Get(keyImageType).Text, "UBUNTU")
	machine.Windows = isWindows(values)
	machine.Spot = values.Is(keySpot) || values.Is(keyPreemptible)
	machine.ImageStreaming = values.Is(keyStreaming)
	machine.LocalSSDs = values.Count(keyLocalSSDs).N
	machine.MaxPods = values.Count(keyMaxPods).N
	return machine
}

func readCapacity(item gjson.Result) cache.Capacity {
	capacity := cache.Capacity{CPUs: item.Get("guestCpus").Int(), MemoryMiB: item.Get("memoryMb").Int()}
	switch item.Get("architecture").Str {
	case "ARM64":
		capacity.Architecture = model.ARM64
	case "X86_64":
		capacity.Architecture = model.AMD64
	}
	return capacity
}

func (s *source) getMachineType(ctx context.Context, zone, name string) (cache.Capacity, error) {
	path := wire.Path("projects", s.project, "zones", zone, "machineTypes", name)
	reply, err := s.login.Read(ctx, google.Call{API: google.Compute, Path: path})
	return readCapacity(reply), err
}

// learnMachines gives the pools the sizes of their machines.
func (s *source) learnMachines(ctx context.Context, pools []*model.Pool) {
	s.askAboutMachines(ctx, pools)
	for _, pool := range pools {
		addMachine(pool)
	}
}

func addMachine(pool *model.Pool) {
	pool.Machine = describeMachine(pool.Machine, pool.Settings)
	pool.Unread.Machine = machineTypes.Failure(pool.Settings.Get(settings.KeyMachineType).Text)
}

// askAboutMachines asks Compute about the pools' machine types, once for each.
func (s *source) askAboutMachines(ctx context.Context, pools []*model.Pool) {
	ctx, cancel := wire.Optional(ctx, 3*time.Second)
	defer cancel()
	zones := map[string]string{}
	for _, pool := range pools {
		if name := pool.Settings.Get(settings.KeyMachineType).Text; name != "" && len(pool.Groups) > 0 {
			zones[name] = zoneOfGroup(pool.Groups[0])
		}
	}
	machineTypes.Learn(ctx, slices.Collect(maps.Keys(zones)), 1, func(names []string) (map[string]cache.Capacity, error) {
		name := names[0]
		capacity, err := s.getMachineType(ctx, zones[name], name)
		return map[string]cache.Capacity{name: capacity}, err
	})
}
