package workload

import (
	"fmt"
	"maps"
	"slices"

	"pooldeck/model/words"
)

// addUnchecked names what matters to the disturbed pods of a pool and could not be judged.
func (j *judge) addUnchecked(p *Prediction, pool *poolState) {
	unjudged := map[string]map[*owner]bool{}
	attached := map[*owner]bool{}
	preempts := false
	for workload, t := range j.tallies {
		if t.pods[pool] == 0 {
			continue
		}
		preempts = preempts || t.worst.preempted > 0
		if t.hasClaims {
			attached[workload] = true
		}
		if t.unjudged == "" {
			continue
		}
		if unjudged[t.unjudged] == nil {
			unjudged[t.unjudged] = map[*owner]bool{}
		}
		unjudged[t.unjudged][workload] = true
	}
	add := func(format string, args ...any) { p.Unchecked = append(p.Unchecked, fmt.Sprintf(format, args...)) }
	if j.Unread.Budgets != "" {
		add("disruption budgets: %s", j.Unread.Budgets)
	}
	for _, what := range slices.Sorted(maps.Keys(unjudged)) {
		names := namesOf(unjudged[what])
		switch {
		case what == unjudgedVolumes && j.Unread.Volumes != "":
			add("the volumes of %s: %s", names, j.Unread.Volumes)
		case what == unjudgedVolumes:
			add("the volumes of %s: a claim is not bound to a volume that was read", names)
		case what == unjudgedNamespaces:
			add("the namespace selectors of %s: %s", names, j.Unread.Namespaces)
		default:
			add("where %s may go: pooldeck does not simulate %s", names, what)
		}
	}
	if j.needsNamespaces && j.Unread.Namespaces != "" && unjudged[unjudgedNamespaces] == nil {
		add("other pods' anti-affinity that selects namespaces: %s", j.Unread.Namespaces)
	}
	if len(attached) > 0 {
		add("how many volumes a node can attach, for %s: pooldeck does not simulate attach limits", namesOf(attached))
	}
	if preempts {
		add("which pods are preempted: the scheduler may pick other pods of lower priority")
	}
	var stale []string
	for b := range j.totals[pool].stale {
		stale = append(stale, b.String())
	}
	if len(stale) > 0 {
		slices.Sort(stale)
		add("the status of the budget %s is out of date, so it was worked out from the pods", words.FirstFew(stale, mostNamed))
	}
}

// unjudged names what is unknown about where a pod may go, or is "".
func (w *world) unjudged(p *pod) string {
	_, volumesAreKnown := w.volumesOf(p)
	switch {
	case p.spec.unjudged != "":
		return p.spec.unjudged
	case !volumesAreKnown:
		return unjudgedVolumes
	case p.spec.topology != nil && p.spec.topology.needsNamespaces && w.Unread.Namespaces != "":
		return unjudgedNamespaces
	}
	return ""
}

const (
	unjudgedVolumes    = "its volumes"
	unjudgedNamespaces = "the labels of namespaces"
)
