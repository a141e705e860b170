// Package gkeaws reads and changes the node pools of GKE on AWS.
package gkeaws

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// regions are those that the service runs in. It has no call that spans them.
var regions = []string{
	"us-central1", "us-east4", "us-west1", "europe-north1", "europe-west1", "europe-west2", "europe-west3", "europe-west4",
	"europe-west6", "europe-west8", "europe-west9", "asia-east2", "asia-northeast2", "asia-south1", "asia-southeast1",
	"asia-southeast2", "australia-southeast1", "me-central2", "northamerica-northeast1", "southamerica-east1",
}

var api = &anthos.API{Service: google.MultiCloud, Schema: schema, Clusters: "awsClusters", Pools: "awsNodePools",
	ClusterVersion: "controlPlane.version", Complete: complete}

// Provider is GKE on AWS.
type Provider struct{ *google.Login }

// Cloud describes GKE on AWS.
var Cloud = google.Cloud(schema, func(login *google.Login) providers.Provider { return &Provider{login} })

// Schema is the settings table.
func (*Provider) Schema() *model.Schema { return schema }

// Source opens a project.
func (p *Provider) Source(_ context.Context, project string) (providers.Source, error) {
	return &source{Source: anthos.Source{API: api, Login: p.Login, Project: project}}, nil
}

// Open reads a saved pool or list of pools.
func (*Provider) Open(saved gjson.Result) ([]*model.Pool, error) {
	return api.OpenSaved(saved, func(item gjson.Result) bool { return item.Get("config.iamInstanceProfile").Exists() })
}

// complete derives the size. The API has no node count: a pool has a size only while its limits are equal.
func complete(pool *model.Pool, fields wire.Fields) {
	for _, failure := range fields["errors"].Array() {
		pool.AddMessage(failure.Get("message").Str)
	}
	pool.Machine = describeMachine(pool.Settings)
	limits := fields["autoscaling"]
	if !limits.IsObject() {
		return
	}
	low, high := strconv.FormatInt(limits.Get("minNodeCount").Int(), 10), strconv.FormatInt(limits.Get("maxNodeCount").Int(), 10)
	entries := []settings.Entry{{Key: settings.KeyAutoscaling, Text: strconv.FormatBool(low != high)}, {Key: settings.KeyMin, Text: low}, {Key: settings.KeyMax, Text: high}}
	if low == high {
		entries = append(entries, settings.Entry{Key: settings.KeySize, Text: low})
	}
	pool.Settings = pool.Settings.Merge(entries)
}

func describeMachine(values settings.Values) kubelet.Machine {
	return kubelet.Machine{DiskBytes: int64(values.Count(settings.KeyDiskSize).N) << 30, MaxPods: values.Count("kubelet.maxPods").N}
}

type source struct {
	anthos.Source

	mu sync.Mutex
	// unused are the regions that have answered with no clusters. Only the operator's refresh asks them again.
	unused []string
}

func (s *source) List(ctx context.Context) (providers.Listing, error) {
	s.mu.Lock()
	if providers.PriorityOf(ctx) == providers.Operator {
		s.unused = nil
	}
	asked := slices.DeleteFunc(slices.Clone(regions), func(region string) bool { return !s.Login.Wanted(region) || slices.Contains(s.unused, region) })
	s.mu.Unlock()

	parts, failures := make([]providers.Listing, len(asked)), make([]error, len(asked))
	parallel.Each(asked, func(i int, region string) { parts[i], failures[i] = s.ListIn(ctx, region) })

	s.mu.Lock()
	defer s.mu.Unlock()
	var listing providers.Listing
	for i, part := range parts {
		switch kind := providers.KindOf(failures[i]); {
		case kind == providers.Disabled:
			return providers.Listing{}, failures[i]
		case kind == providers.NotFound || failures[i] == nil && len(part.Clusters)+len(part.Gaps) == 0:
			s.unused = append(s.unused, asked[i])
		case failures[i] != nil:
			part.Gaps = []providers.Gap{{Location: asked[i], Err: fmt.Errorf("%s: %w", asked[i], failures[i])}}
		}
		listing.Clusters, listing.Pools = append(listing.Clusters, part.Clusters...), append(listing.Pools, part.Pools...)
		listing.Gaps = append(listing.Gaps, part.Gaps...)
	}
	if len(asked) > 0 && len(listing.Gaps) == len(asked) && !slices.Contains(failures, nil) {
		return providers.Listing{}, failures[0]
	}
	return listing, nil
}

func (s *source) Versions(ctx context.Context, pool *model.Pool) ([]string, error) {
	config, err := s.Login.Read(ctx, s.Call(pool.Location, "awsServerConfig"))
	var versions []string
	for _, offer := range config.Get("validVersions").Array() {
		version := wire.Text(offer.Get("version"))
		if offer.Get("enabled").Bool() && !offer.Get("endOfLife").Bool() && (pool.Parent.Version == "" || model.CompareVersions(version, pool.Parent.Version) <= 0) {
			versions = append(versions, version)
		}
	}
	return versions, err
}
