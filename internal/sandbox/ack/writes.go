package ack

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

// planner turns a request into work. An error other than errSizeWhileAutoscaled is an invalid parameter.
type planner func(call *rest.Call, pool *cloud.Pool, body gjson.Result) (cloud.Work, error)

var errSizeWhileAutoscaled = errors.New("desired_size or count must be empty while auto scaling is enabled")

func refuse(call *rest.Call, err error) error {
	if errors.Is(err, errSizeWhileAutoscaled) {
		return serviceError(call, http.StatusBadRequest, "InvalidDesiredSizeOrCount.NotNull", "%v", err)
	}
	return invalid(call, "%v", err)
}

func readBody(call *rest.Call) (gjson.Result, error) {
	text := cmp.Or(call.Body, "{}")
	body := gjson.ParseBytes(pretty.Ugly([]byte(text)))
	if !gjson.Valid(text) || !body.IsObject() || call.Body != "" && !strings.HasPrefix(call.Header.Get("Content-Type"), "application/json") {
		return body, invalid(call, "the body must be a JSON object, sent as application/json")
	}
	return body, nil
}

func checkIdle(call *rest.Call, blocker *cloud.Operation) error {
	switch {
	case blocker == nil:
		return nil
	case blocker.Pool == nil:
		return GatewayError(call, http.StatusBadRequest, "InvalidNodePoolStatus.Forbidden", "Cannot operate on a node pool while the cluster is updating.")
	}
	return serviceError(call, http.StatusBadRequest, "InvalidNodePoolStatus.Forbidden", "cannot operate on a nodepool whose state is %s", state(blocker.Pool))
}

// write serves a change to a pool. The calls do not agree on the key of the request's ID.
func write(plan planner, requestIDKey string) rest.Handler {
	return func(call *rest.Call) (string, error) {
		pool, err := findPool(call)
		if err != nil {
			return "", err
		}
		body, err := readBody(call)
		if err := cmp.Or(err, checkIdle(call, pool.Blocker())); err != nil {
			return "", err
		}
		work, err := plan(call, pool, body)
		if err != nil {
			return "", refuse(call, err)
		}
		return accepted(call, call.Begin(pool, work), requestIDKey), nil
	}
}

func accepted(call *rest.Call, op *cloud.Operation, requestIDKey string) string {
	return doc.Object("nodepool_id", doc.String(op.Pool.ID), "task_id", doc.String(op.ID), requestIDKey, requestID(call))
}

// settingEdits merges the sections that a pool's body may set. ACK ignores the rest without a word.
func settingEdits(body gjson.Result) []doc.Edit {
	edits := managementDefaults(body)
	sections := []string{
		"nodepool_info.name", "nodepool_info.resource_group_id",
		"auto_scaling", "scaling_group", "kubernetes_config", "management", "tee_config",
	}
	for _, section := range sections {
		edits = append(edits, doc.Leaves(section, body.Get(section))...)
	}
	for i, taint := range body.Get("kubernetes_config.taints").Array() {
		if taint.Get("effect").Str == "" {
			edits = append(edits, doc.Set("kubernetes_config.taints."+doc.Int(i)+".effect", `"NoSchedule"`))
		}
	}
	return edits
}

// sizing returns the size that a pool's settings call for, and the edit that keeps desired_size in step with autoscaling.
func sizing(settings string, body gjson.Result, nodes int) (int, doc.Edit, error) {
	scaling := gjson.Get(settings, "auto_scaling")
	wanted := body.Get(desiredSize)
	if !scaling.Get("enable").Bool() {
		if stated := gjson.Get(settings, desiredSize); stated.Exists() && wanted.Type != gjson.Number {
			return nodes, doc.Set(desiredSize, stated.Raw), nil
		}
		if wanted.Type == gjson.Number {
			nodes = int(wanted.Int())
		}
		return nodes, doc.Set(desiredSize, doc.Int(nodes)), nil
	}
	low, high := int(scaling.Get("min_instances").Int()), int(scaling.Get("max_instances").Int())
	switch {
	case wanted.Type == gjson.Number:
		return 0, doc.Edit{}, errSizeWhileAutoscaled
	case low > high:
		return 0, doc.Edit{}, errors.New("min_instances must not exceed max_instances")
	case body.Get("auto_scaling").Exists():
		nodes = min(max(nodes, low), high)
	}
	return nodes, doc.Set(desiredSize, ""), nil
}

func planModify(_ *rest.Call, pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	err := cmp.Or(checkFields(body, poolFields), checkModify(pool, body))
	if err != nil {
		return cloud.Work{}, err
	}
	if pool.OldType == "" && body.Get("scaling_group.instance_types").Exists() {
		pool.OldType, pool.OldNodes = pool.Get("scaling_group.instance_types.0").Raw, pool.Nodes
	}
	edits := append(settingEdits(body), filledIn(body)...)
	nodes, sizeEdit, err := sizing(doc.Apply(pool.JSON, edits...), body, pool.Nodes)
	if hasScalingGroup(pool) && sizeEdit.Value != pool.Get(desiredSize).Raw {
		edits = append(edits, sizeEdit) // restating an unchanged size would undo a rival's resize meanwhile
	}
	work := cloud.Work{Edits: edits, Grow: nodes - pool.Nodes}
	switch {
	case work.Grow != 0:
		work.Kind, work.Eager = cloud.Scale, true
	case body.Get("update_nodes").Bool():
		work.Kind = cloud.InPlace
	}
	return work, err
}

func planScaleOut(_ *rest.Call, pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	if pool.Get("auto_scaling.enable").Bool() {
		return cloud.Work{}, errSizeWhileAutoscaled
	}
	count := body.Get("count")
	if !between(1, 500)(count) {
		return cloud.Work{}, errors.New("count must be between 1 and 500")
	}
	return Dialect{}.Resize(pool, pool.Nodes+int(count.Int())), nil
}

func planDelete(_ *rest.Call, pool *cloud.Pool, _ gjson.Result) (cloud.Work, error) {
	return cloud.Work{Kind: cloud.Delete, Grow: -pool.Nodes}, nil
}

// planNodeConfig replaces each section that the request has, and keeps the others.
func planNodeConfig(call *rest.Call, _ *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	work := cloud.Work{Kind: cloud.InPlace}
	if containerd := body.Get("containerd_config"); containerd.Exists() {
		work.Type = containerdRollout
		work.Edits = append(work.Edits, doc.Set("node_config.containerd_config", containerd.Raw))
	}
	if system := body.Get("os_config"); system.Exists() {
		work.Type = osRollout
		work.Edits = append(work.Edits, doc.Set("node_config.node_os_config", system.Raw))
	}
	if len(work.Edits) > 0 && !body.Get("kubelet_config").Exists() {
		return work, checkFields(body, nodeConfigFields)
	}
	kubelet, err := readKubelet(call, body.Get("kubelet_config"))
	work.Type = kubeletRollout
	work.Edits = append(work.Edits, doc.Set(kubeletPath, kubelet))
	return work, cmp.Or(err, checkFields(body, nodeConfigFields))
}

func planUpgrade(_ *rest.Call, pool *cloud.Pool, body gjson.Result) (cloud.Work, error) {
	work := cloud.Work{Kind: cloud.Upgrade}
	if body.Get("image_id").Exists() && !body.Get("use_replace").Bool() {
		return work, errors.New("image_id needs use_replace")
	}
	if version := body.Get("kubernetes_version").Str; version == pool.Cluster.Version {
		work = Dialect{}.Upgrade(pool)
	} else if version != "" {
		return work, errors.New("kubernetes_version must be the cluster's version, " + pool.Cluster.Version)
	}
	for field, path := range map[string]string{
		"image_id": "scaling_group.image_id", "runtime_type": "kubernetes_config.runtime", "runtime_version": "kubernetes_config.runtime_version",
	} {
		work.Edits = append(work.Edits, doc.Leaves(path, body.Get(field))...)
	}
	if len(work.Edits) == 0 {
		return work, errors.New("one of kubernetes_version, image_id and runtime_version is required")
	}
	if policy := body.Get("rolling_policy.pause_policy").Str; policy == "FirstBatch" || policy == "EveryBatch" {
		work.PauseAfter, work.PauseAgain = int(cmp.Or(body.Get("rolling_policy.max_parallelism").Int(), 10)), policy == "EveryBatch"
	}
	return work, checkFields(body, upgradeFields)
}
