package gke

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

var bookkeeping = settings.Bookkeeping{
	Paths: []string{
		"name", "selfLink", "etag", "status", "statusMessage", "conditions", "instanceGroupUrls",
		"podIpv4CidrSize", "updateInfo", "kubeletCertInfo", "management.upgradeOptions",
		"maintenancePolicy.exclusionUntilEndOfSupport.startTime",
		"maintenancePolicy.exclusionUntilEndOfSupport.endTime",
		"autoscaling.enabled", "autoscaling.minNodeCount", "autoscaling.maxNodeCount",
		"autoscaling.totalMinNodeCount", "autoscaling.totalMaxNodeCount",
		"config.effectiveCgroupMode", "config.bootDisk.diskType", "config.bootDisk.sizeGb",
		"config.kubeletConfig.reservedResourcesConfig.effectiveCpuReservedMillicore",
		"config.kubeletConfig.reservedResourcesConfig.effectiveMemoryReservedMib",
		"networkConfig.podIpv4RangeUtilization", "networkConfig.networkTierConfig",
	},
	DropDerived: dropDerived,
}

func dropDerived(unlisted, pool string) string {
	// The block is the pod range's, unless the pool asks for a new range.
	if !gjson.Get(unlisted, "networkConfig.createPodRange").Bool() {
		unlisted = rawjson.Prune(unlisted, "networkConfig.podIpv4CidrBlock")
	}
	if hasStockImage(pool) {
		unlisted = rawjson.Prune(unlisted, "config.nodeImageConfig")
	}
	return unlisted
}

// stockImageProjects hold the images that GKE picks by itself.
var stockImageProjects = []string{
	"gke-node-images", "gke-ubuntu-node-images", "ubuntu-os-gke-cloud", "gke-windows-node-images",
}

// hasStockImage reports whether a GKE pool's nodeImageConfig only tells which image GKE picked for its version.
func hasStockImage(pool string) bool {
	return isStockImage(gjson.Get(pool, imagePath+".imageProject").Str, gjson.Get(pool, "config.imageType").Str)
}

func isStockImage(project, imageType string) bool {
	return slices.Contains(stockImageProjects, project) && !isCustomImageType(imageType)
}

// withoutStockImage drops, in place, an image that follows from the pool's version and is no setting.
func withoutStockImage(values settings.Values) settings.Values {
	if !isStockImage(values.Get(keyImageProject).Text, values.Get(keyImageType).Text) {
		return values
	}
	return slices.DeleteFunc(values, func(entry *settings.Entry) bool {
		return entry.Key == keyImage || entry.Key == keyImageProject
	})
}

// isCustomImageType reports whether a GKE image type is one for an image that the operator supplies.
func isCustomImageType(imageType string) bool {
	return slices.Contains(customImageTypes, strings.ToUpper(imageType))
}

var customImageTypes = []string{"CUSTOM", "CUSTOM_CONTAINERD"}
