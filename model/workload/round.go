package workload

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

// round is the trials for one set of pods that need a node.
type round struct {
	*world
	random *rand.Rand
	movers []*pod
	owners []*owner
	fates  map[*owner]*fate
	trials int
	// failedTrials counts those that left any pod without a node.
	failedTrials int
	// preemptsBelow is the highest priority that preempted in any trial.
	preemptsBelow int32
	// load is that of the first trial. It takes a look at every node, which skipsLoad saves.
	load      Load
	skipsLoad bool
}

// fate is what the trials did to one workload.
type fate struct {
	// unplaced is the most pods that any trial left without a node, and failures is in how many trials it had any.
	unplaced, failures int
	// stuck is the shape of such a pod, and obstacle what held it.
	stuck    *shape
	obstacle string
	// proven is how many pods certainly have no node.
	proven int
	// waiting is the most pods that needed an autoscaler's node, in waits trials, and grows is a pool that may add it.
	waiting, waits int
	grows          *poolState
	// preempted is the most pods that lost their place, and preemptor is a pod that took it.
	preempted int
	preemptor *pod
	// stalled is how many pods find no node until their drained one is deleted.
	stalled int
	// usesSuccessor is set when a pod went to a node that replaces another.
	usesSuccessor bool
}

func (w *world) newRound(random *rand.Rand, movers []*pod) *round {
	r := &round{world: w, random: random, movers: movers, fates: map[*owner]*fate{}, preemptsBelow: math.MinInt32}
	for _, p := range movers {
		if r.fates[p.owner] == nil {
			r.fates[p.owner] = &fate{}
			r.owners = append(r.owners, p.owner)
		}
	}
	return r
}

func (r *round) fateOf(workload *owner) *fate {
	if r.fates[workload] == nil {
		r.fates[workload] = &fate{}
	}
	return r.fates[workload]
}

// play runs trials, and leaves the world as it was.
func (r *round) play(trials int) {
	r.trials = trials
	// With too few trials for each workload to come last, the winners of a shortage are only lucky.
	checksWinners := trials < 2*len(r.owners)
	for i := range trials {
		before := r.mark()
		t := r.newTrial(r.random, i%2 == 0)
		waiting := t.settle(r.order(i))
		if checksWinners && len(waiting) > 0 {
			r.markWinners(t, waiting, func(f *fate, _ *shape, pods int) { f.waiting = max(f.waiting, pods) })
		}
		t.growth = withinLimits
		left := t.settle(waiting)
		r.record(t, waiting, left)
		if checksWinners && len(left) > 0 {
			r.markWinners(t, left, t.markUnplaced)
		}
		if i == 0 && !r.skipsLoad {
			r.load = t.load()
		}
		r.undo(before)
	}
}

// order gives the pods in the order of one trial. Most orders are picked to be hard on some of them.
func (r *round) order(trial int) []*pod {
	pods := slices.Clone(r.movers)
	r.random.Shuffle(len(pods), func(i, j int) { pods[i], pods[j] = pods[j], pods[i] })
	var rank func(*pod) int64
	switch kind := trial % 16; {
	case kind == 0 || len(pods) == 0:
		return pods
	case kind == 1:
		rank = func(p *pod) int64 { return -int64(len(r.shapeOf(p).hosts)) }
	case kind == 2 || kind == 5:
		rank = func(p *pod) int64 { return p.spec.requests.CPU }
	case kind == 3 || kind == 4:
		rank = func(p *pod) int64 { return p.spec.requests.Memory }
	default:
		last := r.owners[r.random.IntN(len(r.owners))]
		others := slices.DeleteFunc(slices.Clone(pods), func(p *pod) bool { return p.owner == last })
		return append(others, slices.DeleteFunc(pods, func(p *pod) bool { return p.owner != last })...)
	}
	return sortedBy(pods, rank)
}

// sortedBy is a stable sort that works out each rank once.
func sortedBy(pods []*pod, rank func(*pod) int64) []*pod {
	byRank := map[int64][]*pod{}
	for _, p := range pods {
		key := rank(p)
		byRank[key] = append(byRank[key], p)
	}
	sorted := make([]*pod, 0, len(pods))
	for _, key := range slices.Sorted(maps.Keys(byRank)) {
		sorted = append(sorted, byRank[key]...)
	}
	return sorted
}

func countByOwner(pods []*pod) map[*owner]int {
	counts := map[*owner]int{}
	for _, p := range pods {
		counts[p.owner]++
	}
	return counts
}

func (r *round) record(t *trial, waiting, left []*pod) {
	if len(left) > 0 {
		r.failedTrials++
	}
	unplaced := countByOwner(left)
	for _, p := range left {
		t.markUnplaced(r.fateOf(p.owner), r.shapeOf(p), unplaced[p.owner])
	}
	for workload := range unplaced {
		r.fateOf(workload).failures++
	}
	for _, p := range waiting {
		if f, h := r.fateOf(p.owner), t.landed[p]; h != nil && h.template != nil && f.grows == nil {
			f.grows = h.pool
		}
	}
	for workload, pods := range countByOwner(waiting) {
		f := r.fateOf(workload)
		f.waiting = max(f.waiting, pods)
		f.waits++
	}
	victims := map[*owner]int{}
	for victim, by := range t.preempted {
		if victim.node == nil && !victim.boundToNode() || victim.terminating {
			continue
		}
		victims[victim.owner]++
		f := r.fateOf(victim.owner)
		f.preempted = max(f.preempted, victims[victim.owner])
		if f.preemptor == nil || compareRefs(by.owner.Ref, f.preemptor.owner.Ref) < 0 {
			f.preemptor = by
		}
		r.preemptsBelow = max(r.preemptsBelow, by.spec.priority)
	}
	for p, h := range t.landed {
		if h.origin == nil && h.template == nil && h.pool.successors != nil {
			r.fateOf(p.owner).usesSuccessor = true
		}
	}
}

func (t *trial) markUnplaced(f *fate, s *shape, pods int) {
	f.unplaced = max(f.unplaced, pods)
	if f.stuck == nil {
		f.stuck = s
		f.obstacle = t.explain(s, t.candidates(s))
	}
}

// markWinners finds the pods that took room which the losers could have had, and for which no other room is left.
func (r *round) markWinners(t *trial, losers []*pod, mark func(f *fate, s *shape, pods int)) {
	contested, seen := map[*host]bool{}, map[*class]bool{}
	for _, p := range losers {
		wanted := r.shapeOf(p).class
		if seen[wanted] {
			continue
		}
		seen[wanted] = true
		for _, h := range wanted.hosts {
			contested[h] = true
		}
	}
	winners := map[*shape]int{}
	for p, h := range t.landed {
		if contested[h] || h.template != nil {
			winners[r.shapeOf(p)]++
		}
	}
	for s, pods := range winners {
		f := r.fateOf(s.owner)
		if f.unplaced > 0 {
			continue
		}
		if short := t.shortOfRoom(s, min(pods, len(losers))); short > 0 {
			mark(f, s, short)
		}
	}
}

// shortOfRoom is how many of so many further pods would find no room.
func (t *trial) shortOfRoom(s *shape, pods int) int {
	for _, h := range t.candidates(s) {
		if pods <= 0 {
			break
		}
		if s.hasRoomOn(h) && s.takenPort(h) == 0 {
			pods -= s.copiesIn(&h.room, &h.used, false)
		}
	}
	if pods > 0 {
		t.makeShortlist(s)
	}
	return max(pods, 0)
}

// load is how full the pools that took pods are, together with those whose nodes are replaced.
func (t *trial) load() Load {
	took := map[*poolState]bool{}
	for _, h := range t.landed {
		took[h.pool] = true
	}
	for _, pool := range t.pools {
		// A new node's room is 0 when it is not known.
		isReplaced := slices.ContainsFunc(pool.hosts, func(h *host) bool {
			return pool.successors[h] != nil && pool.successors[h].room.CPU > 0
		})
		if isReplaced && len(t.landed) > 0 {
			took[pool] = true
		}
	}
	var load Load
	var room, used Resources
	for _, h := range slices.Concat(t.hosts, t.grown) {
		if h.present && took[h.pool] {
			room.add(h.room.Resources, 1)
			used.add(h.used.Resources, 1)
		}
	}
	for _, pool := range t.pools {
		if took[pool] {
			load.Pools = append(load.Pools, pool.Name)
		}
	}
	if took[nil] {
		load.Pools = append(load.Pools, OtherNodes)
	}
	load.CPU, load.Memory = percent(used.CPU, room.CPU), percent(used.Memory, room.Memory)
	return load
}

func percent(part, whole int64) int {
	return int(math.Round(100 * float64(part) / float64(max(whole, 1))))
}
