// Package gke reads and changes the node pools of Google Kubernetes Engine.
package gke

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/rawjson"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/cache"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// Provider is GKE.
type Provider struct{ *google.Login }

// Cloud describes GKE.
var Cloud = google.Cloud(schema, func(login *google.Login) providers.Provider { return &Provider{login} })

// Schema is GKE's settings table.
func (*Provider) Schema() *model.Schema { return schema }

// Source opens a project.
func (p *Provider) Source(_ context.Context, project string) (providers.Source, error) {
	return &source{login: p.Login, project: project}, nil
}

type source struct {
	login   *google.Login
	project string
	memo    cache.Memo
	offers  offers

	lastGroups atomic.Pointer[groupListing]
}

func (s *source) SignIn() model.SignIn { return s.login.SignIn() }

func (s *source) get(ctx context.Context, location string, path ...string) (gjson.Result, error) {
	return s.login.Read(ctx, google.Call{API: google.Container, Path: google.Path(s.project, location, path...)})
}

func poolPath(pool *model.Pool) string {
	return google.Path(pool.Scope, pool.Location, "clusters", pool.Place.Cluster, "nodePools", pool.Place.Pool)
}

func (s *source) List(ctx context.Context) (providers.Listing, error) {
	ctx, cancel := context.WithCancel(ctx)
	var counting parallel.Group
	defer counting.Wait()
	defer cancel()
	var groups groupSet
	var countErr error
	counting.Go(func() { groups, countErr = s.allGroups(ctx) })

	decoding := s.memo.Begin()
	listing, isNew, err := s.clusters(ctx, decoding)
	if err != nil || len(listing.Pools) == 0 {
		return listing, err
	}
	s.askAboutMachines(ctx, listing.Pools)
	counting.Wait()
	if countErr != nil {
		listing.Caveat = "node counts are unknown: " + countErr.Error()
	}
	var latest model.Pool
	for i, pool := range listing.Pools {
		if isNew[pool.Parent] {
			addMachine(pool)
			count(pool, groups, countErr, unshared)
			continue
		}
		latest = *pool
		addMachine(&latest)
		count(&latest, groups, countErr, shared)
		if !pool.Unchanged(&latest) {
			listing.Pools[i] = new(latest)
		}
	}
	decoding.End()
	return listing, nil
}

// clusters also says which of them had to be decoded anew. The pools of the others must not be changed.
func (s *source) clusters(
	ctx context.Context, decoding *cache.Decoding,
) (listing providers.Listing, isNew map[*model.Cluster]bool, err error) {
	isNew = map[*model.Cluster]bool{}
	list := &wire.List{Name: "clusters", Earlier: decoding.Earlier(), Begin: func() { listing = providers.Listing{} }}
	list.Take = func(item wire.Fingerprint, read func() rawjson.Node) error {
		var cluster *model.Cluster
		pools, _, err := decoding.Recall(item, model.Cluster{}, func() (pools []*model.Pool, err error) {
			cluster, pools, err = decodeCluster(read(), s.project)
			isNew[cluster] = true
			return pools, err
		})
		if err != nil {
			return err
		}
		if cluster == nil {
			cluster = pools[0].Parent
		}
		if s.login.Wanted(cluster.Location) {
			listing.Clusters = append(listing.Clusters, cluster)
			listing.Pools = append(listing.Pools, pools...)
		}
		return nil
	}
	call := google.Call{API: google.Container, Path: google.Path(s.project, "-", "clusters"), List: list}
	rest, err := s.login.Read(ctx, call)
	if err == nil {
		_, err = wire.Items(rest.Get(list.Name), list.Name) // it may be no list at all
	}
	if err != nil {
		return providers.Listing{}, nil, err
	}
	for _, missing := range rest.Get("missingZones").Array() {
		zone := wire.Text(missing)
		if !s.login.Wanted(zone) {
			continue
		}
		// A regional cluster lives in its region's zones, so it may be missing too.
		cause := providers.Errorf(providers.Unavailable, "Google could not reach %s", zone)
		listing.Gaps = append(listing.Gaps, providers.Gap{Location: zone, Err: cause},
			providers.Gap{Location: regionOf(zone), Err: cause})
	}
	return listing, isNew, nil
}

func (s *source) Lookup(ctx context.Context, location, name string) (providers.Listing, error) {
	reply, err := s.get(ctx, location, "clusters", name)
	if providers.KindOf(err) == providers.NotFound {
		return providers.Listing{}, nil
	}
	if err != nil {
		return providers.Listing{}, err
	}
	cluster, pools, err := readCluster(reply, s.project)
	if err != nil {
		return providers.Listing{}, err
	}
	return providers.Listing{Clusters: []*model.Cluster{cluster}, Pools: pools}, nil
}

func (s *source) Read(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	if pool.Parent.ReadOnly != "" {
		return s.readEmbedded(ctx, pool)
	}
	reply, err := s.login.Read(ctx, google.Call{API: google.Container, Path: poolPath(pool)})
	if err != nil {
		return nil, err
	}
	fresh, err := readPool(reply, s.project, pool.Parent)
	if err != nil {
		return nil, err
	}
	var learning parallel.Group
	var groups groupSet
	var countErr error
	learning.Go(func() { groups, countErr = s.groupsOf(ctx, fresh.Groups) })
	s.learnMachines(ctx, []*model.Pool{fresh})
	learning.Wait()
	count(fresh, groups, countErr, unshared)
	return fresh, nil
}

// CompletePools counts the pools' nodes: for many pools, from the list of the project's managers.
func (s *source) CompletePools(ctx context.Context, pools []*model.Pool) bool {
	const worthListing = 12
	pools = slices.DeleteFunc(slices.Clone(pools), func(pool *model.Pool) bool { return pool.Parent.ReadOnly != "" })
	var names []string
	for _, pool := range pools {
		names = append(names, pool.Groups...)
	}
	var groups groupSet
	var err error
	if len(names) > worthListing {
		groups, err = s.allGroups(ctx)
	}
	if len(names) <= worthListing || err != nil {
		groups, err = s.groupsOf(ctx, names)
	}
	s.learnMachines(ctx, pools)
	for _, pool := range pools {
		count(pool, groups, err, shared)
	}
	return true
}

// readEmbedded reads a pool through its cluster, because Autopilot refuses calls on pools.
func (s *source) readEmbedded(ctx context.Context, pool *model.Pool) (*model.Pool, error) {
	listing, err := s.Lookup(ctx, pool.Location, pool.Place.Cluster)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(listing.Pools, func(p *model.Pool) bool { return p.Name == pool.Name }); i >= 0 {
		return listing.Pools[i], nil
	}
	return nil, providers.Errorf(providers.NotFound, "%s no longer exists", pool)
}

func (s *source) Versions(ctx context.Context, pool *model.Pool) ([]string, error) {
	config, err := s.get(ctx, pool.Location, "serverConfig")
	if err != nil {
		return nil, err
	}
	offered := config.Get("validNodeVersions")
	for _, channel := range config.Get("channels").Array() {
		if channel.Get("channel").Str == pool.Parent.Channel {
			offered = channel.Get("validVersions")
		}
	}
	// The control plane's own version is always a valid target, listed or not.
	versions := []string{pool.Parent.Version}
	for _, version := range offered.Array() {
		if model.CompareVersions(version.Str, pool.Parent.Version) < 0 {
			versions = append(versions, wire.Text(version))
		}
	}
	return versions, nil
}
