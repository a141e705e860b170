// Package saved opens pools from files and serves them as if from their providers, read-only.
package saved

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers"
)

// identity is the same for every reading of a pool.
func identity(pool *model.Pool) string {
	id := pool.ByID()
	if hasOwnID := pool.Place.Pool != "" && pool.Place.Pool != pool.Name; hasOwnID {
		return id
	}
	if strings.Contains("/"+id+"/", "/"+model.Unnamed+"/") {
		id += pool.String() + pool.Raw.JSON() + string(pool.Key) // namesakes from clusters that the files do not name
	}
	return id
}

// Latest keeps the last reading of each pool.
func Latest(readings []*model.Pool) []*model.Pool {
	var pools []*model.Pool
	position := map[string]int{}
	for _, pool := range readings {
		id := identity(pool)
		if i, repeated := position[id]; repeated {
			pools[i] = pool
			continue
		}
		position[id] = len(pools)
		pools = append(pools, pool)
	}
	return pools
}

// Providers replaces each provider's sources with what the files hold.
func Providers(all []providers.Provider, files File) []providers.Provider {
	pools := Latest(files.Pools)
	taken := map[model.Key]bool{}
	for i, pool := range pools {
		pool.Key = cmp.Or(pool.Key, model.Key(identity(pool)))
		if taken[pool.Key] {
			pool.Key += model.Key(fmt.Sprint("#", i))
		}
		taken[pool.Key] = true
	}
	replaced := make([]providers.Provider, len(all))
	for i, live := range all {
		sources := map[string]*source{}
		sourceOf := func(id model.SourceID) *source {
			if id.Provider != live.Schema().Provider {
				return &source{} // another provider's
			}
			if sources[id.Scope] == nil {
				sources[id.Scope] = &source{readings: files.Pools}
			}
			return sources[id.Scope]
		}
		for _, pool := range pools {
			s := sourceOf(pool.Source())
			s.pools = append(s.pools, pool)
		}
		for _, gap := range files.Gaps {
			s := sourceOf(gap.Source)
			s.gaps = append(s.gaps, providers.Gap{Err: providers.Errorf(providers.Unavailable, "%s", gap.Cause)})
		}
		replaced[i] = provider{live, sources}
	}
	return replaced
}

// Readings lists every reading that the files hold of a pool, in their order. It is nil for a live source.
func Readings(from providers.Provider, pool *model.Pool) []*model.Pool {
	opened, isSaved := from.(provider)
	if !isSaved {
		return nil
	}
	files := opened.sources[pool.Scope]
	id := identity(pool)
	return slices.DeleteFunc(slices.Clone(files.readings), func(reading *model.Pool) bool {
		return identity(reading) != id
	})
}

type provider struct {
	providers.Provider
	sources map[string]*source
}

func (p provider) Scopes(context.Context) ([]string, error) {
	return slices.Sorted(maps.Keys(p.sources)), nil
}

func (p provider) Source(_ context.Context, scope string) (providers.Source, error) {
	if found := p.sources[scope]; found != nil {
		return found, nil
	}
	return &source{}, nil
}

type source struct {
	pools []*model.Pool
	gaps  []providers.Gap
	// readings are those of every source, earlier ones included.
	readings []*model.Pool
}

var errOffline = providers.Errorf(providers.Invalid, "a saved file does not say")

func (source) SignIn() model.SignIn { return model.SignIn{Identity: "nobody", Origin: "a saved file"} }

func (s source) List(context.Context) (providers.Listing, error) {
	return providers.Listing{Pools: s.pools, Gaps: s.gaps}, nil
}

func (s source) Lookup(_ context.Context, location, cluster string) (listing providers.Listing, _ error) {
	for _, pool := range s.pools {
		if pool.Location == location && (pool.Cluster == cluster || pool.Place.Cluster == cluster) {
			listing.Pools = append(listing.Pools, pool)
			listing.Clusters = []*model.Cluster{pool.Parent}
		}
	}
	return listing, nil
}

func (source) Read(_ context.Context, pool *model.Pool) (*model.Pool, error) { return pool, nil }

func (source) Operations(context.Context, []*model.Cluster) ([]model.Operation, error) {
	return nil, nil
}

func (source) Follow(_ context.Context, operation model.Operation) (model.Operation, error) {
	return operation, errOffline
}

func (source) Send(context.Context, *model.Pool, plan.Request) (model.Operation, error) {
	return model.Operation{}, providers.Errorf(providers.Invalid, "a saved file is read-only")
}

func (source) Versions(context.Context, *model.Pool) ([]string, error) { return nil, errOffline }
