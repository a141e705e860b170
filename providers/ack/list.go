package ack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/providers"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

func (s *source) List(ctx context.Context) (providers.Listing, error) {
	if s.options.NoRegions {
		return providers.Listing{}, nil
	}
	regions := s.options.Regions
	if len(regions) == 0 {
		regions = []string{anyRegion}
	}
	found := make([][]*model.Cluster, len(regions))
	failures := make([]error, len(regions))
	parallel.Each(regions, func(i int, region string) { found[i], failures[i] = s.listClusters(ctx, region, nil) })
	listed := slices.Concat(found...)
	if !slices.Contains(failures, nil) && len(listed) == 0 {
		return providers.Listing{}, failures[0]
	}

	decoding := s.memo.Begin()
	defer decoding.End()
	listing := s.listPools(ctx, s.withEarlierClusters(listed), decoding)
	for i, err := range failures {
		if err != nil {
			cause := fmt.Errorf("clusters in %s: %w", cmp.Or(regions[i], "all regions"), err)
			listing.Gaps = append(listing.Gaps, providers.Gap{Location: regions[i], Err: cause})
		}
	}
	s.CompletePools(ctx, listing.Pools)
	return listing, nil
}

// CompletePools adds the sizes of the pools' machines, and the causes of their failures.
func (s *source) CompletePools(ctx context.Context, pools []*model.Pool) bool {
	var learning parallel.Group
	learning.Go(func() { s.learnMachines(ctx, pools) })
	causes := s.causes(ctx, pools)
	learning.Wait()
	for i, messages := range causes {
		pools[i].Messages = append(pools[i].Messages, messages...)
	}
	return true
}

func (s *source) withEarlierClusters(listed []*model.Cluster) []*model.Cluster {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cluster := range listed {
		s.clusters[cluster.ID] = cluster
	}
	return slices.Collect(maps.Values(s.clusters))
}

func (s *source) listPools(ctx context.Context, clusters []*model.Cluster, decoding *cache.Decoding) providers.Listing {
	found := make([][]*model.Pool, len(clusters))
	failures := make([]error, len(clusters))
	parallel.Each(clusters, func(i int, cluster *model.Cluster) {
		found[i], failures[i] = s.poolsOf(ctx, cluster, decoding)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	var listing providers.Listing
	for i, cluster := range clusters {
		if providers.KindOf(failures[i]) == providers.NotFound {
			delete(s.clusters, cluster.ID)
			continue
		}
		if failures[i] != nil {
			cause := fmt.Errorf("cluster %s: %w", cluster.Name, failures[i])
			listing.Gaps = append(listing.Gaps, providers.Gap{Location: cluster.Location, Cluster: cluster.ID, Err: cause})
		}
		listing.Clusters = append(listing.Clusters, cluster)
		listing.Pools = append(listing.Pools, found[i]...)
	}
	return listing
}

func (s *source) poolsOf(ctx context.Context, cluster *model.Cluster, decoding *cache.Decoding) ([]*model.Pool, error) {
	request := plan.Request{Action: "DescribeClusterNodePools", Path: wire.Path("clusters", cluster.ID, "nodepools")}
	reply, err := s.fetch(ctx, cluster.Location, request)
	if err != nil {
		return nil, err
	}
	return decoding.Pools(wire.FingerprintOf(reply.Body), *cluster, func() (pools []*model.Pool, err error) {
		err = wire.Outlined(reply.Body, func(root rawjson.Node) (err error) {
			pools, err = decodePools(root.Member("nodepools"), s.account.Profile(), cluster)
			return err
		})
		return pools, err
	})
}

func decodePools(list rawjson.Node, profile string, cluster *model.Cluster) ([]*model.Pool, error) {
	items, err := wire.Nodes(list, "nodepools")
	if err != nil {
		return nil, err
	}
	pools := make([]*model.Pool, len(items))
	for i, item := range items {
		pools[i], err = decodePool(item, profile, cluster)
		if err != nil {
			return nil, err
		}
	}
	return pools, nil
}

// causes fetches, for each pool, what only the detail call says of a failure.
func (s *source) causes(ctx context.Context, pools []*model.Pool) [][]string {
	ctx, cancel := wire.Optional(ctx, window/5)
	defer cancel()
	causes := make([][]string, len(pools))
	var reading parallel.Group
	for i, pool := range pools {
		isUnexplained := len(pool.Messages) == 0 && (pool.State == model.Error || pool.Failed.N > 0)
		if !isUnexplained {
			continue
		}
		reading.Go(func() {
			detail, err := s.detail(ctx, pool)
			if err == nil {
				causes[i] = detail.Messages
			}
		})
	}
	reading.Wait()
	return causes
}
