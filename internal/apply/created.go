package apply

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// recheckFollowUp prepares a step that follows a create. It needs the ID that the provider gave the pool.
func (r *run) recheckFollowUp(ctx context.Context, step plan.Step) (plan.Step, *stop) {
	fresh, err := r.Inventory.Read(ctx, r.pool)
	if err != nil {
		return step, stopf(journal.NotSent, "%v", err)
	}
	r.pool = fresh
	if theirs, _ := unlistedMismatches(fresh, step.Diff); len(theirs) > 0 {
		return step, stopf(journal.Conflict, "someone else changed the new pool: %s", words.FirstFew(theirs, 3))
	}
	step.Request.Path = strings.Replace(step.Request.Path, "/"+plan.NewPoolID+"/",
		"/"+url.PathEscape(fresh.Place.Pool)+"/", 1)
	return step, nil
}

// readBackUnlisted checks that a new pool has the unlisted settings that a step sent.
func (r *run) readBackUnlisted(ctx context.Context, i int) *stop {
	sent := r.planned.Steps[i].Diff
	isCreateStep := i == 0
	different, absent := unlistedMismatches(r.pool, sent)
	// A pool can lag behind the operation of a follow-up step.
	for range lagPolls {
		if isCreateStep || len(different)+len(absent) == 0 {
			break
		}
		fresh, err := r.readLater(ctx)
		if err != nil {
			return stopf(journal.Uncertain, "the operation succeeded, but the pool cannot be read back: %v", err)
		}
		r.pool = fresh
		different, absent = unlistedMismatches(r.pool, sent)
	}
	// Some fields of a create are input-only, so one that a reply lacks is no proof of a fault.
	if isCreateStep && len(absent) > 0 {
		r.entry.Message = "the provider does not show all that was sent: " + words.FirstFew(absent, 3)
		absent = nil
	}
	faults := slices.Concat(different, absent)
	if len(faults) > 0 {
		return stopf(journal.Different, "the operation succeeded, but %s", words.FirstFew(faults, 3))
	}
	return nil
}

func (r *run) readLater(ctx context.Context) (*model.Pool, error) {
	err := pause(ctx, r.Interval)
	if err != nil {
		return nil, err
	}
	return r.Inventory.Read(ctx, r.pool)
}

// unlistedMismatches says which unlisted settings of the diffs a pool has another value for, and which it lacks.
func unlistedMismatches(pool *model.Pool, diffs []settings.Diff) (different, absent []string) {
	unlisted, _ := pool.Unlisted()
	for _, diff := range diffs {
		if !strings.HasPrefix(diff.Key, settings.RawPrefix) {
			continue
		}
		is := unlisted.Get(diff.Key)
		mismatch := fmt.Sprintf("%s is %s, not %s", diff.Key, is, diff.New)
		switch {
		case is.Set && is != diff.New:
			different = append(different, mismatch)
		case !is.Set && !settings.IsZero(diff.New.Text):
			absent = append(absent, mismatch)
		}
	}
	return different, absent
}
