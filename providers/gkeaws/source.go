// Package gkeaws reads and changes the node pools of GKE on AWS.
package gkeaws

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/google/anthos"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// regions are those that the service runs in. It has no call that spans them.
var regions = []string{
	"us-central1", "us-east4", "us-east7", "us-west1", "northamerica-northeast1", "southamerica-east1", "me-central2",
	"europe-north1", "europe-west1", "europe-west2", "europe-west3", "europe-west4", "europe-west6", "europe-west8",
	"europe-west9", "europe-west15", "asia-east2", "asia-northeast2", "asia-south1", "asia-southeast1", "asia-southeast2",
	"australia-southeast1",
}

type source struct {
	anthos.Source

	mu sync.Mutex
	// unused are the regions that have answered with no clusters. Only the operator's refresh asks them again.
	unused []string
}

// regionsToAsk leaves out the unused regions, unless it is the operator who asks.
func (s *source) regionsToAsk(ctx context.Context) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if providers.PriorityOf(ctx) == providers.Operator {
		s.unused = nil
	}
	return slices.DeleteFunc(slices.Clone(regions), func(region string) bool {
		return !s.Login.Wanted(region) || slices.Contains(s.unused, region)
	})
}

func (s *source) markUnused(region string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unused = append(s.unused, region)
}

func (s *source) List(ctx context.Context) (providers.Listing, error) {
	asked := s.regionsToAsk(ctx)
	parts := make([]providers.Listing, len(asked))
	failures := make([]error, len(asked))
	parallel.Each(asked, func(i int, region string) { parts[i], failures[i] = s.ListIn(ctx, region) })

	var listing providers.Listing
	for i, part := range parts {
		region, err := asked[i], failures[i]
		isEmpty := err == nil && len(part.Clusters)+len(part.Gaps) == 0
		switch kind := providers.KindOf(err); {
		case kind == providers.Disabled:
			return providers.Listing{}, err
		case kind == providers.NotFound || isEmpty:
			s.markUnused(region)
		case err != nil:
			part.Gaps = []providers.Gap{{Location: region, Err: fmt.Errorf("%s: %w", region, err)}}
		}
		listing.Clusters = append(listing.Clusters, part.Clusters...)
		listing.Pools = append(listing.Pools, part.Pools...)
		listing.Gaps = append(listing.Gaps, part.Gaps...)
	}
	allFailed := len(asked) > 0 && len(listing.Gaps) == len(asked) && !slices.Contains(failures, nil)
	if allFailed {
		return providers.Listing{}, failures[0]
	}
	return listing, nil
}

func (s *source) Versions(ctx context.Context, pool *model.Pool) ([]string, error) {
	config, err := s.Login.Read(ctx, s.Call(pool.Location, "awsServerConfig"))
	var versions []string
	for _, offer := range config.Get("validVersions").Array() {
		version := wire.Text(offer.Get("version"))
		isOffered := offer.Get("enabled").Bool() && !offer.Get("endOfLife").Bool()
		isTooNew := pool.Parent.Version != "" && model.CompareVersions(version, pool.Parent.Version) > 0
		if isOffered && !isTooNew {
			versions = append(versions, version)
		}
	}
	return versions, err
}
