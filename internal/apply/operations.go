package apply

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// checkOperations finds what the write has to wait for, and says when it leaves an earlier rollout unfinished.
func (p *pipeline) checkOperations(ctx context.Context, planned *plan.Plan) {
	if planned.Kind == model.SteerKind || planned.Kind == model.AbandonKind || planned.Kind == model.AdoptKind {
		return
	}
	pool := planned.Pool
	operations, err := p.operationsOf(ctx, pool)
	if err != nil {
		// An account that may not list operations can still write, and the provider refuses a busy pool by itself.
		planned.Add(diagnostic.Unchecked, "", "cannot tell whether a rollout is in flight or unfinished: %v", err)
	}
	if stopped := pool.Unfinished; stopped != nil && planned.Kind == model.EditKind && !p.repeatsStopped(planned) {
		planned.Add(diagnostic.Warning, "", "%s. `%s` finishes it",
			describe.Unfinished(*stopped), describe.ResumeCommand(pool))
	}
	blocker := operations.Blocker(pool)
	switch {
	case planned.IsOnlyKubernetes() && blocker != nil && !planned.BlockerUndoes:
		// Kubernetes takes the write all the same, and it may be the way to free that operation.
		planned.Add(diagnostic.Warning, "", "operation %s is in flight, and may cordon or replace nodes itself", blocker.ID)
	case len(planned.Steps) > 0 && blocker != nil:
		planned.Blocker = &plan.Blocker{Pool: pool, Operation: *blocker, Reason: describe.Obstacle(*blocker)}
	case len(planned.Steps) == 0 && planned.Kind == model.EditKind:
		p.checkPendingWrites(planned, blocker)
	}
}

func (p *pipeline) repeatsStopped(planned *plan.Plan) bool {
	return planned.Verb == model.Resume || slices.ContainsFunc(planned.Diff, func(diff settings.Diff) bool {
		return p.wasChanging(*planned.Pool.Unfinished, planned.Pool, diff.Key)
	})
}

// checkPendingWrites looks again at an edit that seems to have nothing to do. A pool shows its old values until
// an operation has got far enough, so putting a value back just after changing it would pass for no change.
func (p *pipeline) checkPendingWrites(planned *plan.Plan, inFlight *model.Operation) {
	if inFlight != nil && inFlight.Concerns(planned.Pool) {
		planned.Blocker = &plan.Blocker{Pool: planned.Pool, Operation: *inFlight, Reason: describe.Obstacle(*inFlight)}
		planned.BlockerUndoes = p.willMoveAskedSetting(*inFlight, planned)
	}
	if planned.BlockerUndoes {
		planned.Blocker.Reason = fmt.Sprintf("an earlier change to this setting is still being applied by operation %s",
			inFlight.ID)
	} else if planned.Pool.Changing() {
		planned.Add(diagnostic.Warning, "", "the pool is still changing, and may not stay as it is now")
	}
}

// willMoveAskedSetting reports whether an operation of ours will change a setting which the plan wants to keep.
func (p *pipeline) willMoveAskedSetting(operation model.Operation, planned *plan.Plan) bool {
	_, step, _ := p.ownStep(operation)
	return slices.ContainsFunc(step.Changes, func(diff settings.Diff) bool {
		notShownYet := len(mismatches(planned.Pool, []settings.Diff{diff})) > 0
		return notShownYet && asksFor(planned, diff.Key)
	})
}

// asksFor reports whether the operator named a setting, the map that holds it, or another of the keys that size a pool.
func asksFor(planned *plan.Plan, key string) bool {
	schema := planned.Pool.Schema
	row := schema.Row(key)
	return slices.ContainsFunc(planned.Change.Edits, func(edit settings.Edit) bool {
		asked, _ := schema.Lookup(edit.Key)
		if row == nil || asked.Row == nil {
			return false
		}
		bothSize := asked.Row.Group == settings.GroupSize && row.Group == settings.GroupSize
		return settings.SettingKey(asked.Key) == key || asked.Row == row && asked.Whole() || bothSize
	})
}
