package ack

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/providers/wire"
)

var poolName = regexp.MustCompile(`^[\p{L}\d][-\p{L}\d]*$`)

// Template drops what is output-only, what ACK added itself, and secrets that ACK returns masked.
func (*Provider) Template(pool *model.Pool, _ *model.Cluster) string {
	raw := model.Drop(pool.Raw.JSON(), "status", "node_components", "nodepool_info.nodepool_id", "nodepool_info.name", "nodepool_info.created",
		"nodepool_info.updated", "nodepool_info.is_default", "nodepool_info.region_id", "scaling_group.scaling_group_id", "scaling_group.ram_policy",
		"scaling_group.login_password", "scaling_group.desired_size", "auto_scaling.enable", "auto_scaling.min_instances", "auto_scaling.max_instances")
	for _, path := range schema.Secrets {
		if _, err := base64.StdEncoding.DecodeString(gjson.Get(raw, path).Str); err != nil {
			raw = model.Drop(raw, path)
		}
	}
	// Replies spell out what was never set, and ACK may reject such values in a request.
	for _, object := range []string{"scaling_group", "auto_scaling", "kubernetes_config"} {
		for name, value := range gjson.Get(raw, object).ForEach {
			if value.Raw == `""` || value.Raw == "[]" || value.Raw == "null" || value.Raw == "0" && !strings.HasPrefix(name.Str, "on_demand_") {
				raw = model.Drop(raw, object+"."+gjson.Escape(name.Str))
			}
		}
	}
	if gjson.Get(raw, "scaling_group.security_group_ids.0").Exists() {
		raw = model.Drop(raw, "scaling_group.security_group_id")
	}
	var owned []model.Diff
	for _, entry := range pool.Settings {
		if slices.ContainsFunc([]string{"tags.ack.aliyun.com", "tags.ack.alibabacloud.com/", "tags.acs:", "labels.alibabacloud.com/nodepool-id"},
			func(prefix string) bool { return strings.HasPrefix(entry.Key, prefix) }) {
			owned = append(owned, model.Diff{Key: entry.Key})
		}
	}
	return schema.Patch(raw, owned)
}

// PlanCreate plans a new pool. It always gets the cluster's version.
func (*Provider) PlanCreate(draft *model.Draft) {
	pool := draft.Pool
	if !poolName.MatchString(pool.Name) || utf8.RuneCountInString(pool.Name) > 63 {
		draft.Refuse("name", "%q is not a valid name; use 1-63 letters, digits and '-', not starting with '-'", pool.Name)
	}
	if draft.Asked(model.KeyVersion) && draft.Values.Get(model.KeyVersion).Text != pool.Parent.Version {
		draft.Refuse(model.KeyVersion, "a new ACK pool gets its cluster's version, %s", pool.Parent.Version)
	}
	draft.Derive(model.KeyVersion, model.Value{Text: pool.Parent.Version, Set: pool.Parent.Version != ""}, "the cluster's")
	draft.CheckSizing(1)
	settleManagement(draft)
	switch {
	case !draft.Values.Is(model.KeyAutoscaling):
		draft.Need(model.KeySize)
	case draft.Asked(model.KeySize):
		draft.Refuse(model.KeySize, "ACK takes no size for an autoscaled pool; set %s, or add %s=false", model.KeyMin, model.KeyAutoscaling)
	default:
		draft.Derive(model.KeySize, model.Value{}, "")
	}
	if !draft.Values.Get(keyChargeType).Set {
		draft.Derive(keyChargeType, model.Is("PostPaid"), "ACK requires one")
	}
	draft.Need(model.KeyMachineType, keyVSwitches)
	if draft.Values.Get(keyChargeType).Text == "PrePaid" {
		draft.Need("machine.period", "machine.periodUnit")
		draft.Add(model.Warning, keyChargeType, "subscription nodes are paid for in advance")
	}
	draft.Machine = describeMachine(draft.Values, pool.Parent)
	if carryDefaults(draft); draft.Refused() {
		return
	}
	shown := draft.Patched()
	body := model.Put(shown, "nodepool_info.name", model.Quote(pool.Name))
	for object, fields := range gjson.Parse(sizing(draft)).ForEach {
		for name, value := range fields.ForEach {
			body = model.Put(body, object.Str+"."+name.Str, value.Raw)
		}
	}
	draft.Create(shown, model.Request{Action: "CreateClusterNodePool", Method: http.MethodPost, Path: wire.Path("clusters", pool.Place.Cluster, "nodepools"), Body: body}, nil)
}
