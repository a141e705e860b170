package ack

import (
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

var bookkeeping = settings.Bookkeeping{
	Paths: []string{
		"status", "request_id", "RequestId",
		"nodepool_info.nodepool_id", "nodepool_info.name", "nodepool_info.created", "nodepool_info.updated",
		"nodepool_info.is_default", "nodepool_info.region_id",
		"scaling_group.scaling_group_id", "scaling_group.ram_policy", "scaling_group.desired_size",
		"auto_scaling.enable", "auto_scaling.min_instances", "auto_scaling.max_instances",
	},
	DropDerived: dropDerived,
	Repeats:     []string{legacyUpgradePath},
	Identities: []string{
		settings.KeyName, "labels.alibabacloud.com/nodepool-id", "tags.ack.alibabacloud.com/nodepool-id",
	},
}

func dropDerived(unlisted, pool string) string {
	if gjson.Get(pool, "scaling_group.security_group_ids.0").Exists() {
		unlisted = rawjson.Prune(unlisted, "scaling_group.security_group_id")
	}
	return withoutKubeletVersion(unlisted)
}

// withoutKubeletVersion takes the version, which is a row of the table, out of an ACK pool's node_components.
func withoutKubeletVersion(pool string) string {
	var components []string
	for _, component := range gjson.Get(pool, "node_components").Array() {
		if component.Get("name").Str != "kubelet" {
			components = append(components, component.Raw)
			continue
		}
		rest := rawjson.Drop(component.Raw, "name", "version")
		if rawjson.HoldsValue(gjson.Parse(rest)) {
			components = append(components, rawjson.Drop(component.Raw, "version"))
		}
	}
	if len(components) == 0 {
		return rawjson.Drop(pool, "node_components")
	}
	return rawjson.Put(pool, "node_components", "["+strings.Join(components, ",")+"]")
}
