package ack

import (
	"cmp"
	"context"
	"net/url"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers/internal/wire"
)

func (s *source) nodeRows(ctx context.Context, place model.Place) ([]gjson.Result, error) {
	request := plan.Request{
		Action: "DescribeClusterNodes",
		Path:   wire.Path("clusters", place.Cluster, "nodes"),
		Query:  url.Values{"nodepool_id": {place.Pool}},
	}
	return s.pages(ctx, place.Location, request, nodePaging)
}

// Nodes lists the pool's nodes with their Kubernetes readiness.
func (s *source) Nodes(ctx context.Context, pool *model.Pool) ([]model.Instance, error) {
	items, err := s.nodeRows(ctx, pool.Place)
	var nodes []model.Instance
	for _, item := range items {
		status := cmp.Or(item.Get("node_status").Str, item.Get("state").Str)
		nodes = append(nodes, model.Instance{
			Name:      cmp.Or(item.Get("node_name").Str, item.Get("instance_id").Str),
			ID:        item.Get("instance_id").Str,
			Status:    status,
			Healthy:   status == "Ready",
			Readiness: readiness(item.Get("node_status").Str),
			Problem:   item.Get("error_message").Str,
			Address:   item.Get("ip_address.0").Str,
		})
	}
	return nodes, err
}

func readiness(nodeStatus string) model.Readiness {
	switch nodeStatus {
	case "Ready":
		return model.Ready
	case "NotReady", "Offline":
		return model.NotReady
	}
	return model.ReadinessUnknown
}

func describeEvents(clusterID string, query url.Values) plan.Request {
	return plan.Request{Action: "DescribeClusterEvents", Path: wire.Path("clusters", clusterID, "events"), Query: query}
}

// Events picks the pool's own out of the cluster's latest events.
func (s *source) Events(ctx context.Context, pool *model.Pool) ([]model.Event, error) {
	latest := url.Values{"page_size": {"50"}, "page_number": {"1"}}
	reply, err := s.read(ctx, pool.Location, describeEvents(pool.Place.Cluster, latest))
	var events []model.Event
	for _, item := range reply.Get("events").Array() {
		if item.Get("subject").Str == pool.Place.Pool {
			text := cmp.Or(item.Get("data.message").Str, item.Get("data.reason").Str, item.Get("type").Str)
			events = append(events, model.Event{Time: wire.Time(item.Get("time")), Text: text, FromProvider: true})
		}
	}
	return events, err
}
