package providers

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
)

// PlanEdit works out an edit of a pool as it was read.
func PlanEdit(planner Planner, pool *model.Pool, change model.Change) *model.Plan {
	plan := draftEdit(planner, pool, change)
	// Nodes live through the state between two steps, so that has to be sound as well.
	partial := change
	partial.Edits = nil
	for i, step := range plan.Steps[:max(len(plan.Steps)-1, 0)] {
		partial.Edits = append(partial.Edits, step.Edits...)
		if between := draftEdit(planner, pool, partial); between.Refused() {
			plan.Refuse("", "after step %d (%s) and before the next: %s. Make these changes as separate edits, in another order",
				i+1, step.Title, between.Refusals())
			plan.Steps = nil
			break
		}
	}
	return plan
}

func draftEdit(planner Planner, pool *model.Pool, change model.Change) *model.Plan {
	draft := model.NewDraft(model.EditPlan, pool, change)
	if !draft.Refused() {
		checkVersion(draft)
		planner.PlanEdit(draft)
	}
	for i := range draft.Steps {
		// Going back to an older version is a decision of its own, where it is possible at all.
		draft.Steps[i].Reverse = slices.DeleteFunc(draft.Steps[i].Reverse, func(e model.Edit) bool { return e.Key == model.KeyVersion })
	}
	return draft.Finish()
}

func checkVersion(draft *model.Draft) {
	if !draft.Changed(model.KeyVersion) {
		return
	}
	version, ceiling := draft.Values.Get(model.KeyVersion).Text, draft.Pool.Parent.Version
	switch old := draft.Pool.Version(); {
	case ceiling != "" && model.CompareVersions(version, ceiling) > 0:
		draft.Refuse(model.KeyVersion, "%s is newer than the cluster's %s; upgrade the cluster first", version, ceiling)
	case old != "" && model.CompareVersions(version, old) < 0:
		draft.Add(diagnostic.Warning, model.KeyVersion, "%s is older than the pool's %s: this is a downgrade", version, old)
	default:
		draft.Add(diagnostic.Note, model.KeyVersion, "undo cannot reverse an upgrade")
	}
}

// PlanDelete works out a delete.
func PlanDelete(planner Planner, pool *model.Pool) *model.Plan {
	draft := model.NewDraft(model.DeletePlan, pool, model.Change{})
	planner.PlanDelete(draft)
	return draft.Finish()
}

// PlanSteer works out a verb for a pool whose latest operation is given, if it has one.
func PlanSteer(planner Planner, pool *model.Pool, verb model.Verb, latest *model.Operation) *model.Plan {
	draft := model.NewDraft(model.SteerPlan, pool, model.Change{})
	draft.Verb = verb
	switch reason := pool.Schema.CannotSteer(verb); {
	case reason != "":
		draft.Refuse("", "%s", reason)
	case verb == model.Resume && latest != nil && latest.InFlight() && pool.Schema.CannotSteer(model.Pause) != "":
		draft.Add(diagnostic.Note, "", "operation %s is running", latest.ID)
	case latest == nil || !latest.InFlight() && verb != model.Rollback:
		draft.Refuse("", "no operation is known to be in flight on %s, so there is nothing to %s", pool.Short(), strings.ToLower(verb.Title()))
	case latest.Status == model.Succeeded:
		draft.Refuse("", "the last operation, %s, succeeded; only a failed or cancelled one can be rolled back. Use undo for an edit", latest.ID)
	default:
		draft.Steers = latest.ID
		planner.PlanSteer(draft, *latest)
	}
	return draft.Finish()
}
