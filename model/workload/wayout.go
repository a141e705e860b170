package workload

import (
	"fmt"
	"slices"

	"pooldeck/model/words"
)

// waysOut says, for each workload that lacks a node, which pools would have to grow.
func (r *round) waysOut() map[*owner]string {
	if r.failedTrials == 0 {
		return nil
	}
	defer r.undo(r.mark())
	limits := map[*poolState]int{}
	for _, pool := range r.pools {
		limits[pool] = pool.size + pool.headroom()
	}
	t := r.newTrial(r.random, true)
	waiting := t.settle(sortedBy(r.movers, func(p *pod) int64 { return p.spec.requests.CPU }))
	t.growth = beyondLimits
	left := countByOwner(t.settle(waiting))
	ways := map[*owner]string{}
	for workload, f := range r.fates {
		if f.stuck == nil || left[workload] > 0 {
			continue
		}
		var needs []string
		for _, pool := range r.pools {
			size := pool.sizeToAsk()
			if size > limits[pool] && r.hasGrown(pool) && slices.ContainsFunc(pool.templates, f.stuck.suits) {
				needs = append(needs, pool.wayOut(size))
			}
		}
		if len(needs) > 0 {
			ways[workload] = "fits if " + words.All(needs)
		}
	}
	return ways
}

func (w *world) hasGrown(pool *poolState) bool {
	for _, h := range slices.Backward(w.grown) {
		if h.pool == pool {
			return true
		}
	}
	return false
}

// sizeToAsk is the pool's size or, where all its zones must be alike, the size that gives each what the fullest has.
func (p *poolState) sizeToAsk() int {
	if p.MaxPerZone == 0 && (p.Autoscaled || len(p.Zones) < 2) {
		return p.size
	}
	fullest := 0
	for _, nodes := range p.sizeIn {
		fullest = max(fullest, nodes)
	}
	return max(p.size, fullest*len(p.templates))
}

func (p *poolState) wayOut(size int) string {
	switch {
	case p.Autoscaled:
		return fmt.Sprintf("%s may grow to %d", p.Name, size)
	case size <= len(p.hosts):
		return fmt.Sprintf("%s keeps %s", p.Name, words.Plural(size, "node"))
	}
	return fmt.Sprintf("%s grows to %d", p.Name, size)
}
