package workload

import (
	"cmp"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type budget struct {
	objectName
	selector                     *podSelector
	minAvailable, maxUnavailable *intstr.IntOrString
	alwaysAllowsUnready          bool
	status                       budgetStatus
	// stale is set when the status was written for an earlier spec, or never.
	stale bool
}

type budgetStatus struct{ allowed, healthy, desired, expected int }

func (n objectName) String() string { return n.namespace + "/" + n.name }

// AddBudget adds a disruption budget.
func (c *Cluster) AddBudget(from *policyv1.PodDisruptionBudget) {
	spec, status := from.Spec.DeepCopy(), from.Status
	policy := spec.UnhealthyPodEvictionPolicy
	added := &budget{
		objectName: objectName{from.Namespace, from.Name}, selector: newPodSelector(spec.Selector, from.Namespace),
		minAvailable: spec.MinAvailable, maxUnavailable: spec.MaxUnavailable,
		alwaysAllowsUnready: policy != nil && *policy == policyv1.AlwaysAllow,
		status: budgetStatus{
			allowed: int(status.DisruptionsAllowed), healthy: int(status.CurrentHealthy),
			desired: int(status.DesiredHealthy), expected: int(status.ExpectedPods),
		},
		stale: status.ObservedGeneration < from.Generation,
	}
	c.budgets.add(added.selector, added)
}

// budgetBook answers questions about budgets, and remembers the answers, which the read-only cluster cannot.
type budgetBook struct {
	cluster  *Cluster
	covering map[*labelSet][]*budget
	// covered is filled only if a status has to be worked out.
	covered  map[*budget][]*pod
	statuses map[*budget]budgetStatus
}

func newBudgetBook(cluster *Cluster) *budgetBook {
	return &budgetBook{cluster: cluster, covering: map[*labelSet][]*budget{}, statuses: map[*budget]budgetStatus{}}
}

// over lists the budgets that cover a pod, by name.
func (b *budgetBook) over(p *pod) []*budget {
	found, known := b.covering[p.labels]
	if known {
		return found
	}
	found = slices.DeleteFunc(b.cluster.budgets.candidates(p.labels), func(candidate *budget) bool {
		return !b.cluster.selects(candidate.selector, p.labels)
	})
	slices.SortFunc(found, func(x, y *budget) int { return cmp.Compare(x.name, y.name) })
	b.covering[p.labels] = found
	return found
}

// status is the budget's own, unless that is stale. Then it is what the disruption controller should come to write.
func (b *budgetBook) status(of *budget) budgetStatus {
	if !of.stale {
		return of.status
	}
	if b.covered == nil {
		b.covered = map[*budget][]*pod{}
		for _, workload := range b.cluster.owners {
			for _, p := range workload.pods {
				for _, covering := range b.over(p) {
					b.covered[covering] = append(b.covered[covering], p)
				}
			}
		}
	}
	if _, known := b.statuses[of]; !known {
		b.statuses[of] = of.statusOver(b.covered[of])
	}
	return b.statuses[of]
}

func (b *budget) statusOver(pods []*pod) budgetStatus {
	var status budgetStatus
	// Any limit but a plain minimum is taken of the controllers' replicas, and a bare pod has none.
	countsReplicas := b.minAvailable == nil || b.minAvailable.Type == intstr.String
	for _, p := range pods {
		if p.terminating {
			continue
		}
		if p.ready {
			status.healthy++
		}
		if !countsReplicas || p.owner.Kind != kindPod {
			status.expected++
		}
	}
	limit, err := intstr.GetScaledValueFromIntOrPercent(cmp.Or(b.maxUnavailable, b.minAvailable), status.expected, true)
	if err != nil || status.expected == 0 {
		return status
	}
	status.desired = limit
	if b.maxUnavailable != nil {
		status.desired = max(status.expected-limit, 0)
	}
	status.allowed = max(status.healthy-status.desired, 0)
	return status
}

// spends reports whether evicting a pod takes one of the disruptions that a budget allows.
func (b *budgetBook) spends(p *pod, of *budget) bool {
	if !isChecked(p) {
		return false
	}
	status := b.status(of)
	isMet := status.desired > 0 && status.healthy >= status.desired
	return p.ready || !of.alwaysAllowsUnready && !isMet
}

// isChecked reports whether an eviction of the pod looks at budgets at all.
func isChecked(p *pod) bool { return p.started && !p.terminating }

// refusal says why a budget lets nobody evict a pod now, or is "". It is lasting when waiting cannot end it.
func (b *budgetBook) refusal(p *pod, of *budget) (reason string, lasting bool) {
	status := b.status(of)
	switch {
	case isChecked(p) && len(b.over(p)) > 1:
		return "pod " + p.name + " is under more than one budget, so it can never be evicted", true
	case !b.spends(p, of) || status.allowed > 0:
		return "", false
	case !p.ready:
		return "it allows no eviction, even of " + p.name + ", which is not ready; " +
			"unhealthyPodEvictionPolicy: AlwaysAllow would free it", p.crashing || status.desired >= status.expected
	case status.healthy >= status.expected || status.desired >= status.expected:
		return "it allows no eviction even with every pod ready; add a replica or loosen it", true
	}
	return "it allows no eviction until more of its pods are ready", false
}
