package apply

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

// mismatches says where a pool is not as the diffs would leave it. What it cannot show is not held against it.
func mismatches(pool *model.Pool, diffs []settings.Diff) []string {
	var found []string
	for _, diff := range diffs {
		is := pool.Settings.Get(diff.Key)
		unknown := !is.Set && (isCount(diff.Key) || diff.Key == settings.KeyVersion)
		row := pool.Schema.Row(diff.Key)
		drifts := isCount(diff.Key) && pool.Autoscaled() || row != nil && row.Drifts
		if !unknown && !drifts && !strings.HasPrefix(diff.Key, settings.RawPrefix) && !pool.Schema.Holds(diff.Key, diff.New, is) {
			found = append(found, fmt.Sprintf("%s is %s, not %s", diff.Key, is, diff.New))
		}
	}
	return found
}

func (r *run) readBack(ctx context.Context, step plan.Step, operation model.Operation) *stop {
	start, before := time.Now(), r.pool
	var differences []string
	err := r.until(ctx, func(ctx context.Context) (bool, error) {
		pool, err := r.source.Read(ctx, r.pool)
		gone := providers.KindOf(err) == providers.NotFound
		switch {
		case err != nil && !gone:
			return false, err
		case gone && r.plan.Kind == model.DeleteKind:
			differences = nil
			return true, nil
		case gone:
			differences = []string{"the pool does not exist"}
		case r.plan.Kind == model.DeleteKind:
			differences = []string{"the pool still exists"}
		default:
			r.pool, differences = pool, append(mismatches(pool, step.Diff), collateral(before, pool, step)...)
		}
		// With no operation to follow, only the pool can show that the change has ended.
		if changing := !gone && pool.Changing(); changing {
			return operation.ID != "" && time.Since(start) > settlePolls*r.Interval, nil
		}
		return len(differences) == 0 || time.Since(start) > lagPolls*r.Interval, nil
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return stopf(journal.Accepted, "%s; the change continues, and `pooldeck wait %s` follows it", gaveUp(ctx, err), r.lastingAddress())
	case err != nil:
		return stopf(journal.Uncertain, "operation %s succeeded, but the pool cannot be read back: %v", operation.ID, err)
	case len(differences) > 0:
		return stopf(journal.Different, "operation %s succeeded, but %s", operation.ID, strings.Join(differences, ", "))
	}
	return nil
}

// collateral finds kubelet settings that a step which replaces them all did not mean to change.
func collateral(before, after *model.Pool, step plan.Step) []string {
	if len(step.Diff) == 0 || !strings.HasPrefix(step.Diff[0].Key, settings.KubeletPrefix) {
		return nil
	}
	kept := before.Settings.Under(settings.KubeletPrefix)
	for _, diff := range step.Diff {
		kept = kept.With(diff.Key, settings.Value{})
	}
	var expected []settings.Diff
	for _, entry := range kept {
		expected = append(expected, settings.Diff{Key: entry.Key, New: settings.Is(entry.Text)})
	}
	return mismatches(after, expected)
}

func unhealthy(pool *model.Pool) error {
	if pool.State != model.Error && pool.State != model.Degraded {
		return nil
	}
	return fmt.Errorf("the pool is %s: %s", pool.State, cmp.Or(strings.Join(pool.Messages, "; "), "the provider gives no cause"))
}
