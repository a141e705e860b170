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
	"pooldeck/model/words"
	"pooldeck/providers/wire"
)

func (p *pipeline) reviewBatch(ctx context.Context, intent model.BatchIntent) (*model.Review, error) {
	history, err := p.history()
	if err != nil {
		return nil, err
	}
	batch := &model.Batch{Selection: selectionOf(intent), Change: p.withOptions(intent.Change), Skipped: intent.Skipped}
	isSameBatch := func(entry model.Write) bool {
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
		return model.ReviewOfBatch(batch), nil
	}
	pools := intent.Pools
	if intent.Query == "" {
		pools = p.readAgain(ctx, batch, pools)
	}
	pools = earlier.merge(pools)
	plans := make([]*model.Plan, len(pools))
	wire.Each(pools, func(i int, pool *model.Pool) {
		plans[i] = p.draftEdit(ctx, pool, earlier.changeFor(pool, batch.Change))
	})
	return p.reviewPlans(ctx, batch, plans, earlier)
}

// selectionOf names marked pools by a checksum, so that marking the same ones again continues their batch.
func selectionOf(intent model.BatchIntent) string {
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
func (p *pipeline) readAgain(ctx context.Context, batch *model.Batch, shown []*model.Pool) []*model.Pool {
	pools := make([]*model.Pool, len(shown))
	failures := make([]error, len(shown))
	wire.Each(shown, func(i int, pool *model.Pool) { pools[i], failures[i] = p.Inventory.Read(ctx, pool) })
	for i, err := range failures {
		if err != nil {
			batch.Skipped = append(batch.Skipped, model.Skip{Pool: shown[i].Address, Kind: model.SkipPostponed, Reason: err.Error()})
		}
	}
	return slices.DeleteFunc(pools, func(pool *model.Pool) bool { return pool == nil })
}

// reviewPlans checks a batch's plans, and sorts them into canaries, the rest and those to skip.
func (p *pipeline) reviewPlans(ctx context.Context, batch *model.Batch, plans []*model.Plan, earlier earlierRun) (*model.Review, error) {
	p.check(ctx, checks, plans...)
	slices.SortFunc(plans, func(a, b *model.Plan) int { return model.ComparePools(a.Pool, b.Pool) })
	for _, plan := range plans {
		skip, isSkipped := skipOf(plan, batch)
		if isSkipped {
			batch.Skipped = append(batch.Skipped, skip)
		} else {
			batch.Rest = append(batch.Rest, plan)
		}
	}
	p.enforceStrict(batch.Rest...)
	chooseCanaries(batch, earlier)
	review := model.ReviewOfBatch(batch)
	if review.Status == model.ReviewUnchanged {
		return review, p.settleBatch(batch)
	}
	return review, nil
}

func skipOf(plan *model.Plan, batch *model.Batch) (model.Skip, bool) {
	skip := model.Skip{Pool: plan.Pool.Address, Plan: plan}
	switch {
	case plan.Refused():
		skip.Kind, skip.Reason = model.SkipRefused, plan.Refusals()
	case plan.MustWait():
		skip.Kind, skip.Reason = model.SkipPostponed, plan.Blocker.Reason
	case plan.Empty():
		skip.Kind, skip.Reason = model.SkipSettled, "no change"
	case plan.Kind == model.SteerPlan:
		skip.Kind, skip.Reason = model.SkipPostponed, "this change is paused there; `"+plan.Pool.ResumeCommand()+"` goes on with it"
	case plan.Pool.State != model.Running && batch.Undoes == "":
		// It could never pass the test that every pool of a batch has to. An undo may be what mends it.
		skip.Kind, skip.Reason = model.SkipPostponed, "it is "+string(plan.Pool.State)+"; change it by itself"
	default:
		return skip, false
	}
	return skip, true
}

// chooseCanaries moves one plan of each group from the rest to the canaries, unless an earlier run has a canary for it.
func chooseCanaries(batch *model.Batch, earlier earlierRun) {
	if len(batch.Rest) == 0 {
		return
	}
	covered := map[string]bool{}
	for _, canary := range earlier.canaries {
		isRetried := slices.ContainsFunc(batch.Rest, func(plan *model.Plan) bool { return plan.Pool.Key == canary.Key })
		if isRetried {
			continue
		}
		covered[canary.Group] = true
		if !canary.Soaked {
			batch.Canaries = append(batch.Canaries, canary)
		}
	}
	candidates := slices.SortedStableFunc(slices.Values(batch.Rest), func(a, b *model.Plan) int {
		bySize := cmp.Compare(canaryRank(a.Pool, earlier), canaryRank(b.Pool, earlier))
		return cmp.Or(bySize, strings.Compare(a.Pool.String(), b.Pool.String()))
	})
	for _, plan := range candidates {
		group := plan.CanaryGroup()
		if covered[group] {
			continue
		}
		covered[group] = true
		record := model.CanaryRecord{Key: plan.Pool.Key, Group: group}
		batch.Canaries = append(batch.Canaries, model.Canary{CanaryRecord: record, Pool: plan.Pool, Plan: plan})
		batch.Rest = slices.DeleteFunc(batch.Rest, func(other *model.Plan) bool { return other == plan })
	}
}

// canaryRank prefers the smallest pool that is known to have nodes: an empty one proves nothing.
// A canary that has to be tried again stays the canary.
func canaryRank(pool *model.Pool, earlier earlierRun) int {
	size := pool.Size()
	switch {
	case slices.ContainsFunc(earlier.canaries, func(canary model.Canary) bool { return canary.Key == pool.Key }):
		return 0
	case !size.Known:
		return math.MaxInt - 1
	case size.N == 0 || pool.Nodes == model.Counted(0):
		return math.MaxInt
	}
	return size.N
}

// settleBatch closes, in the journal, what a batch with nothing to do would have finished.
func (p *pipeline) settleBatch(batch *model.Batch) error {
	const message = "nothing was left to do"
	if p.options.DryRun || p.ReadOnly != "" {
		return nil
	}
	if batch.Continues != nil {
		entry := *batch.Continues
		entry.Result, entry.Message = model.Done, message
		return p.Journal.Append(entry)
	}
	if batch.Undoes != "" {
		return p.settleUndo(model.Write{ID: batch.Undoes, Kind: model.BatchEntry, Target: batch.Selection}, message)
	}
	return nil
}
