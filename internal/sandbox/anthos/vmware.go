package anthos

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	g "pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

// VMware writes the JSON of GKE on VMware.
type VMware struct{}

// The product versions that pools run.
const (
	VMwareVersion      = "1.33.200-gke.70"
	VMwareVersionOlder = "1.32.500-gke.48"
)

var (
	vmwareVersions   = []string{"1.34.0-gke.566", VMwareVersion, VMwareVersionOlder}
	vmwareImageTypes = []string{"cos", "cos_cgv2", "ubuntu", "ubuntu_cgv2", "ubuntu_containerd", "windows"}
)

var vmwareAPI = &api{
	flavour: VMware{}, prefix: "vmware", protoPackage: "google.cloud.gkeonprem.v1", poolType: "VmwareNodePool", versionPath: "onPremVersion", global: true,
	clusterParams: []string{"view", "allowMissing", "filter"}, poolParams: []string{"view"}, operationParams: []string{"filter", "returnPartialSuccess"},
	shape: g.Message{
		"name": g.String, "uid": g.String, "etag": g.String, "state": g.String, "reconciling": g.Bool, "status": g.Opaque, "validationCheck": g.Opaque,
		"createTime": g.String, "updateTime": g.String, "deleteTime": g.String, "displayName": g.String, "onPremVersion": g.String, "annotations": g.TextMap,
		"nodePoolAutoscaling": g.Message{"minReplicas": g.Int32, "maxReplicas": g.Int32},
		"config": g.Message{
			"cpus": g.Int64, "memoryMb": g.Int64, "replicas": g.Int64, "bootDiskSizeGb": g.Int64, "imageType": g.String, "image": g.String,
			"labels": g.TextMap, "taints": g.TaintList, "enableLoadBalancer": g.Bool,
			"vsphereConfig": g.Message{"datastore": g.String, "hostGroups": g.Texts, "tags": g.ListOf(g.Message{"category": g.String, "tag": g.String})},
		},
	},
	mutable: mutablePaths(map[cloud.Kind][]string{
		cloud.Upgrade: {"onPremVersion"},
		cloud.Configure: {
			"displayName", "annotations", "nodePoolAutoscaling", "nodePoolAutoscaling.minReplicas", "nodePoolAutoscaling.maxReplicas", "config", "config.replicas",
		},
		cloud.Replace: {
			"config.cpus", "config.memoryMb", "config.imageType", "config.image", "config.bootDiskSizeGb", "config.taints", "config.labels", "config.enableLoadBalancer",
		},
	}),
}

func vmwareRoutes() []rest.Route {
	return vmwareAPI.routes(rest.Route{
		Pattern: "POST " + g.Location + "/vmwareClusters:queryVersionConfig", Handle: queryVersionConfig, Read: true,
		Params: []string{"upgradeConfig.clusterName", "createConfig.adminClusterName", "createConfig.adminClusterMembership"},
	})
}

// Provider is cloud.VMware.
func (VMware) Provider() cloud.Provider { return cloud.VMware }

// OperationID is the last part of an operation's name.
func (VMware) OperationID(seed cloud.Seed, at time.Time) string { return g.OperationID(seed, at) }

// DescribeCluster writes the cluster without its state.
func (VMware) DescribeCluster(c *cloud.Cluster) {
	c.ID = c.Seed.UUID()
	memberships := "projects/" + c.Project.Number + "/locations/global/memberships/"
	c.JSON = doc.Object(
		"name", doc.String(clusterName(c)), "adminClusterMembership", doc.String(memberships+"admin-"+c.Location), "onPremVersion", doc.String(c.Version),
		"controlPlaneNode", `{"cpus":"4","memory":"8192","replicas":"3","autoResizeConfig":{"enabled":true}}`, "antiAffinityGroups", "{}", "storage", "{}",
		"networkConfig", `{"serviceAddressCidrBlocks":["10.96.0.0/20"],"podAddressCidrBlocks":["192.168.0.0/16"],"dhcpIpConfig":{"enabled":true},"vcenterNetwork":"VM Network"}`,
		"loadBalancer", `{"vipConfig":{"controlPlaneVip":"10.20.0.10","ingressVip":"10.20.0.11"},"metalLbConfig":{"addressPools":[{"pool":"ingress","addresses":["10.20.0.11-10.20.0.30"]}]}}`,
		"vcenter", doc.Object("datacenter", doc.String(c.Name), "datastore", `"vsan-01"`, "cluster", `"compute"`, "address", `"vcenter.example.com"`),
		"dataplaneV2", `{"dataplaneV2Enabled":true}`, "autoRepairConfig", `{"enabled":true}`, "enableControlPlaneV2", "true",
		"uid", doc.String(c.ID), "endpoint", `"10.20.0.10"`, "createTime", `"2024-10-08T12:44:31.902114Z"`, "updateTime", `"2026-05-02T18:10:06.337520Z"`,
		"localName", doc.String(c.Name), "etag", doc.String(c.Seed.Hex(32)), "fleet", doc.Object("membership", doc.String(memberships+c.Name)),
		"status", doc.Object("conditions", `[{"type":"Ready","state":"STATE_TRUE"}]`, "version", doc.String(c.Version)))
}

// Build returns a seeded pool. Its Machine is CPUs and GiB of memory, as in "8x32".
func (VMware) Build(c *cloud.Cluster, t cloud.Template) string {
	cpus, memory, _ := strings.Cut(t.Machine, "x")
	gib, _ := strconv.Atoi(memory) // a slip shows as a pool without memory
	return doc.Object(
		"displayName", doc.String(c.Name+" "+t.Name), "annotations", `{"example.com/owner":"manufacturing"}`,
		"nodePoolAutoscaling", doc.If(t.Max > 0, doc.Object("minReplicas", doc.Int(max(1, t.Min)), "maxReplicas", doc.Int(t.Max))),
		"config", doc.Object("cpus", doc.String(cpus), "memoryMb", doc.Int64(gib*1024), "replicas", doc.NonZero(doc.Int64(t.Nodes)), "imageType", `"ubuntu_cgv2"`,
			"bootDiskSizeGb", `"80"`, "taints", g.Taints(t.Taints), "labels", doc.NonZero(doc.Map(t.Labels)),
			"vsphereConfig", `{"datastore":"vsan-01","tags":[{"category":"purpose","tag":"kubernetes"}]}`),
		"onPremVersion", doc.String(cmp.Or(t.Version, c.Version)))
}

// Render writes the pool's state, conditions and machine count.
func (VMware) Render(p *cloud.Pool) {
	condition := func(kind string, holds bool, reason, message string) string {
		return doc.Object("type", doc.String(kind), "reason", doc.If(!holds, doc.String(reason)), "message", doc.If(!holds, doc.String(message)),
			"lastTransitionTime", g.Time(p.Updated), "state", doc.String("STATE_"+strings.ToUpper(doc.Bool(holds))))
	}
	ready, version := p.Nodes-p.OutOfService(), p.Get("onPremVersion").Raw
	status := doc.Object(
		"errorMessage", doc.NonZero(doc.String(p.Cause)),
		"conditions", doc.List(
			condition("Ready", p.Cause == "" && ready == p.Target(), "NodesNotReady", doc.Int(ready)+" of "+doc.Int(p.Target())+" nodes are ready."),
			condition("MachinesHealthy", p.Cause == "", "MachineFailed", p.Cause)),
		"version", version, "versions", doc.Object("versions", doc.List(doc.Object("version", version, "count", doc.NonZero(doc.Int64(ready))))))
	var deleted time.Time
	if p.Active != nil && p.Active.Kind == cloud.Delete {
		deleted = p.Active.Started
	}
	render(p, "status", status, "deleteTime", g.Time(deleted))
}

// Adopt renews the etag and follows the replicas.
func (f VMware) Adopt(p *cloud.Pool, before string) { adopt(f, p, before) }

// Resize sets the replicas.
func (VMware) Resize(p *cloud.Pool, nodes int) cloud.Work {
	return cloud.Work{Kind: cloud.Scale, Grow: nodes - p.Nodes, Eager: true, Edits: []doc.Edit{doc.Set("config.replicas", doc.NonZero(doc.Int64(nodes)))}}
}

// Upgrade moves the pool to the cluster's version.
func (VMware) Upgrade(p *cloud.Pool) cloud.Work {
	return cloud.Work{Kind: cloud.Upgrade, Eager: true, Edits: []doc.Edit{doc.Set("onPremVersion", doc.String(p.Cluster.Version))}}
}

func (VMware) withDefaults(cluster *cloud.Cluster, pool gjson.Result) string {
	return fillIn(pool, doc.Set("config.cpus", `"4"`), doc.Set("config.memoryMb", `"8192"`), doc.Set("config.bootDiskSizeGb", `"40"`),
		doc.Set("onPremVersion", doc.String(cluster.Version)))
}

func (VMware) check(cluster *cloud.Cluster, before, after gjson.Result) error {
	config, limits := after.Get("config"), after.Get("nodePoolAutoscaling")
	low, high, memory := limits.Get("minReplicas").Int(), limits.Get("maxReplicas").Int(), config.Get("memoryMb").Int()
	switch replicas := config.Get("replicas").Int(); {
	case !slices.Contains(vmwareImageTypes, config.Get("imageType").Str):
		return g.Invalid("config.image_type must be one of %s.", strings.Join(vmwareImageTypes, ", "))
	case config.Get("cpus").Int() < 4:
		return g.Invalid("config.cpus must be at least 4.")
	case memory < 8192 || memory%4 != 0:
		return g.Invalid("config.memory_mb must be at least 8192 and a multiple of 4.")
	case config.Get("bootDiskSizeGb").Int() < 40:
		return g.Invalid("config.boot_disk_size_gb must be at least 40.")
	case replicas < 0 || replicas > 500:
		return g.Invalid("config.replicas must be between 0 and 500.")
	case limits.Exists() && (low < 1 || high < low):
		return g.Invalid("node_pool_autoscaling.min_replicas must be at least 1 and no more than max_replicas.")
	}
	return cmp.Or(g.CheckTaints(config.Get("taints")), vmwareAPI.checkVersion(cluster, before, after, vmwareVersions))
}

// size leaves a pool below a raised minimum: its autoscaler adds nodes only for pods that need them.
func (VMware) size(settings gjson.Result, nodes int) int {
	replicas := settings.Get("config.replicas").Int()
	limits := settings.Get("nodePoolAutoscaling")
	if !limits.Exists() {
		return int(replicas)
	}
	if nodes == 0 {
		replicas = max(replicas, limits.Get("minReplicas").Int())
	}
	return int(min(replicas, limits.Get("maxReplicas").Int()))
}

func (VMware) progress(op *cloud.Operation) []string {
	metric := func(name string, n int) string {
		return doc.Object("metric", doc.String(name), "intValue", doc.Int64(n))
	}
	state, failed, working := "RUNNING", 0, min(1, op.Total-op.Done)
	switch {
	case op.Abandoned():
		state, failed, working = "FAILED", working, 0
	case op.Over():
		state = "SUCCEEDED"
	}
	var metrics string
	switch {
	case op.Kind.ReplacesNodes():
		busy := "NODES_UPGRADING"
		if op.Stalled() {
			busy = "NODES_DRAINING"
		}
		metrics = doc.List(metric("NODES_TOTAL", op.Total), metric("NODES_UPGRADED", op.Done), metric(busy, working),
			metric("NODES_PENDING_UPGRADE", op.Total-op.Done-working-failed), metric("NODES_FAILED", failed))
	case op.Grow > 0:
		metrics = doc.List(metric("NODES_TOTAL", op.From+op.Grow), metric("NODES_HEALTHY", op.From+op.Done), metric("NODES_FAILED", failed))
	}
	kind := strings.ToUpper(verb(op))
	if op.Kind == cloud.Upgrade || op.Kind == cloud.ClusterWide {
		kind = "UPGRADE"
	}
	started := g.Time(op.Started)
	return []string{
		"apiVersion", `"v1"`, "type", doc.String(kind), "statusMessage", doc.If(op.Stalled(), doc.String(cloud.StallReason)),
		"progress", doc.Object("stages", doc.List(
			doc.Object("stage", `"PREFLIGHT_CHECK"`, "state", `"SUCCEEDED"`, "startTime", started, "endTime", started,
				"metrics", doc.List(metric("PREFLIGHTS_TOTAL", 14), metric("PREFLIGHTS_COMPLETED", 14))),
			doc.Object("stage", `"UPDATE"`, "state", doc.String(state), "startTime", started, "endTime", g.Time(op.Ended), "metrics", metrics))),
	}
}

func (VMware) checkCancel(op *cloud.Operation) error {
	if !op.Kind.ReplacesNodes() {
		return g.Error(http.StatusNotImplemented, "UNIMPLEMENTED", "Cancelling this kind of operation is not supported.")
	}
	return nil
}

func queryVersionConfig(call *rest.Call) (string, error) {
	if name := call.Query.Get("upgradeConfig.clusterName"); name != "" {
		named := func(c *cloud.Cluster) bool {
			return name == clusterName(c) || name == strings.Replace(clusterName(c), c.Project.ID, c.Project.Number, 1)
		}
		if !slices.ContainsFunc(g.Clusters(call, cloud.VMware), named) {
			return "", g.Invalid("upgrade_config.cluster_name %q is not the full resource name of a cluster in this location.", name)
		}
	}
	return doc.Object("versions", doc.ListOf(vmwareVersions, func(version string) string {
		installed := cloud.CompareVersions(version, VMwareVersion) <= 0
		return doc.Object("version", doc.String(version), "isInstalled", doc.If(installed, "true"), "hasDependencies", doc.If(!installed, "true"))
	})), nil
}
