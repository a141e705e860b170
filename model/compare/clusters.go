package compare

import (
	"slices"

	"pooldeck/model"
)

// Namesakes lines clusters up by their pools' names. Each set has a place for each cluster,
// which is nil where that cluster has no pool of the name.
func Namesakes(pools []*model.Pool, clusters ...model.ClusterKey) [][]*model.Pool {
	var sets [][]*model.Pool
	byName := map[string]int{}
	for place, cluster := range clusters {
		for _, pool := range pools {
			if pool.ClusterKey() != cluster {
				continue
			}
			i, seen := byName[pool.Name]
			// Some clouds let two pools of one cluster share a name.
			if !seen || sets[i][place] != nil {
				i = len(sets)
				byName[pool.Name] = i
				sets = append(sets, make([]*model.Pool, len(clusters)))
			}
			sets[i][place] = pool
		}
	}
	return sets
}

// Present is a set without its empty places.
func Present(set []*model.Pool) []*model.Pool {
	return slices.DeleteFunc(slices.Clone(set), func(pool *model.Pool) bool { return pool == nil })
}
