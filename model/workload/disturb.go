package workload

import (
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
	case unlabelled:
		return Drain{IgnoresBudgets: "a DaemonSet's controller looks at no budget"}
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
