package apply

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
)

// checkOperations finds what the write has to wait for, and says when it leaves an earlier rollout unfinished.
func (p *pipeline) checkOperations(ctx context.Context, plan *model.Plan) {
	if plan.Kind == model.SteerPlan || plan.Kind == model.AbandonPlan || plan.Kind == model.AdoptPlan {
		return
	}
	pool := plan.Pool
	operations, err := p.operationsOf(ctx, pool)
	if err != nil {
		// An account that may not list operations can still write, and the provider refuses a busy pool by itself.
		plan.Add(diagnostic.Unchecked, "", "cannot tell whether a rollout is in flight or unfinished: %v", err)
	}
	if stopped := pool.Unfinished; stopped != nil && plan.Kind == model.EditPlan && !p.repeatsStopped(plan) {
		plan.Add(diagnostic.Warning, "", "%s. `%s` finishes it", stopped.DescribeUnfinished(), pool.ResumeCommand())
	}
	blocker := operations.Blocker(pool)
	switch {
	case len(plan.Steps) > 0 && blocker != nil:
		plan.Blocker = &model.Blocker{Pool: pool, Operation: *blocker, Reason: blocker.Obstacle()}
	case len(plan.Steps) == 0 && plan.Kind == model.EditPlan:
		p.checkPendingWrites(plan, blocker)
	}
}

func (p *pipeline) repeatsStopped(plan *model.Plan) bool {
	return plan.Verb == model.Resume || slices.ContainsFunc(plan.Diff, func(diff model.Diff) bool {
		return p.wasChanging(*plan.Pool.Unfinished, plan.Pool, diff.Key)
	})
}

// checkPendingWrites looks again at an edit that seems to have nothing to do. A pool shows its old values until
// an operation has got far enough, so putting a value back just after changing it would pass for no change.
func (p *pipeline) checkPendingWrites(plan *model.Plan, inFlight *model.Operation) {
	if inFlight != nil && inFlight.Concerns(plan.Pool) {
		plan.Blocker = &model.Blocker{Pool: plan.Pool, Operation: *inFlight, Reason: inFlight.Obstacle()}
		plan.BlockerUndoes = p.willMoveAskedSetting(*inFlight, plan)
	}
	if plan.BlockerUndoes {
		plan.Blocker.Reason = fmt.Sprintf("an earlier change to this setting is still being applied by operation %s", inFlight.ID)
	} else if plan.Pool.Changing() {
		plan.Add(diagnostic.Warning, "", "the pool is still changing, and may not stay as it is now")
	}
}

// willMoveAskedSetting reports whether an operation of ours will change a setting which the plan wants to keep.
func (p *pipeline) willMoveAskedSetting(operation model.Operation, plan *model.Plan) bool {
	_, step, _ := p.ownStep(operation)
	return slices.ContainsFunc(step.Changes, func(diff model.Diff) bool {
		notShownYet := len(mismatches(plan.Pool, []model.Diff{diff})) > 0
		return notShownYet && asksFor(plan, diff.Key)
	})
}

// asksFor reports whether the operator named a setting, the map that holds it, or another of the keys that size a pool.
func asksFor(plan *model.Plan, key string) bool {
	schema := plan.Pool.Schema
	row := schema.Row(key)
	return slices.ContainsFunc(plan.Change.Edits, func(edit model.Edit) bool {
		asked, _ := schema.Lookup(edit.Key)
		if row == nil || asked.Row == nil {
			return false
		}
		bothSize := asked.Row.Group == model.GroupSize && row.Group == model.GroupSize
		return model.SettingKey(asked.Key) == key || asked.Row == row && asked.Whole() || bothSize
	})
}
