// Package kube serves each sandbox cluster's Kubernetes API: nodes that follow its pools, and pods placed on them.
package kube

import (
	"strings"

	"pooldeck/internal/sandbox/cloud"
)

// The kinds of controller. A bare pod has none.
const (
	deployment  = "Deployment"
	statefulSet = "StatefulSet"
	daemonSet   = "DaemonSet"
	barePod     = "Pod"
)

// workload is a controller with its pods' template.
type workload struct {
	namespace, kind, name string
	replicas              int
	millis, mebibytes     int
	gpus                  int
	// home is the pool that its pods are on while they fit there.
	home     string
	selector map[string]string
	// tolerates is a taint's key, or "*" for every taint.
	tolerates string
	emptyDir  bool
	// zonalDisks gives each pod a persistent volume in one zone.
	zonalDisks bool
	// maxUnavailable and minAvailable are its budget, if either is set.
	maxUnavailable, minAvailable int
}

func (w *workload) hasBudget() bool { return w.minAvailable+w.maxUnavailable > 0 }

var systemWorkloads = []workload{
	{namespace: "kube-system", kind: daemonSet, name: "kube-proxy", millis: 100, mebibytes: 128, tolerates: "*"},
	{namespace: "logging", kind: daemonSet, name: "log-shipper", millis: 100, mebibytes: 200, tolerates: "*"},
	{namespace: "kube-system", kind: deployment, name: "coredns", replicas: 2, millis: 100, mebibytes: 70, maxUnavailable: 1},
}

// featured are the workloads of some of the demo's pools, by CLUSTER/POOL. Between them they show every outcome.
var featured = map[string][]workload{
	"prod-eu/web": {
		{namespace: "ml", kind: deployment, name: "ranker", replicas: 2, millis: 5500, mebibytes: 8192},
		{namespace: "shop", kind: deployment, name: "checkout", replicas: 3, millis: 1000, mebibytes: 2048,
			selector: map[string]string{"tier": "web"}, maxUnavailable: 3},
		{namespace: "shop", kind: deployment, name: "cart", replicas: 4, millis: 500, mebibytes: 1024, maxUnavailable: 1},
		{namespace: "shop", kind: deployment, name: "storefront", replicas: 12, millis: 750, mebibytes: 1536},
		{namespace: "shop", kind: deployment, name: "search", replicas: 6, millis: 500, mebibytes: 2048},
		{namespace: "shop", kind: deployment, name: "thumbnails", replicas: 3, millis: 250, mebibytes: 512, emptyDir: true},
		{namespace: "shop", kind: barePod, name: "debug", replicas: 1, millis: 100, mebibytes: 128},
		{namespace: "monitoring", kind: daemonSet, name: "edge-probe", millis: 50, mebibytes: 64, selector: map[string]string{"env": "prod"}},
	},
	"prod-eu/workers": {
		{namespace: "orders", kind: deployment, name: "fulfilment", replicas: 12, millis: 10500, mebibytes: 30720},
		{namespace: "orders", kind: statefulSet, name: "queue", replicas: 3, millis: 1000, mebibytes: 4096, zonalDisks: true, maxUnavailable: 1},
	},
	"prod-eu/gpu": {
		{namespace: "ml", kind: deployment, name: "inference", replicas: 2, millis: 4000, mebibytes: 16384, gpus: 1, tolerates: "nvidia.com/gpu"},
	},
	"ml-us/gpu-a100": {
		{namespace: "ml", kind: deployment, name: "trainer", replicas: 4, millis: 10000, mebibytes: 65536, gpus: 1, tolerates: "nvidia.com/gpu"},
	},
	"data-us/ledger": {
		{namespace: "ledger", kind: statefulSet, name: "postgres", replicas: 6, millis: 3000, mebibytes: 24576,
			tolerates: "dedicated", zonalDisks: true, minAvailable: 6},
	},
	"prod-hz/batch": {
		{namespace: "data", kind: deployment, name: "spark-executor", replicas: 20, millis: 3000, mebibytes: 12800,
			selector: map[string]string{"workload": "batch"}, tolerates: "dedicated"},
	},
}

// workloadsOf goes by the pools that the cluster started with, so that pods outlive a pool that is changed or deleted.
func workloadsOf(cluster *cloud.Cluster) []workload {
	all := append([]workload{}, systemWorkloads...)
	for _, pool := range cluster.Seeded {
		ofPool, isFeatured := featured[cluster.Name+"/"+pool.Name]
		if !isFeatured {
			ofPool = []workload{ordinaryWorkload(pool)}
		}
		for _, each := range ofPool {
			each.home = pool.Name
			all = append(all, each)
		}
	}
	return all
}

func ordinaryWorkload(pool cloud.Template) workload {
	ordinary := workload{namespace: "apps", kind: deployment, name: pool.Name, replicas: 2 * pool.Nodes, millis: 500, mebibytes: 1024}
	if strings.Trim(pool.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || strings.HasPrefix(pool.Name, "default") {
		ordinary.name = "services-" + cloud.NewSeed(pool.Name).Hex(3)
	}
	if len(pool.Taints) > 0 {
		ordinary.tolerates = pool.Taints[0].Key
	}
	return ordinary
}
