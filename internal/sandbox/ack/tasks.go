package ack

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

const (
	kubeletRollout    = "nodepool_node_kubelet_config_rollout"
	containerdRollout = "nodepool_node_containerd_config_rollout"
	osRollout         = "nodepool_node_os_config_rollout"
)

var taskTypes = map[cloud.Kind]string{
	cloud.Configure: "nodepool_update", cloud.InPlace: "nodepool_update", cloud.Scale: "nodepool_scaleout", cloud.Replace: "nodepool_repair",
	cloud.Upgrade: "nodepool_upgrade", cloud.Create: "nodepool_create", cloud.Delete: "nodepool_delete", cloud.ClusterWide: "cluster_upgrade",
}

// steerable are the task types that can be paused and cancelled.
var steerable = []string{
	kubeletRollout, containerdRollout, osRollout,
	"nodepool_upgrade", "nodepool_repair", "nodepool_scaleout", "cluster_upgrade",
}

func taskType(op *cloud.Operation) string {
	if op.Kind == cloud.Scale && op.Grow < 0 {
		return "nodepool_scalein"
	}
	return cmp.Or(op.Type, taskTypes[op.Kind])
}

func taskState(op *cloud.Operation) string {
	switch {
	case op.Outcome == cloud.Succeeded:
		return "success"
	case op.Outcome == cloud.Failed:
		return "fail"
	case op.Outcome == cloud.Cancelled:
		return "canceled"
	case op.Cancelling:
		return "cancelling"
	case op.Paused:
		return "paused"
	}
	return "running"
}

func target(op *cloud.Operation) (id, kind string) {
	if op.Pool == nil {
		return op.Cluster.ID, "cluster"
	}
	return op.Pool.ID, "nodepool"
}

// taskRow is a task as a plain listing gives it, which does not name the pool.
func taskRow(op *cloud.Operation) string {
	return doc.Object("task_id", doc.String(op.ID), "task_type", doc.String(taskType(op)), "state", doc.String(taskState(op)),
		"created", timestamp(op.Started), "updated", timestamp(op.Updated()),
		"error", doc.If(op.Outcome == cloud.Failed, doc.Object("code", `"NodeNotReady"`, "message", doc.String(op.Failure))))
}

func taskDetail(op *cloud.Operation) []string {
	clock := func(t time.Time) string { return doc.If(!t.IsZero(), doc.String(t.In(beijing).Format(time.DateTime))) }
	id, kind := target(op)
	return []string{
		"target", doc.Object("id", doc.String(id), "type", doc.String(kind)), "parameters", "{}",
		"stages", doc.List(
			doc.Object("state", `"success"`, "message", `"success"`, "start_time", clock(op.Started), "end_time", clock(op.Started), "outputs", "{}"),
			doc.Object("state", doc.String(taskState(op)), "message", doc.String(cmp.Or(op.Failure, doc.If(op.Stalled(), cloud.StallReason))),
				"start_time", clock(op.Started), "end_time", clock(op.Ended), "outputs", "{}")),
	}
}

func listTasks(call *rest.Call, cluster *cloud.Cluster) (string, error) {
	passes := func(filter, value string) bool { return value == cmp.Or(call.Query.Get(filter), value) }
	tasks := call.World.Listed(func(op *cloud.Operation) bool {
		id, _ := target(op)
		return op.Cluster == cluster && passes("target_id", id) && passes("type", taskType(op)) && passes("state", taskState(op))
	})
	rows, info := page(call, taskPaging, tasks, func(op *cloud.Operation) string {
		return doc.With(taskRow(op), "task", doc.If(call.Flag("detail"), doc.Object(taskDetail(op)...)))
	})
	return doc.Object("requestId", requestID(call), "tasks", rows, "page_info", info), nil
}

func findTask(call *rest.Call) (*cloud.Operation, error) {
	op := call.World.Operation(call.Args[0])
	if op == nil || op.Cluster.Provider() != cloud.ACK {
		return nil, serviceError(call, http.StatusBadRequest, "400", "task %s not found", call.Args[0])
	}
	return op, nil
}

func getTask(call *rest.Call) (string, error) {
	op, err := findTask(call)
	if err != nil {
		return "", err
	}
	events := doc.ListOf(op.Events, func(event cloud.Event) string {
		level, message := describe(op, event)
		return doc.Object("action", doc.String(taskType(op)), "level", doc.String(level), "reason", doc.String(string(event.Milestone)),
			"message", doc.String(message), "source", `"task"`, "timestamp", doc.String(strconv.FormatInt(event.Time.UnixMilli(), 10)))
	})
	return doc.With(taskRow(op), append(taskDetail(op), "cluster_id", doc.String(op.Cluster.ID),
		"current_stage", doc.String(doc.If(!op.Over(), "ProcessNodes")), "events", events, "task_result", taskResult(op))...), nil
}

// taskResult has a row for each node, after one that is only a step.
func taskResult(op *cloud.Operation) string {
	rows := []string{`{"data":"PreCheck"}`}
	for i := range op.Total {
		index, status := i, "initial"
		switch {
		case op.Kind == cloud.Scale && op.Grow > 0:
			index = op.From + i
		case op.Grow < 0:
			index = op.From - 1 - i
		}
		switch {
		case i < op.Done:
			status = "success"
		case i == op.Done && op.Outcome == cloud.Failed:
			status = "failed"
		}
		rows = append(rows, doc.Object("data", doc.String(node{op.Pool, index}.instanceID()), "status", doc.String(status)))
	}
	return doc.List(rows...)
}

func describe(op *cloud.Operation, event cloud.Event) (level, message string) {
	switch {
	case event.Milestone == cloud.Stalled:
		return "warning", cloud.StallReason
	case event.Milestone == cloud.NodeDone:
		return "info", fmt.Sprintf("Finished node %d of %d", event.Done, op.Total)
	case event.Milestone == cloud.Ended && op.Outcome == cloud.Failed:
		return "error", op.Failure
	case event.Milestone == cloud.Ended:
		return "info", "Task " + taskType(op) + " ended: " + taskState(op)
	}
	return "info", string(event.Milestone) + " task " + taskType(op)
}

func listEvents(call *rest.Call, cluster *cloud.Cluster) (string, error) {
	type entry struct {
		op *cloud.Operation
		cloud.Event
	}
	var entries []entry
	for _, op := range call.World.Listed(func(op *cloud.Operation) bool {
		return op.Cluster == cluster && op.ID == cmp.Or(call.Query.Get("task_id"), op.ID)
	}) {
		for _, event := range slices.Backward(op.Events) {
			entries = append(entries, entry{op, event})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return b.Time.Compare(a.Time) })
	rows, info := page(call, eventPaging, entries, func(e entry) string {
		subject, _ := target(e.op)
		level, message := describe(e.op, e.Event)
		return doc.Object("event_id", doc.String(cloud.NewSeed(e.op.ID+string(e.Milestone)+e.Time.String()).UUID()), "type", doc.String(taskType(e.op)),
			"source", doc.String("/clusters/"+cluster.ID+"/nodepools"), "subject", doc.String(subject), "cluster_id", doc.String(cluster.ID),
			"time", doc.String(e.Time.UTC().Format(time.RFC3339)),
			"data", doc.Object("level", doc.String(level), "reason", doc.String(string(e.Milestone)), "message", doc.String(message)))
	})
	return doc.Object("events", rows, "page_info", info), nil
}

// steerTask serves pause, resume and cancel, which have no reply body.
func steerTask(call *rest.Call) (string, error) {
	op, err := findTask(call)
	if err != nil {
		return "", err
	}
	call.Pool = op.Pool
	verb, state := call.Args[1], taskState(op)
	switch {
	case !slices.Contains(steerable, taskType(op)):
		return "", serviceError(call, http.StatusBadRequest, "TaskOperationNotSupported", "a task of type %s does not support %s", taskType(op), verb)
	case verb == "pause" && state == "running":
		op.Pause(call.World.Now)
	case verb == "resume" && state == "paused":
		op.Resume(call.World.Now)
	case verb == "cancel" && !op.Over():
		call.World.Cancel(op)
	default:
		return "", serviceError(call, http.StatusBadRequest, "InvalidTaskStatus", "cannot %s a task whose state is %s", verb, state)
	}
	call.Steer(op)
	return "", nil
}
