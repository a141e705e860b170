// Package inventory finds and reads pools, their operations, nodes, versions, machine types and workloads.
// It changes nothing.
package inventory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pooldeck/internal/store"
	"pooldeck/model"
	"pooldeck/providers"
)

// Inventory reads from the sources of a hub.
type Inventory struct {
	Hub *providers.Hub
	// Journal ties operations that we started to their pools, where the provider does not.
	Journal    *store.Journal
	Kubernetes Kubernetes

	mu    sync.Mutex
	links map[model.ClusterKey]*link
}

// Cluster lists the cluster of an address, whole or not at all.
func (inv *Inventory) Cluster(ctx context.Context, address model.Address) (providers.Listing, error) {
	source, err := inv.Hub.Source(ctx, address.Source())
	if err != nil {
		return providers.Listing{}, err
	}
	listing, err := source.Lookup(ctx, address.Location, address.Cluster)
	if err == nil && len(listing.Gaps) > 0 {
		err = listing.Gaps[0].Err
	}
	if err != nil {
		return providers.Listing{}, fmt.Errorf("cannot read %s: %w", address.Source(), err)
	}
	return listing, nil
}

// Read reads a pool again, and fails if it is no longer the same pool.
func (inv *Inventory) Read(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	source, err := inv.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	fresh, err := source.Read(ctx, pool)
	switch {
	case providers.KindOf(err) == providers.NotFound:
		return nil, providers.Errorf(providers.NotFound, "%s no longer exists", pool)
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", pool, err)
	case !pool.SameIdentity(fresh):
		return nil, providers.Errorf(providers.Conflict, "%s was recreated since it was shown, and is another pool now; look at it again", pool)
	}
	return fresh, nil
}

// Versions lists the versions that the pool could move to, newest first.
func (inv *Inventory) Versions(ctx context.Context, pool *model.Pool) ([]string, error) {
	source, err := inv.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	versions, err := source.Versions(ctx, pool)
	if err != nil {
		return nil, err
	}
	versions = slices.DeleteFunc(versions, func(version string) bool { return version == "" })
	slices.SortFunc(versions, func(a, b string) int { return model.CompareVersions(b, a) })
	return slices.Compact(versions), nil
}

// MachineTypes lists the types that the pool's zones offer, by name.
func (inv *Inventory) MachineTypes(ctx context.Context, pool *model.Pool) ([]model.MachineType, error) {
	source, err := inv.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	offered, err := source.MachineTypes(ctx, pool)
	byName := func(a, b model.MachineType) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(slices.Values(offered), byName), err
}

// MachineType looks one type up. It fails with NotFound when none of the pool's zones offers it.
func (inv *Inventory) MachineType(ctx context.Context, pool *model.Pool, name string) (model.MachineType, error) {
	source, err := inv.Hub.Source(ctx, pool.Source())
	if err != nil {
		return model.MachineType{}, err
	}
	return source.MachineType(ctx, pool, name)
}

// Events lists the provider's own events for a pool, where it keeps any.
func (inv *Inventory) Events(ctx context.Context, pool *model.Pool) ([]model.Event, error) {
	source, err := inv.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	return source.Events(ctx, pool)
}
