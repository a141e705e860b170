package ack

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

func createPool(call *rest.Call, cluster *cloud.Cluster) (string, error) {
	body, err := readBody(call)
	if err := cmp.Or(err, checkIdle(call, cluster.Active)); err != nil {
		return "", err
	}
	name := body.Get("nodepool_info.name").Str
	for _, pool := range cluster.Pools {
		if pool.Name == name {
			call.Pool = pool
			return "", serviceError(call, http.StatusBadRequest, "NodePoolNameAlreadyExists", "a nodepool named %s already exists", name)
		}
	}
	settings, nodes, err := newPool(call, cluster, body)
	if err != nil {
		return "", refuse(call, err)
	}
	return accepted(call, call.Create(cluster, name, settings, nodes), "request_id"), nil
}

func newPool(call *rest.Call, cluster *cloud.Cluster, body gjson.Result) (settings string, nodes int, err error) {
	required := []string{"nodepool_info.name", "scaling_group.instance_charge_type", "scaling_group.vswitch_ids"}
	if !body.Get("scaling_group.instance_patterns.0").Exists() {
		required = append(required, "scaling_group.instance_types.0")
	}
	if body.Get("scaling_group.instance_charge_type").Str == "PrePaid" {
		required = append(required, "scaling_group.period", "scaling_group.period_unit")
	}
	for _, path := range required {
		if !body.Get(path).Exists() {
			return "", 0, errors.New(path + " is required")
		}
	}
	kubelet, err := readKubelet(call, gjson.Parse(cmp.Or(body.Get(kubeletPath).Raw, "{}")))
	if err := cmp.Or(err, checkFields(body, poolFields)); err != nil {
		return "", 0, err
	}
	settings = doc.Apply(Dialect{}.Build(cluster, cloud.Template{Kubelet: kubelet}),
		doc.Set("scaling_group.key_pair", `""`),
		doc.Set("scaling_group.tags", "[]"),
		doc.Set("scaling_group.instance_types", "[]"),
		doc.Set("scaling_group.system_disk_category", `"cloud_efficiency"`),
		doc.Set("management.enable", "false"),
		doc.Set("management.auto_repair", "false"),
		doc.Set("management.auto_vul_fix", "false"))
	settings = doc.Apply(settings, settingEdits(body)...)
	settings = doc.Apply(settings, createOnlyEdits(call, cluster, body)...)
	nodes, sizeEdit, err := sizing(settings, body, 0)
	return doc.Apply(settings, sizeEdit), nodes, err
}

// managementDefaults turns on the switches that a request for a managed pool leaves out, as ACK does.
func managementDefaults(body gjson.Result) []doc.Edit {
	if !body.Get("management.enable").Bool() {
		return nil
	}
	var edits []doc.Edit
	for _, name := range []string{"auto_repair", "auto_upgrade", "auto_vul_fix", "auto_upgrade_policy.auto_upgrade_kubelet"} {
		if path := "management." + name; !body.Get(path).IsBool() {
			edits = append(edits, doc.Set(path, "true"))
		}
	}
	return edits
}

// createOnlyEdits keeps what a create takes and a modify does not. Containerd settings are not among them.
func createOnlyEdits(call *rest.Call, cluster *cloud.Cluster, body gjson.Result) []doc.Edit {
	var edits []doc.Edit
	for _, section := range []string{"nodepool_info", "auto_mode", "node_config.node_os_config"} {
		edits = append(edits, doc.Leaves(section, body.Get(section))...)
	}
	for key, value := range body.ForEach {
		if call.World.NewKeys[key.Str] && key.Str != "node_config" {
			edits = append(edits, doc.Leaves(gjson.Escape(key.Str), value)...)
		}
	}
	if !body.Get(`node_components.#(name=="kubelet")`).Exists() {
		edits = append(edits, doc.Set("node_components", components(cluster.Version)))
	} else {
		edits = append(edits, doc.Set("node_components", "[]"))
	}
	for _, component := range body.Get("node_components").Array() {
		edits = append(edits, doc.Set("node_components.-1", component.Raw))
	}
	return edits
}
