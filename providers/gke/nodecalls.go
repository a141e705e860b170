package gke

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
)

// GKE has no call for one node. These are the instance group's, in Compute.
const (
	recreateInstances = "recreateInstances"
	deleteInstances   = "deleteInstances"
	// mostInstances is how many one call takes.
	mostInstances = 1000
)

// PlanRepair recreates one VM at a time, which is also what GKE's own repair does.
func (*Provider) PlanRepair(draft *plan.Draft, nodes []model.Node) []plan.Step {
	var steps []plan.Step
	for one := range slices.Chunk(nodes, 1) {
		step := plan.MachineStep(model.RepairKind, one, settings.Replaced, groupCall(draft.Pool, recreateInstances, one))
		step.Impact = "Recreates the VM of " + plan.NameNodes(step.Nodes) + " from the pool's template, and waits until it is back."
		markDataLoss(draft, &step)
		steps = append(steps, step)
	}
	return steps
}

// PlanRemoval makes a call for each group, which lowers that group's target size.
func (*Provider) PlanRemoval(draft *plan.Draft, nodes []model.Node) []plan.Step {
	byGroup := map[string][]model.Node{}
	for _, node := range nodes {
		byGroup[node.Instance.Group] = append(byGroup[node.Instance.Group], node)
	}
	var steps []plan.Step
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		for some := range slices.Chunk(byGroup[group], mostInstances) {
			step := plan.MachineStep(model.RemoveKind, some, settings.Resized, groupCall(draft.Pool, deleteInstances, some))
			step.Drain = plan.Drain{Budgets: plan.BudgetsIgnored}
			step.Impact = "Deletes " + plan.NameNodes(step.Nodes) + ", and lowers the size in " + zoneOfGroup(group) + "."
			markDataLoss(draft, &step)
			steps = append(steps, step)
		}
	}
	return steps
}

// groupCall is for nodes of one group.
func groupCall(pool *model.Pool, action string, nodes []model.Node) plan.Request {
	var instances []string
	for _, node := range nodes {
		instances = append(instances, node.Instance.ID)
	}
	body, _ := json.Marshal(map[string][]string{"instances": instances}) // strings always encode
	path := groupPath(pool.Scope, nodes[0].Instance.Group) + "/" + action
	return plan.Request{Action: action, Method: http.MethodPost, Path: path, Body: string(body)}
}

// isComputeOperation goes by the ID, which for Compute's is ZONE/NAME.
func isComputeOperation(operation model.Operation) bool { return strings.Contains(operation.ID, "/") }

func (s *source) sendToCompute(ctx context.Context, pool *model.Pool, request plan.Request) (model.Operation, error) {
	item, err := s.login.Write(ctx, google.Compute, pool.Location, request)
	if err != nil {
		return model.Operation{}, err
	}
	operation := model.Operation{
		Source: pool.Source(), Place: pool.Place, ClusterName: pool.Cluster, PoolName: pool.Name,
		Kind: "delete instances", Concurrent: true,
	}
	if request.Action == recreateInstances {
		operation.Kind = "recreate instances"
		operation.Type = model.NodeRepair
	}
	if name := wire.Text(item.Get("name")); name != "" {
		operation.ID = google.Segment(request.Path, "zones") + "/" + name
	}
	return readComputeOperation(item, operation), nil
}

func (s *source) followInCompute(ctx context.Context, operation model.Operation) (model.Operation, error) {
	zone, name, _ := strings.Cut(operation.ID, "/")
	path := wire.Path("projects", s.project, "zones", zone, "operations", name)
	item, err := s.login.Read(ctx, google.Call{API: google.Compute, Path: path})
	if err == nil {
		_, err = wire.Name(item.Get("status"), "status")
	}
	if err != nil {
		return operation, err
	}
	return readComputeOperation(item, operation), nil
}

// readComputeOperation reads one that is DONE once the work is scheduled. Only the group's list shows its end.
func readComputeOperation(item gjson.Result, operation model.Operation) model.Operation {
	operation.Started = cmp.Or(wire.Time(item.Get("insertTime")), operation.Started)
	operation.Ended = wire.Time(item.Get("endTime"))
	failure := item.Get("error.errors.0")
	switch {
	case item.Get("status").Str != "DONE":
		operation.Status = model.InProgress
	case failure.Exists():
		operation.Status = model.Failed
		operation.Message = cmp.Or(wire.Text(failure.Get("message")), wire.Text(failure.Get("code")))
	default:
		operation.Status = model.Succeeded
	}
	return operation
}
