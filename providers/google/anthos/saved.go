package anthos

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
)

// OpenSaved reads a saved pool or list of pools. isPool recognises one that has no resource name.
func (a *API) OpenSaved(saved gjson.Result, isPool func(gjson.Result) bool) ([]*model.Pool, error) {
	items := []gjson.Result{saved}
	if list := saved.Get(a.Pools); list.Exists() {
		var err error
		if items, err = wire.Items(list, a.Pools); err != nil {
			return nil, err
		}
	} else if google.Segment(saved.Get("name").Str, a.Pools) == "" && !isPool(saved) {
		return nil, nil
	}
	var pools []*model.Pool
	for _, item := range items {
		name := item.Get("name").Str
		part := func(collection string) string { return cmp.Or(google.Segment(name, collection), model.Unnamed) }
		pool := a.decode(item, part("projects"), &model.Cluster{Location: part("locations"), ID: part(a.Clusters), Name: part(a.Clusters)})
		if name != "" && !strings.Contains(name, "/") {
			pool.Name, pool.Place.Pool = name, name
		}
		pools = append(pools, pool)
	}
	return pools, nil
}
