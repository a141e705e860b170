package kube

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/doc"
)

var (
	nodePath     = regexp.MustCompile(`^/api/v1/nodes/([^/]+)$`)
	evictionPath = regexp.MustCompile(`^/api/v1/namespaces/([^/]+)/pods/([^/]+)/eviction$`)
)

// write takes a cordon or an eviction, and no other write.
func (a *APIs) write(s *state, r *http.Request, path, body string) Reply {
	if match := nodePath.FindStringSubmatch(path); match != nil && r.Method == http.MethodPatch {
		return a.patchNode(s, match[1], r.Header.Get("Content-Type"), body)
	}
	if match := evictionPath.FindStringSubmatch(path); match != nil && r.Method == http.MethodPost {
		return a.evict(s, match[1], match[2], body)
	}
	return failure(http.StatusMethodNotAllowed)
}

func (a *APIs) patchNode(s *state, name, contentType, patch string) Reply {
	unschedulable := gjson.Get(patch, "spec.unschedulable")
	switch {
	case contentType != "application/merge-patch+json" && contentType != "application/strategic-merge-patch+json":
		return failure(http.StatusUnsupportedMediaType)
	case !slices.ContainsFunc(s.nodes, func(n *node) bool { return n.Name == name }):
		return notFound(name)
	case !unschedulable.Exists():
		return failure(http.StatusUnprocessableEntity)
	case unschedulable.Bool():
		a.remember(s).cordoned[name] = true
	default:
		delete(a.remember(s).cordoned, name)
	}
	return jsonReply(doc.Object("kind", `"Node"`, "apiVersion", `"v1"`, "metadata", doc.Object("name", doc.String(name))))
}

// evict ends the pod at once: the sandbox's pods need no grace period.
func (a *APIs) evict(s *state, namespace, name, body string) Reply {
	i := slices.IndexFunc(s.pods, func(p *pod) bool { return p.namespace == namespace && p.name == name })
	if i < 0 {
		return notFound(name)
	}
	evicted := s.pods[i]
	if uid := gjson.Get(body, "deleteOptions.preconditions.uid"); uid.Exists() && uid.Str != evicted.uid() {
		return failure(http.StatusConflict)
	}
	if budget := s.budget(evicted.workload).Status; evicted.hasBudget() && evicted.isReady() && budget.DisruptionsAllowed == 0 {
		cause := fmt.Sprintf("The disruption budget %s needs %d healthy pods and has %d currently",
			evicted.workload.name, budget.DesiredHealthy, budget.CurrentHealthy)
		return failure(http.StatusTooManyRequests, "reason", `"TooManyRequests"`,
			"details", doc.Object("causes", doc.List(doc.Object("reason", `"DisruptionBudget"`, "message", doc.String(cause)))))
	}
	// A DaemonSet's controller would put its pod straight back.
	if evicted.kind != daemonSet {
		a.remember(s).replicas[evicted.key()].leaveNode(evicted.workload)
	}
	created := jsonReply(doc.Object("kind", `"Status"`, "apiVersion", `"v1"`, "status", `"Success"`, "code", "201"))
	created.Status = http.StatusCreated
	return created
}

func notFound(name string) Reply {
	return failure(http.StatusNotFound, "reason", `"NotFound"`, "details", doc.Object("name", doc.String(name)))
}
