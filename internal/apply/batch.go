package apply

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/providers/parallel"
)

func (p *pipeline) reviewBatch(ctx context.Context, intent plan.BatchIntent) (*plan.Review, error) {
	batch := &plan.Batch{Selection: selectionOf(intent), Change: p.withOptions(intent.Change), Skipped: intent.Skipped}
	isSameBatch := func(entry journal.Entry) bool {
		return entry.Repeats(batch.Selection, batch.Change.Edits, batch.Change.NewNodesOnly)
	}
	latestRun, err := p.Journal.WithTarget(batch.Selection).First(isSameBatch)
	if err != nil {
		return nil, err
	}
	// A rerun of a query on the very setting that it changes finds no pools, and has nothing left to do.
	if len(intent.Pools)+len(intent.Skipped) == 0 && latestRun == nil {
		return nil, fmt.Errorf("no pool matches %q; `pooldeck list` shows what there is", intent.Query)
	}
	p.setTiming(batch, ifUnfinished(latestRun))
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
	return fmt.Sprintf("%s (%08x)",
		words.Plural(len(intent.Pools), "marked pool"), crc32.ChecksumIEEE([]byte(keys.String())))
}

// readAgain reads pools that were marked on a screen, and skips those that cannot be read.
func (p *pipeline) readAgain(ctx context.Context, batch *plan.Batch, shown []*model.Pool) []*model.Pool {
	var pools []*model.Pool
	for i, found := range p.readShown(ctx, shown) {
		if found.Err == nil {
			pools = append(pools, found.Pool)
			continue
		}
		batch.Skipped = append(batch.Skipped, plan.Skip{
			Pool:   shown[i].Address,
			Kind:   plan.SkipPostponed,
			Reason: found.Err.Error(),
		})
	}
	return pools
}

// reviewPlans checks a batch's plans, and sorts them into canaries, the rest and those to skip.
func (p *pipeline) reviewPlans(
	ctx context.Context, batch *plan.Batch, plans []*plan.Plan, earlier earlierRun,
) (*plan.Review, error) {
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
	err := chooseCanaries(batch, earlier, p.options.Canary)
	if err != nil {
		return nil, err
	}
	review := plan.ReviewOfBatch(batch)
	if review.Status == plan.ReviewUnchanged {
		return review, p.settleBatch(batch)
	}
	return review, nil
}

// skipOf says why a batch leaves a plan out, if it does.
func skipOf(planned *plan.Plan, batch *plan.Batch) (plan.Skip, bool) {
	skip := func(kind plan.SkipKind, reason string) (plan.Skip, bool) {
		return plan.Skip{Pool: planned.Pool.Address, Kind: kind, Reason: reason, Plan: planned}, true
	}
	switch {
	case planned.Refused() && planned.MayPassLater:
		return skip(plan.SkipPostponed, planned.Refusals())
	case planned.Refused():
		return skip(plan.SkipRefused, planned.Refusals())
	case planned.MustWait():
		return skip(plan.SkipPostponed, planned.Blocker.Reason)
	case planned.Empty():
		return skip(plan.SkipSettled, "no change")
	case planned.Kind == model.SteerKind:
		resume := describe.ResumeCommand(planned.Pool)
		return skip(plan.SkipPostponed, "this change is paused there; `"+resume+"` goes on with it")
	case planned.Pool.State != model.Running && batch.Undoes == "":
		// Each pool of a batch has to end healthy, so this one would stop it. An undo goes ahead: it may be the cure.
		return skip(plan.SkipPostponed, "it is "+string(planned.Pool.State)+"; change it by itself")
	}
	return plan.Skip{}, false
}

// settleBatch closes, in the journal, what a batch with nothing to do would have finished.
func (p *pipeline) settleBatch(batch *plan.Batch) error {
	if batch.Continues != nil {
		return p.settle(*batch.Continues)
	}
	if batch.Undoes != "" {
		return p.settleUndo(journal.Entry{ID: batch.Undoes, Kind: model.BatchKind, Target: batch.Selection}, nothingLeft)
	}
	return nil
}
