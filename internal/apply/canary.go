package apply

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// chooseCanaries moves one plan of each group from the rest to the canaries, unless an earlier run has a canary for it.
// The operator's choice, if any, goes first of all.
func chooseCanaries(batch *plan.Batch, earlier earlierRun, chosen string) error {
	if len(batch.Rest) == 0 {
		return nil
	}
	first, err := findCanary(batch.Rest, earlier, chosen)
	if err != nil {
		return err
	}
	covered := map[string]bool{}
	for _, canary := range earlier.canaries {
		isRetried := slices.ContainsFunc(batch.Rest, func(planned *plan.Plan) bool {
			return planned.Pool.Key == canary.Key
		})
		if isRetried {
			continue
		}
		covered[canary.Group] = true
		if !canary.Soaked {
			batch.Canaries = append(batch.Canaries, canary)
		}
	}
	candidates := slices.SortedStableFunc(slices.Values(batch.Rest), func(a, b *plan.Plan) int {
		bySize := cmp.Compare(canaryRank(a.Pool, earlier), canaryRank(b.Pool, earlier))
		return cmp.Or(bySize, strings.Compare(a.Pool.String(), b.Pool.String()))
	})
	if first != nil {
		candidates = slices.Insert(candidates, 0, first)
	}
	for _, planned := range candidates {
		group := planned.CanaryGroup()
		if covered[group] {
			continue
		}
		covered[group] = true
		record := journal.CanaryRecord{Key: planned.Pool.Key, Group: group}
		batch.Canaries = append(batch.Canaries, plan.Canary{CanaryRecord: record, Pool: planned.Pool, Plan: planned})
		batch.Rest = slices.DeleteFunc(batch.Rest, func(other *plan.Plan) bool { return other == planned })
	}
	return nil
}

// findCanary is nil when the operator chose none, and in a rerun that has changed that pool already.
func findCanary(plans []*plan.Plan, earlier earlierRun, chosen string) (*plan.Plan, error) {
	isChosen := func(canary plan.Canary) bool { return canary.Pool.MatchesAddress(chosen) }
	isOther := func(planned *plan.Plan) bool { return !planned.Pool.MatchesAddress(chosen) }
	matches := slices.DeleteFunc(slices.Clone(plans), isOther)
	switch {
	case chosen == "" || slices.ContainsFunc(earlier.canaries, isChosen):
		return nil, nil
	case len(matches) != 1:
		return nil, fmt.Errorf("the canary must be one of the pools that would change, and %q names %d of them", chosen, len(matches))
	}
	return matches[0], nil
}

// canaryRank prefers the smallest pool that is known to have nodes: an empty one proves nothing.
// A canary that has to be tried again stays the canary.
func canaryRank(pool *model.Pool, earlier earlierRun) int {
	size := pool.Size()
	switch {
	case slices.ContainsFunc(earlier.canaries, func(canary plan.Canary) bool { return canary.Key == pool.Key }):
		return 0
	case !size.Known:
		return math.MaxInt - 1
	case size.N == 0 || pool.Nodes == settings.Counted(0):
		return math.MaxInt
	}
	return size.N
}
