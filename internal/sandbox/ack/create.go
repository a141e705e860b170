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
	required := []string{"nodepool_info.name", "scaling_group.instance_charge_type", "scaling_group.instance_types", "scaling_group.vswitch_ids"}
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
	defaults := doc.Apply(Dialect{}.Build(cluster, cloud.Template{Kubelet: kubelet}), doc.Set("scaling_group.key_pair", `""`), doc.Set("scaling_group.tags", "[]"),
		doc.Set("scaling_group.system_disk_category", `"cloud_efficiency"`), doc.Set("management.enable", "false"), doc.Set("management.auto_repair", "false"))
	settings = doc.Apply(defaults, settingEdits(body)...)
	nodes, sizeEdit, err := sizing(settings, body, 0)
	return doc.Apply(settings, sizeEdit), nodes, err
}
