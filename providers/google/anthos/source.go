// Package anthos reads and writes pools through Google's standard methods: paged lists,
// masked patches and long-running operations. GKE on AWS and GKE on VMware both follow them.
package anthos

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/rawjson"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// API is what differs between the services.
type API struct {
	Service google.API
	Schema  *model.Schema
	// Clusters and Pools are the collections' names.
	Clusters, Pools string
	// ClusterVersion is the path of the control plane's version in a cluster.
	ClusterVersion string
	// Complete adds what only the provider can work out to a pool that has been read.
	Complete func(pool *model.Pool, fields wire.Fields)
}

// Source is one project on such a service.
type Source struct {
	*API
	Login   *google.Login
	Project string
	// memos holds a *cache.Memo for each location.
	memos *sync.Map
}

// NewSource opens a project.
func NewSource(api *API, login *google.Login, project string) Source {
	return Source{API: api, Login: login, Project: project, memos: new(sync.Map)}
}

var largePages = url.Values{"pageSize": {"1000"}}

// SignIn says who the project is read as.
func (s Source) SignIn() model.SignIn { return s.Login.SignIn() }

// Call is a call under a location.
func (s Source) Call(location string, path ...string) google.Call {
	return google.Call{API: s.Service, Location: location, Path: google.Path(s.Project, location, path...)}
}

// ListIn lists the pools of one location, or of all for "-".
func (s Source) ListIn(ctx context.Context, location string) (providers.Listing, error) {
	var listing providers.Listing
	call := s.Call(location, s.Clusters)
	call.Query = largePages
	err := s.Login.Pages(ctx, call, func(page gjson.Result) error {
		listing.Gaps = append(listing.Gaps, unreachable(page, providers.Gap{})...)
		items, err := wire.Items(page.Get(s.Clusters), s.Clusters)
		for _, item := range items {
			cluster, err := s.cluster(item)
			if err != nil {
				return err
			}
			if s.Login.Wanted(cluster.Location) {
				listing.Clusters = append(listing.Clusters, cluster)
			}
		}
		return err
	})
	if err != nil {
		return providers.Listing{}, err
	}
	memo, _ := s.memos.LoadOrStore(location, new(cache.Memo))
	decoding := memo.(*cache.Memo).Begin()
	defer decoding.End()
	parts := make([]providers.Listing, len(listing.Clusters))
	parallel.Each(listing.Clusters, func(i int, cluster *model.Cluster) { parts[i] = s.pools(ctx, cluster, decoding) })
	for _, part := range parts {
		listing.Pools = append(listing.Pools, part.Pools...)
		listing.Gaps = append(listing.Gaps, part.Gaps...)
	}
	return listing, nil
}

func unreachable(page gjson.Result, within providers.Gap) []providers.Gap {
	var gaps []providers.Gap
	for _, name := range page.Get("unreachable").Array() {
		gap := within
		gap.Err = providers.Errorf(providers.Unavailable, "Google could not reach %s", name.String())
		if gap.Location == "" && !strings.Contains(name.Str, "/") {
			gap.Location = wire.Text(name)
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

func (a *API) cluster(item gjson.Result) (*model.Cluster, error) {
	name := item.Get("name").Str
	id := google.Segment(name, a.Clusters)
	if id == "" {
		return nil, providers.Errorf(providers.Malformed, "a cluster has no resource name")
	}
	return &model.Cluster{Location: google.Segment(name, "locations"), ID: id, Name: id,
		OwnScope: google.Segment(name, "projects"), UID: wire.Text(item.Get("uid")), Version: wire.Text(item.Get(a.ClusterVersion))}, nil
}

func (s Source) pools(ctx context.Context, cluster *model.Cluster, decoding *cache.Decoding) (listing providers.Listing) {
	gap := providers.Gap{Location: cluster.Location, Cluster: cluster.ID}
	call := s.Call(cluster.Location, s.Clusters, cluster.ID, s.Pools)
	call.Query = largePages
	err := s.Login.Pages(ctx, call, func(page gjson.Result) error {
		listing.Gaps = append(listing.Gaps, unreachable(page, gap)...)
		pools, err := decoding.Pools(wire.FingerprintOf(page.Raw), *cluster, func() ([]*model.Pool, error) {
			return s.poolsIn(page, cluster)
		})
		listing.Pools = append(listing.Pools, pools...)
		return err
	})
	if err != nil && providers.KindOf(err) != providers.NotFound {
		gap.Err = fmt.Errorf("cluster %s: %w", cluster.Name, err)
		return providers.Listing{Gaps: []providers.Gap{gap}}
	}
	return listing
}

func (s Source) poolsIn(page gjson.Result, cluster *model.Cluster) ([]*model.Pool, error) {
	items, err := wire.Items(page.Get(s.Pools), s.Pools)
	pools := make([]*model.Pool, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		pools[i], err = s.live(items[i], cluster)
	}
	if err != nil {
		return nil, err
	}
	return pools, nil
}

func (s Source) live(item gjson.Result, cluster *model.Cluster) (*model.Pool, error) {
	if google.Segment(item.Get("name").Str, s.Pools) == "" {
		return nil, providers.Errorf(providers.Malformed, "a pool has no resource name")
	}
	return s.decode(item, s.Project, cluster), nil
}

func (a *API) decode(item gjson.Result, project string, cluster *model.Cluster) *model.Pool {
	outlined := rawjson.Parse(item.Raw)
	raw := wire.Compact(outlined)
	fields := wire.FieldsOf(outlined)
	name := cmp.Or(google.Segment(fields["name"].Str, a.Pools), model.Unnamed)
	pool := &model.Pool{
		Address: model.Address{Provider: a.Schema.Provider, Scope: project, Location: cluster.Location, Cluster: cluster.Name, Name: name},
		Place:   model.Place{Location: cluster.Location, Cluster: cluster.ID, Pool: name},
		Parent:  cluster, Schema: a.Schema, Raw: a.Schema.Pack(raw), Settings: a.Schema.ReadNode(outlined),
		State: model.Unknown, ProviderState: wire.Text(fields["state"]), Reconciling: fields["reconciling"].Bool(),
	}
	pool.Key = model.Key(a.Schema.Provider + ":" + cmp.Or(fields["uid"].Str, pool.String()))
	if state := model.State(pool.ProviderState); slices.Contains(model.States, state) {
		pool.State = state
	}
	a.Complete(pool, fields)
	return pool
}

// Lookup lists one cluster.
func (s Source) Lookup(ctx context.Context, location, name string) (providers.Listing, error) {
	item, err := s.Login.Read(ctx, s.Call(location, s.Clusters, name))
	if providers.KindOf(err) == providers.NotFound {
		return providers.Listing{}, nil
	} else if err != nil {
		return providers.Listing{}, err
	}
	cluster, err := s.cluster(item)
	if err != nil {
		return providers.Listing{}, err
	}
	listing := s.pools(ctx, cluster, nil)
	listing.Clusters = []*model.Cluster{cluster}
	return listing, nil
}

// CompletePools has nothing to add: a listing gives each pool whole.
func (Source) CompletePools(context.Context, []*model.Pool) bool { return true }

// Read reads one pool again.
func (s Source) Read(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	item, err := s.Login.Read(ctx, s.Call(pool.Location, s.Clusters, pool.Place.Cluster, s.Pools, pool.Place.Pool))
	if err != nil {
		return nil, err
	}
	return s.live(item, pool.Parent)
}
