package ack

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/ack/signin"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// maxPages is lower than the common limit, because the rate limit makes each page slow.
const maxPages = 30

var (
	clusterID     = regexp.MustCompile(`^c[0-9a-f]{32}$`)
	errShortCount = providers.Errorf(providers.Unavailable, "ACK listed fewer than it counted")
)

type source struct {
	options options
	http    *wire.Client
	account *signin.Account

	mu       sync.Mutex
	limiters map[string]*limiter
	// clusters are all that have been seen. ACK's list can leave one out, so only its own "not found" drops it.
	clusters map[string]*model.Cluster
	tasks    map[string]*task
	memo     cache.Memo
}

func (s *source) SignIn() model.SignIn {
	return model.SignIn{Identity: s.account.Identity(), Origin: s.account.Origin()}
}

func (s *source) limiter(region string) *limiter {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.limiters[region] == nil {
		s.limiters[region] = &limiter{}
	}
	return s.limiters[region]
}

func poolPath(pool *model.Pool) string {
	return wire.Path("clusters", pool.Place.Cluster, "nodepools", pool.Place.Pool)
}

// paging says how one of ACK's lists is paged: no two spell it alike.
type paging struct {
	items, id, total, numberParameter, sizeParameter string
}

// pages reads a whole list. With errShortCount it returns what there was.
func (s *source) pages(ctx context.Context, region string, request plan.Request, how paging) ([]gjson.Result, error) {
	query := url.Values{how.sizeParameter: {"100"}}
	maps.Copy(query, request.Query)
	request.Query = query
	var all []gjson.Result
	seen := map[string]bool{}
	for number := 1; number <= maxPages; number++ {
		query.Set(how.numberParameter, strconv.Itoa(number))
		page, err := s.read(ctx, region, request)
		if err != nil {
			return nil, err
		}
		items, err := wire.Items(page.Get(how.items), how.items)
		if err != nil {
			return nil, err
		}
		before := len(all)
		for _, item := range items {
			if id := item.Get(how.id).Raw; !seen[id] {
				seen[id], all = true, append(all, item)
			}
		}
		switch total := int(page.Get(how.total).Int()); {
		case len(all) >= total:
			return all, nil
		case len(all) == before:
			return all, errShortCount
		}
	}
	return nil, providers.Errorf(providers.Malformed, "the listing does not end: it has more than %d pages", maxPages)
}

func (s *source) listClusters(ctx context.Context, region string, query url.Values) ([]*model.Cluster, error) {
	request := plan.Request{Action: "DescribeClustersV1", Path: "/api/v1/clusters", Query: query}
	if region != anyRegion {
		request.Action, request.Path = "DescribeClustersForRegion", wire.Path("regions", region, "clusters")
	}
	items, err := s.pages(ctx, region, request, paging{"clusters", "cluster_id", "page_info.total_count", "page_number", "page_size"})
	var clusters []*model.Cluster
	for _, item := range items {
		cluster, err := readCluster(item)
		if err != nil {
			return nil, err
		}
		if item.Get("state").Str != "deleted" && item.Get("profile").Str != "Serverless" {
			clusters = append(clusters, cluster)
		}
	}
	return clusters, err
}

func (s *source) List(ctx context.Context) (providers.Listing, error) {
	if s.options.NoRegions {
		return providers.Listing{}, nil
	}
	regions := s.options.Regions
	if len(regions) == 0 {
		regions = []string{anyRegion}
	}
	found, failures := make([][]*model.Cluster, len(regions)), make([]error, len(regions))
	parallel.Each(regions, func(i int, region string) { found[i], failures[i] = s.listClusters(ctx, region, nil) })
	if !slices.Contains(failures, nil) && len(slices.Concat(found...)) == 0 {
		return providers.Listing{}, failures[0]
	}
	s.mu.Lock()
	for _, cluster := range slices.Concat(found...) {
		s.clusters[cluster.ID] = cluster
	}
	clusters := slices.Collect(maps.Values(s.clusters))
	s.mu.Unlock()

	decoding := s.memo.Begin()
	defer decoding.End()
	listing := s.listPools(ctx, clusters, decoding)
	for i, err := range failures {
		if err != nil {
			listing.Gaps = append(listing.Gaps, providers.Gap{Location: regions[i], Err: fmt.Errorf("clusters in %s: %w", cmp.Or(regions[i], "all regions"), err)})
		}
	}
	var learning parallel.Group
	learning.Go(func() { s.learnMachines(ctx, listing.Pools) })
	causes := s.causes(ctx, listing.Pools)
	learning.Wait()
	for i, messages := range causes {
		listing.Pools[i].Messages = append(listing.Pools[i].Messages, messages...)
	}
	return listing, nil
}

func (s *source) listPools(ctx context.Context, clusters []*model.Cluster, decoding *cache.Decoding) (listing providers.Listing) {
	found, failures := make([][]*model.Pool, len(clusters)), make([]error, len(clusters))
	parallel.Each(clusters, func(i int, cluster *model.Cluster) { found[i], failures[i] = s.poolsOf(ctx, cluster, decoding) })
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, cluster := range clusters {
		switch err := failures[i]; {
		case providers.KindOf(err) == providers.NotFound:
			delete(s.clusters, cluster.ID)
			continue
		case err != nil:
			listing.Gaps = append(listing.Gaps, providers.Gap{Location: cluster.Location, Cluster: cluster.ID, Err: fmt.Errorf("cluster %s: %w", cluster.Name, err)})
		}
		listing.Clusters, listing.Pools = append(listing.Clusters, cluster), append(listing.Pools, found[i]...)
	}
	return listing
}

func (s *source) poolsOf(ctx context.Context, cluster *model.Cluster, decoding *cache.Decoding) ([]*model.Pool, error) {
	reply, err := s.read(ctx, cluster.Location, plan.Request{Action: "DescribeClusterNodePools", Path: wire.Path("clusters", cluster.ID, "nodepools")})
	if err != nil {
		return nil, err
	}
	list := reply.Get("nodepools")
	return decoding.Pools(list.Raw, *cluster, func() ([]*model.Pool, error) {
		items, err := wire.Items(list, "nodepools")
		pools := make([]*model.Pool, len(items))
		for i, item := range items {
			if pools[i], err = readPool(item, s.account.Profile(), cluster); err != nil {
				return nil, err
			}
		}
		return pools, err
	})
}

// causes fetches, for each pool, what only the detail call says of a failure.
func (s *source) causes(ctx context.Context, pools []*model.Pool) [][]string {
	ctx, cancel := wire.Optional(ctx, window/5)
	defer cancel()
	causes := make([][]string, len(pools))
	var reading parallel.Group
	for i, pool := range pools {
		if len(pool.Messages) == 0 && (pool.State == model.Error || pool.Failed.N > 0) {
			reading.Go(func() {
				if detail, err := s.detail(ctx, pool); err == nil {
					causes[i] = detail.Messages
				}
			})
		}
	}
	reading.Wait()
	return causes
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
	if !clusterID.MatchString(name) {
		clusters, err := s.listClusters(ctx, region, url.Values{"name": {name}})
		if len(clusters) > 0 || err != nil {
			return clusters, err
		}
	}
	reply, err := s.read(ctx, region, describeCluster(name))
	if providers.KindOf(err) == providers.Invalid && !clusterID.MatchString(name) {
		return nil, nil // it was a name after all
	} else if err != nil {
		return nil, err
	}
	cluster, err := readCluster(reply)
	if err != nil {
		return nil, err
	}
	return []*model.Cluster{cluster}, nil
}

func (s *source) detail(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	reply, err := s.read(ctx, pool.Location, plan.Request{Action: "DescribeClusterNodePoolDetail", Path: poolPath(pool)})
	if err != nil {
		return nil, err
	}
	return readPool(reply, pool.Scope, pool.Parent)
}

func (s *source) Read(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	fresh, err := s.detail(ctx, pool)
	if err == nil {
		s.learnMachines(ctx, []*model.Pool{fresh})
	}
	return fresh, err
}

func (*source) Versions(_ context.Context, pool *model.Pool) ([]string, error) {
	return []string{pool.Parent.Version}, nil
}

func (s *source) nodeRows(ctx context.Context, place model.Place) ([]gjson.Result, error) {
	request := plan.Request{Action: "DescribeClusterNodes", Path: wire.Path("clusters", place.Cluster, "nodes"), Query: url.Values{"nodepool_id": {place.Pool}}}
	return s.pages(ctx, place.Location, request, paging{"nodes", "instance_id", "page.total_count", "pageNumber", "pageSize"})
}

// Nodes lists the pool's nodes with their Kubernetes readiness.
func (s *source) Nodes(ctx context.Context, pool *model.Pool) ([]model.Node, error) {
	items, err := s.nodeRows(ctx, pool.Place)
	var nodes []model.Node
	for _, item := range items {
		status := cmp.Or(item.Get("node_status").Str, item.Get("state").Str)
		nodes = append(nodes, model.Node{Name: cmp.Or(item.Get("node_name").Str, item.Get("instance_id").Str), Status: status,
			Ready: status == "Ready", Problem: item.Get("error_message").Str, Address: item.Get("ip_address.0").Str})
	}
	return nodes, err
}

// Events picks the pool's own out of the cluster's latest events.
func (s *source) Events(ctx context.Context, pool *model.Pool) ([]model.Event, error) {
	reply, err := s.read(ctx, pool.Location, plan.Request{Action: "DescribeClusterEvents",
		Path: wire.Path("clusters", pool.Place.Cluster, "events"), Query: url.Values{"page_size": {"50"}, "page_number": {"1"}}})
	var events []model.Event
	for _, item := range reply.Get("events").Array() {
		if item.Get("subject").Str == pool.Place.Pool {
			text := cmp.Or(item.Get("data.message").Str, item.Get("data.reason").Str, item.Get("type").Str)
			events = append(events, model.Event{Time: wire.Time(item.Get("time")), Text: text, FromProvider: true})
		}
	}
	return events, err
}
