package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/providers"
)

// PreviewCreate plans a new pool beside the one that it copies. It does no I/O.
func (s *Service) PreviewCreate(name string, like *model.Pool, change model.Change) *model.Plan {
	address := like.Address
	address.Name = name
	return s.guard(providers.PlanCreate(s.Hub.Provider(like.Provider), address, like.Parent, like, change))
}

// Clone plans a new pool from a fresh read of another, so that its user data comes along.
func (s *Service) Clone(ctx context.Context, address model.Address, shown *model.Pool, change model.Change) (*model.Plan, error) {
	if shown.Provider != address.Provider {
		return nil, providers.Errorf(providers.Invalid, "%s is on %s, and cannot be copied to %s", shown.Short(), shown.Provider, address.Provider)
	}
	like, err := s.Read(ctx, shown)
	if err != nil {
		return nil, err
	}
	return s.Create(ctx, address, like, change)
}

// Create plans a new pool from a template.
func (s *Service) Create(ctx context.Context, address model.Address, like *model.Pool, change model.Change) (*model.Plan, error) {
	listing, err := s.lookup(ctx, address)
	if err != nil {
		return nil, err
	}
	if len(listing.Clusters) != 1 {
		return nil, providers.Errorf(providers.Invalid, "%s has %d clusters called %s in %s; check the address, or name the cluster by its ID",
			address.Source(), len(listing.Clusters), address.Cluster, address.Location)
	}
	cluster := listing.Clusters[0]
	plan := s.guard(providers.PlanCreate(s.Hub.Provider(address.Provider), address, cluster, like, change))
	if like.Name != "" && like.Place.Cluster != cluster.ID {
		plan.Add(model.Warning, "", "%s is in another cluster; check that its network and access settings suit %s", like.Short(), cluster.Name)
	}
	if i := slices.IndexFunc(listing.Pools, func(pool *model.Pool) bool { return pool.Name == address.Name }); i >= 0 && !plan.Refused() {
		existing, err := s.Read(ctx, listing.Pools[i])
		if err != nil {
			return nil, err
		}
		different, absent := unlistedMismatches(existing, plan.Diff)
		if differences := slices.Concat(mismatches(existing, plan.Diff), different, absent); len(differences) > 0 {
			plan.Refuse("name", "%s already exists, and %s; choose another name, or use `pooldeck set` to change it", existing, firstFew(differences, 3))
		} else if existing.State == model.Stopping {
			plan.Refuse("", "%s is being deleted; wait until it is gone", existing)
		}
		plan.Findings = slices.DeleteFunc(plan.Findings, func(f model.Finding) bool { return f.Severity != model.Refusal })
		declared := existing.Schema.Read(s.Hub.Provider(address.Provider).Template(existing, cluster))
		for _, entry := range slices.Concat(declared.Under(model.KeyLabels+"."), declared.Under(model.KeyTaints+".")) {
			if !slices.ContainsFunc(plan.Diff, func(diff model.Diff) bool { return diff.Key == entry.Key }) {
				plan.Add(model.Warning, entry.Key, "the pool that exists also has %s=%s", entry.Key, entry.Text)
			}
		}
		plan.Pool, plan.Steps, plan.Diff, plan.Danger = existing, nil, nil, nil
	}
	return s.vet(ctx, plan), nil
}
