package model

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// bookkeeping says which parts of a provider's JSON are not settings. Whatever it does not name is one,
// so that a field which the provider adds tomorrow is copied and compared.
type bookkeeping struct {
	// tree holds the paths of identities, times, status, and what the table's computed rows stand for.
	tree *pathNode
	// dropDerived removes from a pool's unlisted JSON what follows from its other settings.
	dropDerived func(unlisted, pool string) string
	// repeats are paths that restate a row of the table. They are copied, but not shown a second time.
	repeats []string
	// identities are keys of the table that hold the pool's own name or ID.
	identities []string
}

var bookkeepingOf = map[string]bookkeeping{
	"ack": {
		tree: pathTree("status", "request_id", "RequestId",
			"nodepool_info.nodepool_id", "nodepool_info.name", "nodepool_info.created", "nodepool_info.updated",
			"nodepool_info.is_default", "nodepool_info.region_id",
			"scaling_group.scaling_group_id", "scaling_group.ram_policy", "scaling_group.desired_size",
			"auto_scaling.enable", "auto_scaling.min_instances", "auto_scaling.max_instances"),
		dropDerived: dropDerivedACK,
		repeats:     []string{"management.upgrade_config.auto_upgrade"},
		identities:  []string{"labels.alibabacloud.com/nodepool-id", "tags.ack.alibabacloud.com/nodepool-id"},
	},
	"gke": {
		tree: pathTree("name", "selfLink", "etag", "status", "statusMessage", "conditions", "instanceGroupUrls",
			"podIpv4CidrSize", "updateInfo", "kubeletCertInfo", "management.upgradeOptions",
			"maintenancePolicy.exclusionUntilEndOfSupport.startTime",
			"maintenancePolicy.exclusionUntilEndOfSupport.endTime",
			"autoscaling.enabled", "autoscaling.minNodeCount", "autoscaling.maxNodeCount",
			"autoscaling.totalMinNodeCount", "autoscaling.totalMaxNodeCount",
			"config.effectiveCgroupMode", "config.bootDisk.diskType", "config.bootDisk.sizeGb",
			"config.kubeletConfig.reservedResourcesConfig.effectiveCpuReservedMillicore",
			"config.kubeletConfig.reservedResourcesConfig.effectiveMemoryReservedMib",
			"networkConfig.podIpv4RangeUtilization", "networkConfig.networkTierConfig"),
		dropDerived: dropDerivedGKE,
	},
	"gke-aws": {
		tree: pathTree("name", "uid", "etag", "createTime", "updateTime", "state", "reconciling", "errors",
			"autoscaling.minNodeCount", "autoscaling.maxNodeCount"),
		dropDerived: nothingDerived,
	},
	"gke-vmware": {
		tree: pathTree("name", "uid", "etag", "createTime", "updateTime", "deleteTime", "state", "reconciling",
			"status", "validationCheck", "nodePoolAutoscaling.minReplicas", "nodePoolAutoscaling.maxReplicas"),
		dropDerived: nothingDerived,
		identities:  []string{"displayName"},
	},
}

func pathTree(paths ...string) *pathNode {
	tree := &pathNode{}
	for _, path := range paths {
		tree.add(strings.Split(path, "."), &Setting{})
	}
	return tree
}

// IsIdentity reports whether a key holds the pool's own name or ID, in which any two pools differ.
func (s *Schema) IsIdentity(key string) bool {
	return slices.Contains(bookkeepingOf[s.Provider].identities, key)
}

// IsProjectNumber reports whether a scope names a Google project by its number, as Google's own replies may.
func IsProjectNumber(scope string) bool {
	return scope != "" && strings.Trim(scope, "0123456789") == ""
}

// WithoutBookkeeping is a pool's JSON without its identity, its status, and what the table's computed rows stand for.
func (s *Schema) WithoutBookkeeping(raw string) string {
	var paths []string
	var walk func(path string, node *pathNode)
	walk = func(path string, node *pathNode) {
		if node.endsPath() && gjson.Get(raw, path).Exists() {
			paths = append(paths, path)
		}
		for name, child := range node.children {
			walk(joinPath(path, name), child)
		}
	}
	walk("", bookkeepingOf[s.Provider].tree)
	for _, path := range paths {
		raw = prune(raw, path)
	}
	return raw
}

func nothingDerived(unlisted, _ string) string { return unlisted }

func dropDerivedGKE(unlisted, pool string) string {
	// The block is the pod range's, unless the pool asks for a new range.
	if !gjson.Get(unlisted, "networkConfig.createPodRange").Bool() {
		unlisted = prune(unlisted, "networkConfig.podIpv4CidrBlock")
	}
	if HasStockImage(pool) {
		unlisted = prune(unlisted, "config.nodeImageConfig")
	}
	return unlisted
}

// stockImageProjects hold the images that GKE picks by itself.
var stockImageProjects = []string{
	"gke-node-images", "gke-ubuntu-node-images", "ubuntu-os-gke-cloud", "gke-windows-node-images",
}

// HasStockImage reports whether a GKE pool's nodeImageConfig only tells which image GKE picked for its version.
func HasStockImage(pool string) bool {
	project := gjson.Get(pool, "config.nodeImageConfig.imageProject").Str
	return slices.Contains(stockImageProjects, project) && !IsCustomImageType(gjson.Get(pool, "config.imageType").Str)
}

// IsCustomImageType reports whether a GKE image type is one for an image that the operator supplies.
func IsCustomImageType(imageType string) bool {
	return strings.EqualFold(imageType, "CUSTOM") || strings.EqualFold(imageType, "CUSTOM_CONTAINERD")
}

func dropDerivedACK(unlisted, pool string) string {
	if gjson.Get(pool, "scaling_group.security_group_ids.0").Exists() {
		unlisted = prune(unlisted, "scaling_group.security_group_id")
	}
	return WithoutKubeletVersion(unlisted)
}

// WithoutKubeletVersion takes the version, which is a row of the table, out of an ACK pool's node_components.
func WithoutKubeletVersion(pool string) string {
	var components []string
	for _, component := range gjson.Get(pool, "node_components").Array() {
		if component.Get("name").Str != "kubelet" {
			components = append(components, component.Raw)
			continue
		}
		if rest := Drop(component.Raw, "name", "version"); HoldsValue(gjson.Parse(rest)) {
			components = append(components, Drop(component.Raw, "version"))
		}
	}
	if len(components) == 0 {
		return Drop(pool, "node_components")
	}
	return Put(pool, "node_components", "["+strings.Join(components, ",")+"]")
}

// HoldsValue reports whether JSON has anything in it but nulls and empty strings, lists and objects.
func HoldsValue(value gjson.Result) bool {
	if value.Type != gjson.JSON {
		return value.String() != ""
	}
	for _, member := range value.ForEach {
		if HoldsValue(member) {
			return true
		}
	}
	return false
}
