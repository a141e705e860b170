package apply

import (
	"context"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

// draftEditOfShown drafts an edit against a fresh read of the pool that the operator was shown.
func (p *pipeline) draftEditOfShown(ctx context.Context, intent plan.EditIntent) (*plan.Plan, error) {
	pool, err := p.Inventory.Read(ctx, intent.Pool)
	if err != nil {
		return nil, err
	}
	planned := p.draftEdit(ctx, pool, p.withOptions(intent.Change))
	for _, diff := range planned.Diff {
		shown := intent.Pool.Settings.Get(diff.Key)
		wasUnread := !shown.Set && isSizeKey(diff.Key)
		if !wasUnread && !pool.Schema.Same(diff.Key, shown, diff.Old) {
			planned.Add(diagnostic.Warning, diff.Key,
				"someone else changed %s from %s to %s since you saw it; this replaces their value",
				diff.Key, shown, diff.Old)
		}
	}
	return planned, nil
}

func (p *pipeline) withOptions(change plan.Change) plan.Change {
	if p.options.Parallelism > 0 {
		change.Parallelism = p.options.Parallelism
	}
	change.NewNodesOnly = change.NewNodesOnly || p.options.NewNodesOnly
	return change
}

// draftEdit drafts an edit of a fresh reading. Operations are listed after the pool is read, so a change that ends
// between the two shows in neither, and putting its value back would pass for no change. Then it reads once more.
func (p *pipeline) draftEdit(ctx context.Context, pool *model.Pool, change plan.Change) *plan.Plan {
	planned := p.draftOnReading(ctx, pool, change)
	if !planned.Empty() || !p.mayHaveJustChanged(ctx, pool) {
		return planned
	}
	fresh, err := p.Inventory.Read(ctx, pool)
	if err != nil {
		planned.Refuse("", "it has just been changed, and cannot be read again: %v", err)
		return planned
	}
	return p.draftOnReading(ctx, fresh, change)
}

// mayHaveJustChanged reports whether the pool's latest operation has ended lately, and may be missing from a reading.
func (p *pipeline) mayHaveJustChanged(ctx context.Context, pool *model.Pool) bool {
	const lately = 10 * time.Minute            // generous, because the provider's clock is not ours
	operations, _ := p.operationsOf(ctx, pool) // checkOperations reports the failure
	latest := operations.First(func(operation model.Operation) bool { return operation.Concerns(pool) })
	if latest == nil || latest.InFlight() {
		return false
	}
	_, step, isOurs := p.ownStep(*latest)
	isShown := isOurs && len(mismatches(pool, step.Changes)) == 0
	return !isShown && (latest.Ended.IsZero() || time.Since(latest.Ended) < lately)
}

// draftOnReading sends again a value that the pool shows and its nodes lack,
// as after a rollout that stopped or an edit for new nodes only.
func (p *pipeline) draftOnReading(ctx context.Context, pool *model.Pool, change plan.Change) *plan.Plan {
	if change.FollowsCluster(pool) {
		return p.draftToClusterVersion(ctx, pool, change)
	}
	operations, _ := p.operationsOf(ctx, pool) // checkOperations reports the failure
	pool = operations.Annotate(pool)
	planned := p.draftForNodes(ctx, pool, change)
	if planned.Refused() {
		return planned
	}
	if p.repeatsPausedChange(planned) {
		resume := providers.PlanSteer(p.Hub.Provider(pool.Provider), pool, model.Resume, pool.Unfinished)
		resume.Add(diagnostic.Note, "", "this change is what the paused operation %s is making", pool.Unfinished.ID)
		return resume
	}
	change.Resend = p.keysToResend(planned)
	if len(change.Resend) == 0 {
		return planned
	}
	return p.draftForNodes(ctx, pool, change)
}

// draftForNodes drafts an edit with what only the provider can tell: the size of a new machine type,
// and for a kubelet edit the smallest node that it reaches.
func (p *pipeline) draftForNodes(ctx context.Context, pool *model.Pool, change plan.Change) *plan.Plan {
	provider := p.Hub.Provider(pool.Provider)
	planned := providers.PlanEdit(provider, pool, change)
	mustRedraft := p.learnMachineTypes(ctx, planned)
	if mustRedraft {
		planned = providers.PlanEdit(provider, pool, change)
	}
	changesKubelet := slices.ContainsFunc(planned.Diff, isKubeletDiff)
	source, err := p.Hub.Source(ctx, pool.Source())
	if !changesKubelet || err != nil {
		return planned
	}
	inspected, err := source.InspectNodes(ctx, pool)
	smallest := inspected.Machine
	if smallest != pool.Machine {
		planned = providers.PlanEdit(provider, inspected, change)
	}
	switch {
	case err != nil:
		planned.Add(diagnostic.Unchecked, "",
			"the nodes cannot be listed (%v), so any that are smaller than the pool's machine type are not judged", err)
	case smallest.CPUMillis != pool.Machine.CPUMillis || smallest.MemoryBytes != pool.Machine.MemoryBytes:
		planned.Add(diagnostic.Note, "",
			"some nodes were made with another machine type; the figures are for the smallest")
	}
	return planned
}

// isSizeKey reports whether a key holds a pool's size, which may be unreadable and which an autoscaler moves.
func isSizeKey(key string) bool { return strings.HasPrefix(key, settings.KeySize) }

func isKubeletDiff(diff settings.Diff) bool {
	return strings.HasPrefix(diff.Key, settings.KubeletPrefix)
}
