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

// draftCreate drafts a new pool. If the pool exists already, the plan has no steps, so a create can be repeated.
func (p *pipeline) draftCreate(ctx context.Context, intent plan.CreateIntent) (*plan.Plan, error) {
	address := intent.Address
	template, err := p.freshTemplate(ctx, intent)
	if err != nil {
		return nil, err
	}
	listing, err := p.Inventory.Cluster(ctx, address)
	if err != nil {
		return nil, err
	}
	if len(listing.Clusters) != 1 {
		return nil, providers.Errorf(providers.Invalid,
			"%s has %d clusters called %s in %s; check the address, or name the cluster by its ID",
			address.Source(), len(listing.Clusters), address.Cluster, address.Location)
	}
	cluster := listing.Clusters[0]
	provider := p.Hub.Provider(address.Provider)
	planned := providers.PlanCreate(provider, address, cluster, template, intent.Change)
	mustRedraft := p.learnMachineTypes(ctx, planned)
	if mustRedraft {
		planned = providers.PlanCreate(provider, address, cluster, template, intent.Change)
	}
	if template.Name != "" && template.Place.Cluster != cluster.ID {
		planned.Add(diagnostic.Warning, "",
			"%s is in another cluster; check that its network and access settings suit %s",
			template.Short(), cluster.Name)
	}
	namesake := slices.IndexFunc(listing.Pools, func(pool *model.Pool) bool { return pool.Name == address.Name })
	if namesake < 0 || planned.Refused() {
		return planned, nil
	}
	existing, err := p.Inventory.Read(ctx, listing.Pools[namesake])
	if err != nil {
		return nil, err
	}
	declared := existing.Schema.Read(provider.Template(existing, cluster))
	compareWithExisting(planned, existing, declared)
	return planned, nil
}

// freshTemplate reads a template that is a pool again, so that its user data comes along.
func (p *pipeline) freshTemplate(ctx context.Context, intent plan.CreateIntent) (*model.Pool, error) {
	template := intent.Template
	isFromFile := template.Name == ""
	if isFromFile {
		return template, nil
	}
	if template.Provider != intent.Address.Provider {
		return nil, providers.Errorf(providers.Invalid, "%s is on %s, and cannot be copied to %s",
			template.Short(), template.Provider, intent.Address.Provider)
	}
	return p.Inventory.Read(ctx, template)
}

// compareWithExisting empties the plan for a pool that exists, and refuses it unless that pool is as asked.
// Declared are the pool's settings without those that the provider adds.
func compareWithExisting(planned *plan.Plan, existing *model.Pool, declared settings.Values) {
	different, absent := unlistedMismatches(existing, planned.Diff)
	differences := slices.Concat(mismatches(existing, planned.Diff), different, absent)
	switch {
	case len(differences) > 0:
		planned.Refuse("name", "%s already exists, and %s; choose another name, or use `pooldeck set` to change it",
			existing, words.FirstFew(differences, 3))
	case existing.State == model.Stopping:
		planned.Refuse("", "%s is being deleted; wait until it is gone", existing)
	}
	// The other findings are about a create that will not happen.
	planned.Findings = slices.DeleteFunc(planned.Findings, func(finding diagnostic.Finding) bool {
		return finding.Severity != diagnostic.Refused
	})
	for _, entry := range slices.Concat(declared.Under(settings.KeyLabels+"."), declared.Under(settings.KeyTaints+".")) {
		if !planned.Changes(entry.Key) {
			planned.Add(diagnostic.Warning, entry.Key, "the pool that exists also has %s=%s", entry.Key, entry.Text)
		}
	}
	planned.Pool = existing
	planned.Steps = nil
	planned.Diff = nil
	planned.Dangers = nil
}
