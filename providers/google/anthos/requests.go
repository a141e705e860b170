package anthos

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

var (
	capital = regexp.MustCompile(`[A-Z]`)
	poolID  = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$`)
)

// Details are the rows for the bookkeeping that both services keep.
func Details(more ...settings.Setting) []settings.Setting {
	return settings.Rows("Details", "", settings.NoEffect, append([]settings.Setting{
		{Key: "uid", Path: "uid", Access: settings.Detail, Help: "Differs when a pool is recreated under its old name."},
		{Key: "etag", Path: "etag", Access: settings.Detail, Help: "Changes with every write."},
		{Key: "createTime", Path: "createTime", Access: settings.Detail, Help: "When the pool was made."},
		{Key: "updateTime", Path: "updateTime", Access: settings.Detail, Help: "When the pool was last changed."},
	}, more...)...)
}

// PoolPath is the path of a pool.
func (a *API) PoolPath(pool *model.Pool) string {
	return google.Path(pool.Scope, pool.Location, a.Clusters, pool.Place.Cluster, a.Pools, pool.Place.Pool)
}

// Patch gives a step the masked update for its diff. Body is what the provider has written itself,
// under the mask paths given.
func (a *API) Patch(draft *plan.Draft, step *plan.Step, body string, mask []string) {
	patched := draft.Patched()
	for _, diff := range step.Diff {
		row := a.Schema.Row(diff.Key)
		if row.Path == "" {
			continue
		}
		// A masked field that the body lacks is cleared.
		if value := gjson.Get(patched, row.Path); value.Exists() {
			body = rawjson.Put(body, row.Path, value.Raw)
		}
		mask = append(mask, strings.ToLower(capital.ReplaceAllString(row.Path, "_$0")))
	}
	if etag := gjson.Get(draft.Pool.Raw.JSON(), "etag"); etag.Str != "" {
		body = rawjson.Put(body, "etag", etag.Raw)
	}
	step.Request = plan.Request{
		Method: http.MethodPatch, Path: a.PoolPath(draft.Pool), Body: body,
		Query: url.Values{"updateMask": {joinMask(mask)}},
	}
	step.Trial = google.Trial(step.Request)
}

// joinMask leaves out any path that lies within another.
func joinMask(paths []string) string {
	var kept []string
	for _, path := range slices.Sorted(slices.Values(paths)) {
		covers := func(other string) bool { return path == other || strings.HasPrefix(path, other+".") }
		if !slices.ContainsFunc(kept, covers) {
			kept = append(kept, path)
		}
	}
	return strings.Join(kept, ",")
}

// Delete plans a delete that holds only if the pool is as it was read.
func (a *API) Delete(draft *plan.Draft, how, vendorCommand string) {
	request := plan.Request{Method: http.MethodDelete, Path: a.PoolPath(draft.Pool)}
	if etag := gjson.Get(draft.Pool.Raw.JSON(), "etag").Str; etag != "" {
		request.Query = url.Values{"etag": {etag}}
	}
	draft.Delete(how, request, google.Trial(request))
	draft.Steps[0].VendorCommand = vendorCommand
	draft.Steps[0].Drain = plan.Drain{Budgets: plan.BudgetsIgnored}
}

// Cancel is the step that asks for an operation to stop.
func Cancel(pool *model.Pool, operation model.Operation, impact string) plan.Step {
	return plan.Step{ID: "cancel", Title: "cancel " + operation.ID, Effect: settings.NoEffect, Impact: impact, Awaits: &operation,
		Request: plan.Request{Method: http.MethodPost, Body: "{}", Path: google.Path(pool.Scope, pool.Location, "operations", operation.ID) + ":cancel"}}
}

// Rollback is the step that rolls a pool back. The API's default is to ignore disruption budgets.
func Rollback(poolPath, vendorCommand string) plan.Step {
	return plan.Step{ID: "rollback", Title: "roll back", Effect: settings.Replaced, VendorCommand: vendorCommand,
		Impact:  "Replaces the nodes that were already changed with ones as they were, honouring disruption budgets.",
		Drain:   plan.Drain{Budgets: plan.BudgetsHonoured, Limit: time.Hour},
		Request: plan.Request{Method: http.MethodPost, Path: poolPath + ":rollback", Body: `{"respectPdb":true}`}}
}

// SurgeLimit refuses surge settings that Google does not accept.
func SurgeLimit(draft *plan.Draft) {
	const most = 20
	if !draft.Changed("upgrade.maxSurge", "upgrade.maxUnavailable") {
		return
	}
	total := draft.Values.Count("upgrade.maxSurge").N + draft.Values.Count("upgrade.maxUnavailable").N
	if total < 1 || total > most {
		draft.Refuse("upgrade.maxSurge", "upgrade.maxSurge and upgrade.maxUnavailable total %d; make them total 1-%d", total, most)
	}
}
