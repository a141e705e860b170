package providers

import (
	"strings"

	"pooldeck/model"
)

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
