package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// reviewMigrationUndo plans what makes the old pool usable again: its cordons go, and its size and autoscaler return.
func (p *pipeline) reviewMigrationUndo(ctx context.Context, entry journal.Entry) (*plan.Review, error) {
	pool, err := p.poolOf(ctx, entry)
	if isReplaced(err) || err == nil && pool.State == model.Stopping {
		gone := fmt.Errorf("%s has been deleted, so its migration cannot be undone; "+
			"`pooldeck migrate` moves the pods on to a new pool", entry.Target)
		return nil, errors.Join(gone, p.settleUndo(entry, "the pool no longer exists"))
	}
	if err != nil {
		return nil, err
	}
	latest, err := p.latestMigration(pool)
	if err != nil {
		return nil, err
	}
	m := &plan.Migration{Latest: latest, Undone: &entry}
	_, m.Timeout = p.timing(nil)
	planned := &plan.Plan{Kind: model.MigrateKind, Pool: pool, Migration: m, Undoes: entry.ID, ID: p.idFor(nil)}
	parts := []*plan.Plan{p.draftOnSurvivors(ctx, model.UncordonKind, pool, entry.Cordoned())}
	planned.Pods = parts[0].Pods
	for _, member := range editsToUndo(entry) {
		part := p.draftReversal(ctx, pool, member)
		parts = append(parts, part)
		if part.PoolAfter != nil {
			pool = part.PoolAfter
		}
	}
	m.Reversals = slices.DeleteFunc(parts, (*plan.Plan).Empty)
	planned.ShowReversals()
	p.awaitOwnWrites(ctx, planned)
	planned.Add(diagnostic.Note, "", "%s", describeUndone(entry))
	planned.Add(diagnostic.Note, "", "%s stays, and so do the pods that have moved; `pooldeck migrate` moves them back",
		entry.Migration.To)
	review, err := p.reviewPlan(ctx, planned)
	if err == nil && review.Status == plan.ReviewUnchanged {
		err = p.settleUndo(entry, "the pool was already as before")
	}
	return review, err
}

// awaitOwnWrites has an undo wait for a write that the migration left in flight, which the pool may not show yet.
func (p *pipeline) awaitOwnWrites(ctx context.Context, planned *plan.Plan) {
	mayBeInFlight := func(member journal.Entry) bool { return member.Result != journal.Done }
	if !slices.ContainsFunc(editsToUndo(*planned.Migration.Undone), mayBeInFlight) {
		return
	}
	operations, _ := p.operationsOf(ctx, planned.Pool) // checkOperations reports the failure
	if blocker := operations.Blocker(planned.Pool); blocker != nil {
		planned.Blocker = &plan.Blocker{Pool: planned.Pool, Operation: *blocker, Reason: describe.Obstacle(*blocker)}
		planned.BlockerUndoes = true
	}
}

// editsToUndo are a migration's writes to the old pool's settings, the latest first.
func editsToUndo(migration journal.Entry) []journal.Entry {
	var members []journal.Entry
	for _, member := range slices.Backward(migration.Pools) {
		isEdit := member.Kind == model.EditKind || member.Kind == model.AbandonKind
		if isEdit && member.Changed() && member.UndoneBy == "" {
			members = append(members, member)
		}
	}
	return members
}

// shrinks reports whether a migration's member lowered the old pool's size.
func shrinks(member journal.Entry) bool {
	return slices.ContainsFunc(member.Changes(), func(diff settings.Diff) bool {
		was, is := settings.ParseCount(diff.Old.Text), settings.ParseCount(diff.New.Text)
		return diff.Key == settings.KeySize && (is.N < was.N || is == settings.Counted(0))
	})
}

// draftReversal leaves out the note of whose entry it is, which the undo as a whole has.
func (p *pipeline) draftReversal(ctx context.Context, pool *model.Pool, member journal.Entry) *plan.Plan {
	if member.Kind != model.EditKind {
		return p.draftUndo(ctx, pool, member)
	}
	part := p.draftReverseEdit(ctx, pool, member)
	part.Undoes = member.ID
	return part
}

// reverse carries out an undo. Each edit is drafted anew on the pool as the one before has left it.
func (r *migrationRun) reverse(ctx context.Context) error {
	m := r.planned.Migration
	for _, shown := range m.Reversals {
		err := r.runPartInTurn(ctx, shown.ReversalItem(), func() (*plan.Plan, error) {
			if shown.Kind != model.EditKind {
				return shown, nil
			}
			pool, err := r.Inventory.Read(ctx, r.pool)
			if err != nil {
				return nil, err
			}
			p := r.newPipeline(ctx, plan.Options{})
			i := slices.IndexFunc(m.Undone.Pools, func(member journal.Entry) bool { return member.ID == shown.Undoes })
			part := p.draftReversal(ctx, pool, m.Undone.Pools[i])
			p.check(ctx, checksBeforeSending, part)
			if part.Pods.Most > 0 {
				return nil, errors.New("the pool has grown since, and its earlier size would remove nodes that have pods")
			}
			return part, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *migrationRun) concludeUndo(err error) {
	entry := &r.entry
	entry.Result = journal.Done
	entry.Message = r.pool.Name + " can take pods again"
	if err == nil {
		return
	}
	entry.Result = journal.Partial
	if !entry.Changed() {
		entry.Result = journal.NotSent
	}
	entry.Message = sentences(err.Error(), "`pooldeck undo "+entry.Undoes+"` goes on with it")
}
