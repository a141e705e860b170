package workload

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// placement is what a pod asks of a node's labels and taints.
type placement struct {
	selector    map[string]string
	terms       []corev1.NodeSelectorTerm
	required    nodeaffinity.RequiredNodeAffinity
	tolerations []corev1.Toleration
}

func (c *Cluster) placementOf(from *corev1.PodSpec, isDaemon bool) *placement {
	reduced := &corev1.PodSpec{NodeSelector: from.NodeSelector, Tolerations: from.Tolerations}
	// A DaemonSet's controller overwrites the required affinity of each pod with the name of its node.
	if from.Affinity != nil && from.Affinity.NodeAffinity != nil && !isDaemon {
		required := from.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		onlyRequired := &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}
		reduced.Affinity = &corev1.Affinity{NodeAffinity: onlyRequired}
	}
	key := encode(reduced)
	if known := c.placements[key]; known != nil {
		return known
	}
	reduced = reduced.DeepCopy()
	added := &placement{
		selector: reduced.NodeSelector, tolerations: reduced.Tolerations,
		required: nodeaffinity.NewRequiredNodeAffinity(reduced.NodeSelector, reduced.Affinity),
	}
	if reduced.Affinity != nil && reduced.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		added.terms = reduced.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	}
	c.placements[key] = added
	return added
}

// encode gives equal objects equal keys.
func encode(object interface{ Marshal() ([]byte, error) }) string {
	data, _ := object.Marshal() // the generated encoders of these plain types return no error
	return string(data)
}

// selects reports whether a node's labels suit. As in the scheduler, a malformed term matches nothing.
func (p *placement) selects(node *corev1.Node) bool {
	matches, _ := p.required.Match(node)
	return matches
}

// tolerates reports whether a taint is tolerated at all, and whether for ever.
func (p *placement) tolerates(taint *corev1.Taint) (tolerated, forEver bool) {
	forEver = true
	for i := range p.tolerations {
		toleration := &p.tolerations[i]
		if !toleration.ToleratesTaint(logr.Discard(), taint, true) {
			continue
		}
		tolerated = true
		if toleration.TolerationSeconds != nil && taint.Effect == corev1.TaintEffectNoExecute {
			forEver = false
		}
	}
	return tolerated, tolerated && forEver
}

// barredBy finds a taint that keeps the pod off a node. With toStay, so does one that would evict it after a while.
func (p *placement) barredBy(node *corev1.Node, toStay bool) *corev1.Taint {
	for i := range node.Spec.Taints {
		taint := &node.Spec.Taints[i]
		if taint.Effect == corev1.TaintEffectPreferNoSchedule {
			continue
		}
		if tolerated, forEver := p.tolerates(taint); !tolerated || toStay && !forEver {
			return taint
		}
	}
	return nil
}

// allows reports whether the scheduler may put the pod on a node, as far as labels and taints go.
func (p *placement) allows(node *corev1.Node) bool {
	return p.barredBy(node, false) == nil && p.selects(node)
}

// String writes what is needed of a node's labels.
func (p *placement) String() string {
	var needs []string
	for _, key := range slices.Sorted(maps.Keys(p.selector)) {
		needs = append(needs, key+"="+p.selector[key])
	}
	if len(p.terms) > 0 {
		needs = append(needs, showTerms(p.terms))
	}
	return strings.Join(needs, " and ")
}

func showTerms(terms []corev1.NodeSelectorTerm) string {
	var choices []string
	for _, term := range terms {
		var needs []string
		for _, need := range slices.Concat(term.MatchExpressions, term.MatchFields) {
			needs = append(needs, showRequirement(need))
		}
		choices = append(choices, strings.Join(needs, " and "))
	}
	return strings.Join(choices, " or ")
}

func showRequirement(need corev1.NodeSelectorRequirement) string {
	values := strings.Join(need.Values, "|")
	switch need.Operator {
	case corev1.NodeSelectorOpIn:
		return need.Key + "=" + values
	case corev1.NodeSelectorOpNotIn:
		return need.Key + "!=" + values
	case corev1.NodeSelectorOpDoesNotExist:
		return "!" + need.Key
	case corev1.NodeSelectorOpGt:
		return need.Key + ">" + values
	case corev1.NodeSelectorOpLt:
		return need.Key + "<" + values
	}
	return need.Key
}
