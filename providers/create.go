package providers

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// PlanCreate works out a new pool at an address in a cluster, from a template and edits to it.
func PlanCreate(
	planner Planner, address model.Address, cluster *model.Cluster, like *model.Pool, change plan.Change,
) *plan.Plan {
	schema := planner.Schema()
	address.Cluster = cluster.Name
	like = asSource(like, address, cluster)
	raw, placeholders := settings.DropPlaceholders(planner.Template(like, cluster))
	raw, values := startingValues(schema, raw, like)
	pool := &model.Pool{
		Address:  address,
		Place:    model.Place{Location: cluster.Location, Cluster: cluster.ID, Pool: address.Name},
		Parent:   cluster,
		Schema:   schema,
		Raw:      schema.Pack(raw),
		Settings: values,
		Machine:  like.Machine,
		Uneven:   like.Uneven,
		ReadOnly: cluster.ReadOnly,
	}
	draft := plan.NewDraft(model.CreateKind, pool, change)
	if !draft.Refused() {
		planner.PlanCreate(draft)
	}
	version := draft.Values.Get(settings.KeyVersion).Text
	isNewerThanCluster := cluster.Version != "" && model.CompareVersions(version, cluster.Version) > 0
	if isNewerThanCluster {
		draft.Refuse(settings.KeyVersion, "%s is newer than the cluster's; add version=%s", version, cluster.Version)
	}
	reportSecrets(draft, like, placeholders)
	reportUnlisted(draft, like)
	if strings.Contains(draft.Patched(), settings.Redacted) {
		draft.Refuse("",
			"a value holds the placeholder %s, which is never sent; remove it, or clone the pool with --like",
			settings.Redacted)
	}
	return draft.Finish()
}

// startingValues returns the JSON and the settings of a new pool before the operator's edits.
func startingValues(schema *model.Schema, raw string, like *model.Pool) (string, settings.Values) {
	values := schema.Read(raw)
	for _, entry := range like.Settings {
		isComputed := schema.Row(entry.Key).Path == "" // so it cannot be read from the JSON
		if isComputed {
			values = values.With(entry.Key, settings.Is(entry.Text))
		}
	}
	for _, entry := range values {
		row := schema.Row(entry.Key)
		if row.Implied == "" {
			continue
		}
		stated := like.Settings.Get(entry.Key)
		switch {
		case !stated.Set:
			// A value that is only implied is not in the request, and the provider's default decides.
			values = values.With(entry.Key, settings.Value{})
		case row.Kind == settings.Bool:
			// Replies leave this value out, so the request has to spell it out.
			values = values.With(entry.Key, stated)
			raw = schema.Patch(raw, []settings.Diff{{Key: entry.Key, New: stated}})
		}
	}
	return raw, values
}

// asSource makes a pool from one of our files look like one that was read:
// with JSON, and in the cluster that it came from.
func asSource(like *model.Pool, target model.Address, cluster *model.Cluster) *model.Pool {
	if like.Saved == nil {
		return like
	}
	source := *like
	if like.Raw.Empty() {
		everySetting := like.Schema.Diff(nil, like.Settings)
		source.Raw = like.Schema.Pack(like.Schema.Patch(orEmptyObject(like.Saved.Unlisted), everySetting))
		return &source
	}
	source.Parent = cluster
	source.Place.Cluster = cluster.ID
	if origin := like.Saved.Origin; namesAnotherCluster(like.Schema, origin, target) {
		source.Parent = &model.Cluster{Name: origin.Cluster}
		source.Place.Cluster = ""
	}
	return &source
}

func orEmptyObject(object string) string {
	if object == "" {
		return "{}"
	}
	return object
}

func namesAnotherCluster(schema *model.Schema, origin, target model.Address) bool {
	differs := func(stated, actual string) bool { return stated != "" && stated != model.Unnamed && stated != actual }
	// A project's number and its ID cannot be told to be two projects.
	sameForm := schema.IsScopeNumber(origin.Scope) == schema.IsScopeNumber(target.Scope)
	return differs(origin.Cluster, target.Cluster) || differs(origin.Location, target.Location) ||
		sameForm && differs(origin.Scope, target.Scope)
}

// reportSecrets names the secrets that the source has and the new pool will lack.
func reportSecrets(draft *plan.Draft, like *model.Pool, placeholders []string) {
	missing := slices.Clone(placeholders)
	for _, entry := range like.Settings {
		if entry.Text == settings.Redacted && !draft.Values.Get(entry.Key).Set {
			missing = append(missing, entry.Key)
		}
	}
	for _, key := range missing {
		draft.Add(diagnostic.Warning, key, "%s is hidden in the source and is not copied", key)
	}
	fromFile := like.Saved != nil || len(placeholders) > 0
	if fromFile && len(missing) > 0 {
		draft.AddDanger(plan.DangerSecretLost, "the new pool will lack the source's "+strings.Join(missing, ", "))
	}
}

// reportUnlisted names the source's unlisted settings that the new pool will not get.
func reportUnlisted(draft *plan.Draft, like *model.Pool) {
	if len(draft.Steps) == 0 {
		return
	}
	if like.Saved != nil && like.Saved.Unlisted == "" {
		draft.Add(diagnostic.Warning, "",
			"the file has no `unlisted:` part, so settings that have no key get the provider's "+
				"defaults; print it again with `pooldeck get POOL -o yaml`")
	}
	sent := map[string]bool{}
	for _, diff := range draft.Diff {
		sent[diff.Key] = true
	}
	// Secrets have been reported already.
	withoutSecrets, _ := settings.DropPlaceholders(like.UnlistedJSON())
	for _, entry := range like.Schema.Unlisted(withoutSecrets) {
		if !sent[entry.Key] && !settings.IsZero(entry.Text) {
			draft.Add(diagnostic.Warning, entry.Key, "%s (%s) does not suit the new pool and is not copied",
				entry.Key, entry.Text)
		}
	}
}
