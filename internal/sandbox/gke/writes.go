package gke

import (
	"cmp"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
)

const maxNodesPerZone = 1000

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
	if isMultiHostSlice(pool) {
		return cloud.Work{}, google.Invalid("A multi-host TPU slice node pool cannot be resized.")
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
