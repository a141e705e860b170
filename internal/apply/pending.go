package apply

import (
	"context"
	"slices"

	"pooldeck/model"
)

// doubtNoChange looks again at edits that seem to have nothing to do. A pool shows its old values until
// an operation has got far enough, so putting a value back just after changing it would pass for no change.
func (s *Service) doubtNoChange(ctx context.Context, plans ...*model.Plan) {
	plans = slices.DeleteFunc(slices.Clone(plans), func(plan *model.Plan) bool { return plan.Kind != model.EditPlan || !plan.Empty() })
	if len(plans) == 0 {
		return
	}
	writes := s.everyWrite() // without the journal there is still the warning
	for _, plan := range plans {
		if operation := s.overtaking(ctx, plan, writes); operation != nil {
			plan.Busy = operation
			plan.Refuse("", "an earlier change to this setting is still being applied by operation %s; wait for it with `pooldeck wait %s`, or cancel it, and try again",
				operation.ID, plan.Pool)
		} else if plan.Pool.Changing() {
			plan.Add(model.Warning, "", "the pool is still changing, and may not stay as it is now")
		}
	}
}

// overtaking is an operation of ours, still in flight, that will move a setting which the plan wants to keep.
func (s *Service) overtaking(ctx context.Context, plan *model.Plan, writes []model.Write) *model.Operation {
	pool := plan.Pool
	asked := func(diff model.Diff) bool {
		row := pool.Schema.Row(diff.Key)
		return slices.ContainsFunc(plan.Change.Edits, func(edit model.Edit) bool {
			ref, _ := pool.Schema.Lookup(edit.Key)
			return ref.Key == diff.Key || row != nil && ref.Row != nil && (ref.Row == row && ref.Whole() || ref.Row.Group == model.GroupSize && row.Group == model.GroupSize)
		})
	}
	var unseen []string
	for _, write := range writes {
		for _, step := range write.Steps {
			if write.Key == pool.Key && step.Result == model.Accepted && slices.ContainsFunc(step.Changes, func(diff model.Diff) bool {
				return asked(diff) && len(mismatches(pool, []model.Diff{diff})) > 0
			}) {
				unseen = append(unseen, step.Operation)
			}
		}
	}
	if len(unseen) == 0 {
		return nil
	}
	operations, _ := s.Operations(ctx, pool)
	return first(operations, func(o model.Operation) bool { return o.InFlight() && slices.Contains(unseen, o.ID) })
}
