package app

import (
	"context"

	"pooldeck/model"
	"pooldeck/model/activity"
)

// Past reads what it can of a pool's operations and writes, and says what it could not.
func (d poolDetails) Past(ctx context.Context, pool *model.Pool) (activity.Past, error) {
	const mostEntries = 200
	var past activity.Past
	operations, err := d.Operations(ctx, pool)
	past.Operations = operations
	if err != nil {
		past.Unread = append(past.Unread, "The provider's operations cannot be read: "+err.Error())
	}
	for entry, err := range d.Service.Journal.OfPool(pool.Key) {
		if err != nil {
			past.Unread = append(past.Unread, "Writes may be missing: "+err.Error())
			break
		}
		if len(past.Entries) == mostEntries {
			past.Unread = append(past.Unread, "`pooldeck history "+pool.Short()+"` lists older writes.")
			break
		}
		past.Entries = append(past.Entries, entry)
	}
	return past, ctx.Err()
}
