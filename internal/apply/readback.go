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

// mismatches says where a pool is not as the diffs would leave it. It passes over values that cannot be read
// or that move by themselves, and leaves unlisted settings to unlistedMismatches.
func mismatches(pool *model.Pool, diffs []settings.Diff) []string {
	var found []string
	for _, diff := range diffs {
		actual := pool.Settings.Get(diff.Key)
		row := pool.Schema.Row(diff.Key)
		isUnknown := !actual.Set && (isSizeKey(diff.Key) || diff.Key == settings.KeyVersion)
		drifts := isSizeKey(diff.Key) && pool.Autoscaled() || row != nil && row.Drifts
		isUnlisted := strings.HasPrefix(diff.Key, settings.RawPrefix)
		if isUnknown || drifts || isUnlisted {
			continue
		}
		if !pool.Schema.Holds(diff.Key, diff.New, actual) {
			found = append(found, fmt.Sprintf("%s is %s, not %s", diff.Key, actual, diff.New))
		}
	}
	return found
}

// readBack polls the pool until it shows what a step sent, or until it has had long enough to.
func (r *run) readBack(ctx context.Context, step plan.Step, operation model.Operation) *stop {
	start, before := time.Now(), r.pool
	var differences []string
	err := r.pollUntil(ctx, func(ctx context.Context) (bool, error) {
		pool, err := r.source.Read(ctx, r.pool)
		gone := providers.KindOf(err) == providers.NotFound
		switch {
		case err != nil && !gone:
			return false, err
		case gone && r.planned.Kind == model.DeleteKind:
			differences = nil
			return true, nil
		case gone:
			differences = []string{"the pool does not exist"}
		case r.planned.Kind == model.DeleteKind:
			differences = []string{"the pool still exists"}
		default:
			r.pool = pool
			differences = append(mismatches(pool, step.Diff), unintendedChanges(before, pool, step)...)
		}
		// With no operation to follow, only the pool can show that the change has ended.
		if !gone && pool.Changing() {
			return operation.ID != "" && time.Since(start) > settlePolls*r.Interval, nil
		}
		return len(differences) == 0 || time.Since(start) > lagPolls*r.Interval, nil
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return stopf(journal.Accepted, "%s; the change continues, and `pooldeck wait %s` follows it",
			whyWaitEnded(ctx, err), r.lastingAddress())
	case err != nil:
		return stopf(journal.Uncertain, "operation %s succeeded, but the pool cannot be read back: %v", operation.ID, err)
	case len(differences) > 0:
		return stopf(journal.Different, "operation %s succeeded, but %s", operation.ID, strings.Join(differences, ", "))
	}
	return nil
}

// unintendedChanges finds kubelet settings that a step which replaces them all did not mean to change.
func unintendedChanges(before, after *model.Pool, step plan.Step) []string {
	if len(step.Diff) == 0 || !isKubeletDiff(step.Diff[0]) {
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

func checkHealth(pool *model.Pool) error {
	if pool.State != model.Error && pool.State != model.Degraded {
		return nil
	}
	return fmt.Errorf("the pool is %s: %s",
		pool.State, cmp.Or(strings.Join(pool.Messages, "; "), "the provider gives no cause"))
}
