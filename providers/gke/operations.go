package gke

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
)

const cancelledCode = 1

func (s *source) Operations(ctx context.Context, clusters []*model.Cluster) ([]model.Operation, error) {
	reply, err := s.get(ctx, "-", "operations")
	if err != nil {
		return nil, err
	}
	items, err := wire.Items(reply.Get("operations"), "operations")
	var operations []model.Operation
	for _, item := range items {
		operation := s.operation(item, model.Place{})
		isItsCluster := func(c *model.Cluster) bool {
			return c.ID == operation.Place.Cluster && c.Location == operation.Place.Location
		}
		if slices.ContainsFunc(clusters, isItsCluster) {
			operations = append(operations, operation)
		}
	}
	return operations, cmp.Or(err, missingOperations(reply, clusters))
}

// missingOperations is the error for a listing that lacks a zone in which one of the clusters may have some.
func missingOperations(listing gjson.Result, clusters []*model.Cluster) error {
	var missing []string
	for _, item := range listing.Get("missingZones").Array() {
		zone := wire.Text(item)
		isThere := func(c *model.Cluster) bool {
			return c.Location == zone || c.Location == regionOf(zone) || regionOf(c.Location) == zone
		}
		if slices.ContainsFunc(clusters, isThere) {
			missing = append(missing, zone)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return providers.Errorf(providers.Unavailable, "Google could not list the operations in %s", words.All(missing))
}

func (s *source) Follow(ctx context.Context, operation model.Operation) (model.Operation, error) {
	if isComputeOperation(operation) {
		return s.followInCompute(ctx, operation)
	}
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
	if request.Action == deleteInstances || request.Action == recreateInstances {
		return s.sendToCompute(ctx, pool, request)
	}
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
		place = model.Place{
			Location: google.Segment(link, "locations", "zones"),
			Cluster:  google.Segment(link, "clusters"),
			Pool:     google.Segment(link, "nodePools"),
		}
	}
	operation := model.Operation{
		ID: wire.Text(fields["name"]), Source: model.SourceID{Provider: schema.Provider, Scope: s.project}, Place: place,
		ClusterName: place.Cluster, PoolName: place.Pool, BlocksCluster: place.Pool == "",
		Kind: google.Words(wire.Text(fields["operationType"])), Status: model.InProgress,
		Started: wire.Time(fields["startTime"]), Ended: wire.Time(fields["endTime"]),
	}
	readProgress(&operation, fields["progress"])
	readStatus(&operation, fields)
	classify(&operation, fields)
	return operation
}

func readStatus(operation *model.Operation, fields wire.Fields) {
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
}

func classify(operation *model.Operation, fields wire.Fields) {
	switch fields["operationType"].Str {
	case "CREATE_NODE_POOL":
		operation.Type = model.PoolCreation
	case "AUTO_REPAIR_NODES":
		operation.Type = model.NodeRepair
		operation.Concurrent = true
	case "SET_NODE_POOL_MANAGEMENT":
		// GKE runs it beside others too, but a write that is planned before it ends could undo it.
		operation.Concurrent = !operation.InFlight()
	case "SET_NODE_POOL_SIZE":
		operation.Setting = settings.KeySize
	case "UPGRADE_NODES", "AUTO_UPGRADE_NODES":
		operation.Steerable = true
		// An edit of labels or taints has this type too, and shows that it replaces nothing by a total of 0.
		hasTotal := fields["progress"].Get(`metrics.#(name=="NODES_TOTAL")`).Exists()
		if !hasTotal || operation.Total > 0 {
			operation.Type = model.NodeRollout
		}
	}
}

func readProgress(operation *model.Operation, progress gjson.Result) {
	finished := 0
	var complete settings.Count
	for _, metric := range progress.Get("metrics").Array() {
		switch count := int(metric.Get("intValue").Int()); metric.Get("name").Str {
		case "NODES_TOTAL":
			operation.Total = count
		case "NODES_DONE":
			finished = count
		case "NODES_COMPLETE":
			complete = settings.Counted(count)
		case "NODES_FAILED":
			operation.FailedNodes = count
		case "NODE_PDB_DELAY_SECONDS":
			operation.Delay = time.Duration(count) * time.Second
			if count > 0 {
				operation.WaitReason = "waiting on a pod disruption budget"
			}
		case "UPGRADE_STAGE":
			operation.Stage = google.Words(wire.Text(metric.Get("stringValue")))
		}
	}
	operation.Done = complete.N
	if !complete.Known {
		operation.Done = max(finished-operation.FailedNodes, 0) // NODES_DONE counts failed nodes too
	}
}
