package apply

import (
	"fmt"

	"pooldeck/model/workload"
)

// mostReturns is how often a workload's pods are evicted again, in case the scheduler chooses better next time.
const mostReturns = 2

// arrivals notices pods that start on a node during its drain. A cordon does not stop a pod that tolerates it
// or names its node, and a drain would otherwise evict one replacement after another for ever.
type arrivals struct {
	// seen holds the pods of each node that has been looked at.
	seen    map[string]map[string]bool
	returns map[workload.Ref]int
}

func newArrivals() *arrivals {
	return &arrivals{seen: map[string]map[string]bool{}, returns: map[workload.Ref]int{}}
}

// check is given each listing of a node's pods. It fails if one has come that must not be evicted.
func (a *arrivals) check(node string, pods []workload.PodStatus) error {
	before, wasSeen := a.seen[node]
	a.seen[node] = map[string]bool{}
	arrived := map[workload.Ref]bool{}
	for _, pod := range pods {
		id := pod.String() + " " + pod.UID // a StatefulSet's pods keep their names
		a.seen[node][id] = true
		if wasSeen && !before[id] && !pod.Terminating() {
			arrived[pod.Owner] = true
		}
	}
	for owner := range arrived {
		a.returns[owner]++
		switch {
		case owner.IsBarePod():
			return fmt.Errorf("%s has started there since the plan was shown, and no controller would bring it back", owner)
		case a.returns[owner] > mostReturns:
			return fmt.Errorf("%s keeps coming back in spite of the cordon; change its tolerations or its nodeName", owner)
		}
	}
	return nil
}
