package providers

import (
	"slices"
	"strings"

	"pooldeck/model"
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
		draft.Add(model.Warning, model.KeyVersion, "%s is older than the pool's %s: this is a downgrade", version, old)
	default:
		draft.Add(model.Note, model.KeyVersion, "undo cannot reverse an upgrade")
	}
}

// PlanCreate works out a new pool at an address in a cluster, from a template and edits to it.
func PlanCreate(planner Planner, address model.Address, cluster *model.Cluster, like *model.Pool, change model.Change) *model.Plan {
	schema := planner.Schema()
	raw := planner.Template(like, cluster)
	values := schema.Read(raw)
	for _, entry := range like.Settings {
		if row := schema.Row(entry.Key); row.Path == "" {
			values = values.With(entry.Key, model.Is(entry.Text))
		}
	}
	for _, entry := range values {
		// A value that is only implied is not in the request, and the provider's default decides.
		if row := schema.Row(entry.Key); row.Implied != "" && !like.Settings.Get(entry.Key).Set {
			values = values.With(entry.Key, model.Value{})
		} else if row.Implied != "" && row.Kind == model.Bool {
			values = values.With(entry.Key, like.Settings.Get(entry.Key))
			raw = schema.Patch(raw, []model.Diff{{Key: entry.Key, New: like.Settings.Get(entry.Key)}})
		}
	}
	address.Cluster = cluster.Name
	pool := &model.Pool{
		Address: address, Parent: cluster, Schema: schema, Raw: schema.Pack(raw), Settings: values, Machine: like.Machine,
		Place: model.Place{Location: cluster.Location, Cluster: cluster.ID, Pool: address.Name}, ReadOnly: cluster.ReadOnly,
	}
	draft := model.NewDraft(model.CreatePlan, pool, change)
	if !draft.Refused() {
		planner.PlanCreate(draft)
	}
	if version := draft.Values.Get(model.KeyVersion).Text; cluster.Version != "" && model.CompareVersions(version, cluster.Version) > 0 {
		draft.Refuse(model.KeyVersion, "%s is newer than the cluster's; add version=%s", version, cluster.Version)
	}
	for _, entry := range like.Settings {
		if entry.Text == model.Redacted && !values.Get(entry.Key).Set {
			draft.Add(model.Warning, entry.Key, "%s is hidden in the source and is not copied", entry.Key)
		}
	}
	if strings.Contains(draft.Patched(), model.Redacted) {
		draft.Refuse("", "a value holds the placeholder %s, which is never sent; remove it, or clone the pool with --like", model.Redacted)
	}
	return draft.Finish()
}

// Describe makes a template of settings that were read from a file.
func Describe(schema *model.Schema, settings []model.Edit) (*model.Pool, *model.Plan) {
	blank := &model.Pool{Schema: schema, Parent: &model.Cluster{}, Raw: schema.Pack("{}")}
	var edits []model.Edit
	var hidden []string
	for _, edit := range settings {
		ref, _ := schema.Lookup(edit.Key)
		switch {
		case ref.Row != nil && ref.Row.Secret:
			hidden = append(hidden, ref.Key)
		case ref.Row != nil && ref.Row.Implied == "0" && edit.Value.Text == "0": // as good as absent, and a pair of them is refused
		case ref.Row == nil || ref.Row.Access != model.ReadOnly:
			edits = append(edits, edit)
		}
	}
	draft := model.NewDraft(model.CreatePlan, blank, model.Change{Edits: edits})
	template := draft.Outcome()
	template.Raw = schema.Pack(draft.Patched())
	for _, key := range hidden {
		template.Settings = template.Settings.With(key, model.Is(model.Redacted))
	}
	return template, draft.Plan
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
