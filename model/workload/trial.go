package workload

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// trial schedules pods once, in one order. The scheduler's own order and scores cannot be known in advance.
type trial struct {
	*world
	random *rand.Rand
	// prefersEmpty scores nodes as the scheduler mostly does. Otherwise any node that fits is as likely.
	prefersEmpty bool
	growth       growth
	// closed are present nodes that take no pod.
	closed map[*host]bool

	// landed is where each pod went.
	landed map[*pod]*host
	// preempted gives, for each victim, the pod that took its place.
	preempted map[*pod]*pod
	// freed are the nodes that preemption has made room on, which is the only way that a node gains any.
	freed      []*host
	shortlists map[shortlistKey]*shortlist
}

// growth says which nodes a trial may add.
type growth int

const (
	noGrowth growth = iota
	withinLimits
	beyondLimits
)

func (w *world) newTrial(random *rand.Rand, prefersEmpty bool) *trial {
	return &trial{
		world: w, random: random, prefersEmpty: prefersEmpty,
		landed: map[*pod]*host{}, preempted: map[*pod]*pod{}, shortlists: map[shortlistKey]*shortlist{},
	}
}

// settle places pods until no more can be, and returns the rest. Like the scheduler, it tries again after any progress.
func (t *trial) settle(queue []*pod) []*pod {
	for {
		before := t.mark()
		queue = t.pass(queue)
		if len(queue) == 0 || t.mark() == before {
			return queue
		}
	}
}

func (t *trial) pass(queue []*pod) (left []*pod) {
	queue = slices.Clone(queue)
	failed, full := map[*shape]bool{}, map[*shape]bool{}
	for i := 0; i < len(queue); i++ {
		p := queue[i]
		s := t.shapeOf(p)
		var h *host
		if !failed[s] && !full[s] {
			h = t.pick(s)
			// Only a rule about other pods can open a node again as more pods come.
			full[s] = h == nil && s.spec.topology == nil
		}
		switch {
		case h != nil || failed[s]:
		case t.growth == noGrowth:
			var victims []*pod
			h, victims = t.preempt(p)
			queue = append(queue, slices.DeleteFunc(victims, func(victim *pod) bool { return !victim.returns() })...)
		default:
			h = t.pickNew(s)
		}
		if h == nil {
			failed[s] = true
			left = append(left, p)
			continue
		}
		t.place(p, h)
		t.landed[p] = h
	}
	return left
}

// pick chooses among the nodes that fit. Like the scheduler, it looks at only a part of a large cluster.
func (t *trial) pick(s *shape) *host {
	const enoughFound, enoughSeen = 24, 100
	hosts := t.candidates(s)
	if len(hosts) == 0 {
		return nil
	}
	f := t.filterFor(s)
	var best *host
	var bestScore float64
	var found, seen int
	start := t.random.IntN(len(hosts))
	for ; seen < len(hosts) && found < enoughFound && (found == 0 || seen < enoughSeen); seen++ {
		h := hosts[(start+seen)%len(hosts)]
		if !h.present || f.obstacle(h) != noObstacle || t.closed[h] {
			continue
		}
		found++
		if score := t.score(h, s); best == nil || score > bestScore {
			best, bestScore = h, score
		}
	}
	if seen > enoughSeen {
		t.makeShortlist(s)
	}
	return best
}

func (t *trial) score(h *host, s *shape) float64 {
	// The scheduler's other scores, such as for images and preferred spread, act as noise of about this size.
	const noise = 0.2
	if !t.prefersEmpty {
		return t.random.Float64()
	}
	freeCPU := 1 - float64(h.used.CPU+s.spec.requests.CPU)/float64(max(h.room.CPU, 1))
	freeMemory := 1 - float64(h.used.Memory+s.spec.requests.Memory)/float64(max(h.room.Memory, 1))
	return (freeCPU+freeMemory)/2 + noise*t.random.Float64()
}

// pickNew finds room on a node that the trial has added, or adds one.
func (t *trial) pickNew(s *shape) *host {
	// An autoscaler adds no node for a pod of a priority below this.
	const expendableBelow = -10
	f := t.filterFor(s)
	for _, h := range slices.Backward(t.grown) {
		if f.obstacle(h) == noObstacle && s.suits(h) {
			return h
		}
	}
	if s.spec.priority < expendableBelow {
		return nil
	}
	for _, template := range t.templatesInOrder() {
		if !s.suits(template) {
			continue
		}
		before := t.mark()
		h := t.grow(template)
		if t.filterFor(s).obstacle(h) == noObstacle {
			return h
		}
		t.undo(before)
	}
	return nil
}

// templatesInOrder has the nodes that may be added, the likeliest first.
func (t *trial) templatesInOrder() []*host {
	var templates []*host
	for _, pool := range t.pools {
		for _, template := range pool.templates {
			if t.growth == beyondLimits || pool.headroomFor(template) > 0 {
				templates = append(templates, template)
			}
		}
	}
	if !t.prefersEmpty {
		// Any autoscaled pool may be the one.
		t.random.Shuffle(len(templates), func(i, j int) { templates[i], templates[j] = templates[j], templates[i] })
		return templates
	}
	slices.SortStableFunc(templates, func(a, b *host) int {
		bySize := cmp.Compare(a.pool.sizeIn[zoneOf(a.node)], b.pool.sizeIn[zoneOf(b.node)])
		return cmp.Or(cmp.Compare(effortToAdd(a), effortToAdd(b)), cmp.Compare(a.pool.Name, b.pool.Name), bySize)
	})
	return templates
}

// effortToAdd ranks a node by what the operator must do to get it.
func effortToAdd(template *host) int {
	const nothing, changeLess, raiseMaximum, resize = 0, 1, 2, 3
	switch pool := template.pool; {
	case pool.headroomFor(template) > 0:
		return nothing
	case pool.change != nil && len(pool.change.Sizes) > 0:
		return changeLess
	case pool.Autoscaled:
		return raiseMaximum
	}
	return resize
}
