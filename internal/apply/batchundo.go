package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/providers/parallel"
)

// reviewBatchUndo plans the reverse of each pool's write that has not been undone.
func (p *pipeline) reviewBatchUndo(ctx context.Context, entry journal.Entry) (*plan.Review, error) {
	latestUndo, err := p.Journal.Undos(entry.ID).First(func(journal.Entry) bool { return true })
	if err != nil {
		return nil, err
	}
	batch := &plan.Batch{Selection: entry.Target, Undoes: entry.ID}
	p.setTiming(batch, ifUnfinished(latestUndo))
	earlier, err := p.verifyEarlierRun(ctx, batch)
	if err != nil {
		return nil, err
	}
	if len(batch.Awaits) > 0 {
		return plan.ReviewOfBatch(batch), nil
	}
	members := membersToUndo(batch, entry)
	plans := make([]*plan.Plan, len(members))
	found := p.poolsOf(ctx, members)
	parallel.Each(members, func(i int, member journal.Entry) {
		if found[i].Err == nil {
			plans[i] = p.draftUndo(ctx, found[i].Pool, member)
		}
	})
	for i := range members {
		switch err := found[i].Err; {
		case isReplaced(err):
			batch.Skipped = append(batch.Skipped, skipEntry(members[i], plan.SkipReplaced, replacedReason))
		case err != nil:
			batch.Skipped = append(batch.Skipped, skipEntry(members[i], plan.SkipPostponed, err.Error()))
		}
	}
	plans = slices.DeleteFunc(plans, func(planned *plan.Plan) bool { return planned == nil })
	return p.reviewPlans(ctx, batch, plans, earlier)
}

// membersToUndo takes each pool's latest write. A rerun can have written to a pool twice.
func membersToUndo(batch *plan.Batch, entry journal.Entry) []journal.Entry {
	var members []journal.Entry
	latest := map[model.Key]journal.Entry{}
	for _, member := range slices.Backward(entry.Pools) {
		if !member.Changed() || member.UndoneBy != "" || onlyResent(member) {
			continue
		}
		later, writtenAgain := latest[member.Key]
		switch {
		case !writtenAgain:
			latest[member.Key] = member
			members = append(members, member)
		case !slices.Equal(later.Changes(), member.Changes()):
			batch.Skipped = append(batch.Skipped, skipEntry(member, plan.SkipPostponed,
				"written twice in this batch; undo again for the earlier write"))
		}
	}
	return members
}

func skipEntry(entry journal.Entry, kind plan.SkipKind, reason string) plan.Skip {
	address, _ := model.ParseAddress(entry.Target)
	return plan.Skip{Pool: address, Kind: kind, Reason: reason}
}
