package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"pooldeck/model/words"
)

// explain names what keeps a pod off the nodes on which it comes nearest to fitting.
// Candidates include all that have room for it.
func (w *world) explain(s *shape, candidates []*host) string {
	f := w.filterFor(s)
	var nearest *host
	var furthest obstacle
	consider := func(h *host) {
		if found := f.obstacle(h); h.present && (nearest == nil || found > furthest) {
			nearest, furthest = h, found
		}
	}
	if i := slices.IndexFunc(s.hosts, func(h *host) bool { return h.present }); i >= 0 {
		consider(s.hosts[i])
	}
	for _, h := range candidates {
		consider(h)
	}
	for _, h := range w.grown {
		if s.suits(h) {
			consider(h)
		}
	}
	if nearest == nil {
		return w.explainClass(s)
	}
	switch furthest {
	case portTaken:
		return fmt.Sprintf("host port %d is taken on every node with room", s.takenPort(nearest))
	case repelled:
		return "pod anti-affinity rules out every " + domainNoun(s.repelledBy(nearest).key) + " with room"
	case noCompanion:
		c := s.missingCompanion(nearest)
		return fmt.Sprintf("its pod affinity needs %s in the same %s, and none with room has that",
			c.selectors[0].labels, domainNoun(c.key))
	case skewed:
		return "its topology spread over each " + domainNoun(f.skewedBy(nearest).key) + " allows no node with room"
	case noObstacle:
		return "too little room is left on the nodes that it may use"
	}
	return w.explainRoom(s, nearest)
}

func domainNoun(key string) string {
	switch key {
	case corev1.LabelHostname:
		return "node"
	case corev1.LabelTopologyZone:
		return "zone"
	}
	return key
}

// explainRoom prefers a resource that every node lacks.
func (w *world) explainRoom(s *shape, example *host) string {
	where := "no node that it may use"
	if len(s.volumes) > 0 && s.volumes[0].key != "" {
		where = "no node that its volume reaches"
	}
	if example.bestRoom.CPU == unlimited || example.bestRoom.Memory == unlimited || example.bestRoom.Pods == unlimited {
		return "the allocatable of " + example.poolName() + "'s new nodes is not known"
	}
	var all []string
	for _, name := range s.spec.resources {
		wanted := s.spec.requests.of(name)
		hasEnough := func(h *host) bool { return h.present && h.room.of(name)-h.used.of(name) >= wanted }
		if !hasEnough(example) && !slices.ContainsFunc(s.hosts, hasEnough) {
			return fmt.Sprintf("%s has %s left", where, showAmount(name, wanted))
		}
		lacks := func(h *host) bool { return h.present && !hasEnough(h) }
		if lacks(example) || slices.ContainsFunc(s.hosts, lacks) {
			all = append(all, showAmount(name, wanted))
		}
	}
	return fmt.Sprintf("%s has %s left", where, words.All(all))
}

// explainClass is for a pod that no present node suits, whatever its room.
func (w *world) explainClass(s *shape) string {
	for _, pool := range w.pools {
		for _, template := range pool.templates {
			switch {
			case pool.headroomFor(template) == 0 || !s.maySuit(template):
			case !s.suits(template) || template.guessed && lacking(&s.spec.requests, &template.bestRoom, &amounts{}) == "":
				return "only a new node of " + pool.Name + " may suit it, and too little is known of those"
			default:
				return "only a new node of " + pool.Name + " would suit it, and it does not fit one"
			}
		}
	}
	if i := slices.IndexFunc(s.doubtful, func(h *host) bool { return h.present }); i >= 0 {
		return s.explainDoubt(s.doubtful[i])
	}
	var selected, tolerated *host
	anyLeft := false
	for _, h := range w.hosts {
		anyLeft = anyLeft || h.present
		if !h.present || !s.placement.selects(h.node) {
			continue
		}
		if selected == nil || s.reaches(h.node) && len(s.volumes) > 0 {
			selected = h
		}
		if s.placement.barredBy(h.node, true) == nil {
			tolerated = h
		}
	}
	switch {
	case !anyLeft:
		return "no node is left"
	case selected == nil:
		return "needs " + s.placement.String() + ", which no remaining node has"
	case tolerated != nil && !s.reaches(selected.node):
		return s.explainVolume(tolerated)
	}
	taint := s.placement.barredBy(selected.node, true)
	if taint.Key == cordon.Key {
		return "the nodes that it may use are cordoned"
	}
	return "does not tolerate the taint " + taint.ToString() + " of " + selected.poolName()
}

func (c *class) explainDoubt(h *host) string {
	taint := c.placement.barredBy(h.node, true)
	switch {
	case !c.placement.selects(h.node):
		return "needs " + c.placement.String() + ", which the settings of " + h.poolName() + " do not give its new nodes"
	case taint == nil:
		return c.explainVolume(h)
	case c.placement.barredBy(h.node, false) == nil:
		return "it tolerates " + taint.ToString() + " only for a time, so it would be evicted again and again"
	}
	return "the new nodes of " + h.poolName() + " may get the taint " + taint.ToString() + " too"
}

func (c *class) explainVolume(outside *host) string {
	v := c.volumes[slices.IndexFunc(c.volumes, func(v *volume) bool { return !v.reaches(outside.node) })]
	if v.local {
		return "its local volume needs " + showTerms(v.terms) + ", and that node is gone or closed to it"
	}
	return "its volume needs " + showTerms(v.terms) + ", where no node is left for it"
}

// joinReasons makes one reason of the parts that are not empty.
func joinReasons(parts ...string) string {
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; "), "should fit")
}
