package inventory

import (
	"context"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/parallel"
)

// Found is a fresh reading of a pool, or why there is none.
type Found struct {
	Pool *model.Pool
	Err  error
}

// ClusterLister is Inventory.Cluster, or something that remembers its answers.
type ClusterLister func(context.Context, model.Address) (providers.Listing, error)

// ReadMany reads the pools at some addresses by ID. It lists each cluster once, however many of them it holds.
func (inv *Inventory) ReadMany(ctx context.Context, addresses []model.Address, list ClusterLister) []Found {
	byCluster := map[model.Address][]int{}
	for i, address := range addresses {
		address.Name = ""
		byCluster[address] = append(byCluster[address], i)
	}
	found := make([]Found, len(addresses))
	eachGroup(byCluster, func(indexes []int) {
		listing, err := list(ctx, addresses[indexes[0]])
		byID := map[model.Address]*model.Pool{}
		for _, pool := range listing.Pools {
			byID[pool.AddressByID()] = pool
		}
		for _, i := range indexes {
			found[i] = Found{byID[addresses[i]], err}
			if err == nil && found[i].Pool == nil {
				found[i].Pool, found[i].Err = pickIn(listing, addresses[i])
			}
		}
	})
	bySource := map[model.SourceID][]int{}
	for i, each := range found {
		if each.Err == nil {
			bySource[each.Pool.Source()] = append(bySource[each.Pool.Source()], i)
		}
	}
	eachGroup(bySource, func(indexes []int) { inv.complete(ctx, found, indexes) })
	return found
}

func eachGroup[K comparable](groups map[K][]int, work func(indexes []int)) {
	var all [][]int
	for _, indexes := range groups {
		all = append(all, indexes)
	}
	parallel.Each(all, func(_ int, indexes []int) { work(indexes) })
}

// complete adds what a cluster's listing leaves out, such as sizes, to some pools of one source.
func (inv *Inventory) complete(ctx context.Context, found []Found, indexes []int) {
	copies := make([]*model.Pool, len(indexes))
	for n, i := range indexes {
		copies[n] = new(*found[i].Pool)
	}
	source, err := inv.Hub.Source(ctx, copies[0].Source())
	isComplete := err == nil && source.CompletePools(ctx, copies)
	parallel.Each(indexes, func(n, i int) {
		found[i].Pool = copies[n]
		if !isComplete {
			found[i].Pool, found[i].Err = inv.Read(ctx, copies[n])
		}
	})
}
