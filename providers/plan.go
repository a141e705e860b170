package providers

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// PlanEdit works out an edit of a pool as it was read.
func PlanEdit(planner Planner, pool *model.Pool, change plan.Change) *plan.Plan {
	planned := draftEdit(planner, pool, change)
	// Nodes live through the state between two steps, so that has to be sound as well.
	soFar := change
	soFar.Edits = nil
	for i := range len(planned.Steps) - 1 {
		step := planned.Steps[i]
		soFar.Edits = append(soFar.Edits, step.Edits...)
		between := draftEdit(planner, pool, soFar)
		if between.Refused() {
			planned.Refuse("", "after step %d (%s) and before the next: %s. "+
				"Make these changes as separate edits, in another order", i+1, step.Title, between.Refusals())
			planned.Steps = nil
			break
		}
	}
	return planned
}

func draftEdit(planner Planner, pool *model.Pool, change plan.Change) *plan.Plan {
	draft := plan.NewDraft(model.EditKind, pool, change)
	if !draft.Refused() {
		checkVersion(draft)
		planner.PlanEdit(draft)
	}
	for i := range draft.Steps {
		// Going back to an older version is a decision of its own, where it is possible at all.
		draft.Steps[i].Reverse = slices.DeleteFunc(draft.Steps[i].Reverse, func(e settings.Edit) bool {
			return e.Key == settings.KeyVersion
		})
	}
	return draft.Finish()
}

func checkVersion(draft *plan.Draft) {
	if !draft.Changed(settings.KeyVersion) {
		return
	}
	version, ceiling := draft.Values.Get(settings.KeyVersion).Text, draft.Pool.Parent.Version
	switch old := draft.Pool.Version(); {
	case ceiling != "" && model.CompareVersions(version, ceiling) > 0:
		draft.Refuse(settings.KeyVersion, "%s is newer than the cluster's %s; upgrade the cluster first",
			version, ceiling)
	case old != "" && model.CompareVersions(version, old) < 0:
		draft.Add(diagnostic.Warning, settings.KeyVersion, "%s is older than the pool's %s: this is a downgrade",
			version, old)
	default:
		draft.Add(diagnostic.Note, settings.KeyVersion, "undo cannot reverse an upgrade")
	}
}

// PlanDelete works out a delete.
func PlanDelete(planner Planner, pool *model.Pool) *plan.Plan {
	draft := plan.NewDraft(model.DeleteKind, pool, plan.Change{})
	planner.PlanDelete(draft)
	return draft.Finish()
}

// PlanSteer works out a verb for a pool whose latest operation is given, if it has one.
func PlanSteer(planner Planner, pool *model.Pool, verb model.Verb, latest *model.Operation) *plan.Plan {
	draft := plan.NewDraft(model.SteerKind, pool, plan.Change{})
	draft.Verb = verb
	switch reason := pool.Schema.CannotSteer(verb); {
	case reason != "":
		draft.Refuse("", "%s", reason)
	case verb == model.Resume && latest != nil && latest.InFlight() && pool.Schema.CannotSteer(model.Pause) != "":
		draft.Add(diagnostic.Note, "", "operation %s is running", latest.ID)
	case latest == nil || !latest.InFlight() && verb != model.Rollback:
		draft.Refuse("", "no operation is known to be in flight on %s, so there is nothing to %s",
			pool.Short(), strings.ToLower(describe.Verb(verb)))
	case latest.Status == model.Succeeded:
		draft.Refuse("",
			"the last operation, %s, succeeded; only a failed or cancelled one can be rolled back. Use undo for an edit",
			latest.ID)
	default:
		draft.Steers = latest.ID
		planner.PlanSteer(draft, *latest)
	}
	return draft.Finish()
}
