package ack

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/ack/signin"
)

// OtherScopes asks each profile that the search wants whether it sees the pool's cluster.
func (p *Provider) OtherScopes(ctx context.Context, pool *model.Pool, search providers.ScopeSearch) ([]string, error) {
	var reaching []string
	for _, profile := range p.profilesFor(search) {
		if profile == pool.Scope {
			continue
		}
		reaches, err := p.reaches(ctx, profile, pool.Parent)
		if err != nil {
			return reaching, fmt.Errorf("cannot tell whether profile %s reaches the same account: %w", profile, err)
		}
		if reaches {
			reaching = append(reaching, profile)
		}
	}
	return reaching, nil
}

// profilesFor lists the profiles under which the search would match. For a search such as scope!=dev
// that is nearly all, so there only those in use count: a forgotten profile must not block every write.
func (p *Provider) profilesFor(search providers.ScopeSearch) []string {
	const unheardOf = "\x00"
	profiles := slices.Concat(p.options.SignIn.Profiles, p.options.ConfiguredProfiles)
	if p.options.Account == nil && !search.Matches(unheardOf) {
		profiles = append(profiles, signin.Profiles()...)
	}
	slices.Sort(profiles)
	return slices.DeleteFunc(slices.Compact(profiles), func(profile string) bool { return !search.Matches(profile) })
}

// reaches goes by the profile's own list of clusters. Asking for another account's cluster by its ID
// may be forbidden, which would say nothing.
func (p *Provider) reaches(ctx context.Context, profile string, cluster *model.Cluster) (bool, error) {
	p.reaching.Lock()
	defer p.reaching.Unlock()
	key := profileCluster{profile, cluster.ID}
	if reaches, known := p.reached[key]; known {
		return reaches, nil
	}
	source, err := p.open(profile)
	if err != nil {
		return false, err
	}
	clusters, err := source.listClusters(ctx, cluster.Location, nil)
	reaches := slices.ContainsFunc(clusters, func(other *model.Cluster) bool { return other.ID == cluster.ID })
	if !reaches && err != nil {
		return false, err
	}
	p.reached[key] = reaches
	return reaches, nil
}

type profileCluster struct{ profile, clusterID string }
