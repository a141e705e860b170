package ack

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/internal/wire"
)

const containerdPath = "node_config.containerd_config"

var poolName = regexp.MustCompile(`^[\p{L}\d][-\p{L}\d]*$`)

// Template drops what is output-only, what ACK added itself, and secrets that ACK returns masked.
func (*Provider) Template(pool *model.Pool, _ *model.Cluster) string {
	raw := rawjson.Drop(schema.WithoutBookkeeping(pool.Raw.JSON()), "scaling_group.login_password")
	raw = withoutKubeletVersion(raw)
	for _, path := range base64Secrets {
		if _, err := base64.StdEncoding.DecodeString(gjson.Get(raw, path).Str); err != nil {
			raw = rawjson.Drop(raw, path)
		}
	}
	// Replies spell out what was never set, and ACK may reject such values in a request.
	objects := []string{"scaling_group", "auto_scaling", "kubernetes_config", "management.upgrade_config", "node_config"}
	for _, object := range objects {
		for name, value := range gjson.Get(raw, object).ForEach {
			if value.Raw == `""` || value.Raw == "[]" || value.Raw == "null" || value.Raw == "0" && !strings.HasPrefix(name.Str, "on_demand_") {
				raw = rawjson.Drop(raw, object+"."+gjson.Escape(name.Str))
			}
		}
	}
	if gjson.Get(raw, "scaling_group.security_group_ids.0").Exists() {
		raw = rawjson.Drop(raw, "scaling_group.security_group_id")
	}
	var owned []settings.Diff
	for _, entry := range pool.Settings {
		if slices.ContainsFunc([]string{"tags.ack.aliyun.com", "tags.ack.alibabacloud.com/", "tags.acs:", "labels.alibabacloud.com/nodepool-id"},
			func(prefix string) bool { return strings.HasPrefix(entry.Key, prefix) }) {
			owned = append(owned, settings.Diff{Key: entry.Key})
		}
	}
	return schema.Patch(raw, owned)
}

// PlanCreate plans a new pool. It always gets the cluster's version.
func (*Provider) PlanCreate(draft *plan.Draft) {
	pool := draft.Pool
	if !poolName.MatchString(pool.Name) || utf8.RuneCountInString(pool.Name) > 63 {
		draft.Refuse("name", "%q is not a valid name; use 1-63 letters, digits and '-', not starting with '-'", pool.Name)
	}
	if draft.Asked(settings.KeyVersion) && draft.Values.Get(settings.KeyVersion).Text != pool.Parent.Version {
		draft.Refuse(settings.KeyVersion, "a new ACK pool gets its cluster's version, %s", pool.Parent.Version)
	}
	draft.Derive(settings.KeyVersion, settings.Value{Text: pool.Parent.Version, Set: pool.Parent.Version != ""}, "the cluster's")
	draft.CheckSizing(1)
	settleManagement(draft)
	switch {
	case !draft.Values.Is(settings.KeyAutoscaling):
		draft.Need(settings.KeySize)
	case draft.Asked(settings.KeySize):
		draft.Refuse(settings.KeySize, "ACK takes no size for an autoscaled pool; set %s, or add %s=false", settings.KeyMin, settings.KeyAutoscaling)
	default:
		draft.Derive(settings.KeySize, settings.Value{}, "")
	}
	if !draft.Values.Get(keyChargeType).Set {
		draft.Derive(keyChargeType, settings.Is("PostPaid"), "ACK requires one")
	}
	draft.Need(settings.KeyMachineType, keyVSwitches)
	if draft.Values.Get(keyChargeType).Text == "PrePaid" {
		draft.Need("machine.period", "machine.periodUnit")
		draft.Add(diagnostic.Warning, keyChargeType, "subscription nodes are paid for in advance")
	}
	draft.Machine = describeMachine(draft.Values, pool.Parent)
	carryDefaults(draft)
	if draft.Refused() {
		return
	}
	body := rawjson.Put(draft.Patched(), "nodepool_info.name", rawjson.Quote(pool.Name))
	for object, fields := range gjson.Parse(sizing(draft)).ForEach {
		for name, value := range fields.ForEach {
			body = rawjson.Put(body, object.Str+"."+name.Str, value.Raw)
		}
	}
	body = withKubeletVersion(body, pool.Parent.Version)
	containerd := gjson.Get(body, containerdPath)
	body = rawjson.Drop(body, containerdPath)
	draft.Create(body, plan.Request{Action: "CreateClusterNodePool", Method: http.MethodPost,
		Path: wire.Path("clusters", pool.Place.Cluster, "nodepools"), Body: body}, nil)
	if rawjson.HoldsValue(containerd) {
		planContainerd(draft, containerd.Raw)
	}
}

// withKubeletVersion gives the kubelet's entry in node_components, if there is one, the version that the plan shows.
func withKubeletVersion(body, version string) string {
	for i, component := range gjson.Get(body, "node_components").Array() {
		if component.Get("name").Str == "kubelet" && version != "" {
			body = rawjson.Put(body, fmt.Sprintf("node_components.%d.version", i), rawjson.Quote(version))
		}
	}
	return body
}

// planContainerd adds a second step, because the create call takes no containerd settings.
func planContainerd(draft *plan.Draft, config string) {
	atOnce := min(max(draft.SizeAfter.N/10, 1), mostParallel)
	step := plan.Step{
		ID:     "containerd",
		Title:  "containerd",
		Effect: settings.InPlace,
		Impact: fmt.Sprintf("Configures containerd on the new nodes, %d at a time. ", atOnce) +
			"Until then they run with ACK's defaults.",
		Request: plan.Request{
			Action: "ModifyNodePoolNodeConfig",
			Method: http.MethodPut,
			Path:   wire.Path("clusters", draft.Pool.Place.Cluster, "nodepools", plan.NewPoolID, "node_config"),
			Body:   fmt.Sprintf(`{"containerd_config":%s,"rolling_policy":{"max_parallelism":%d}}`, config, atOnce),
		},
	}
	for _, entry := range schema.Unlisted(rawjson.Put("{}", containerdPath, config)) {
		step.Diff = append(step.Diff, settings.Diff{Key: entry.Key, New: settings.Is(entry.Text)})
	}
	draft.Diff = slices.Concat(draft.Diff, step.Diff)
	draft.Steps = append(draft.Steps, step)
}
