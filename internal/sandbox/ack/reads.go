package ack

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// Routes are the methods of the Container Service API, and the RPC endpoint.
func Routes() []rest.Route {
	const pool = "/clusters/*/nodepools/*"
	routes := []rest.Route{
		{Pattern: "GET /api/v1/clusters", Handle: listClusters, Paged: true},
		{Pattern: "GET /regions/*/clusters", Handle: listClusters, Paged: true},
		{Pattern: "GET /api/v1/metadata/versions", Handle: listVersions},
		{Pattern: "GET /clusters/*", Handle: inCluster(getCluster)},
		{Pattern: "GET /clusters/*/nodepools", Handle: inCluster(listPools)},
		{Pattern: "POST /clusters/*/nodepools", Handle: inCluster(createPool)},
		{Pattern: "GET /clusters/*/nodes", Handle: inCluster(listNodes), Paged: true},
		{Pattern: "GET /clusters/*/tasks", Handle: inCluster(listTasks), Paged: true},
		{Pattern: "GET /clusters/*/events", Handle: inCluster(listEvents), Paged: true},
		{Pattern: "GET " + pool, Handle: getPool},
		{Pattern: "PUT " + pool, Handle: write(planModify, "request_id")},
		{Pattern: "POST " + pool, Handle: write(planScaleOut, "request_id")},
		{Pattern: "DELETE " + pool, Handle: write(planDelete, "request_id")},
		{Pattern: "PUT " + pool + "/node_config", Handle: write(planNodeConfig, "request_id")},
		{Pattern: "POST " + pool + "/upgrade", Handle: write(planUpgrade, "RequestId")},
		{Pattern: "POST " + pool + "/repair", Handle: write(planRepair, "request_id")},
		{Pattern: "DELETE " + pool + "/nodes", Handle: write(planRemoval, "request_id")},
		{Pattern: "GET /tasks/*", Handle: getTask},
		{Pattern: "GET /k8s/*/user_config", Handle: inCluster(issueKubeconfig)},
		{Pattern: "POST /tasks/*/*", Handle: steerTask},
		{Pattern: "GET /", Handle: serveRPC},
		{Pattern: "POST /", Handle: serveRPC, Read: true},
	}
	for i := range routes {
		routes[i].API = string(cloud.ACK)
	}
	return routes
}

// paging is how one call names and limits its pages.
type paging struct {
	numberParam, sizeParam string
	small, usual, largest  int
}

var (
	clusterPaging = paging{"page_number", "page_size", 3, 10, 100}
	taskPaging    = paging{"page_number", "page_size", 10, 10, 100}
	eventPaging   = paging{"page_number", "page_size", 50, 50, 50}
	nodePaging    = paging{"pageNumber", "pageSize", 10, 10, 100}
)

// page returns the JSON of the rows that the call asks for, and of the page's description.
func page[T any](call *rest.Call, p paging, items []T, render func(T) string) (rows, info string) {
	positive := func(name string) int {
		n, _ := strconv.ParseInt(call.Query.Get(name), 10, 32) // nonsense counts as absent
		return max(0, int(n))
	}
	size := p.usual
	if call.World.SmallPages {
		size = p.small
	}
	size = min(cmp.Or(positive(p.sizeParam), size), p.largest)
	number, total := cmp.Or(positive(p.numberParam), 1), len(items)
	if call.Endless && len(items) > 0 {
		total = math.MaxInt32
	}
	var rendered []string
	for i := (number - 1) * size; i < min(number*size, total); i++ {
		rendered = append(rendered, render(items[i%len(items)]))
	}
	return doc.List(rendered...), doc.Object("page_number", doc.Int(number), "page_size", doc.Int(size), "total_count", doc.Int(total))
}

func listClusters(call *rest.Call) (string, error) {
	region := call.Query.Get("region_id")
	if len(call.Args) > 0 {
		region = call.Args[0]
	}
	// The name filter matches parts of names, so a caller must still compare.
	clusters := call.World.ClustersWhere(cloud.ACK, func(c *cloud.Cluster) bool {
		return (region == "" || c.Location == region) && strings.Contains(c.Name, call.Query.Get("name")) &&
			c.ID == cmp.Or(call.Query.Get("cluster_id"), c.ID)
	})
	rows, info := page(call, clusterPaging, clusters, clusterRow)
	return doc.Object("clusters", rows, "page_info", info), nil
}

func findCluster(call *rest.Call) (*cloud.Cluster, error) {
	clusters := call.World.ClustersWhere(cloud.ACK, func(c *cloud.Cluster) bool { return c.ID == call.Args[0] })
	if len(clusters) == 0 {
		return nil, serviceError(call, http.StatusNotFound, "ErrorClusterNotFound", "cluster %s not found in our records", call.Args[0])
	}
	return clusters[0], nil
}

func inCluster(handle func(*rest.Call, *cloud.Cluster) (string, error)) rest.Handler {
	return func(call *rest.Call) (string, error) {
		cluster, err := findCluster(call)
		if err != nil {
			return "", err
		}
		return handle(call, cluster)
	}
}

func findPool(call *rest.Call) (*cloud.Pool, error) {
	cluster, err := findCluster(call)
	if err != nil {
		return nil, err
	}
	if call.Pool = cluster.Pool(call.Args[1]); call.Pool == nil {
		return nil, serviceError(call, http.StatusNotFound, "ErrorNodePoolNotFound", "nodepool %s not found", call.Args[1])
	}
	return call.Pool, nil
}

func getCluster(_ *rest.Call, cluster *cloud.Cluster) (string, error) {
	return clusterJSON(cluster), nil
}

func listPools(_ *rest.Call, cluster *cloud.Cluster) (string, error) {
	if cluster.Cached == "" {
		cluster.Cached = doc.Object("nodepools", doc.ListOf(cluster.Pools, func(p *cloud.Pool) string {
			if !strings.Contains(p.JSON, `"conditions"`) {
				return p.JSON
			}
			return doc.Apply(p.JSON, doc.Set("status.conditions", "")) // only the detail call has them
		}))
	}
	return cluster.Cached, nil
}

func getPool(call *rest.Call) (string, error) {
	pool, err := findPool(call)
	if err != nil {
		return "", err
	}
	return pool.JSON, nil
}

func listVersions(call *rest.Call) (string, error) {
	if call.Query.Get("Region") == "" || call.Query.Get("ClusterType") == "" {
		return "", GatewayError(call, http.StatusBadRequest, "MissingParameter", "Region and ClusterType are mandatory for this action.")
	}
	var rows []string
	for _, version := range []string{version134, Version133, Version132} {
		if version == cmp.Or(call.Query.Get("KubernetesVersion"), version) {
			rows = append(rows, doc.Object("version", doc.String(version),
				"images", doc.List(doc.Object("image_id", doc.String(image), "image_type", `"AliyunLinux3ContainerOptimized"`, "architecture", `"x86_64"`)),
				"runtimes", doc.List(doc.Object("name", `"containerd"`, "version", doc.String(runtimeVersion)))))
		}
	}
	return doc.List(rows...), nil
}

type node struct {
	pool  *cloud.Pool
	index int
}

func (n node) serial() int { return n.pool.Serial("", n.index) }

func (n node) isUnready() bool { return n.index >= n.pool.Nodes-n.pool.Unready }

func (n node) instanceID() string { return "i-" + n.pool.Seed.Child(n.serial()).Hex(20) }

func listNodes(call *rest.Call, cluster *cloud.Cluster) (string, error) {
	var nodes []node
	for _, pool := range cluster.Pools {
		if pool.ID == cmp.Or(call.Query.Get("nodepool_id"), pool.ID) {
			for i := range min(pool.Nodes+1, max(pool.Nodes, pool.Target())) {
				nodes = append(nodes, node{pool, i})
			}
		}
	}
	rows, info := page(call, nodePaging, nodes, nodeJSON)
	return doc.Object("nodes", rows, "page", info), nil
}

func nodeJSON(n node) string {
	p := n.pool
	state, status, problem := "running", "Ready", ""
	switch unready := n.isUnready(); {
	case n.index >= p.Nodes:
		state, status = "initial", "Unknown"
	case unready && p.Cause != "":
		state, status, problem = "failed", "NotReady", p.Cause
	case unready:
		status = "Offline"
	case p.Active != nil && p.Active.Replacing && n.index == p.Active.Done:
		status = "NotReady"
	case n.index == p.Nodes-1 && p.Target() < p.Nodes:
		state = "removing"
	}
	instanceType := p.Get("scaling_group.instance_types.0").Raw
	if n.index < p.OldNodes {
		instanceType = p.OldType
	}
	address := fmt.Sprintf("10.%d.%d.%d", 40+p.Seed.Below(200), n.serial()/200, 10+n.serial()%200)
	return doc.Object(
		"instance_id", doc.String(n.instanceID()), "node_name", doc.String(p.Cluster.Location+"."+address), "ip_address", doc.Strings(address),
		"instance_name", doc.String("worker-k8s-for-cs-"+p.Cluster.ID), "host_name", doc.String("iZ"+n.instanceID()[2:]+"Z"), "instance_role", `"Worker"`,
		"instance_type", instanceType, "instance_charge_type", p.Get("scaling_group.instance_charge_type").Raw,
		"spot_strategy", p.Get("scaling_group.spot_strategy").Raw, "image_id", p.Get("scaling_group.image_id").Raw, "instance_status", `"Running"`,
		"nodepool_id", doc.String(p.ID), "is_aliyun_node", "true", "source", `"ess"`, "creation_time", timestamp(p.Created),
		"expired_time", `"2099-12-31T23:59:00+08:00"`, "state", doc.String(state), "node_status", doc.String(status), "error_message", doc.String(problem))
}
