package apply

import (
	"context"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// draftToClusterVersion drafts an edit that has version=cluster, with the version that this comes to for the pool.
// The plan holds that version, so the one that is sent is the one that was shown.
func (p *pipeline) draftToClusterVersion(ctx context.Context, pool *model.Pool, change plan.Change) *plan.Plan {
	refused := &plan.Plan{Kind: model.EditKind, Pool: pool, Change: change}
	controlPlane := pool.Parent.Version
	switch {
	case controlPlane == "":
		return p.draftForNodes(ctx, pool, change) // the draft refuses it
	case !plan.IsBehindCluster(pool):
		return p.draftEdit(ctx, pool, change.WithVersion(pool, pool.Version()))
	}
	offered, err := p.Inventory.Versions(ctx, pool)
	if err != nil {
		refused.Refuse(settings.KeyVersion,
			"cannot tell which versions are offered (%v); try again, or give the version itself", err)
		refused.MayPassLater = true
		return refused
	}
	version, err := plan.NewestUpToCluster(pool, offered)
	if err != nil {
		refused.Refuse(settings.KeyVersion, "version: %v", err)
		return refused
	}
	planned := p.draftEdit(ctx, pool, change.WithVersion(pool, version))
	step, _ := model.MinorsBehind(pool.Version(), version)
	if step > pool.Schema.VersionSkew {
		planned.Add(diagnostic.Warning, settings.KeyVersion,
			"this moves %d minor versions at once, from outside the skew of %d that %s supports; it may refuse",
			step, pool.Schema.VersionSkew, pool.Schema.Title)
	}
	switch {
	case pool.Version() == "":
		planned.Add(diagnostic.Unchecked, settings.KeyVersion,
			"the pool's version is unknown, so its nodes may run %s already", version)
	case version == pool.Version():
		planned.Add(diagnostic.Warning, settings.KeyVersion,
			"it stays behind the control plane's %s: nothing newer than %s is offered", controlPlane, version)
	case version != controlPlane:
		planned.Add(diagnostic.Note, settings.KeyVersion,
			"%s is the newest version offered up to the control plane's %s", version, controlPlane)
	}
	return planned
}
