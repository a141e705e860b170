package gke

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

var computePaging = google.Paging{SizeParam: "maxResults", Small: 25, Default: 500, Max: 500}

func computeRoutes() []rest.Route {
	const (
		project = "/compute/v1/projects/*"
		zone    = project + "/zones/*"
	)
	list := []string{"maxResults", "pageToken", "returnPartialSuccess", "filter"}
	routes := []rest.Route{
		{Pattern: "GET " + project + "/aggregated/instanceGroupManagers", Handle: aggregateManagers,
			Params: append([]string{"includeAllScopes"}, list...), Paged: true, Partial: true, Selects: true},
		{Pattern: "GET " + zone + "/instanceGroupManagers", Handle: listManagers, Params: list, Paged: true, Selects: true},
		{Pattern: "GET " + zone + "/instanceGroupManagers/*", Handle: getManager},
		{Pattern: "POST " + zone + "/instanceGroupManagers/*/listManagedInstances", Handle: listInstances, Params: list, Paged: true, Read: true},
		{Pattern: "POST " + zone + "/instanceGroupManagers/*/deleteInstances", Handle: onInstances("deleteInstances", deleteInstance)},
		{Pattern: "POST " + zone + "/instanceGroupManagers/*/recreateInstances", Handle: onInstances("recreateInstances", recreateInstance)},
		{Pattern: "GET " + zone + "/operations/*", Handle: getComputeOperation},
		{Pattern: "GET " + zone + "/machineTypes", Handle: listMachines, Params: list, Paged: true},
		{Pattern: "GET " + zone + "/machineTypes/*", Handle: getMachine},
	}
	for i := range routes {
		routes[i].API = google.Compute
	}
	return routes
}

// computeNotFound has Compute's older shape, without a status name.
func computeNotFound(call *rest.Call) error {
	message := doc.String("The resource '" + strings.TrimPrefix(call.Path, "/compute/v1/") + "' was not found")
	return &rest.Refusal{Status: http.StatusNotFound, Body: doc.Object("error", doc.Object("code", "404", "message", message,
		"errors", doc.List(doc.Object("message", message, "domain", `"global"`, "reason", `"notFound"`))))}
}

// visibleGroups returns the project's groups in a zone, or in all for "". Autopilot's are hidden.
func visibleGroups(call *rest.Call, zone string) []*cloud.Group {
	project := google.Project(call)
	var visible []*cloud.Group
	for _, cluster := range call.World.ClustersWhere(cloud.GKE, func(c *cloud.Cluster) bool { return c.Project == project && !c.Autopilot }) {
		for _, pool := range cluster.Pools {
			for _, group := range pool.Groups {
				if zone == "" || group.Zone == zone {
					visible = append(visible, group)
				}
			}
		}
	}
	return visible
}

func groupKey(g *cloud.Group) string { return g.Zone + "/" + g.Name }

func findGroup(call *rest.Call) (*cloud.Group, error) {
	for _, group := range visibleGroups(call, call.Args[1]) {
		if group.Name == call.Args[2] {
			return group, nil
		}
	}
	return nil, computeNotFound(call)
}

func getManager(call *rest.Call) (string, error) {
	group, err := findGroup(call)
	if err != nil {
		return "", err
	}
	return managerJSON(group, nil), nil
}

// managerList writes the member key of parent, from each group's cache where it can.
func managerList(call *rest.Call, parent google.Selection, key string, groups []*cloud.Group) string {
	selection, selected := parent.Within(key)
	if !selected {
		return ""
	}
	variant := key + "?" + call.Query.Get("fields")
	return doc.NonZero(doc.ListOf(groups, func(g *cloud.Group) string {
		if g.CachedFor != variant {
			g.Cached, g.CachedFor = managerJSON(g, selection), variant
		}
		return g.Cached
	}))
}

func listEnvelope(call *rest.Call, selection google.Selection, kind, items, next, unreachable string) string {
	id := strings.TrimPrefix(call.Path, "/compute/v1/")
	return doc.Object(
		"kind", selection.Member("kind", doc.String(kind)), "id", selection.Member("id", doc.String(id)), "items", items,
		"nextPageToken", selection.Member("nextPageToken", next), "unreachables", selection.Member("unreachables", unreachable),
		"selfLink", selection.Member("selfLink", doc.String("https://www.googleapis.com/compute/v1/"+id)))
}

func listManagers(call *rest.Call) (string, error) {
	selection, err := google.ParseSelection(call.Query.Get("fields"))
	if err != nil {
		return "", err
	}
	page, next, err := google.Page(call, computePaging, visibleGroups(call, call.Args[1]), groupKey)
	return listEnvelope(call, selection, "compute#instanceGroupManagerList", managerList(call, selection, "items", page), next, ""), err
}

func aggregateManagers(call *rest.Call) (string, error) {
	selection, err := google.ParseSelection(call.Query.Get("fields"))
	if err != nil {
		return "", err
	}
	all := visibleGroups(call, "")
	var unreachable string
	if call.Partial && len(all) > 0 {
		lost := all[0].Zone
		if !call.Flag("returnPartialSuccess") {
			return "", google.Error(http.StatusServiceUnavailable, "UNAVAILABLE", "The zone "+lost+" is unreachable.")
		}
		all = slices.DeleteFunc(all, func(g *cloud.Group) bool { return g.Zone == lost })
		unreachable = doc.Strings("zones/" + lost)
	}
	page, next, err := google.Page(call, computePaging, all, groupKey)
	if err != nil {
		return "", err
	}
	var items string
	if scopes, selected := selection.Within("items"); selected {
		items = scopesJSON(call, scopes, page)
	}
	return listEnvelope(call, selection, "compute#instanceGroupManagerAggregatedList", items, next, unreachable), nil
}

func scopesJSON(call *rest.Call, scopes google.Selection, page []*cloud.Group) string {
	var members []string
	for _, empty := range []string{"regions/us-central1", "regions/europe-west4", "zones/us-south1-a"} {
		members = append(members, empty, scopes.Member(empty, doc.Object("warning", doc.Object(
			"code", `"NO_RESULTS_ON_PAGE"`, "message", doc.String("There are no results for scope '"+empty+"' on this page."),
			"data", doc.List(doc.Object("key", `"scope"`, "value", doc.String(empty)))))))
	}
	for len(page) > 0 {
		zone := page[0].Zone
		end := slices.IndexFunc(page, func(g *cloud.Group) bool { return g.Zone != zone })
		if end < 0 {
			end = len(page)
		}
		if scope, selected := scopes.Within("zones/" + zone); selected {
			members = append(members, "zones/"+zone, doc.Object("instanceGroupManagers", managerList(call, scope, "instanceGroupManagers", page[:end])))
		}
		page = page[end:]
	}
	return doc.Object(members...)
}

func listInstances(call *rest.Call) (string, error) {
	group, err := findGroup(call)
	if err != nil {
		return "", err
	}
	indexes := make([]int, max(group.Target, group.Existing))
	for i := range indexes {
		indexes[i] = i
	}
	paging := computePaging
	paging.Small = 2
	page, next, err := google.Page(call, paging, indexes, func(i int) string { return instanceName(group, i) + strconv.Itoa(i) })
	instances := doc.ListOf(page, func(i int) string { return instanceJSON(group, i) })
	return doc.Object("managedInstances", doc.NonZero(instances), "nextPageToken", next), err
}
