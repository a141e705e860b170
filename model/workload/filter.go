package workload

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
)

// class is the pods that labels, taints and volumes confine to the same nodes.
type class struct {
	placement *placement
	volumes   []*volume
	// hosts are those nodes, present or not.
	hosts []*host
	// doubtful are the future nodes that such a pod can use only in the best case.
	doubtful []*host
}

type classKey struct {
	placement *placement
	volumes   string
}

// shape is the pods of one workload that the scheduler cannot tell apart.
type shape struct {
	*class
	owner *owner
	spec  *spec
	rules *rules
	// counted are the counters that such a pod adds to.
	counted []*counter
	// anyVolume is the same shape without its volumes.
	anyVolume *shape
}

type shapeKey struct {
	owner   *owner
	spec    *spec
	class   *class
	counted string
}

func (c *class) reaches(node *corev1.Node) bool {
	return !slices.ContainsFunc(c.volumes, func(v *volume) bool { return !v.reaches(node) })
}

// suits reports whether such a pod can be scheduled to a node and stay there, given room.
func (c *class) suits(h *host) bool {
	return c.placement.barredBy(h.node, true) == nil && c.placement.selects(h.node) && c.reaches(h.node)
}

// maySuit is suits in the best case.
func (c *class) maySuit(h *host) bool {
	allows := func(node *corev1.Node) bool { return c.placement.allows(node) && c.reaches(node) }
	return allows(h.node) || h.bestNode != nil && allows(h.bestNode) || h.guessed && c.maySuitGuess(h)
}

func (w *world) classOf(p *placement, volumes []*volume) *class {
	key := classKey{placement: p}
	for _, v := range volumes {
		key.volumes += v.key
	}
	if known := w.classes[key]; known != nil {
		return known
	}
	made := &class{placement: p, volumes: volumes}
	for _, h := range w.hosts {
		switch {
		case !h.guessed && h.bestNode == nil && !made.reaches(h.node):
		case made.suits(h):
			made.hosts = append(made.hosts, h)
		case made.maySuit(h):
			made.doubtful = append(made.doubtful, h)
		}
	}
	w.classes[key] = made
	return made
}

func (w *world) shapeOf(p *pod) *shape {
	if known := w.shapeBy[p]; known != nil {
		return known
	}
	volumes, _ := w.volumesOf(p)
	found := w.shapeIn(p, w.classOf(p.spec.placement, volumes))
	found.anyVolume = w.shapeIn(p, w.classOf(p.spec.placement, nil))
	w.shapeBy[p] = found
	return found
}

func (w *world) shapeIn(p *pod, in *class) *shape {
	counted := w.counters.selecting[p.labels.id]
	key := shapeKey{owner: p.owner, spec: p.spec, class: in}
	for _, c := range counted {
		key.counted += strconv.Itoa(c.id) + ","
	}
	if w.shapes[key] == nil {
		w.shapes[key] = &shape{class: in, owner: p.owner, spec: p.spec, rules: w.counters.rulesOf(p.spec), counted: counted}
	}
	return w.shapes[key]
}

// obstacle is the first filter that a node of the right class fails. A later one is nearer to fitting.
type obstacle int

const (
	noRoom obstacle = iota
	portTaken
	repelled
	noCompanion
	skewed
	noObstacle
)

// filter tries one pod on nodes. It holds only until the next move.
type filter struct {
	*shape
	// fewest is, for each spread rule, the count of its emptiest domain.
	fewest []int
}

func (w *world) filterFor(s *shape) filter {
	f := filter{shape: s}
	for i, c := range s.rules.spread {
		f.fewest = append(f.fewest, w.fewestPods(c, s.spec.topology.spread[i]))
	}
	return f
}

func (f filter) obstacle(h *host) obstacle {
	switch {
	case lacking(&f.spec.requests, &h.room, &h.used) != "":
		return noRoom
	case f.takenPort(h) != 0:
		return portTaken
	case f.repelledBy(h) != nil:
		return repelled
	case f.missingCompanion(h) != nil:
		return noCompanion
	case f.skewedBy(h) != nil:
		return skewed
	}
	return noObstacle
}

// takenPort is a host port that the pod needs and another holds, or 0.
func (s *shape) takenPort(h *host) int32 {
	for _, port := range s.spec.ports {
		for _, other := range h.pods {
			if slices.ContainsFunc(other.spec.ports, port.clashes) {
				return port.number
			}
		}
	}
	return 0
}

// repelledBy finds an anti-affinity term, the pod's own or another's, that keeps it off a node.
func (s *shape) repelledBy(h *host) *counter {
	for _, c := range s.rules.antiAffinity {
		if domain, has := h.domain(c.key); has && c.pods[domain] > 0 {
			return c
		}
	}
	for _, c := range s.counted {
		if domain, has := h.domain(c.key); has && c.repelling[domain] > 0 {
			return c
		}
	}
	return nil
}

// missingCompanion finds an affinity term that a node does not meet.
func (s *shape) missingCompanion(h *host) *counter {
	for _, c := range s.rules.affinity {
		domain, has := h.domain(c.key)
		if !has || c.pods[domain] == 0 && !s.isFirstOfItsKind() {
			return c
		}
	}
	return nil
}

// isFirstOfItsKind reports whether the pod meets its own affinity and no other does. Then it may go anywhere.
func (s *shape) isFirstOfItsKind() bool {
	return !slices.ContainsFunc(s.rules.affinity, func(c *counter) bool { return len(c.pods) > 0 || !s.countsIn(c) })
}

func (s *shape) countsIn(c *counter) bool { return slices.Contains(s.counted, c) }

// skewedBy finds a spread rule that the pod would break on a node.
func (f filter) skewedBy(h *host) *counter {
	for i, c := range f.rules.spread {
		domain, has := h.domain(c.key)
		count := c.pods[domain]
		if f.countsIn(c) {
			count++
		}
		if !has || count-f.fewest[i] > f.spec.topology.spread[i].maxSkew {
			return c
		}
	}
	return nil
}
