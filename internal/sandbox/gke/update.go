package gke

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
)

// strategyFields are the changes that follow a pool's blue-green setting. All others roll by surge.
var strategyFields = []string{
	"nodeVersion", "imageType", "machineType", "diskType", "diskSizeGb", "bootDisk", "storagePools",
}

func planUpdate(pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	var work cloud.Work
	configuresSystem := body.Get("kubeletConfig").Exists() || body.Get("linuxNodeConfig").Exists()
	if configuresSystem && runsWindows(gjson.Parse(pool.JSON)) {
		return work, google.Invalid("Node system configuration is not supported on Windows Server nodes.")
	}
	for key := range body.ForEach {
		part, err := updateField(pool, body, key.Str)
		if err != nil {
			return work, err
		}
		if len(part.Edits) > 0 && key.Str != "nodeVersion" && pool.Get("autopilotConfig.enabled").Bool() {
			return work, errAutopilotManaged
		}
		work.Kind = max(work.Kind, part.Kind)
		work.Type = cmp.Or(work.Type, part.Type)
		work.Edits = append(work.Edits, part.Edits...)
		work.Eager = work.Eager || part.Eager
		work.Grow += part.Grow
		if slices.Contains(strategyFields, key.Str) {
			work.Soak = soak(pool)
		}
	}
	if len(work.Edits) == 0 {
		return work, google.Invalid("At least one of ['node_version', 'image_type', 'locations', 'upgrade_settings', " +
			"'kubelet_config', 'tags', 'taints', 'labels', 'resource_labels', 'machine_type', 'disk_type', " +
			"'disk_size_gb'] must be specified.")
	}
	return work, checkEdits(pool, work.Edits)
}

var errAutopilotManaged = google.Invalid("Autopilot-managed node pools can only be upgraded.")

func change(kind cloud.Kind, edits ...doc.Edit) cloud.Work {
	return cloud.Work{Kind: kind, Edits: edits}
}

// updateField is the work that one field of an update asks for.
func updateField(pool *cloud.Pool, body gjson.Result, name string) (cloud.Work, error) {
	value := body.Get(gjson.Escape(name))
	var work cloud.Work
	switch name {
	case "labels", "taints", "tags":
		work = change(cloud.InPlace, doc.Set("config."+name, value.Get(name).Raw))
	case "resourceManagerTags", "taintConfig":
		work = change(cloud.InPlace, doc.Set("config."+name, value.Raw))
	case "resourceLabels":
		labels := withOwnLabel(value.Get("labels").Raw, pool.Get("config.spot").Bool())
		work = change(cloud.Replace, doc.Set("config.resourceLabels", labels))
	case "kubeletConfig":
		work = change(cloud.Replace, doc.Set("config.kubeletConfig", completeKubelet(value.Raw)))
	case "diskSizeGb", "diskType", "bootDisk":
		work = change(cloud.Replace, diskUpdate(pool, body)...)
	case "imageType":
		work = change(cloud.Replace, imageEdits(pool, body)...)
	case "confidentialNodes":
		// gcloud sends a type alone to make nodes confidential.
		isOn := value.Get("enabled").Bool() || value.Get("confidentialInstanceType").Exists()
		work = change(cloud.Replace, doc.Set("config."+name, doc.Overlay(value.Raw, "enabled", doc.If(isOn, "true"))))
	case "consolidationDelay":
		work = change(cloud.Configure, doc.Set("config."+name, doc.If(value.Str != "0s", value.Raw)))
	case "maxRunDuration":
		work = change(cloud.Replace, doc.Set("config."+name, doc.If(value.Str != "0s", value.Raw)))
	case "nodeVersion":
		version, err := resolveVersion(pool.Cluster, value.Str)
		if err != nil {
			return work, err
		}
		work = change(cloud.Upgrade, doc.Set("version", doc.String(version)))
		work.Eager = true
	case "locations":
		work = cloud.Work{Kind: cloud.Scale, Type: "UPDATE_CLUSTER", Eager: true, Edits: []doc.Edit{doc.Set(name, value.Raw)}}
		work.Grow = pool.Nodes*len(value.Array())/max(1, len(pool.Get(name).Array())) - pool.Nodes
	case "upgradeSettings":
		work = change(cloud.Configure, doc.Set(name, completeUpgradeSettings(pool, value)))
	case "nodeNetworkConfig":
		work.Kind = cloud.Replace
		for key, member := range value.ForEach {
			work.Edits = append(work.Edits, doc.Set("networkConfig."+gjson.Escape(key.Str), member.Raw))
		}
	default:
		if nodeSettings[name] != nil {
			work = change(cloud.Replace, doc.Set("config."+name, value.Raw))
		} else if poolSettings[name] != nil {
			work = change(cloud.Configure, doc.Set(name, value.Raw))
		}
	}
	return work, nil
}

// completeUpgradeSettings keeps only the settings of the chosen strategy, as recorded pools show.
func completeUpgradeSettings(pool *cloud.Pool, wanted gjson.Result) string {
	strategy := cmp.Or(wanted.Get("strategy").Str, pool.Get("upgradeSettings.strategy").Str, "SURGE")
	settings := doc.Overlay(wanted.Raw, "strategy", doc.String(strategy))
	if strategy != "BLUE_GREEN" {
		return doc.Overlay(settings, "blueGreenSettings", "")
	}
	settings = doc.Overlay(settings, "maxSurge", "", "maxUnavailable", "")
	const soakPath = "blueGreenSettings.nodePoolSoakDuration"
	return doc.Apply(settings, doc.Set(soakPath, cmp.Or(wanted.Get(soakPath).Raw, `"3600s"`)))
}

// diskUpdate replaces a disk's performance when the request describes the disk, or gives it another type.
func diskUpdate(pool *cloud.Pool, body gjson.Result) []doc.Edit {
	var edits []doc.Edit
	changesType := body.Get("diskType").Exists() && body.Get("diskType").Str != pool.Get("config.diskType").Str
	if changesType || body.Get("bootDisk").Exists() {
		edits = []doc.Edit{doc.Set("config.bootDisk.provisionedIops", ""), doc.Set("config.bootDisk.provisionedThroughput", "")}
	}
	return append(edits, diskEdits(body)...)
}

func imageEdits(pool *cloud.Pool, body gjson.Result) []doc.Edit {
	image := stockImage(pool.Get("version").Str)
	if body.Get("image").Exists() {
		image = doc.Object("image", body.Get("image").Raw, "imageProject", body.Get("imageProject").Raw)
	}
	return []doc.Edit{
		doc.Set("config.imageType", doc.String(strings.ToUpper(body.Get("imageType").Str))),
		doc.Set("config.nodeImageConfig", image),
	}
}

func stockImage(version string) string {
	name := "gke-" + strings.ReplaceAll(version, ".", "") + "-cos-125-19216-395-7-c-pre"
	return doc.Object("image", doc.String(name), "imageProject", `"gke-node-images"`)
}
