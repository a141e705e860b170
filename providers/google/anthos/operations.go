package anthos

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

const cancelledCode = 1

// Operations lists each location's operations and picks out the clusters' own, as gcloud does.
func (s Source) Operations(ctx context.Context, clusters []*model.Cluster) ([]model.Operation, error) {
	var locations []string
	for _, cluster := range clusters {
		if !slices.Contains(locations, cluster.Location) {
			locations = append(locations, cluster.Location)
		}
	}
	found := make([][]model.Operation, len(locations))
	failures := make([]error, len(locations))
	parallel.Each(locations, func(i int, location string) {
		call := s.Call(location, "operations")
		call.Query = largePages
		failures[i] = s.Login.Pages(ctx, call, func(page gjson.Result) error {
			items, err := wire.Items(page.Get("operations"), "operations")
			for _, item := range items {
				operation := s.operation(item, model.Place{Location: location})
				isIts := func(cluster *model.Cluster) bool {
					return cluster.Location == location && cluster.ID == operation.Place.Cluster
				}
				if slices.ContainsFunc(clusters, isIts) {
					found[i] = append(found[i], operation)
				}
			}
			return err
		})
	})
	return slices.Concat(found...), cmp.Or(failures...)
}

// Follow reads an operation again.
func (s Source) Follow(ctx context.Context, operation model.Operation) (model.Operation, error) {
	item, err := s.Login.Read(ctx, s.Call(operation.Place.Location, "operations", operation.ID))
	if err != nil {
		return operation, err
	}
	if _, err := wire.Name(item.Get("name"), "name"); err != nil {
		return operation, err
	}
	return s.operation(item, operation.Place), nil
}

// Send makes a write.
func (s Source) Send(ctx context.Context, pool *model.Pool, request plan.Request) (model.Operation, error) {
	item, err := s.Login.Write(ctx, s.Service, pool.Location, request)
	if err != nil {
		return model.Operation{}, err
	}
	operation := s.operation(item, pool.Place)
	if request.Query.Has("validateOnly") && operation.Status == model.Failed {
		return operation, providers.Errorf(providers.Invalid, "%s", operation.Message)
	}
	return operation, nil
}

func (s Source) operation(item gjson.Result, place model.Place) model.Operation {
	metadata := wire.Fields(item.Get("metadata").Map())
	if target := metadata["target"].Str; google.Segment(target, s.Clusters) != "" {
		place.Cluster, place.Pool = google.Segment(target, s.Clusters), google.Segment(target, s.Pools)
	}
	operation := model.Operation{
		Source: model.SourceID{Provider: s.Schema.Provider, Scope: s.Project}, Place: place,
		ClusterName: place.Cluster, PoolName: place.Pool, BlocksCluster: place.Pool == "",
		Kind: cmp.Or(wire.Text(metadata["verb"]), "update"), Status: model.InProgress,
		Stage:   cmp.Or(wire.Text(metadata["statusDetail"]), wire.Text(metadata["statusMessage"])),
		Started: wire.Time(metadata["createTime"]), Ended: wire.Time(metadata["endTime"]),
	}
	if name := item.Get("name").Str; name != "" {
		operation.ID = strings.Clone(path.Base(name))
	}
	readStages(&operation, metadata["progress"].Get("stages"))
	switch {
	case metadata["verb"].Str == "create":
		operation.Type = model.PoolCreation
	case metadata["verb"].Str != "delete":
		// Every change has the verb "update", and one that has ended may give no counts. Any may have replaced nodes.
		operation.Type = model.NodeRollout
	}
	failure := item.Get("error")
	switch {
	case item.Get("done").Type != gjson.True:
		operation.WaitReason = wire.Text(metadata["errorDetail"])
		if strings.Contains(google.Squash(operation.Stage), "disruptionbudget") {
			operation.WaitReason = operation.Stage
		}
		if metadata["requestedCancellation"].Bool() {
			operation.Stage = "cancelling"
		}
	case !failure.Exists():
		operation.Status = model.Succeeded
	case failure.Get("code").Int() == cancelledCode:
		operation.Status = model.Cancelled
	default:
		operation.Status = model.Failed
		operation.Message = cmp.Or(wire.Text(failure.Get("message")), wire.Text(metadata["errorDetail"]))
	}
	return operation
}

func readStages(operation *model.Operation, stages gjson.Result) {
	for _, stage := range stages.Array() {
		if stage.Get("state").Str == "RUNNING" && operation.Stage == "" {
			operation.Stage = google.Words(stage.Get("stage").Str)
		}
		for _, metric := range stage.Get("metrics").Array() {
			switch count := int(metric.Get("intValue").Int()); metric.Get("metric").Str {
			case "NODES_TOTAL":
				operation.Total = count
			case "NODES_UPGRADED":
				operation.Done = count
			case "NODES_FAILED":
				operation.FailedNodes = count
			}
		}
	}
}
