package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/providers/wire"
)

// reviewBatchUndo plans the reverse of each pool's write that has not been undone.
func (p *pipeline) reviewBatchUndo(ctx context.Context, entry model.Write) (*model.Review, error) {
	history, err := p.history()
	if err != nil {
		return nil, err
	}
	batch := &model.Batch{Selection: entry.Target, Undoes: entry.ID}
	p.takeUp(batch, unfinishedBatch(history, func(other model.Write) bool { return other.Undoes == entry.ID }))
	earlier, err := p.verifyEarlierRun(ctx, batch)
	if err != nil {
		return nil, err
	}
	if len(batch.Awaits) > 0 {
		return model.ReviewOfBatch(batch), nil
	}
	members := membersToUndo(batch, entry)
	plans := make([]*model.Plan, len(members))
	failures := make([]error, len(members))
	wire.Each(members, func(i int, member model.Write) {
		pool, err := p.poolOf(ctx, member)
		if err != nil {
			failures[i] = err
			return
		}
		plans[i] = p.draftUndo(ctx, pool, member)
	})
	for i, err := range failures {
		switch {
		case isReplaced(err):
			batch.Skipped = append(batch.Skipped, skipEntry(members[i], model.SkipReplaced, replacedReason))
		case err != nil:
			batch.Skipped = append(batch.Skipped, skipEntry(members[i], model.SkipPostponed, err.Error()))
		}
	}
	plans = slices.DeleteFunc(plans, func(plan *model.Plan) bool { return plan == nil })
	return p.reviewPlans(ctx, batch, plans, earlier)
}

// membersToUndo takes each pool's latest write. A rerun can have written to a pool twice.
func membersToUndo(batch *model.Batch, entry model.Write) []model.Write {
	var members []model.Write
	latest := map[model.Key]model.Write{}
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
			batch.Skipped = append(batch.Skipped, skipEntry(member, model.SkipPostponed, "written twice in this batch; undo again for the earlier write"))
		}
	}
	return members
}

func skipEntry(entry model.Write, kind model.SkipKind, reason string) model.Skip {
	address, _ := model.ParseAddress(entry.Target)
	return model.Skip{Pool: address, Kind: kind, Reason: reason}
}
