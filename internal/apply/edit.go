package apply

import (
	"context"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/providers"
)

// draftEditOfShown drafts an edit against a fresh read of the pool that the operator was shown.
func (p *pipeline) draftEditOfShown(ctx context.Context, intent model.EditIntent) (*model.Plan, error) {
	pool, err := p.Inventory.Read(ctx, intent.Pool)
	if err != nil {
		return nil, err
	}
	plan := p.draftEdit(ctx, pool, p.withOptions(intent.Change))
	for _, diff := range plan.Diff {
		shown := intent.Pool.Settings.Get(diff.Key)
		wasUnread := !shown.Set && isCount(diff.Key)
		if !wasUnread && !pool.Schema.Same(diff.Key, shown, diff.Old) {
			plan.Add(diagnostic.Warning, diff.Key, "someone else changed %s from %s to %s since you saw it; this replaces their value", diff.Key, shown, diff.Old)
		}
	}
	return plan, nil
}

func (p *pipeline) withOptions(change model.Change) model.Change {
	if p.options.Parallelism > 0 {
		change.Parallelism = p.options.Parallelism
	}
	change.NewNodesOnly = change.NewNodesOnly || p.options.NewNodesOnly
	return change
}

// draftEdit drafts an edit of a fresh reading. A pool can show a value that its nodes lack,
// after a rollout that stopped or an edit for new nodes only; such a value is sent again.
func (p *pipeline) draftEdit(ctx context.Context, pool *model.Pool, change model.Change) *model.Plan {
	operations, _ := p.operationsOf(ctx, pool) // checkOperations reports the failure
	pool = operations.Annotate(pool)
	plan := p.draftForNodes(ctx, pool, change)
	if plan.Refused() {
		return plan
	}
	if p.repeatsPausedChange(plan) {
		resume := providers.PlanSteer(p.Hub.Provider(pool.Provider), pool, model.Resume, pool.Unfinished)
		resume.Add(diagnostic.Note, "", "this change is what the paused operation %s is making", pool.Unfinished.ID)
		return resume
	}
	change.Resend = p.keysToResend(plan)
	if len(change.Resend) == 0 {
		return plan
	}
	return p.draftForNodes(ctx, pool, change)
}

// draftForNodes judges a kubelet edit by the smallest node that it reaches, which only the provider can name.
func (p *pipeline) draftForNodes(ctx context.Context, pool *model.Pool, change model.Change) *model.Plan {
	provider := p.Hub.Provider(pool.Provider)
	plan := providers.PlanEdit(provider, pool, change)
	changesKubelet := slices.ContainsFunc(plan.Diff, func(diff model.Diff) bool { return strings.HasPrefix(diff.Key, model.KubeletPrefix) })
	source, err := p.Hub.Source(ctx, pool.Source())
	if !changesKubelet || err != nil {
		return plan
	}
	inspected, err := source.InspectNodes(ctx, pool)
	if inspected.Machine != pool.Machine {
		plan = providers.PlanEdit(provider, inspected, change)
	}
	switch {
	case err != nil:
		plan.Add(diagnostic.Unchecked, "", "the nodes cannot be listed (%v), so any that are smaller than the pool's machine type are not judged", err)
	case inspected.Machine.CPUMillis != pool.Machine.CPUMillis || inspected.Machine.MemoryBytes != pool.Machine.MemoryBytes:
		plan.Add(diagnostic.Note, "", "some nodes were made with another machine type; the figures are for the smallest")
	}
	return plan
}

// isCount reports whether a key is one that can be unknown.
func isCount(key string) bool { return strings.HasPrefix(key, model.KeySize) }
