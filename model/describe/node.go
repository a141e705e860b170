package describe

import (
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// unknown stands for a fact of a node that neither the cloud nor Kubernetes gave.
const unknown = "?"

// NodeState is in Kubernetes' words for a node that it has, and else in the cloud's.
func NodeState(node model.Node) string {
	switch {
	case node.Kube == nil && node.Unregistered && node.Instance.Healthy:
		return "NotJoined"
	case node.Kube == nil:
		return node.Instance.Status
	case !node.Kube.Ready:
		return "NotReady"
	case node.Kube.Cordoned:
		return "Cordoned"
	}
	return "Ready"
}

// NodeProblems is what else is wrong with a node, beyond what NodeState says.
func NodeProblems(node model.Node) []string {
	var problems []string
	if node.Kube != nil {
		problems = slices.Clone(node.Kube.Problems)
		if node.Kube.Cordoned && !node.Kube.Ready {
			problems = append(problems, "cordoned")
		}
	}
	if node.Instance == nil {
		return problems
	}
	if !node.Instance.Healthy && node.Instance.Status != NodeState(node) {
		problems = append(problems, "the cloud says "+node.Instance.Status)
	}
	if node.Instance.Problem != "" {
		problems = append(problems, node.Instance.Problem)
	}
	return problems
}

// NodeZone is "?" when unknown.
func NodeZone(node model.Node) string {
	if node.Zone() == "" {
		return unknown
	}
	return node.Zone()
}

// NodeVersion is the kubelet's, or "?".
func NodeVersion(node model.Node) string {
	if node.Kube == nil || node.Kube.Version == "" {
		return unknown
	}
	return node.Kube.Version
}

// NodeAge is the time since the node joined its cluster, or "?".
func NodeAge(node model.Node, now time.Time) string {
	if node.Kube == nil || node.Kube.Created.IsZero() {
		return unknown
	}
	return words.Age(now.Sub(node.Kube.Created))
}

// NodeRequest is what a node's pods request of one resource. It is unknown for a node that reports none of it.
func NodeRequest(node model.Node, resource Resource) (_ Request, known bool) {
	if node.Kube == nil {
		return Request{}, false
	}
	for _, request := range requestsOf(node.Kube.Requested(), node.Kube.Allocatable) {
		if request.Name == resource.Name {
			return request, request.Allocatable > 0
		}
	}
	return Request{}, false
}

// NodeRequests are those of CPU, memory and pods.
func NodeRequests(node *workload.Node) []Request {
	return requestsOf(node.Requested(), node.Allocatable)
}
