package google

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// Location is the start of most paths. Its stars are the project and the location.
const Location = "/v1/projects/*/locations/*"

// The APIs that have no pools of their own.
const (
	Compute  = "compute"
	Projects = "projects"
)

type service struct {
	host, permission string
	enabledBy        cloud.Provider
}

var services = map[string]service{
	string(cloud.GKE):    {"container.googleapis.com", "container.clusters", cloud.GKE},
	Compute:              {"compute.googleapis.com", "compute.instanceGroupManagers", cloud.GKE},
	string(cloud.AWS):    {"gkemulticloud.googleapis.com", "gkemulticloud.awsNodePools", cloud.AWS},
	string(cloud.VMware): {"gkeonprem.googleapis.com", "gkeonprem.vmwareNodePools", cloud.VMware},
	Projects:             {host: "cloudresourcemanager.googleapis.com", permission: "resourcemanager.projects"},
}

var standardParams = []string{"alt", "fields", "prettyPrint", "quotaUser", "$.xgafv"}

// Serve makes the checks that Google's front end makes, then runs the route.
func Serve(route *rest.Route, call *rest.Call, tokens map[string]bool) (string, error) {
	if token, ok := strings.CutPrefix(call.Header.Get("Authorization"), "Bearer "); !ok || !tokens[token] {
		return "", Unauthenticated("CREDENTIALS_MISSING")
	}
	for name := range call.Query {
		if !slices.Contains(standardParams, name) && !slices.Contains(route.Params, name) {
			return "", Invalid("Invalid JSON payload received. Unknown name %q: Cannot bind query parameter.", name)
		}
	}
	if route.API == Projects && len(call.Args) > 0 && Project(call) == nil {
		return "", Forbidden(route, call)
	}
	if api := services[route.API]; api.enabledBy != "" {
		project := Project(call)
		if project == nil {
			return "", Forbidden(route, call)
		}
		if !project.Uses[api.enabledBy] {
			return "", serviceDisabled(api.host, project)
		}
	}
	selection, err := ParseSelection(call.Query.Get("fields"))
	if err != nil {
		return "", err
	}
	body, err := route.Handle(call)
	if err != nil || route.Selects {
		return body, err
	}
	return selection.Apply(body), nil
}

// Forbidden is the refusal for a caller who lacks the route's permission.
func Forbidden(route *rest.Route, call *rest.Call) error {
	verb, project := ".update", "-"
	if call.Method == http.MethodGet || route.Read {
		verb = ".list"
	}
	if len(call.Args) > 0 {
		project = call.Args[0]
	}
	return Error(http.StatusForbidden, "PERMISSION_DENIED",
		fmt.Sprintf("Required %q permission(s) for %q.", services[route.API].permission+verb, "projects/"+project))
}

// Project is the project that a call names first, by ID or by number.
func Project(call *rest.Call) *cloud.Project { return call.World.Project(call.Args[0]) }

// Clusters returns a provider's clusters in the call's project and location, where "-" is every location.
func Clusters(call *rest.Call, provider cloud.Provider) []*cloud.Cluster {
	project := Project(call)
	return call.World.ClustersWhere(provider, func(cluster *cloud.Cluster) bool {
		return cluster.Project == project && (call.Args[1] == "-" || cluster.Location == call.Args[1])
	})
}

// Cluster finds the cluster that a call names after its project and location.
func Cluster(call *rest.Call, provider cloud.Provider) (*cloud.Cluster, error) {
	for _, cluster := range Clusters(call, provider) {
		if cluster.Name == call.Args[2] && cluster.Location == call.Args[1] {
			return cluster, nil
		}
	}
	return nil, NotFound("Not found: cluster %q in projects/%s/locations/%s.", call.Args[2], call.Args[0], call.Args[1])
}

// Operations lists a provider's operations in the call's project and location, newest first.
func Operations(call *rest.Call, provider cloud.Provider) []*cloud.Operation {
	project := Project(call)
	return call.World.Listed(func(op *cloud.Operation) bool {
		c := op.Cluster
		return c.Provider() == provider && c.Project == project && (call.Args[1] == "-" || c.Location == call.Args[1])
	})
}

// Operation finds the operation that a call names after its project and location.
func Operation(call *rest.Call) (*cloud.Operation, error) {
	op := call.World.Operation(call.Args[2])
	if op == nil || op.Cluster.Project != Project(call) || op.Cluster.Location != call.Args[1] {
		return nil, NotFound("Not found: operation %q.", call.Args[2])
	}
	return op, nil
}

// Owns picks between the three APIs that share the operations routes on one port, by location.
func Owns(provider cloud.Provider) func(*rest.Call) bool {
	return func(call *rest.Call) bool { return call.World.ProviderAt(call.Args[1]) == provider }
}

// OperationID names an operation as Google does.
func OperationID(seed cloud.Seed, at time.Time) string {
	return "operation-" + strconv.FormatInt(at.UnixMilli(), 10) + "-" + seed.UUID()
}

// Time writes a timestamp, or nothing for the zero time.
func Time(t time.Time) string {
	return doc.If(!t.IsZero(), doc.String(t.UTC().Format("2006-01-02T15:04:05.000000Z")))
}

// Taints writes seeded taints in Google's spelling.
func Taints(taints []cloud.Taint) string {
	return doc.NonZero(doc.ListOf(taints, func(t cloud.Taint) string {
		return doc.Object("key", doc.String(t.Key), "value", doc.String(t.Value), "effect", `"NO_SCHEDULE"`)
	}))
}

// ProjectRoutes are Resource Manager's methods.
func ProjectRoutes() []rest.Route {
	return []rest.Route{
		{API: Projects, Pattern: "GET /v3/projects:search", Handle: searchProjects, Params: append([]string{"query"}, PageParams...), Paged: true},
		{API: Projects, Pattern: "GET /v3/projects/*", Handle: getProject},
	}
}

func getProject(call *rest.Call) (string, error) { return projectJSON(Project(call)), nil }

func projectJSON(p *cloud.Project) string {
	return doc.Object("name", doc.String("projects/"+p.Number), "parent", `"organizations/481516234200"`, "projectId", doc.String(p.ID),
		"state", `"ACTIVE"`, "displayName", doc.String(p.ID), "createTime", `"2023-02-14T09:30:00.000Z"`)
}

func searchProjects(call *rest.Call) (string, error) {
	paging := StandardPaging
	paging.Small = 1
	page, next, err := Page(call, paging, call.World.Projects, func(p *cloud.Project) string { return p.ID })
	return doc.Object("projects", doc.NonZero(doc.ListOf(page, projectJSON)), "nextPageToken", next), err
}
