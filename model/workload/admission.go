package workload

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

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
		short[i].drawn = slices.ContainsFunc(pods, func(other *pod) bool {
			return other.created == d.pod.created && other.owner != d.pod.owner
		})
		isTied = isTied || short[i].drawn
	}
	return append(failed, short...), isTied
}

// lacksOnRestart is lacking for the kubelet, which leaves devices to their plugins.
func (h *host) lacksOnRestart(p *pod, used *amounts) string {
	return lacking(&amounts{Resources: p.spec.requests.Resources}, &h.room, used)
}

// kubeletVictim is the pod that a kubelet would evict for a critical one: of the lowest class of service,
// the nearest in size to what is missing.
func kubeletVictim(admitted []*pod, resource string, missing int64) *pod {
	candidates := slices.DeleteFunc(slices.Clone(admitted), func(p *pod) bool {
		return p.isCritical() || p.spec.requests.of(resource) == 0
	})
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *pod) int {
		x, y := a.spec.requests.of(resource), b.spec.requests.of(resource)
		return cmp.Or(cmp.Compare(a.service, b.service), cmp.Compare(max(missing-x, 0), max(missing-y, 0)), cmp.Compare(x, y))
	})
}
