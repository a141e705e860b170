package apply

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers/parallel"
)

func (p *pipeline) reviewBatch(ctx context.Context, intent plan.BatchIntent) (*plan.Review, error) {
	history, err := p.history()
	if err != nil {
		return nil, err
	}
	batch := &plan.Batch{Selection: selectionOf(intent), Change: p.withOptions(intent.Change), Skipped: intent.Skipped}
	isSameBatch := func(entry journal.Entry) bool {
		return entry.Repeats(batch.Selection, batch.Change.Edits, batch.Change.NewNodesOnly)
	}
	// A rerun of a query on the very setting that it changes finds no pools, and has nothing left to do.
	if len(intent.Pools)+len(intent.Skipped) == 0 && !slices.ContainsFunc(history, isSameBatch) {
		return nil, fmt.Errorf("no pool matches %q; `pooldeck list` shows what there is", intent.Query)
	}
	p.takeUp(batch, unfinishedBatch(history, isSameBatch))
	earlier, err := p.verifyEarlierRun(ctx, batch)
	if err != nil {
		return nil, err
	}
	if len(batch.Awaits) > 0 {
		return plan.ReviewOfBatch(batch), nil
	}
	pools := intent.Pools
	if intent.Query == "" {
		pools = p.readAgain(ctx, batch, pools)
	}
	pools = earlier.merge(pools)
	plans := make([]*plan.Plan, len(pools))
	parallel.Each(pools, func(i int, pool *model.Pool) {
		plans[i] = p.draftEdit(ctx, pool, earlier.changeFor(pool, batch.Change))
	})
	return p.reviewPlans(ctx, batch, plans, earlier)
}

// selectionOf names marked pools by a checksum, so that marking the same ones again continues their batch.
func selectionOf(intent plan.BatchIntent) string {
	if intent.Query != "" {
		return intent.Query
	}
	var keys strings.Builder
	for _, pool := range intent.Pools {
		keys.WriteString(string(pool.Key))
	}
	return fmt.Sprintf("%s (%08x)", words.Plural(len(intent.Pools), "marked pool"), crc32.ChecksumIEEE([]byte(keys.String())))
}

// readAgain reads pools that were marked on a screen, and skips those that cannot be read.
func (p *pipeline) readAgain(ctx context.Context, batch *plan.Batch, shown []*model.Pool) []*model.Pool {
	pools := make([]*model.Pool, len(shown))
	failures := make([]error, len(shown))
	parallel.Each(shown, func(i int, pool *model.Pool) { pools[i], failures[i] = p.Inventory.Read(ctx, pool) })
	for i, err := range failures {
		if err != nil {
			batch.Skipped = append(batch.Skipped, plan.Skip{Pool: shown[i].Address, Kind: plan.SkipPostponed, Reason: err.Error()})
		}
	}
	return slices.DeleteFunc(pools, func(pool *model.Pool) bool { return pool == nil })
}

// reviewPlans checks a batch's plans, and sorts them into canaries, the rest and those to skip.
func (p *pipeline) reviewPlans(ctx context.Context, batch *plan.Batch, plans []*plan.Plan, earlier earlierRun) (*plan.Review, error) {
	p.checkEachPlan(ctx, checks.eachPlan, plans)
	slices.SortFunc(plans, func(a, b *plan.Plan) int { return model.ComparePools(a.Pool, b.Pool) })
	for _, planned := range plans {
		skip, isSkipped := skipOf(planned, batch)
		if isSkipped {
			batch.Skipped = append(batch.Skipped, skip)
		} else {
			batch.Rest = append(batch.Rest, planned)
		}
	}
	// A skipped pool stays as it is, so no other plan may count on what its plan would have added.
	p.checkEachCluster(ctx, checks.eachCluster, batch.Rest)
	p.enforceStrict(batch.Rest...)
	chooseCanaries(batch, earlier)
	review := plan.ReviewOfBatch(batch)
	if review.Status == plan.ReviewUnchanged {
		return review, p.settleBatch(batch)
	}
	return review, nil
}

func skipOf(planned *plan.Plan, batch *plan.Batch) (plan.Skip, bool) {
	skip := plan.Skip{Pool: planned.Pool.Address, Plan: planned}
	switch {
	case planned.Refused():
		skip.Kind, skip.Reason = plan.SkipRefused, planned.Refusals()
	case planned.MustWait():
		skip.Kind, skip.Reason = plan.SkipPostponed, planned.Blocker.Reason
	case planned.Empty():
		skip.Kind, skip.Reason = plan.SkipSettled, "no change"
	case planned.Kind == model.SteerKind:
		skip.Kind, skip.Reason = plan.SkipPostponed, "this change is paused there; `"+describe.ResumeCommand(planned.Pool)+"` goes on with it"
	case planned.Pool.State != model.Running && batch.Undoes == "":
		// It could never pass the test that every pool of a batch has to. An undo may be what mends it.
		skip.Kind, skip.Reason = plan.SkipPostponed, "it is "+string(planned.Pool.State)+"; change it by itself"
	default:
		return skip, false
	}
	return skip, true
}

// chooseCanaries moves one plan of each group from the rest to the canaries, unless an earlier run has a canary for it.
func chooseCanaries(batch *plan.Batch, earlier earlierRun) {
	if len(batch.Rest) == 0 {
		return
	}
	covered := map[string]bool{}
	for _, canary := range earlier.canaries {
		isRetried := slices.ContainsFunc(batch.Rest, func(planned *plan.Plan) bool { return planned.Pool.Key == canary.Key })
		if isRetried {
			continue
		}
		covered[canary.Group] = true
		if !canary.Soaked {
			batch.Canaries = append(batch.Canaries, canary)
		}
	}
	candidates := slices.SortedStableFunc(slices.Values(batch.Rest), func(a, b *plan.Plan) int {
		bySize := cmp.Compare(canaryRank(a.Pool, earlier), canaryRank(b.Pool, earlier))
		return cmp.Or(bySize, strings.Compare(a.Pool.String(), b.Pool.String()))
	})
	for _, planned := range candidates {
		group := planned.CanaryGroup()
		if covered[group] {
			continue
		}
		covered[group] = true
		record := journal.CanaryRecord{Key: planned.Pool.Key, Group: group}
		batch.Canaries = append(batch.Canaries, plan.Canary{CanaryRecord: record, Pool: planned.Pool, Plan: planned})
		batch.Rest = slices.DeleteFunc(batch.Rest, func(other *plan.Plan) bool { return other == planned })
	}
}

// canaryRank prefers the smallest pool that is known to have nodes: an empty one proves nothing.
// A canary that has to be tried again stays the canary.
func canaryRank(pool *model.Pool, earlier earlierRun) int {
	size := pool.Size()
	switch {
	case slices.ContainsFunc(earlier.canaries, func(canary plan.Canary) bool { return canary.Key == pool.Key }):
		return 0
	case !size.Known:
		return math.MaxInt - 1
	case size.N == 0 || pool.Nodes == settings.Counted(0):
		return math.MaxInt
	}
	return size.N
}

// settleBatch closes, in the journal, what a batch with nothing to do would have finished.
func (p *pipeline) settleBatch(batch *plan.Batch) error {
	const message = "nothing was left to do"
	if p.options.DryRun || p.ReadOnly != "" {
		return nil
	}
	if batch.Continues != nil {
		entry := *batch.Continues
		entry.Result, entry.Message = journal.Done, message
		return p.Journal.Append(entry)
	}
	if batch.Undoes != "" {
		return p.settleUndo(journal.Entry{ID: batch.Undoes, Kind: model.BatchKind, Target: batch.Selection}, message)
	}
	return nil
}
