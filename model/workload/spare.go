package workload

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// strandedByOneNode takes each of a pool's nodes away in turn, the busiest first, as far as its share of the work goes.
// A local volume is left out: no spare node would help it.
func (w *world) strandedByOneNode(pool *poolState) (stranded []Stuck, tried int) {
	// A proof looks at every pod of the cluster.
	const mostNodes, mostPodsLookedAt = 100, 3_000_000
	proofsLeft := max(mostPodsLookedAt/max(w.podCount, 1)/len(w.pools), 1)
	random := rand.New(rand.NewPCG(1, 2))
	told := map[*owner]bool{}
	hosts := slices.SortedStableFunc(slices.Values(pool.hosts), func(a, b *host) int {
		return cmp.Compare(busyness(b), busyness(a))
	})
	for _, h := range hosts {
		if tried == mostNodes || proofsLeft == 0 {
			break
		}
		tried++
		r := w.withoutNode(h, random)
		if r.failedTrials > 0 {
			proofsLeft--
		}
		for _, workload := range r.owners {
			if f := r.fates[workload]; f.proven > 0 && !told[workload] {
				told[workload] = true
				stranded = append(stranded, Stuck{Ref: workload.Ref, Pods: f.proven, Node: h.node.Name, Reason: f.obstacle})
			}
		}
	}
	slices.SortFunc(stranded, func(a, b Stuck) int { return compareRefs(a.Ref, b.Ref) })
	return stranded, tried
}

func (w *world) withoutNode(h *host, random *rand.Rand) *round {
	defer w.undo(w.mark())
	leaving := slices.Clone(h.pods)
	movers := slices.DeleteFunc(slices.Clone(leaving), func(p *pod) bool {
		volumes, _ := w.volumesOf(p)
		return !p.returns() || slices.ContainsFunc(volumes, func(v *volume) bool { return v.local })
	})
	w.leave(h)
	r := w.newRound(random, movers)
	r.skipsLoad = true
	r.play(1)
	r.prove(leaving, nil)
	return r
}
