package anthos

import (
	"net/http"
	"net/url"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers/google"
)

// Template drops what is output-only, and the autoscaling limits, which the plan writes itself.
func Template(pool *model.Pool) string { return pool.Schema.WithoutBookkeeping(pool.Raw.JSON()) }

// CheckName refuses a name that Google does not accept for a new pool.
func CheckName(draft *plan.Draft) {
	if pool := draft.Pool; !poolID.MatchString(pool.Name) {
		draft.Refuse("name", "%q is not a valid name; use at most 40 lower-case letters, digits and '-', starting with a letter", pool.Name)
	}
}

// Create plans a create with the pool as its body.
func (a *API) Create(draft *plan.Draft, idParameter, body string) {
	pool := draft.Pool
	CheckName(draft)
	request := plan.Request{Method: http.MethodPost, Body: body, Query: url.Values{idParameter: {pool.Name}},
		Path: google.Path(pool.Scope, pool.Location, a.Clusters, pool.Place.Cluster, a.Pools)}
	draft.Create(body, request, google.Trial(request))
}
