package ack

import (
	"cmp"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/providers/internal/wire"
)

// Open reads a saved pool or list of pools. Neither names its cluster.
func (*Provider) Open(saved gjson.Result) ([]*model.Pool, error) {
	items, err := wire.Items(saved.Get("nodepools"), "nodepools")
	if saved.Get("nodepool_info").IsObject() {
		items = []gjson.Result{saved}
	}
	var pools []*model.Pool
	for _, item := range items {
		region := cmp.Or(item.Get("nodepool_info.region_id").Str, model.Unnamed)
		cluster := &model.Cluster{Location: region, ID: model.Unnamed, Name: model.Unnamed}
		pool, err := readPool(item, model.Unnamed, cluster)
		if err != nil {
			return nil, err
		}
		pools = append(pools, pool)
	}
	return pools, err
}
