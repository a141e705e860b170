package workload

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// topology holds a pod's required rules about other pods.
type topology struct {
	affinity, antiAffinity []affinityTerm
	spread                 []spreadRule
	needsNamespaces        bool
}

type affinityTerm struct {
	selector *podSelector
	key      string
}

type spreadRule struct {
	selector                     *podSelector
	key                          string
	maxSkew, minDomains          int
	honoursLabels, honoursTaints bool
}

func (c *Cluster) topologyOf(from *corev1.Pod) *topology {
	var near, apart []corev1.PodAffinityTerm
	if affinity := from.Spec.Affinity; affinity != nil && affinity.PodAffinity != nil {
		near = affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	if affinity := from.Spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		apart = affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	spread := requiredSpread(from)
	if len(near)+len(apart)+len(spread) == 0 {
		return nil
	}
	key := from.Namespace + "/" + encode(&corev1.PodSpec{TopologySpreadConstraints: spread, Affinity: &corev1.Affinity{
		PodAffinity:     &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: near},
		PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: apart},
	}})
	if known := c.topologies[key]; known != nil {
		return known
	}
	added := &topology{affinity: affinityTerms(near, from.Namespace), antiAffinity: affinityTerms(apart, from.Namespace)}
	for _, constraint := range spread {
		added.spread = append(added.spread, spreadRuleOf(constraint, from.Namespace))
	}
	added.needsNamespaces = slices.ContainsFunc(slices.Concat(added.affinity, added.antiAffinity), func(term affinityTerm) bool {
		return term.selector.needsNamespaces()
	})
	c.needsNamespaces = c.needsNamespaces || added.needsNamespaces
	c.topologies[key] = added
	return added
}

// requiredSpread gives the constraints that filter, with matchLabelKeys worked into their selectors.
// The API server does that itself for affinity terms, but for these only from Kubernetes 1.34.
func requiredSpread(from *corev1.Pod) []corev1.TopologySpreadConstraint {
	var required []corev1.TopologySpreadConstraint
	for _, constraint := range from.Spec.TopologySpreadConstraints {
		if constraint.WhenUnsatisfiable != corev1.DoNotSchedule {
			continue
		}
		for _, key := range constraint.MatchLabelKeys {
			if value, has := from.Labels[key]; has && constraint.LabelSelector != nil {
				constraint.LabelSelector = metav1.CloneSelectorAndAddLabel(constraint.LabelSelector, key, value)
			}
		}
		required = append(required, constraint)
	}
	return required
}

func affinityTerms(from []corev1.PodAffinityTerm, namespace string) []affinityTerm {
	var terms []affinityTerm
	for _, term := range from {
		selector := newPodSelector(term.LabelSelector, term.Namespaces...)
		switch {
		case term.NamespaceSelector != nil:
			selector.namespaceLabels = parseSelector(term.NamespaceSelector)
		case len(term.Namespaces) == 0:
			selector.namespaces = []string{namespace}
		}
		terms = append(terms, affinityTerm{selector, term.TopologyKey})
	}
	return terms
}

func spreadRuleOf(from corev1.TopologySpreadConstraint, namespace string) spreadRule {
	rule := spreadRule{
		selector: newPodSelector(from.LabelSelector, namespace), key: from.TopologyKey, maxSkew: int(from.MaxSkew), minDomains: 1,
		honoursLabels: from.NodeAffinityPolicy == nil || *from.NodeAffinityPolicy == corev1.NodeInclusionPolicyHonor,
		honoursTaints: from.NodeTaintsPolicy != nil && *from.NodeTaintsPolicy == corev1.NodeInclusionPolicyHonor,
	}
	if from.MinDomains != nil {
		rule.minDomains = int(*from.MinDomains)
	}
	if rule.selector.labels.Empty() {
		rule.selector = newPodSelector(nil, namespace) // the scheduler counts no pod for an empty selector
	}
	return rule
}
