package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// checkWhatRemains says when a cluster is left with no pool, or with too few nodes that take any pod.
func (p *pipeline) checkWhatRemains(ctx context.Context, plans []*plan.Plan) {
	reducing := slices.DeleteFunc(slices.Clone(plans), func(planned *plan.Plan) bool { return !takesNodesAway(planned) })
	if len(reducing) == 0 {
		return
	}
	pool := plans[0].Pool
	listing, err := p.clusterOf(ctx, pool.AddressByID())
	if err != nil {
		for _, planned := range reducing {
			planned.Add(diagnostic.Unchecked, "", "cannot tell whether the cluster keeps any untainted nodes: %v", err)
		}
		return
	}
	remaining := poolsAfter(listing.Pools, plans)
	untainted := untaintedNodes(remaining)
	for _, planned := range reducing {
		switch fewest := pool.Schema.FewestUntaintedNodes; {
		case len(remaining) == 0:
			planned.Add(diagnostic.Warning, "", "this is the last pool of %s: its workloads will have nowhere to run",
				pool.Cluster)
		case planned.Pool.Tainted(): // it had no untainted nodes to lose
		case untainted == 0:
			planned.Add(diagnostic.Warning, "", "%s, so system pods such as DNS have nowhere to run",
				describeWhatRemains(pool, remaining))
		case untainted < fewest:
			planned.Add(diagnostic.Warning, "", "this leaves %s with %s; %s needs %d for its system pods",
				pool.Cluster, words.Plural(untainted, "untainted node"), pool.Schema.Title, fewest)
		}
	}
}

// takesNodesAway reports whether a plan could leave its cluster with fewer untainted nodes, or with no pool.
func takesNodesAway(planned *plan.Plan) bool {
	switch {
	case planned.Kind == model.DeleteKind:
		return true
	case planned.Kind != model.EditKind && planned.Kind != model.RemoveKind:
		return false
	}
	before, after := untaintedNodes([]*model.Pool{planned.Pool}), untaintedNodes([]*model.Pool{planned.PoolAfter})
	return after < before && (after == 0 || after < planned.Pool.Schema.FewestUntaintedNodes)
}

// poolsAfter is a cluster's pools as they will be once the plans have run.
func poolsAfter(pools []*model.Pool, plans []*plan.Plan) []*model.Pool {
	planFor := map[model.Place]*plan.Plan{}
	for _, planned := range plans {
		planFor[planned.Pool.Place] = planned
	}
	var remaining []*model.Pool
	for _, pool := range pools {
		planned := planFor[pool.Place]
		willBeGone := pool.State == model.Stopping || planned != nil && planned.Kind == model.DeleteKind
		switch {
		case willBeGone:
			continue
		case planned != nil && (planned.Kind == model.EditKind || planned.Kind == model.RemoveKind):
			remaining = append(remaining, planned.PoolAfter)
		default:
			remaining = append(remaining, pool)
		}
	}
	return remaining
}

// untaintedNodes counts the most nodes that could take a pod with no tolerations: an autoscaler would add them.
func untaintedNodes(pools []*model.Pool) int {
	total := 0
	for _, pool := range pools {
		if !pool.Tainted() {
			total += mostNodes(pool)
		}
	}
	return total
}

// mostNodes takes a pool of unknown size to have one node, which is enough to count as losing something.
func mostNodes(pool *model.Pool) int {
	count := pool.Size()
	if pool.Autoscaled() {
		count = pool.Settings.Count(settings.KeyMax)
	}
	if !count.Known {
		return 1
	}
	return count.N
}

func describeWhatRemains(pool *model.Pool, remaining []*model.Pool) string {
	if slices.ContainsFunc(remaining, func(other *model.Pool) bool { return mostNodes(other) > 0 }) {
		return "only tainted nodes remain in " + pool.Cluster
	}
	return "no node remains in " + pool.Cluster
}
