package compare

import (
	"slices"

	"pooldeck/model"
)

// lacksUnlisted reports whether a pool comes from a snapshot made before snapshots held unlisted settings.
func lacksUnlisted(pool *model.Pool) bool { return pool.Saved != nil && pool.Saved.Unlisted == "" }

// unrecorded reports whether a pool's snapshot could not have held a key, so that its absence says nothing.
func unrecorded(pool *model.Pool, key string) bool {
	if !lacksUnlisted(pool) || pool.Settings.Get(key).Set {
		return false
	}
	row := pool.Schema.Row(key)
	return row != nil && !slices.Contains(pool.Schema.EarlyRows, row.Key)
}
