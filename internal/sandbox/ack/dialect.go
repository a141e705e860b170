// Package ack stands in for Alibaba Cloud's Container Service API, and for the ECS, VPC and STS calls that go with it.
package ack

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
)

// Dialect writes ACK's JSON.
type Dialect struct{}

// The versions that clusters and pools run.
const (
	Version133 = "1.33.3-aliyun.1"
	Version132 = "1.32.7-aliyun.1"
	Version130 = "1.30.7-aliyun.1"
	version134 = "1.34.1-aliyun.1"
)

const (
	image          = "aliyun_3_x64_20G_container_optimized_alibase_20260316.vhd"
	runtimeVersion = "2.1.5"
	desiredSize    = "scaling_group.desired_size"
	kubeletPath    = "node_config.kubelet_configuration"
)

var beijing = time.FixedZone("CST", 8*60*60)

func timestamp(t time.Time) string { return doc.String(t.In(beijing).Format(time.RFC3339)) }

// Provider is cloud.ACK.
func (Dialect) Provider() cloud.Provider { return cloud.ACK }

// OperationID names a task.
func (Dialect) OperationID(seed cloud.Seed, _ time.Time) string { return "T-" + seed.Hex(24) }

// vswitches are the cluster's, one in each of zoneLetters. Pools start with the first two.
func vswitches(c *cloud.Cluster) []string {
	return []string{"vsw-" + c.Seed.Child(1).Hex(21), "vsw-" + c.Seed.Child(2).Hex(21), "vsw-" + c.Seed.Child(5).Hex(21)}
}

func securityGroup(c *cloud.Cluster) string { return doc.String("sg-" + c.Seed.Child(3).Hex(20)) }

// DescribeCluster writes the cluster without its state and size.
func (Dialect) DescribeCluster(c *cloud.Cluster) {
	c.ID = "c" + c.Seed.Hex(32)
	// Terway clusters have a mask too, which means nothing there.
	network, mask := "terway-eniip", `"25"`
	if c.Flannel {
		network, mask = "Flannel", `"26"`
	}
	metadata := doc.Object("Addons", doc.List(doc.Object("name", doc.String(strings.ToLower(network))), `{"name":"csi-plugin"}`, `{"name":"coredns"}`),
		"Capabilities", doc.Object("Network", doc.String(network), "NodeCIDRMask", mask))
	c.JSON = doc.Object(
		"cluster_id", doc.String(c.ID), "name", doc.String(c.Name), "region_id", doc.String(c.Location), "zone_id", doc.String(c.Location+"-h"),
		"cluster_type", `"ManagedKubernetes"`, "cluster_spec", `"ack.pro.small"`, "profile", `"Default"`,
		"init_version", doc.String(Version130), "current_version", doc.String(c.Version), "next_version", doc.String(version134),
		"created", `"2024-11-19T10:12:48+08:00"`, "updated", `"2026-06-03T02:30:11+08:00"`, "deletion_protection", "true",
		"master_url", doc.String(`{"api_server_endpoint":"","intranet_api_server_endpoint":"https://`+c.Endpoint()+`"}`), "meta_data", doc.String(metadata),
		"network_mode", `"vpc"`, "proxy_mode", `"ipvs"`, "private_zone", "false", "service_cidr", `"172.16.0.0/16"`,
		"node_cidr_mask", doc.If(c.Flannel, mask), "subnet_cidr", doc.If(c.Flannel, `"10.120.0.0/16"`), "parameters", doc.Object("Network", doc.String(network)),
		"resource_group_id", `"rg-acfm2k7platform"`, "security_group_id", securityGroup(c), "vpc_id", doc.String("vpc-"+c.Seed.Child(4).Hex(21)),
		"vswitch_id", doc.String(strings.Join(vswitches(c), ",")), "vswitch_ids", doc.Strings(vswitches(c)...), "tags", pairs(c.Labels),
		"worker_ram_role_name", doc.String("KubernetesWorkerRole-"+c.Seed.UUID()),
		"maintenance_window", `{"enable":true,"maintenance_time":"02:00:00Z","duration":"4h","weekly_period":"Tuesday"}`)
}

func clusterJSON(c *cloud.Cluster) string {
	state, size := `"running"`, 0
	if c.Active != nil {
		state = `"updating"`
	}
	for _, pool := range c.Pools {
		size += pool.Nodes
	}
	return doc.With(c.JSON, "state", state, "size", doc.Int(size))
}

// clusterRow is a cluster as the listings give it, without what only the detail call has.
func clusterRow(c *cloud.Cluster) string {
	return doc.Apply(clusterJSON(c), doc.Set("node_cidr_mask", ""), doc.Set("parameters", ""))
}

func pairs(entries map[string]string) string {
	return doc.ListOf(slices.Sorted(maps.Keys(entries)), func(key string) string {
		return doc.Object("key", doc.String(key), "value", doc.String(entries[key]))
	})
}

func components(version string) string {
	return doc.List(doc.Object("name", `"kubelet"`, "version", doc.String(version)))
}

// Build returns a pool with the defaults that ACK fills in. Unlike Google, ACK writes its zeros out.
func (Dialect) Build(c *cloud.Cluster, t cloud.Template) string {
	spot := `"NoSpot"`
	if t.Spot {
		spot = `"SpotAsPriceGo"`
	}
	taints := doc.ListOf(t.Taints, func(taint cloud.Taint) string {
		return doc.Object("key", doc.String(taint.Key), "value", doc.String(taint.Value), "effect", `"NoSchedule"`)
	})
	return doc.Object(
		"nodepool_info", doc.Object("name", doc.String(t.Name), "type", `"ess"`, "is_default", doc.Bool(t.Name == "default-nodepool"),
			"region_id", doc.String(c.Location), "resource_group_id", `"rg-acfm2k7platform"`),
		"auto_scaling", doc.Object("enable", doc.Bool(t.Max > 0), "min_instances", doc.Int(t.Min), "max_instances", doc.Int(t.Max), "type", `"cpu"`,
			"is_bond_eip", "false", "eip_bandwidth", "0", "eip_internet_charge_type", `""`),
		"kubernetes_config", doc.Object("labels", pairs(t.Labels), "taints", taints, "runtime", `"containerd"`, "runtime_version", doc.String(runtimeVersion),
			"cpu_policy", `"none"`, "cms_enabled", "false", "unschedulable", "false", "node_name_mode", `"nodeip"`, "user_data", `""`, "pre_user_data", `""`),
		"scaling_group", doc.Object("desired_size", doc.If(t.Max == 0, doc.Int(t.Nodes)), "instance_types", doc.Strings(strings.Split(t.Machine, ",")...),
			"vswitch_ids", doc.Strings(vswitches(c)[:2]...), "instance_charge_type", `"PostPaid"`, "period", "0", "period_unit", `""`, "auto_renew", "false",
			"auto_renew_period", "0", "spot_strategy", spot, "spot_price_limit", "[]", "multi_az_policy", `"BALANCE"`, "scaling_policy", `"release"`,
			"image_id", doc.String(image), "image_type", `"AliyunLinux3ContainerOptimized"`, "platform", `"AliyunLinux"`,
			"system_disk_category", `"cloud_essd"`, "system_disk_size", "120", "system_disk_performance_level", `"PL1"`, "system_disk_encrypted", "false",
			"data_disks", "[]", "rds_instances", "[]", "tags", `[{"key":"cost-centre","value":"platform"}]`, "key_pair", `"platform-ops"`, "login_password", `""`,
			"security_group_id", securityGroup(c), "security_group_ids", doc.List(securityGroup(c)), "deploymentset_id", `""`,
			"internet_charge_type", `""`, "internet_max_bandwidth_out", "0", "ram_policy", doc.String("KubernetesWorkerRole-"+c.Seed.UUID())),
		"management", `{"enable":true,"auto_repair":true,"auto_repair_policy":{"restart_node":true},"auto_upgrade":false,`+
			`"auto_upgrade_policy":{"auto_upgrade_kubelet":false},"auto_vul_fix":true,"auto_vul_fix_policy":{"restart_node":false,"vul_level":"asap"},`+
			`"upgrade_config":{"auto_upgrade":false,"surge":0,"surge_percentage":0,"max_unavailable":1}}`,
		"node_config", doc.Object("kubelet_configuration", cmp.Or(t.Kubelet, "{}")), "node_components", components(cmp.Or(t.Version, c.Version)),
		"tee_config", `{"tee_enable":false}`, "auto_mode", `{"enable":false}`)
}

// Render writes the pool's ID, state and counts. The pool's name follows its JSON, as ACK names can change.
func (Dialect) Render(p *cloud.Pool) {
	if gotMoreAddresses(p) {
		p.Condition = cloud.Condition{}
	}
	info := p.Get("nodepool_info")
	p.ID, p.Name = "np"+p.Seed.Hex(32), info.Get("name").Str
	out, failed := p.OutOfService(), failedNodes(p)
	joining, leaving := min(1, max(0, p.Target()-p.Nodes)), min(1, max(0, p.Nodes-p.Target()))
	serving := doc.Int(max(0, p.Nodes-out-leaving))
	var conditions string
	if p.Cause != "" {
		conditions = doc.List(doc.Object("type", `"NodesReady"`, "status", `"False"`, "reason", `"NodeFailed"`,
			"message", doc.String(p.Cause), "last_transition_time", timestamp(p.Updated)))
	}
	p.JSON = doc.Overlay(p.JSON,
		"nodepool_info", doc.Overlay(info.Raw, "nodepool_id", doc.String(p.ID),
			"created", doc.String(p.Created.In(beijing).Format(time.RFC3339Nano)), "updated", timestamp(p.Updated)),
		"status", doc.Object("state", doc.String(state(p)), "total_nodes", doc.Int(p.Nodes+joining), "healthy_nodes", serving, "serving_nodes", serving,
			"initial_nodes", doc.Int(joining), "removing_nodes", doc.Int(leaving), "offline_nodes", doc.Int(out-failed), "failed_nodes", doc.Int(failed),
			"conditions", conditions))
}

// gotMoreAddresses reports whether a pool that had run out of addresses has just been given another vSwitch.
func gotMoreAddresses(p *cloud.Pool) bool {
	const path = "scaling_group.vswitch_ids"
	if !strings.Contains(p.Cause, "IpNotEnough") || p.Last == nil || p.Last.Outcome != cloud.Succeeded {
		return false
	}
	before := doc.Texts(gjson.Get(doc.Apply(p.JSON, p.Last.Undo...), path))
	return slices.ContainsFunc(doc.Texts(p.Get(path)), func(id string) bool { return !slices.Contains(before, id) })
}

// failedNodes counts the unready nodes that ACK has given up on. Others are merely offline.
func failedNodes(p *cloud.Pool) int {
	if p.Cause == "" {
		return 0
	}
	return min(p.Unready, p.Nodes)
}

func state(p *cloud.Pool) string {
	switch op := p.Active; {
	case op == nil && p.Health == cloud.Broken:
		return "failed"
	case op == nil:
		return cmp.Or(p.Word, "active")
	case op.Kind == cloud.Create:
		return "initial"
	case op.Kind == cloud.Delete:
		return "deleting"
	case op.Grow > 0:
		return "scaling"
	case op.Grow < 0:
		return "removing"
	}
	return "updating"
}

// Adopt follows a new name or size.
func (d Dialect) Adopt(p *cloud.Pool, before string) {
	if size := p.Get(desiredSize); size.Exists() && size.Raw != gjson.Get(before, desiredSize).Raw {
		p.Nodes = int(size.Int())
		d.Render(p)
	}
	p.Name = p.Get("nodepool_info.name").Str
	p.JSON = doc.Apply(p.JSON, doc.Set("nodepool_info.updated", timestamp(p.Updated)))
}

// Resize sets the desired size, which an autoscaled pool does not have.
func (Dialect) Resize(p *cloud.Pool, nodes int) cloud.Work {
	work := cloud.Work{Kind: cloud.Scale, Grow: nodes - p.Nodes, Eager: true}
	if !p.Get("auto_scaling.enable").Bool() {
		work.Edits = []doc.Edit{doc.Set(desiredSize, doc.Int(nodes))}
	}
	return work
}

// Upgrade moves the kubelet to the cluster's version.
func (Dialect) Upgrade(p *cloud.Pool) cloud.Work {
	edit := doc.Set("node_components", components(p.Cluster.Version))
	for i, component := range p.Get("node_components").Array() {
		if component.Get("name").Str == "kubelet" {
			edit = doc.Set("node_components."+doc.Int(i)+".version", doc.String(p.Cluster.Version))
		}
	}
	return cloud.Work{Kind: cloud.Upgrade, Edits: []doc.Edit{edit}}
}
