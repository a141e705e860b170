package ack

import (
	"context"
	"net/url"
	"regexp"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

var clusterID = regexp.MustCompile(`^c[0-9a-f]{32}$`)

func (s *source) listClusters(ctx context.Context, region string, query url.Values) ([]*model.Cluster, error) {
	request := plan.Request{Action: "DescribeClustersV1", Path: "/api/v1/clusters", Query: query}
	if region != anyRegion {
		request.Action = "DescribeClustersForRegion"
		request.Path = wire.Path("regions", region, "clusters")
	}
	items, listErr := s.pages(ctx, region, request, clusterPaging)
	var clusters []*model.Cluster
	for _, item := range items {
		cluster, err := readCluster(item)
		if err != nil {
			return nil, err
		}
		s.limits.link(s.account.Profile(), cluster.ID)
		if item.Get("state").Str != "deleted" && item.Get("profile").Str != "Serverless" {
			clusters = append(clusters, cluster)
		}
	}
	return clusters, listErr
}

func (s *source) Lookup(ctx context.Context, region, name string) (providers.Listing, error) {
	clusters, err := s.clustersCalled(ctx, region, name)
	if err != nil && providers.KindOf(err) != providers.NotFound {
		return providers.Listing{}, err
	}
	var called []*model.Cluster
	for _, cluster := range clusters {
		if cluster.Location == region && (cluster.Name == name || cluster.ID == name) {
			called = append(called, s.withNetwork(ctx, cluster))
		}
	}
	return s.listPools(ctx, called, nil), nil
}

func (s *source) clustersCalled(ctx context.Context, region, name string) ([]*model.Cluster, error) {
	looksLikeID := clusterID.MatchString(name)
	if !looksLikeID {
		clusters, err := s.listClusters(ctx, region, url.Values{"name": {name}})
		if len(clusters) > 0 || err != nil {
			return clusters, err
		}
	}
	reply, err := s.read(ctx, region, describeCluster(name))
	switch {
	case providers.KindOf(err) == providers.Invalid && !looksLikeID:
		return nil, nil // it was a name after all
	case err != nil:
		return nil, err
	}
	cluster, err := readCluster(reply)
	if err != nil {
		return nil, err
	}
	s.limits.link(s.account.Profile(), cluster.ID)
	return []*model.Cluster{cluster}, nil
}
