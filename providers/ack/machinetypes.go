package ack

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
)

// MachineType says where among the pool's zones a type is offered, and which system disks it takes there.
func (s *source) MachineType(ctx context.Context, pool *model.Pool, name string) (model.MachineType, error) {
	described, err := s.described(ctx, pool.Location, name)
	if err != nil {
		return model.MachineType{}, err
	}
	capacity, exists := described[name]
	if !exists {
		return model.MachineType{}, providers.Errorf(providers.NotFound, "%s is not an instance type in %s", name, pool.Location)
	}
	zones, offered, err := s.offeredTypes(ctx, pool)
	if err != nil {
		return model.MachineType{}, err
	}
	machine := machineType(name, capacity, zones, offered)
	if len(machine.MissingIn) == len(zones) {
		return model.MachineType{}, providers.Errorf(providers.NotFound, "%s is not offered in %s", name, words.Either(zones))
	}
	machine.DiskTypes = s.systemDisks(ctx, pool, name, zones)
	return machine, nil
}

// MachineTypes lists the types that any of the pool's zones offers.
// When the zones cannot be looked up it gives every type, with the error.
func (s *source) MachineTypes(ctx context.Context, pool *model.Pool) ([]model.MachineType, error) {
	described, err := s.described(ctx, pool.Location)
	if err != nil {
		return nil, err
	}
	zones, offered, err := s.offeredTypes(ctx, pool)
	var machines []model.MachineType
	for _, name := range slices.Sorted(maps.Keys(described)) {
		machine := machineType(name, described[name], zones, offered)
		if err != nil || len(machine.MissingIn) < len(zones) {
			machines = append(machines, machine)
		}
	}
	return machines, err
}

func machineType(name string, capacity cache.Capacity, zones []string, offered offers) model.MachineType {
	machine := model.MachineType{
		Name: name, CPUs: capacity.CPUs, MemoryMiB: capacity.MemoryMiB, Architecture: capacity.Architecture,
	}
	for _, zone := range zones {
		if !slices.Contains(offered[zone], name) {
			machine.MissingIn = append(machine.MissingIn, zone)
		}
	}
	return machine
}

// described looks some types up, or all when none is named, and tells the catalogue.
func (s *source) described(ctx context.Context, region string, names ...string) (map[string]cache.Capacity, error) {
	lookup := func(ctx context.Context) (map[string]cache.Capacity, error) {
		found, err := s.describeInstanceTypes(ctx, region, names)
		for name, capacity := range found {
			instanceTypes.Remember(name, capacity)
		}
		return found, err
	}
	return s.lookups.types.get(ctx, question{region: region, subject: strings.Join(names, ",")}, lookup)
}

// offeredTypes gives the pool's zones, of which there is at least one, and the types on offer in its region.
func (s *source) offeredTypes(ctx context.Context, pool *model.Pool) ([]string, offers, error) {
	var zones []string
	for _, vswitch := range vswitchesOf(pool) {
		lookup := func(ctx context.Context) (string, error) { return s.zoneOf(ctx, pool.Location, vswitch) }
		zone, err := s.lookups.zones.get(ctx, question{region: pool.Location, subject: vswitch}, lookup)
		if err != nil {
			return nil, nil, err
		}
		zones = append(zones, zone)
	}
	if len(zones) == 0 {
		return nil, nil, providers.Errorf(providers.Invalid, "the pool has no vSwitch")
	}
	offered, err := s.offered(ctx, pool, "InstanceType", "")
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(zones)
	return slices.Compact(zones), offered, nil
}

func (s *source) offered(ctx context.Context, pool *model.Pool, kind, instanceType string) (offers, error) {
	asked := question{region: pool.Location, subject: instanceType, billing: pool.Settings.Get(keyChargeType).Text}
	lookup := func(ctx context.Context) (offers, error) { return s.describeOffers(ctx, pool, kind, instanceType) }
	return s.lookups.offers.get(ctx, asked, lookup)
}

// systemDisks is nil when ECS does not say, which the plan reports as unchecked.
func (s *source) systemDisks(ctx context.Context, pool *model.Pool, name string, zones []string) []string {
	offered, _ := s.offered(ctx, pool, "SystemDisk", name)
	var categories []string
	for _, zone := range zones {
		categories = append(categories, offered[zone]...)
	}
	slices.Sort(categories)
	return slices.Compact(categories)
}

// lookups are the answers of ECS and VPC, kept so that one plan or batch asks each question once.
type lookups struct {
	types  answers[map[string]cache.Capacity]
	zones  answers[string]
	offers answers[offers]
}

type question struct {
	region, subject, billing string
}

type answer[T any] struct {
	value   T
	err     error
	expires time.Time
}

type answers[T any] struct {
	mu    sync.Mutex
	known map[question]answer[T]
}

// get never fails with NotFound: from a gateway that lacks the call, that would pass for "no such type".
func (a *answers[T]) get(ctx context.Context, asked question, lookup func(context.Context) (T, error)) (T, error) {
	const patience, keepAnswer, keepFailure = 10 * time.Second, 10 * time.Minute, 30 * time.Second
	a.mu.Lock()
	defer a.mu.Unlock()
	if known := a.known[asked]; time.Now().Before(known.expires) {
		return known.value, known.err
	}
	limited, cancel := wire.Optional(ctx, patience)
	defer cancel()
	value, err := lookup(limited)
	learnt := answer[T]{value: value, expires: time.Now().Add(keepAnswer)}
	if err != nil {
		learnt.err = providers.Errorf(providers.Unavailable, "%v", err)
		learnt.expires = time.Now().Add(keepFailure)
	}
	if a.known == nil {
		a.known = map[question]answer[T]{}
	}
	if ctx.Err() == nil {
		a.known[asked] = learnt
	}
	return learnt.value, learnt.err
}
