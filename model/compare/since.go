package compare

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// Event is what can happen to a pool between two listings. Its values are part of the JSON output.
type Event string

// The events.
const (
	Added   Event = "added"
	Removed Event = "removed"
	Changed Event = "changed"
)

// order puts the removal of a pool before the addition of its namesake.
func (e Event) order() int { return slices.Index([]Event{Removed, Changed, Added}, e) }

// Change is what happened to one pool.
type Change struct {
	What Event
	// Was is the earlier reading of a pool that changed.
	Pool, Was *model.Pool
	Diff      []settings.Diff
}

// Since compares two listings. A pool has not been removed if it is only hidden, or if its source could not be read.
func Since(before []*model.Pool, now *model.Fleet) []Change {
	current := map[model.Key]*model.Pool{}
	byAddress := map[model.Address]*model.Pool{}
	for _, pool := range slices.Concat(now.Pools, now.Hidden) {
		current[pool.Key] = pool
		byAddress[pool.Address] = pool
	}
	unread := now.Unread()
	var changes []Change
	seen := map[*model.Pool]bool{}
	for _, old := range before {
		pool := current[old.Key]
		if pool == nil && old.Key == "" {
			pool = byAddress[old.Address]
		}
		seen[pool] = true
		unsure := slices.ContainsFunc(unread, func(s model.SourceStatus) bool {
			return MayHold(s.ID, old)
		})
		if pool == nil && !unsure {
			changes = append(changes, Change{What: Removed, Pool: old})
		} else if pool != nil && pool != old {
			if diff := Readings(old, pool); len(diff) > 0 {
				changes = append(changes, Change{Changed, pool, old, diff})
			}
		}
	}
	for _, pool := range now.Pools {
		if !seen[pool] {
			changes = append(changes, Change{What: Added, Pool: pool})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(strings.Compare(a.Pool.String(), b.Pool.String()), cmp.Compare(a.What.order(), b.What.order()))
	})
	return changes
}

// Readings lists what differs between two readings of one pool: its name, state, ready nodes and all settings.
// A count that became unknown, or known, has not changed.
func Readings(old, pool *model.Pool) []settings.Diff {
	var diffs []settings.Diff
	add := func(key, was, is string) {
		if was != is {
			diffs = append(diffs, settings.Diff{Key: key, Old: settings.Is(was), New: settings.Is(is)})
		}
	}
	add("name", old.Short(), pool.Short())
	add("state", string(old.Phase()), string(pool.Phase()))
	if old.Nodes.Known && pool.Nodes.Known {
		add("nodes", old.Nodes.String(), pool.Nodes.String())
	}
	for _, diff := range pool.Schema.Diff(old.Settings, pool.Settings) {
		countUnknown := strings.HasPrefix(diff.Key, settings.KeySize) && diff.Old.Set != diff.New.Set
		isListed := diff.Key == settings.KeyName
		if !countUnknown && !isListed && !unrecorded(old, diff.Key) && !unrecorded(pool, diff.Key) {
			diffs = append(diffs, diff)
		}
	}
	return append(diffs, unlistedChanges(old, pool)...)
}

func unlistedChanges(old, pool *model.Pool) []settings.Diff {
	sameReply := !old.Raw.Empty() && old.Raw == pool.Raw
	if sameReply || lacksUnlisted(old) || lacksUnlisted(pool) {
		return nil
	}
	before, _ := old.Unlisted()
	after, _ := pool.Unlisted()
	if before.Equal(after) {
		return nil
	}
	return pool.Schema.Diff(before, after)
}
