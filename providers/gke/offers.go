package gke

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// offers is what a source has lately been told of the machine types in each zone.
type offers struct {
	single       recent[bool]     // by ZONE/TYPE
	listed       recent[[]string] // by zone
	clusterZones recent[[]string]
}

// MachineTypes lists the types that any of the pool's zones offers.
func (s *source) MachineTypes(ctx context.Context, pool *model.Pool) ([]model.MachineType, error) {
	zones, err := s.zonesFor(ctx, pool)
	if err != nil {
		return nil, err
	}
	listings := make([][]string, len(zones))
	failures := make([]error, len(zones))
	parallel.Each(zones, func(i int, zone string) { listings[i], failures[i] = s.typesIn(ctx, zone) })
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	offeredIn := map[string][]string{}
	for i, names := range listings {
		for _, name := range names {
			offeredIn[name] = append(offeredIn[name], zones[i])
		}
	}
	var types []model.MachineType
	for name, where := range offeredIn {
		types = append(types, describeType(name, without(zones, where)))
	}
	return types, nil
}

// MachineType asks each zone for the type by name, because listings lack custom types.
func (s *source) MachineType(ctx context.Context, pool *model.Pool, name string) (model.MachineType, error) {
	zones, err := s.zonesFor(ctx, pool)
	if err != nil {
		return model.MachineType{}, err
	}
	isOffered := make([]bool, len(zones))
	failures := make([]error, len(zones))
	parallel.Each(zones, func(i int, zone string) { isOffered[i], failures[i] = s.isOffered(ctx, zone, name) })
	if err := cmp.Or(failures...); err != nil {
		return model.MachineType{}, err
	}
	var missing []string
	for i, zone := range zones {
		if !isOffered[i] {
			missing = append(missing, zone)
		}
	}
	if len(missing) == len(zones) {
		return model.MachineType{}, providers.Errorf(providers.NotFound, "%s is not offered in %s", name, words.All(zones))
	}
	return describeType(name, missing), nil
}

func describeType(name string, missingIn []string) model.MachineType {
	capacity := machineTypes.Get(name)
	return model.MachineType{
		Name: name, CPUs: capacity.CPUs, MemoryMiB: capacity.MemoryMiB, Architecture: architectureOf(name),
		MissingIn: missingIn, DiskTypes: familyOf(name).bootDisks,
	}
}

func (s *source) isOffered(ctx context.Context, zone, name string) (bool, error) {
	return s.offers.single.get(ctx, zone+"/"+name, func(ctx context.Context) (bool, error) {
		capacity, err := s.getMachineType(ctx, zone, name)
		switch {
		case err == nil && capacity.CPUs > 0:
			machineTypes.Remember(name, capacity)
			return true, nil
		case err == nil:
			return false, providers.Errorf(providers.Malformed, "Compute's reply does not describe %s", name)
		case providers.KindOf(err) != providers.NotFound:
			return false, err
		}
		// A wrong project or a proxy gives a 404 too. It proves something only if the zone has other types to show.
		listed, err := s.typesIn(ctx, zone)
		return slices.Contains(listed, name), err
	})
}

// typesIn never fails with NotFound, which callers take as proof that a type does not exist.
func (s *source) typesIn(ctx context.Context, zone string) ([]string, error) {
	return s.offers.listed.get(ctx, zone, func(ctx context.Context) ([]string, error) {
		var names []string
		call := google.Call{
			API: google.Compute, Path: wire.Path("projects", s.project, "zones", zone, "machineTypes"),
			Query: url.Values{"maxResults": {"500"}},
		}
		err := s.login.Pages(ctx, call, func(page gjson.Result) error {
			items, err := wire.Items(page.Get("items"), "items")
			for _, item := range items {
				name := wire.Text(item.Get("name"))
				machineTypes.Remember(name, readCapacity(item))
				names = append(names, name)
			}
			return err
		})
		if providers.KindOf(err) == providers.NotFound || err == nil && len(names) == 0 {
			return nil, providers.Errorf(providers.Unavailable, "Compute lists no machine types in %s", zone)
		}
		return names, err
	})
}

// zonesFor asks the cluster on behalf of a new pool that names no zones.
func (s *source) zonesFor(ctx context.Context, pool *model.Pool) ([]string, error) {
	if zones := zonesOf(pool, pool.Settings); len(zones) > 0 {
		return zones, nil
	}
	key := pool.Location + "/" + pool.Place.Cluster
	return s.offers.clusterZones.get(ctx, key, func(ctx context.Context) ([]string, error) {
		cluster, err := s.get(ctx, pool.Location, "clusters", pool.Place.Cluster)
		if err != nil {
			return nil, providers.Errorf(providers.Unavailable, "the cluster's zones cannot be read: %v", err)
		}
		zones := settings.SplitList(strings.Clone(cluster.Get("locations").Raw))
		if len(zones) == 0 {
			return nil, providers.Errorf(providers.Unavailable, "the cluster names no zones")
		}
		return zones, nil
	})
}
