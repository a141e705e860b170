package compare

import (
	"fmt"
	"slices"

	"pooldeck/model"
)

// Identify gives pools from a provider's own output the address and key of the pools that they are readings of.
// Such output may not name the account or the cluster. A pool with no counterpart stays as it is.
func Identify(saved []*model.Pool, now *model.Fleet) ([]*model.Pool, error) {
	byID := map[string][]*model.Pool{}
	for _, pool := range now.Pools {
		byID[pool.Place.Pool] = append(byID[pool.Place.Pool], pool)
	}
	identified := slices.Clone(saved)
	for i, old := range saved {
		if old.Raw.Empty() {
			continue // a snapshot holds the key
		}
		candidates := slices.DeleteFunc(slices.Clone(byID[old.Place.Pool]), func(pool *model.Pool) bool {
			return !mayBe(old, pool)
		})
		if len(candidates) > 1 {
			return nil, fmt.Errorf(
				"does not say whether %s is %s or %s; choose with --region, or name the one account or project",
				old.Name, candidates[0], candidates[1])
		}
		if len(candidates) == 1 {
			reading := *old
			reading.Key = candidates[0].Key
			reading.Address = candidates[0].Address
			reading.Name = old.Name // the pool may have been renamed
			identified[i] = &reading
		}
	}
	return identified, nil
}

// mayBe reports whether a saved pool could be a reading of a live one: they agree wherever both say something.
func mayBe(saved, pool *model.Pool) bool {
	agree := func(a, b string) bool {
		return a == b || a == "" || b == "" || a == model.Unnamed || b == model.Unnamed
	}
	return MayHold(pool.Source(), saved) &&
		agree(saved.Location, pool.Location) &&
		agree(saved.Place.Cluster, pool.Place.Cluster) &&
		agree(saved.Parent.UID, pool.Parent.UID) &&
		agree(saved.Details().Get("uid").Text, pool.Details().Get("uid").Text)
}

// MayHold reports whether a source could be the one that a pool was read from.
func MayHold(source model.SourceID, pool *model.Pool) bool {
	if source.Provider != pool.Provider {
		return false
	}
	if source.Scope == pool.Scope || source.Scope == model.EveryScope {
		return true
	}
	// A provider's own output may give the scope by its number, or not at all.
	onlyNumberKnown := pool.Schema.IsScopeNumber(pool.Scope) && !pool.Schema.IsScopeNumber(source.Scope)
	vague := pool.Scope == model.Unnamed || onlyNumberKnown
	return vague && !pool.Raw.Empty()
}
