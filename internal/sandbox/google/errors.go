// Package google holds the conventions that the sandbox's Google APIs share: errors, projects,
// paging, partial responses and the reading of request bodies.
package google

import (
	"fmt"
	"net/http"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// Error is a refusal with a canonical status name and any typed details.
func Error(code int, status, message string, details ...string) error {
	var legacy string
	if reason, ok := legacyReasons[status]; ok {
		legacy = doc.List(doc.Object("message", doc.String(message), "domain", `"global"`, "reason", doc.String(reason)))
	}
	return &rest.Refusal{Status: code, Body: doc.Object("error", doc.Object(
		"code", doc.Int(code), "message", doc.String(message), "errors", legacy,
		"status", doc.String(status), "details", doc.NonZero(doc.List(details...)),
	))}
}

var legacyReasons = map[string]string{"INVALID_ARGUMENT": "badRequest", "NOT_FOUND": "notFound", "ALREADY_EXISTS": "alreadyExists"}

// Reason is an ErrorInfo detail.
func Reason(reason, domain string, metadata map[string]string) string {
	return doc.Object("@type", `"type.googleapis.com/google.rpc.ErrorInfo"`,
		"reason", doc.String(reason), "domain", doc.String(domain), "metadata", doc.NonZero(doc.Map(metadata)))
}

// Invalid refuses a malformed request.
func Invalid(format string, args ...any) error {
	return Error(http.StatusBadRequest, "INVALID_ARGUMENT", fmt.Sprintf(format, args...))
}

// Precondition refuses a request that the resource's state rules out.
func Precondition(format string, args ...any) error {
	return Error(http.StatusBadRequest, "FAILED_PRECONDITION", fmt.Sprintf(format, args...))
}

// NotFound reports a missing resource.
func NotFound(format string, args ...any) error {
	return Error(http.StatusNotFound, "NOT_FOUND", fmt.Sprintf(format, args...))
}

// Exists refuses to create what is already there.
func Exists(name string) error {
	return Error(http.StatusConflict, "ALREADY_EXISTS", "Already exists: "+name+".")
}

// Unauthenticated refuses a missing, unknown or expired token.
func Unauthenticated(reason string) error {
	return Error(http.StatusUnauthorized, "UNAUTHENTICATED",
		"Request had invalid authentication credentials. Expected OAuth 2 access token, login cookie or other valid authentication credential.",
		Reason(reason, "googleapis.com", nil))
}

// CheckEtag refuses an etag that is given and stale.
func CheckEtag(pool *cloud.Pool, etag string) error {
	if etag != "" && etag != pool.Etag() {
		return Error(http.StatusConflict, "ABORTED", fmt.Sprintf("The etag %q does not match the current etag of node pool %q.", etag, pool.Name))
	}
	return nil
}

// CheckIdle refuses a write while another operation is in the way.
func CheckIdle(blocker *cloud.Operation) error {
	switch {
	case blocker == nil:
		return nil
	case blocker.Pool == nil && blocker.Cluster.Provider() == cloud.GKE:
		return Error(http.StatusBadRequest, "FAILED_PRECONDITION", "Cluster is running incompatible operation "+blocker.ID+".",
			Reason("CLUSTER_ALREADY_HAS_OPERATION", "container.googleapis.com", nil))
	}
	return Precondition("Operation %s is currently operating on cluster %s. Please wait and try again once it is done.", blocker.ID, blocker.Cluster.Name)
}

func serviceDisabled(service string, project *cloud.Project) error {
	link := "https://console.developers.google.com/apis/api/" + service + "/overview?project=" + project.Number
	return Error(http.StatusForbidden, "PERMISSION_DENIED",
		fmt.Sprintf("%s has not been used in project %s before or it is disabled. Enable it by visiting %s then retry.", service, project.Number, link),
		doc.Object("@type", `"type.googleapis.com/google.rpc.Help"`, "links", doc.List(doc.Object("description", `"API activation"`, "url", doc.String(link)))),
		Reason("SERVICE_DISABLED", "googleapis.com", map[string]string{"service": service, "consumer": "projects/" + project.Number}))
}
