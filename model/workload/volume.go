package workload

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// volume is where a persistent volume can be used.
type volume struct {
	// key is the same for volumes that reach the same nodes, and empty for one that reaches all.
	key      string
	terms    []corev1.NodeSelectorTerm
	selector *nodeaffinity.LazyErrorNodeSelector
	// local is set when the data is on one node's own disk.
	local bool
}

// AddClaim records which volume a claim is bound to.
func (c *Cluster) AddClaim(claim *corev1.PersistentVolumeClaim) {
	c.claims[objectName{claim.Namespace, claim.Name}] = claim.Spec.VolumeName
}

// AddVolume records which nodes a volume reaches.
func (c *Cluster) AddVolume(from *corev1.PersistentVolume) {
	added := &volume{local: from.Spec.Local != nil || from.Spec.HostPath != nil}
	c.volumes[from.Name] = added
	required := zoneSelector(from.Labels)
	if affinity := from.Spec.NodeAffinity; affinity != nil && affinity.Required != nil {
		required = affinity.Required.DeepCopy()
	}
	if required == nil {
		return
	}
	added.key = encode(required)
	added.terms = required.NodeSelectorTerms
	added.selector = nodeaffinity.NewLazyErrorNodeSelector(required)
	if len(added.terms) == 1 && slices.ContainsFunc(added.terms[0].MatchExpressions, namesOneNode) {
		added.local = true
	}
}

func namesOneNode(need corev1.NodeSelectorRequirement) bool {
	return need.Key == corev1.LabelHostname && need.Operator == corev1.NodeSelectorOpIn && len(need.Values) == 1
}

// zoneSelector reads the labels by which old volumes give their zones. It is nil when there are none.
func zoneSelector(labels map[string]string) *corev1.NodeSelector {
	for _, key := range []string{corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone} {
		if labels[key] == "" {
			continue
		}
		zones := strings.Split(labels[key], "__")
		selector := &corev1.NodeSelector{}
		for _, nodeKey := range slices.Compact([]string{key, corev1.LabelTopologyZone}) {
			need := corev1.NodeSelectorRequirement{Key: nodeKey, Operator: corev1.NodeSelectorOpIn, Values: zones}
			term := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{need}}
			selector.NodeSelectorTerms = append(selector.NodeSelectorTerms, term)
		}
		return selector
	}
	return nil
}

func (v *volume) reaches(node *corev1.Node) bool {
	if v.selector == nil {
		return true
	}
	matches, _ := v.selector.Match(node) // a malformed term matches nothing
	return matches
}

// volumesOf finds a pod's volumes, and reports whether it found them all.
func (c *Cluster) volumesOf(p *pod) (found []*volume, complete bool) {
	for _, claim := range p.claims {
		if bound := c.volumes[c.claims[objectName{p.owner.Namespace, claim}]]; bound != nil {
			found = append(found, bound)
		}
	}
	return found, len(found) == len(p.claims)
}
