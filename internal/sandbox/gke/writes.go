package gke

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

const (
	maxNodesPerZone = 1000
	gpuTaint        = `{"key":"nvidia.com/gpu","value":"present","effect":"NO_SCHEDULE"}`
)

func planUpdate(pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	var work cloud.Work
	add := func(kind cloud.Kind, edits ...doc.Edit) {
		work.Kind, work.Edits = max(work.Kind, kind), append(work.Edits, edits...)
	}
	for key, value := range body.ForEach {
		switch name := key.Str; {
		case name == "labels" || name == "taints" || name == "tags":
			add(cloud.InPlace, doc.Set("config."+name, value.Get(name).Raw))
		case name == "resourceLabels":
			add(cloud.Replace, doc.Set("config.resourceLabels", withOwnLabel(value.Get("labels").Raw, pool.Get("config.spot").Bool())))
		case name == "kubeletConfig":
			add(cloud.Replace, doc.Set("config.kubeletConfig", completeKubelet(value.Raw)))
		case name == "diskSizeGb" || name == "diskType" || name == "bootDisk":
			add(cloud.Replace, diskEdits(body)...)
		case name == "imageType":
			add(cloud.Replace, doc.Set("config.imageType", doc.String(strings.ToUpper(value.Str))))
		case name == "nodeVersion":
			version, err := resolveVersion(pool.Cluster, value.Str)
			if err != nil {
				return work, err
			}
			add(cloud.Upgrade, doc.Set("version", doc.String(version)))
			work.Eager, work.Soak = true, soak(pool)
		case name == "locations":
			add(cloud.Scale, doc.Set(name, value.Raw))
			work.Eager, work.Type = true, "UPDATE_CLUSTER"
			work.Grow = pool.Nodes*len(value.Array())/max(1, len(pool.Get(name).Array())) - pool.Nodes
		case name == "upgradeSettings":
			strategy := cmp.Or(value.Get("strategy").Raw, pool.Get("upgradeSettings.strategy").Raw)
			add(cloud.Configure, doc.Set(name, doc.Overlay(value.Raw, "strategy", strategy)))
		case name == "nodeNetworkConfig":
			add(cloud.Configure, doc.Leaves("networkConfig", value)...)
		case nodeSettings[name] != nil:
			add(cloud.Replace, doc.Set("config."+name, value.Raw))
		case poolSettings[name] != nil:
			add(cloud.Configure, doc.Set(name, value.Raw))
		}
	}
	if len(work.Edits) == 0 {
		return work, google.Invalid("At least one of ['node_version', 'image_type', 'locations', 'upgrade_settings', 'kubelet_config', " +
			"'tags', 'taints', 'labels', 'resource_labels', 'machine_type', 'disk_type', 'disk_size_gb'] must be specified.")
	}
	return work, checkEdits(pool, work.Edits)
}

// diskEdits keeps the disk's two spellings in step. Its size is a number in one and a string in the other.
func diskEdits(source gjson.Result) []doc.Edit {
	edits := doc.Leaves("config.bootDisk", source.Get("bootDisk"))
	if size := int(cmp.Or(source.Get("diskSizeGb").Int(), source.Get("bootDisk.sizeGb").Int())); size != 0 {
		edits = append(edits, doc.Set("config.diskSizeGb", doc.Int(size)), doc.Set("config.bootDisk.sizeGb", doc.Int64(size)))
	}
	if kind := cmp.Or(source.Get("diskType").Raw, source.Get("bootDisk.diskType").Raw); kind != "" {
		edits = append(edits, doc.Set("config.diskType", kind), doc.Set("config.bootDisk.diskType", kind))
	}
	return edits
}

func withOwnLabel(labels string, spot bool) string {
	return doc.Overlay(cmp.Or(labels, "{}"), modelLabel, provisioningModel(spot))
}

// completeKubelet adds what the server fills in.
func completeKubelet(config string) string {
	const reserved = "reservedResourcesConfig."
	return doc.Apply(cmp.Or(config, defaultKubelet),
		doc.Set("maxParallelImagePulls", cmp.Or(gjson.Get(config, "maxParallelImagePulls").Raw, "2")),
		doc.Set(reserved+"effectiveCpuReservedMillicore", gjson.Get(config, reserved+"cpuReservedMillicore").Raw),
		doc.Set(reserved+"effectiveMemoryReservedMib", gjson.Get(config, reserved+"memoryReservedMib").Raw))
}

func planSize(pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	perZone := int(body.Get("nodeCount").Int())
	if perZone < 0 || perZone > maxNodesPerZone {
		return cloud.Work{}, google.Invalid("node_count must be between 0 and %d.", maxNodesPerZone)
	}
	return Dialect{}.Resize(pool, perZone*len(pool.Get("locations").Array())), nil
}

// planAutoscaling leaves the size alone, even outside the new limits, as GKE may.
func planAutoscaling(pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	return replaceWhole(pool, body, "autoscaling", "UPDATE_CLUSTER")
}

func planManagement(pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	return replaceWhole(pool, body, "management", "SET_NODE_POOL_MANAGEMENT")
}

func replaceWhole(pool *cloud.Pool, body gjson.Result, field, operationType string) (cloud.Work, error) {
	if !body.Get(field).Exists() {
		return cloud.Work{}, google.Invalid("%s must be specified.", field)
	}
	edits := []doc.Edit{doc.Set(field, body.Get(field).Raw)}
	return cloud.Work{Type: operationType, Edits: edits}, checkEdits(pool, edits)
}

func planDelete(pool *cloud.Pool, _ gjson.Result) (cloud.Work, error) {
	return cloud.Work{Kind: cloud.Delete, Grow: -pool.Nodes}, nil
}

func planRollback(pool *cloud.Pool, _ gjson.Result) (cloud.Work, error) {
	if last := pool.Last; last != nil && last.Kind.ReplacesNodes() && last.Abandoned() {
		return last.Reversal(), nil
	}
	return cloud.Work{}, google.Precondition("Node pool %q has no cancelled or failed upgrade to roll back.", pool.Name)
}

func createPool(call *rest.Call) (string, error) {
	cluster, err := standardCluster(call)
	if err != nil {
		return "", err
	}
	body, err := createRequest.Read(call)
	if err != nil {
		return "", err
	}
	wanted := body.Get("nodePool")
	name := wanted.Get("name").Str
	if err := cmp.Or(google.CheckPoolName(name), google.CheckIdle(cluster.Active)); err != nil {
		return "", err
	}
	if call.Pool = cluster.Pool(name); call.Pool != nil {
		return "", google.Exists(strings.TrimPrefix(call.Path, "/v1/") + "/" + name)
	}
	version, err := resolveVersion(cluster, cmp.Or(wanted.Get("version").Str, "-"))
	if err != nil {
		return "", err
	}
	settings := gjson.Parse(withDefaults(cluster, wanted, version))
	perZone := int(settings.Get("initialNodeCount").Int())
	if perZone < 0 || perZone > maxNodesPerZone {
		return "", google.Invalid("initial_node_count must be between 0 and %d.", maxNodesPerZone)
	}
	if err := check(cluster, settings, func(string) bool { return true }); err != nil {
		return "", err
	}
	return operationJSON(call.Create(cluster, name, settings.Raw, perZone*len(settings.Get("locations").Array())), call.World.Now), nil
}

func withDefaults(cluster *cloud.Cluster, wanted gjson.Result, version string) string {
	config := wanted.Get("config")
	edits := []doc.Edit{doc.Set("config.tags", ""), doc.Set("config.serviceAccount", `"default"`)}
	for key, value := range wanted.ForEach {
		switch key.Str {
		case "config", "version":
		case "networkConfig", "maxPodsConstraint":
			edits = append(edits, doc.Leaves(key.Str, value)...)
		default:
			edits = append(edits, doc.Set(gjson.Escape(key.Str), value.Raw))
		}
	}
	for key, value := range config.ForEach {
		if key.Str != "bootDisk" {
			edits = append(edits, doc.Set("config."+gjson.Escape(key.Str), value.Raw))
		}
	}
	edits = append(edits, diskEdits(config)...)
	edits = append(edits,
		doc.Set("config.imageType", doc.String(strings.ToUpper(cmp.Or(config.Get("imageType").Str, imageTypes[0])))),
		doc.Set("config.kubeletConfig", completeKubelet(config.Get("kubeletConfig").Raw)),
		doc.Set("config.resourceLabels", withOwnLabel(config.Get("resourceLabels").Raw, config.Get("spot").Bool())))
	if config.Get("accelerators").Exists() {
		// GKE appends this taint itself, so a request that declares it ends up with two.
		edits = append(edits, doc.Set("config.taints", cmp.Or(config.Get("taints").Raw, "[]")), doc.Set("config.taints.-1", gpuTaint))
	}
	return doc.Apply(Dialect{}.Build(cluster, cloud.Template{Machine: "e2-medium", Version: version}), edits...)
}
