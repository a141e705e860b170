// Package anthos stands in for GKE on AWS and GKE on VMware, which follow the same resource
// conventions: update masks, etags, validateOnly and long-running operations.
package anthos

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

// flavour is what differs between the two APIs.
type flavour interface {
	cloud.Dialect
	// withDefaults completes a new pool.
	withDefaults(cluster *cloud.Cluster, pool gjson.Result) string
	// check judges a pool's settings as they would be; before is empty for a new pool.
	check(cluster *cloud.Cluster, before, after gjson.Result) error
	// size is the number of nodes that settings call for, in a pool that has so many now.
	size(settings gjson.Result, nodes int) int
	// progress returns the members of an operation's metadata that only this API has.
	progress(*cloud.Operation) []string
	checkCancel(*cloud.Operation) error
}

type api struct {
	flavour
	// prefix starts the names of collections and parameters: "aws" for awsClusters.
	prefix string
	// protoPackage and poolType name the messages in an operation.
	protoPackage, poolType string
	shape                  google.Message
	// mutable maps each path that an update mask may name to what changing it does to nodes.
	mutable     map[string]cloud.Kind
	versionPath string
	// global says that "-" is a location and that listings report unreachable ones.
	global bool
	// clusterParams, poolParams and operationParams are accepted by reads besides those for paging.
	clusterParams, poolParams, operationParams []string
}

// Routes are the methods of both APIs.
func Routes() []rest.Route { return append(awsRoutes(), vmwareRoutes()...) }

func (a *api) routes(own ...rest.Route) []rest.Route {
	clusters := google.Location + "/" + a.prefix + "Clusters"
	pools := clusters + "/*/" + a.prefix + "NodePools"
	operations := google.Location + "/operations"
	owns := google.Owns(a.Provider())
	paged := func(params []string) []string { return slices.Concat(google.PageParams, params) }
	routes := append([]rest.Route{
		{Pattern: "GET " + clusters, Handle: a.listClusters, Params: paged(a.clusterParams), Paged: true, Partial: a.global},
		{Pattern: "GET " + clusters + "/*", Handle: a.getCluster, Params: a.clusterParams},
		{Pattern: "GET " + pools, Handle: a.listPools, Params: paged(a.poolParams), Paged: true, Partial: a.global},
		{Pattern: "GET " + pools + "/*", Handle: a.getPool, Params: a.poolParams},
		{Pattern: "POST " + pools, Handle: a.createPool, Params: []string{a.prefix + "NodePoolId", "validateOnly"}},
		{Pattern: "PATCH " + pools + "/*", Handle: a.patchPool, Params: []string{"updateMask", "validateOnly"}},
		{Pattern: "DELETE " + pools + "/*", Handle: a.deletePool, Params: []string{"etag", "validateOnly", "allowMissing", "ignoreErrors"}},
		{Pattern: "GET " + operations, Handle: a.listOperations, When: owns, Params: paged(a.operationParams), Paged: true},
		{Pattern: "GET " + operations + "/*", Handle: a.getOperation, When: owns},
		{Pattern: "POST " + operations + "/*:cancel", Handle: a.cancelOperation, When: owns},
	}, own...)
	for i := range routes {
		routes[i].API = string(a.Provider())
	}
	return routes
}

// locationName is the start of a resource name. AWS spells the project by its number.
func locationName(c *cloud.Cluster) string {
	project := c.Project.ID
	if c.Provider() == cloud.AWS {
		project = c.Project.Number
	}
	return "projects/" + project + "/locations/" + c.Location
}

func clusterName(c *cloud.Cluster) string {
	return locationName(c) + "/" + strings.TrimPrefix(string(c.Provider()), "gke-") + "Clusters/" + c.Name
}

func poolName(p *cloud.Pool) string {
	return clusterName(p.Cluster) + "/" + strings.TrimPrefix(string(p.Cluster.Provider()), "gke-") + "NodePools/" + p.ID
}

// render writes the output-only members that both APIs have, and any others given.
func render(p *cloud.Pool, members ...string) {
	p.JSON = doc.Overlay(p.JSON, append(members,
		"name", doc.String(poolName(p)), "uid", doc.String(p.Seed.UUID()), "state", doc.String(p.GoogleState("DEGRADED")),
		"reconciling", doc.If(p.Active != nil, "true"), "createTime", google.Time(p.Created), "updateTime", google.Time(p.Updated),
		"etag", doc.String(p.Etag()))...)
}

// adopt renews the etag after a direct edit, and follows a change of size.
func adopt(f flavour, p *cloud.Pool, before string) {
	if size := f.size(gjson.Parse(p.JSON), p.Nodes); size != f.size(gjson.Parse(before), p.Nodes) {
		p.Nodes = size
		f.Render(p)
	}
	p.JSON = doc.Apply(p.JSON, doc.Set("etag", doc.String(p.Etag())), doc.Set("updateTime", google.Time(p.Updated)))
}

func clusterJSON(c *cloud.Cluster) string {
	if c.Active != nil {
		return doc.With(c.JSON, "state", `"RECONCILING"`, "reconciling", "true")
	}
	return doc.With(c.JSON, "state", `"RUNNING"`)
}

func (a *api) listClusters(call *rest.Call) (string, error) {
	if call.Args[1] == "-" && !a.global {
		return "", google.Invalid("The location must be a region: this API cannot list across regions.")
	}
	clusters := google.Clusters(call, a.Provider())
	var unreachable string
	if call.Partial && len(clusters) > 0 {
		lost := clusters[0].Location
		unreachable = doc.Strings(lost)
		clusters = slices.DeleteFunc(clusters, func(c *cloud.Cluster) bool { return c.Location == lost })
	}
	page, next, err := google.Page(call, google.StandardPaging, clusters, clusterName)
	return doc.Object(a.prefix+"Clusters", doc.NonZero(doc.ListOf(page, clusterJSON)), "nextPageToken", next, "unreachable", unreachable), err
}

func (a *api) getCluster(call *rest.Call) (string, error) {
	cluster, err := google.Cluster(call, a.Provider())
	if err != nil {
		return "", err
	}
	return clusterJSON(cluster), nil
}

func (a *api) listPools(call *rest.Call) (string, error) {
	cluster, err := google.Cluster(call, a.Provider())
	if err != nil {
		return "", err
	}
	if call.Partial {
		return doc.Object("unreachable", doc.Strings(cluster.Location)), nil
	}
	page, next, err := google.Page(call, google.StandardPaging, cluster.Pools, func(p *cloud.Pool) string { return p.ID })
	pools := doc.ListOf(page, func(p *cloud.Pool) string { return p.JSON })
	return doc.Object(a.prefix+"NodePools", doc.NonZero(pools), "nextPageToken", next), err
}

func (a *api) findPool(call *rest.Call) (*cloud.Pool, error) {
	cluster, err := google.Cluster(call, a.Provider())
	if err != nil {
		return nil, err
	}
	if call.Pool = cluster.Pool(call.Args[3]); call.Pool == nil {
		return nil, google.NotFound("Resource '%s/%sNodePools/%s' was not found", clusterName(cluster), a.prefix, call.Args[3])
	}
	return call.Pool, nil
}

func (a *api) getPool(call *rest.Call) (string, error) {
	pool, err := a.findPool(call)
	if err != nil {
		return "", err
	}
	return pool.JSON, nil
}
