package workload

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// cause is why a pod leaves its node.
type cause int

const (
	nodeRemoved cause = iota
	nodeReplaced
	tainted
	unlabelled
	refused
)

// disturbance is a pod that leaves its node.
type disturbance struct {
	pod   *pod
	host  *host
	cause cause
	// detail is the taint, the label or the kubelet's word for a refusal.
	detail string
	// nodeGoes is set when the node goes too, and drawn when that or the pod's leaving is a matter of chance.
	nodeGoes, drawn bool
}

// drain is how the pod is asked to leave. Only a drain looks at budgets.
func (d disturbance) drain() Drain {
	switch d.cause {
	case nodeRemoved:
		return d.host.pool.change.Removal
	case nodeReplaced:
		return d.host.pool.change.Replacement
	case refused:
		return Drain{IgnoresBudgets: "a kubelet that restarts looks at no budget"}
	}
	return Drain{IgnoresBudgets: "a NoExecute taint ignores budgets"}
}

// how says why the pod leaves a node that may stay. It is "" for a drain.
func (d disturbance) how() string {
	switch d.cause {
	case tainted:
		return "evicted by the taint " + d.detail
	case unlabelled:
		return "needs " + d.detail + ", which the nodes lose"
	case refused:
		return "fails when the kubelet restarts (" + d.detail + ")"
	}
	return ""
}

// disturbInPlace finds the pods that a host's new taints and labels drive off it.
func disturbInPlace(h *host) []disturbance {
	change := h.pool.change
	if !change.RetaintsNodes && !change.RelabelsNodes {
		return nil
	}
	var found []disturbance
	for _, p := range h.pods {
		if p.mirror || p.terminating {
			continue
		}
		taint := h.evictingTaint(p)
		switch {
		case taint != "":
			found = append(found, disturbance{pod: p, host: h, cause: tainted, detail: taint})
		case p.owner.Kind == kindDaemonSet && h.losesLabelsOf(p):
			found = append(found, disturbance{pod: p, host: h, cause: unlabelled, detail: p.spec.placement.String()})
		}
	}
	return found
}

// evictingTaint is a new NoExecute taint that a pod does not tolerate for ever, or "".
func (h *host) evictingTaint(p *pod) string {
	for _, taint := range h.pool.Taints {
		if !h.pool.change.RetaintsNodes || !taint.evicts() || slices.Contains(h.origin.Taints, taint) {
			continue
		}
		asAPI := taint.api()
		if _, forEver := p.spec.placement.tolerates(&asAPI); !forEver {
			return taint.String()
		}
	}
	return ""
}

// losesLabelsOf reports whether the change takes away labels that a pod selects.
func (h *host) losesLabelsOf(p *pod) bool {
	wants := p.spec.placement
	return !wants.selects(h.node) && wants.selects(apiNode(h.origin.Name, h.origin.Labels, nil))
}

// criticalPriority is that of system-cluster-critical. The kubelet evicts others to admit such a pod.
const criticalPriority = 2_000_000_000

func (p *pod) isCritical() bool { return p.mirror || p.spec.priority >= criticalPriority }

// readmit does what a kubelet does when it starts: it admits its pods again, oldest first.
// Pods made in the same second may come in any order, and isTied reports whether that may matter.
func readmit(h *host, random *rand.Rand) (failed []disturbance, isTied bool) {
	pods := slices.DeleteFunc(slices.Clone(h.pods), func(p *pod) bool { return p.terminating })
	random.Shuffle(len(pods), func(i, j int) { pods[i], pods[j] = pods[j], pods[i] })
	slices.SortStableFunc(pods, func(a, b *pod) int { return cmp.Compare(a.created, b.created) })
	var admitted []*pod
	var used amounts
	var short []disturbance
	for _, p := range pods {
		if !p.spec.placement.selects(h.node) && !p.mirror {
			failed = append(failed, disturbance{pod: p, host: h, cause: refused, detail: "NodeAffinity"})
			continue
		}
		name := h.lacksOnRestart(p, &used)
		for name != "" && p.isCritical() {
			victim := kubeletVictim(admitted, name, p.spec.requests.of(name)+used.of(name)-h.room.of(name))
			if victim == nil {
				break
			}
			admitted = slices.DeleteFunc(admitted, func(other *pod) bool { return other == victim })
			used.add(&victim.spec.requests, -1)
			short = append(short, disturbance{pod: victim, host: h, cause: refused, detail: "Preempting, for " + p.owner.String()})
			name = h.lacksOnRestart(p, &used)
		}
		if name != "" {
			short = append(short, disturbance{pod: p, host: h, cause: refused, detail: "OutOf" + name})
			continue
		}
		admitted = append(admitted, p)
		used.add(&p.spec.requests, 1)
	}
	for i, d := range short {
		short[i].drawn = slices.ContainsFunc(pods, func(other *pod) bool { return other.created == d.pod.created && other.owner != d.pod.owner })
		isTied = isTied || short[i].drawn
	}
	return append(failed, short...), isTied
}

// lacksOnRestart is lacking for the kubelet, which leaves devices to their plugins.
func (h *host) lacksOnRestart(p *pod, used *amounts) string {
	return lacking(&amounts{Resources: p.spec.requests.Resources}, &h.room, used)
}

// kubeletVictim is the pod that a kubelet would evict for a critical one: the nearest in size to what is missing.
func kubeletVictim(admitted []*pod, resource string, missing int64) *pod {
	candidates := slices.DeleteFunc(slices.Clone(admitted), func(p *pod) bool { return p.isCritical() || p.spec.requests.of(resource) == 0 })
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *pod) int {
		x, y := a.spec.requests.of(resource), b.spec.requests.of(resource)
		return cmp.Or(cmp.Compare(max(missing-x, 0), max(missing-y, 0)), cmp.Compare(x, y))
	})
}
