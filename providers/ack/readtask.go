package ack

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/internal/wire"
)

// statusOf reads the state of a task, or of one node in it. A word that is not known is not final.
func statusOf(state string) model.Status {
	switch state {
	case "paused":
		return model.Paused
	case "success", "succeeded":
		return model.Succeeded
	case "canceled", "cancelled":
		return model.Cancelled
	case "fail", "failed", "error":
		return model.Failed
	}
	return model.InProgress
}

func verbBeingObeyed(state string) model.Verb {
	switch state {
	case "pausing":
		return model.Pause
	case "resuming":
		return model.Resume
	case "cancelling", "canceling":
		return model.Cancel
	}
	return ""
}

// taskTypes says what the known types of task do, and which setting they carry to the nodes.
var taskTypes = map[string]struct {
	does    model.OperationType
	setting string
}{
	"nodepool_create":                         {model.PoolCreation, ""},
	"nodepool_scaleout":                       {model.OtherOperation, settings.KeySize},
	"nodepool_scalein":                        {model.OtherOperation, settings.KeySize},
	"nodepool_upgrade":                        {model.NodeRollout, settings.KeyVersion},
	"nodepool_node_kubelet_config_rollout":    {model.NodeRollout, settings.KubeletPrefix},
	"nodepool_node_os_config_rollout":         {model.NodeRollout, osPrefix},
	"nodepool_node_containerd_config_rollout": {model.NodeRollout, containerdPrefix},
	"nodepool_cve_fix":                        {model.NodeRepair, ""},
	"nodepool_repair":                         {model.NodeRepair, ""},
}

// readTask adds what a reply says of a task to what is known of it.
func readTask(item gjson.Result, operation model.Operation) model.Operation {
	fields := wire.Fields(item.Map())
	operation.ID = cmp.Or(wire.Text(fields["task_id"]), operation.ID)
	kind := cmp.Or(wire.Text(fields["task_type"]), operation.Kind)
	operation.Kind = strings.ReplaceAll(strings.TrimPrefix(kind, "nodepool_"), "_", " ")
	if taskType, known := taskTypes[kind]; known {
		operation.Type = taskType.does
		operation.Setting = taskType.setting
	}

	state := wire.Text(fields["state"])
	operation.Status = statusOf(state)
	operation.Obeying = verbBeingObeyed(state)
	operation.Stage = wire.Text(fields["current_stage"])
	if operation.Status == model.InProgress && state != "running" {
		operation.Stage = state
	}
	operation.WaitReason = waitReason(fields["events"].Array())
	operation.Started = cmp.Or(wire.Time(fields["created"]), operation.Started)
	if !operation.InFlight() {
		operation.Ended = wire.Time(fields["updated"])
	}
	if operation.Status == model.Failed {
		operation.Message = cmp.Or(wire.Text(fields["error"].Get("message")), wire.Text(fields["error"].Get("code")))
	}
	cluster := operation.Place.Cluster
	operation.Place.Pool = cmp.Or(operation.Place.Pool,
		targetPool(fields["target"], cluster), targetPool(fields["task"].Get("target"), cluster))
	return operation
}

// waitReason is the latest event, if that blames a disruption budget. ACK has no field for it.
func waitReason(events []gjson.Result) string {
	if len(events) == 0 {
		return ""
	}
	last := events[len(events)-1]
	text := strings.ToLower(strings.ReplaceAll(last.Get("reason").Str+last.Get("message").Str, " ", ""))
	if !strings.Contains(text, "disruptionbudget") {
		return ""
	}
	return wire.Text(last.Get("message"))
}

// targetPool is the ID of a task's target, if that is a pool.
func targetPool(target gjson.Result, clusterID string) string {
	id := cmp.Or(target.Get("nodepool_id").Str, target.Get("id").Str)
	isPool := id != clusterID && (target.Get("type").Str == "nodepool" || strings.HasPrefix(id, "np"))
	if !isPool {
		return ""
	}
	return strings.Clone(id)
}
