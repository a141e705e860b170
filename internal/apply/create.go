package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// PreviewCreate plans a new pool beside the one that it copies. It does no I/O.
func (s *Service) PreviewCreate(name string, like *model.Pool, change plan.Change) *plan.Plan {
	address := like.Address
	address.Name = name
	return s.preview(providers.PlanCreate(s.Hub.Provider(like.Provider), address, like.Parent, like, change))
}

// draftCreate drafts a new pool. A template that is a pool is read again, so that its user data comes along.
func (p *pipeline) draftCreate(ctx context.Context, intent plan.CreateIntent) (*plan.Plan, error) {
	address, like, change := intent.Address, intent.Template, intent.Change
	if like.Name != "" {
		if like.Provider != address.Provider {
			return nil, providers.Errorf(providers.Invalid, "%s is on %s, and cannot be copied to %s", like.Short(), like.Provider, address.Provider)
		}
		fresh, err := p.Inventory.Read(ctx, like)
		if err != nil {
			return nil, err
		}
		like = fresh
	}
	listing, err := p.Inventory.Cluster(ctx, address)
	if err != nil {
		return nil, err
	}
	if len(listing.Clusters) != 1 {
		return nil, providers.Errorf(providers.Invalid, "%s has %d clusters called %s in %s; check the address, or name the cluster by its ID",
			address.Source(), len(listing.Clusters), address.Cluster, address.Location)
	}
	cluster := listing.Clusters[0]
	provider := p.Hub.Provider(address.Provider)
	planned := providers.PlanCreate(provider, address, cluster, like, change)
	if p.learnMachineTypes(ctx, planned) {
		planned = providers.PlanCreate(provider, address, cluster, like, change)
	}
	if like.Name != "" && like.Place.Cluster != cluster.ID {
		planned.Add(diagnostic.Warning, "", "%s is in another cluster; check that its network and access settings suit %s", like.Short(), cluster.Name)
	}
	if i := slices.IndexFunc(listing.Pools, func(pool *model.Pool) bool { return pool.Name == address.Name }); i >= 0 && !planned.Refused() {
		existing, err := p.Inventory.Read(ctx, listing.Pools[i])
		if err != nil {
			return nil, err
		}
		different, absent := unlistedMismatches(existing, planned.Diff)
		if differences := slices.Concat(mismatches(existing, planned.Diff), different, absent); len(differences) > 0 {
			planned.Refuse("name", "%s already exists, and %s; choose another name, or use `pooldeck set` to change it", existing, words.FirstFew(differences, 3))
		} else if existing.State == model.Stopping {
			planned.Refuse("", "%s is being deleted; wait until it is gone", existing)
		}
		planned.Findings = slices.DeleteFunc(planned.Findings, func(f diagnostic.Finding) bool { return f.Severity != diagnostic.Refused })
		declared := existing.Schema.Read(p.Hub.Provider(address.Provider).Template(existing, cluster))
		for _, entry := range slices.Concat(declared.Under(settings.KeyLabels+"."), declared.Under(settings.KeyTaints+".")) {
			if !slices.ContainsFunc(planned.Diff, func(diff settings.Diff) bool { return diff.Key == entry.Key }) {
				planned.Add(diagnostic.Warning, entry.Key, "the pool that exists also has %s=%s", entry.Key, entry.Text)
			}
		}
		planned.Pool, planned.Steps, planned.Diff, planned.Dangers = existing, nil, nil, nil
	}
	return planned, nil
}
