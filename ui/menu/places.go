package menu

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/ui/fleet"
	"pooldeck/ui/picker"
)

// Places searches the fleet's clusters and pools for the palette.
func Places(latest *model.Fleet) func(picker.Words) []picker.Item {
	var places []place
	return func(typed picker.Words) []picker.Item {
		const most = 100
		if places == nil {
			places = listPlaces(latest.Pools) // only now, since most uses of the palette type nothing
		}
		// Only the best get an item, but a large fleet must not crowd out the one that was named in full.
		byRank := make([][]*place, picker.NoMatch)
		for i := range places {
			if rank := typed.Rank(places[i].entry); rank != picker.NoMatch && len(byRank[rank]) < most {
				byRank[rank] = append(byRank[rank], &places[i])
			}
		}
		best := slices.Concat(byRank...)
		var items []picker.Item
		for _, place := range best[:min(len(best), most)] {
			items = append(items, place.item())
		}
		return items
	}
}

// place is a pool or, if it counts pools, the cluster of which that pool is the first.
type place struct {
	pool  *model.Pool
	pools int
	entry picker.Entry
}

// listPlaces puts the clusters before the pools.
func listPlaces(all []*model.Pool) []place {
	var clusters, pools []place
	for i, pool := range all {
		where := whereIs(pool)
		if i == 0 || !pool.SameCluster(all[i-1]) {
			clusters = append(clusters, place{pool: pool, entry: picker.NewEntry(pool.Cluster, where+"/"+pool.Cluster)})
		}
		clusters[len(clusters)-1].pools++
		pools = append(pools, place{pool: pool, entry: picker.NewEntry(pool.Short(), where+"/"+pool.Short())})
	}
	return append(clusters, pools...)
}

func whereIs(pool *model.Pool) string { return pool.Provider + "/" + pool.Scope + "/" + pool.Location }

func (p place) item() picker.Item {
	if p.pools > 0 {
		note := "Cluster of " + words.Plural(p.pools, "pool") + " in " + whereIs(p.pool)
		return picker.Item{Name: p.pool.Cluster, Note: note, Keywords: p.pool.String(), Request: fleet.ShowClusterMsg{Of: p.pool}}
	}
	note := "Pool in " + whereIs(p.pool)
	return picker.Item{Name: p.pool.Short(), Note: note, Keywords: p.pool.String(), Request: fleet.GoToPoolMsg{Pool: p.pool}}
}
