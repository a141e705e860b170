package gke

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
	"pooldeck/providers/internal/wire"
)

const (
	upgradeNodes  = "upgrade nodes"
	cancelledCode = 1
)

func (s *source) Operations(ctx context.Context, clusters []*model.Cluster) ([]model.Operation, error) {
	reply, err := s.get(ctx, "-", "operations")
	if err != nil {
		return nil, err
	}
	items, err := wire.Items(reply.Get("operations"), "operations")
	var operations []model.Operation
	for _, item := range items {
		operation := s.operation(item, model.Place{})
		if slices.ContainsFunc(clusters, func(c *model.Cluster) bool {
			return c.ID == operation.Place.Cluster && c.Location == operation.Place.Location
		}) {
			operations = append(operations, operation)
		}
	}
	return operations, err
}

func (s *source) Follow(ctx context.Context, operation model.Operation) (model.Operation, error) {
	item, err := s.get(ctx, operation.Place.Location, "operations", operation.ID)
	if err == nil {
		_, err = wire.Name(item.Get("name"), "name")
	}
	if err != nil {
		return operation, err
	}
	return s.operation(item, operation.Place), nil
}

func (s *source) Send(ctx context.Context, pool *model.Pool, request plan.Request) (model.Operation, error) {
	item, err := s.login.Write(ctx, google.Container, pool.Location, request)
	if err != nil {
		return model.Operation{}, err
	}
	return s.operation(item, pool.Place), nil
}

// operation reads one. Place is where it is already known to work, if anywhere.
func (s *source) operation(item gjson.Result, place model.Place) model.Operation {
	fields := wire.Fields(item.Map())
	if link := fields["targetLink"].Str; place.Pool == "" && link != "" {
		place = model.Place{Location: google.Segment(link, "locations", "zones"), Cluster: google.Segment(link, "clusters"), Pool: google.Segment(link, "nodePools")}
	}
	operation := model.Operation{
		ID: wire.Text(fields["name"]), Source: model.SourceID{Provider: schema.Provider, Scope: s.project}, Place: place,
		ClusterName: place.Cluster, PoolName: place.Pool, BlocksCluster: place.Pool == "",
		Kind: google.Words(wire.Text(fields["operationType"])), Status: model.InProgress,
		Started: wire.Time(fields["startTime"]), Ended: wire.Time(fields["endTime"]),
	}
	readProgress(&operation, fields["progress"])
	classify(&operation, fields)
	failure := cmp.Or(wire.Text(fields["error"].Get("message")), wire.Text(fields["statusMessage"]))
	code := fields["error"].Get("code").Int()
	switch status := fields["status"].Str; {
	case status == "PENDING":
		operation.Stage = "pending"
	case status == "ABORTING":
		operation.Stage = "cancelling"
	case status != "DONE":
	case code == cancelledCode || strings.Contains(strings.ToLower(failure), "operation was aborted"):
		operation.Status, operation.Message = model.Cancelled, failure
	case failure != "" || code != 0:
		operation.Status, operation.Message = model.Failed, failure
	default:
		operation.Status = model.Succeeded
	}
	return operation
}

func classify(operation *model.Operation, fields wire.Fields) {
	switch fields["operationType"].Str {
	case "CREATE_NODE_POOL":
		operation.Type = model.PoolCreation
	case "AUTO_REPAIR_NODES":
		operation.Type = model.NodeRepair
	case "SET_NODE_POOL_SIZE":
		operation.Setting = settings.KeySize
	case "UPGRADE_NODES", "AUTO_UPGRADE_NODES":
		// An edit of labels or taints has this type too, and shows that it replaces nothing by a total of 0.
		hasTotal := fields["progress"].Get(`metrics.#(name=="NODES_TOTAL")`).Exists()
		if !hasTotal || operation.Total > 0 {
			operation.Type = model.NodeRollout
		}
	}
}

func readProgress(operation *model.Operation, progress gjson.Result) {
	finished, complete := 0, -1
	for _, metric := range progress.Get("metrics").Array() {
		switch count := int(metric.Get("intValue").Int()); metric.Get("name").Str {
		case "NODES_TOTAL":
			operation.Total = count
		case "NODES_DONE":
			finished = count
		case "NODES_COMPLETE":
			complete = count
		case "NODES_FAILED":
			operation.FailedNodes = count
		case "NODE_PDB_DELAY_SECONDS":
			if operation.Delay = time.Duration(count) * time.Second; count > 0 {
				operation.WaitReason = "waiting on a pod disruption budget"
			}
		case "UPGRADE_STAGE":
			operation.Stage = google.Words(wire.Text(metric.Get("stringValue")))
		}
	}
	// NODES_DONE counts failed nodes too.
	if operation.Done = complete; complete < 0 {
		operation.Done = max(finished-operation.FailedNodes, 0)
	}
}

// PlanSteer cancels, rolls back or completes a node upgrade.
func (*Provider) PlanSteer(draft *plan.Draft, latest model.Operation) {
	pool := draft.Pool
	if !strings.HasSuffix(latest.Kind, upgradeNodes) {
		draft.Refuse("", "GKE steers only node upgrades, and %s is %q", latest.ID, latest.Kind)
		return
	}
	command := func(verb string, flags ...string) string {
		return google.Gcloud(pool, append([]string{"node-pools", verb, pool.Name, "--cluster=" + pool.Cluster}, flags...)...)
	}
	cancel := anthos.Cancel(pool, latest, "Stops after the nodes being replaced now. Those already replaced stay so, "+
		"which leaves the pool mixed until you roll back or repeat the change.")
	cancel.VendorCommand = google.Gcloud(pool, "operations", "cancel", latest.ID)
	switch draft.Verb {
	case model.Cancel:
		draft.Steps = append(draft.Steps, cancel)
	case model.Rollback:
		if latest.InFlight() {
			draft.Steps = append(draft.Steps, cancel)
		}
		draft.Steps = append(draft.Steps, anthos.Rollback(poolPath(pool), command("rollback", "--respect-pdb=true")))
		draft.AddDanger(plan.DangerReplace, "this replaces its nodes")
	default:
		if phase := pool.Details().Get("blueGreenPhase").Text; phase != "NODE_POOL_SOAKING" {
			draft.Refuse("", "only a blue-green upgrade that is soaking can be completed, and this one is %s", cmp.Or(google.Words(phase), "not blue-green"))
		}
		draft.AddDanger(plan.DangerDeleteOld, "this deletes the old nodes")
		draft.Steps = append(draft.Steps, plan.Step{ID: "complete", Title: "complete " + latest.ID, Effect: settings.Resized, Awaits: &latest,
			Impact:        "Ends the soak and deletes the old (blue) nodes. After that the upgrade cannot be rolled back.",
			Request:       plan.Request{Method: http.MethodPost, Path: poolPath(pool) + ":completeUpgrade", Body: "{}"},
			VendorCommand: command("complete-upgrade")})
	}
}
