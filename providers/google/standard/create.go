package standard

import (
	"net/http"
	"net/url"

	"pooldeck/model"
	"pooldeck/providers/google"
)

// Template drops what both services mark output-only.
func Template(pool *model.Pool) string {
	return model.Drop(pool.Raw.JSON(), "name", "uid", "etag", "createTime", "updateTime", "deleteTime", "state", "reconciling")
}

// CheckName refuses a name that Google does not accept for a new pool.
func CheckName(draft *model.Draft) {
	if pool := draft.Pool; !poolID.MatchString(pool.Name) {
		draft.Refuse("name", "%q is not a valid name; use at most 40 lower-case letters, digits and '-', starting with a letter", pool.Name)
	}
}

// Create plans a create with the pool as its body.
func (a *API) Create(draft *model.Draft, idParameter, body string) {
	pool := draft.Pool
	CheckName(draft)
	request := model.Request{Method: http.MethodPost, Body: body, Query: url.Values{idParameter: {pool.Name}},
		Path: google.Path(pool.Scope, pool.Location, a.Clusters, pool.Place.Cluster, a.Pools)}
	draft.Create(draft.Patched(), request, google.Trial(request))
}
