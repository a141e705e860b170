package gke

import (
	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

// Routes are the methods of the Kubernetes Engine and Compute Engine APIs.
func Routes() []rest.Route {
	const (
		cluster   = google.Location + "/clusters/*"
		pool      = cluster + "/nodePools/*"
		operation = google.Location + "/operations"
	)
	own := google.Owns(cloud.GKE)
	routes := []rest.Route{
		{Pattern: "GET " + google.Location + "/clusters", Handle: listClusters, Partial: true},
		{Pattern: "GET " + google.Location + "/serverConfig", Handle: serverConfig},
		{Pattern: "GET " + cluster, Handle: getCluster},
		{Pattern: "PUT " + cluster, Handle: updateCluster},
		{Pattern: "GET " + cluster + "/nodePools", Handle: listPools},
		{Pattern: "POST " + cluster + "/nodePools", Handle: createPool},
		{Pattern: "GET " + pool, Handle: getPool},
		{Pattern: "PUT " + pool, Handle: write(updateRequest, planUpdate)},
		{Pattern: "DELETE " + pool, Handle: write(request(nil), planDelete)},
		{Pattern: "POST " + pool + ":setSize", Handle: write(request(google.Message{"nodeCount": google.Int32}), planSize)},
		{Pattern: "POST " + pool + ":setAutoscaling", Handle: write(request(google.Message{"autoscaling": autoscalingShape}), planAutoscaling)},
		{Pattern: "POST " + pool + ":setManagement", Handle: write(request(google.Message{"management": managementShape}), planManagement)},
		{Pattern: "POST " + pool + ":rollback", Handle: write(request(google.Message{"respectPdb": google.Bool}), planRollback)},
		{Pattern: "POST " + pool + ":completeUpgrade", Handle: completeUpgrade},
		{Pattern: "GET " + operation, Handle: listOperations, When: own, Partial: true},
		{Pattern: "GET " + operation + "/*", Handle: getOperation, When: own},
		{Pattern: "POST " + operation + "/*:cancel", Handle: cancelOperation, When: own},
	}
	for i := range routes {
		routes[i].API = string(cloud.GKE)
	}
	return append(routes, computeRoutes()...)
}

// standardCluster finds the call's cluster, provided that its pools may be addressed.
func standardCluster(call *rest.Call) (*cloud.Cluster, error) {
	cluster, err := google.Cluster(call, cloud.GKE)
	if err == nil && cluster.Autopilot {
		return nil, google.Invalid("Autopilot node pools cannot be accessed or modified.")
	}
	return cluster, err
}

func findPool(call *rest.Call, name string) (*cloud.Pool, error) {
	cluster, err := standardCluster(call)
	if err != nil {
		return nil, err
	}
	if call.Pool = cluster.Pool(name); call.Pool == nil {
		return nil, google.NotFound("Not found: node pool %q not found.", name)
	}
	return call.Pool, nil
}

func listPools(call *rest.Call) (string, error) {
	cluster, err := standardCluster(call)
	if err != nil {
		return "", err
	}
	return doc.Object("nodePools", poolsJSON(cluster)), nil
}

func getPool(call *rest.Call) (string, error) {
	pool, err := findPool(call, call.Args[3])
	if err != nil {
		return "", err
	}
	return pool.JSON, nil
}

// planner turns a well-formed request into work, or refuses it.
type planner func(pool *cloud.Pool, body gjson.Result) (cloud.Work, error)

func write(shape google.Message, plan planner) rest.Handler {
	return func(call *rest.Call) (string, error) {
		pool, err := findPool(call, call.Args[3])
		if err != nil {
			return "", err
		}
		body, err := shape.Read(call)
		if err != nil {
			return "", err
		}
		return begin(call, pool, body, plan)
	}
}

func begin(call *rest.Call, pool *cloud.Pool, body gjson.Result, plan planner) (string, error) {
	if err := google.CheckIdle(pool.Blocker()); err != nil {
		return "", err
	}
	if err := google.CheckEtag(pool, body.Get("etag").Str); err != nil {
		return "", err
	}
	work, err := plan(pool, body)
	if err != nil {
		return "", err
	}
	if pool.Get("autopilotConfig.enabled").Bool() && !work.Kind.ReplacesNodes() {
		return "", errAutopilotManaged
	}
	return operationJSON(call.Begin(pool, work), call.World.Now), nil
}

// updateCluster serves the pool edits that gcloud sends through the cluster.
func updateCluster(call *rest.Call) (string, error) {
	body, err := clusterUpdateRequest.Read(call)
	if err != nil {
		return "", err
	}
	update := body.Get("update")
	name := update.Get("desiredNodePoolId").Str
	if cluster, err := standardCluster(call); err == nil && name == "" {
		if len(cluster.Pools) != 1 {
			return "", google.Invalid("desired_node_pool_id must be given when the cluster has more than one node pool.")
		}
		name = cluster.Pools[0].ID
	}
	pool, err := findPool(call, name)
	if err != nil {
		return "", err
	}
	if autoscaling := update.Get("desiredNodePoolAutoscaling"); autoscaling.Exists() {
		return begin(call, pool, gjson.Parse(doc.Object("autoscaling", autoscaling.Raw)), planAutoscaling)
	}
	asUpdate := doc.Object("nodeVersion", update.Get("desiredNodeVersion").Raw, "imageType", update.Get("desiredImageType").Raw)
	return begin(call, pool, gjson.Parse(asUpdate), planUpdate)
}
