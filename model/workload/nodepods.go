package workload

import (
	"cmp"
	"slices"
	"strings"
)

// NodePod is a pod as a node's page lists it.
type NodePod struct {
	Name     string
	Owner    Ref
	State    string
	Ready    bool
	Requests Resources
}

// Requested is the total of what the node's pods request.
func (n *Node) Requested() Resources {
	var total Resources
	for _, p := range n.pods {
		total.add(p.spec.requests.Resources, 1)
	}
	return total
}

// Pods lists the node's pods, those that are not ready first.
func (n *Node) Pods() []NodePod {
	var unready, ready []NodePod
	for _, p := range n.pods {
		listed := NodePod{
			Name: p.name, Owner: p.owner.Ref, State: p.state(), Ready: p.ready && !p.terminating,
			Requests: p.spec.requests.Resources,
		}
		if listed.Ready {
			ready = append(ready, listed)
		} else {
			unready = append(unready, listed)
		}
	}
	slices.SortFunc(unready, comparePodNames)
	slices.SortFunc(ready, comparePodNames)
	return append(unready, ready...)
}

func comparePodNames(a, b NodePod) int {
	return cmp.Or(strings.Compare(a.Owner.Namespace, b.Owner.Namespace), strings.Compare(a.Name, b.Name))
}

func (p *pod) state() string {
	switch {
	case p.terminating:
		return "Terminating"
	case p.crashing:
		return "CrashLoop"
	case p.ready:
		return "Ready"
	case p.started:
		return "NotReady"
	}
	return "Pending"
}
