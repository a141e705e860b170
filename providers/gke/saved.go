package gke

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
)

// Open reads a saved cluster or pool, or the reply that lists either.
func (p *Provider) Open(saved gjson.Result) ([]*model.Pool, error) {
	fields := wire.Fields(saved.Map())
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return fields[name].Exists() })
	}
	hasBareName := has("name") && !strings.Contains(fields["name"].Str, "/")
	hasPoolFields := has("initialNodeCount", "instanceGroupUrls", "podIpv4CidrSize") ||
		fields["config"].Get("machineType").Exists() || google.Segment(fields["selfLink"].Str, "nodePools") != ""
	var items []gjson.Result
	var err error
	switch {
	case has("name") && has("nodePools", "currentMasterVersion"):
		_, pools, err := readCluster(saved, "")
		return pools, err
	case has("clusters"):
		items, err = wire.Items(fields["clusters"], "clusters")
	case has("nodePools"):
		items, err = wire.Items(fields["nodePools"], "nodePools")
	case has("nodePool"):
		items = []gjson.Result{fields["nodePool"]}
	case hasBareName && hasPoolFields && !has("operationType", "kind"):
		return openPool(saved)
	}
	var pools []*model.Pool
	for _, item := range items {
		open := openPool
		if has("clusters") {
			open = p.Open
		}
		found, err := open(item)
		if err != nil {
			return nil, err
		}
		pools = append(pools, found...)
	}
	return pools, err
}

func openPool(item gjson.Result) ([]*model.Pool, error) {
	part := func(collections ...string) string {
		return cmp.Or(google.Segment(item.Get("selfLink").Str, collections...), model.Unnamed)
	}
	cluster := &model.Cluster{Location: part("locations", "zones"), ID: part("clusters"), Name: part("clusters")}
	pool, err := readPool(item, part("projects"), cluster)
	if err != nil {
		return nil, err
	}
	return []*model.Pool{pool}, nil
}
