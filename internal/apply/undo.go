package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

func (p *pipeline) reviewUndo(ctx context.Context, intent plan.UndoIntent) (*plan.Review, error) {
	entry, err := p.findUndoable(intent.Entry)
	if err != nil {
		return nil, err
	}
	err = errors.Join(p.refuseIfRunning(&entry), p.refuseIfRunning(&journal.Entry{ID: entry.Batch}))
	switch {
	case err != nil:
		return nil, err
	case entry.Kind == model.BatchKind:
		return p.reviewBatchUndo(ctx, entry)
	case entry.Kind == model.MigrateKind:
		return p.reviewMigrationUndo(ctx, entry)
	}
	pool, err := p.poolOf(ctx, entry)
	if isReplaced(err) {
		// Unless it is settled, this entry stays the latest to undo for ever.
		settleErr := p.settleUndo(entry, "the pool no longer exists")
		return nil, errors.Join(err, settleErr)
	}
	if err != nil {
		return nil, err
	}
	review, err := p.reviewPlan(ctx, p.draftUndo(ctx, pool, entry))
	if err != nil {
		return review, err
	}
	isAlreadyAsBefore := review.Status == plan.ReviewUnchanged && len(review.Blockers) == 0
	if isAlreadyAsBefore {
		err = p.settleUndo(entry, "the pool was already as before")
	}
	return review, err
}

// mayWriteJournal reports whether planning may close entries that have nothing left to do.
func (p *pipeline) mayWriteJournal() bool { return !p.options.DryRun && p.ReadOnly == "" }

// settleUndo records that an entry needs no undoing, so that the next undo goes on to the one before.
func (p *pipeline) settleUndo(undone journal.Entry, message string) error {
	if !p.mayWriteJournal() || undone.UndoneBy != "" {
		return nil
	}
	entry := p.newEntry(undone.Kind, undone.Target)
	entry.Undoes = undone.ID
	entry.Result = journal.NoChange
	entry.Message = message
	return p.Journal.Append(entry)
}

// findUndoable finds an entry, or for "" the latest change that has not been undone.
func (p *pipeline) findUndoable(id string) (journal.Entry, error) {
	if id == "" {
		latest, err := p.Journal.Newest().First(isNextToUndo)
		if err != nil {
			return journal.Entry{}, err
		}
		if latest != nil {
			id = latest.ID
		}
	}
	entry, found, err := p.Journal.Find(id)
	if err != nil {
		return entry, err
	}
	// An undo that was only accepted may have failed since, and can be tried again.
	undo, _, err := p.Journal.Find(entry.UndoneBy)
	switch {
	case err != nil:
		return entry, err
	case id == "":
		return entry, errors.New("the journal holds nothing to undo")
	case !found:
		return entry, fmt.Errorf("the journal has no entry %q; `pooldeck history` lists them", id)
	case undo.Result == journal.Done:
		return entry, fmt.Errorf("entry %s was already undone by %s", entry.ID, entry.UndoneBy)
	case !entry.Changed():
		return entry, fmt.Errorf("entry %s changed nothing (%s), so there is nothing to undo", entry.ID, entry.Result)
	}
	if advice := whyNoUndo(entry); advice != "" {
		return entry, fmt.Errorf("entry %s, on %s: %s", entry.ID, entry.Target, advice)
	}
	return entry, nil
}

// isNextToUndo reports whether an entry is a change that still stands. Undos are passed over,
// so that repeating `undo` walks back through the journal.
func isNextToUndo(entry journal.Entry) bool {
	stillStands := entry.Changed() && entry.UndoneBy == ""
	isOwnChange := entry.Undoes == "" && entry.Kind != model.SteerKind && !onlyResent(entry)
	return stillStands && isOwnChange
}

// onlyResent reports whether an edit moved no value: it sent again what an earlier one had set.
func onlyResent(entry journal.Entry) bool {
	return entry.Kind == model.EditKind && !slices.ContainsFunc(entry.Steps, func(step journal.StepRecord) bool {
		return slices.ContainsFunc(step.Changes, func(diff settings.Diff) bool { return diff.Old != diff.New })
	})
}

func whyNoUndo(entry journal.Entry) string {
	switch {
	case entry.Kind == model.DeleteKind:
		return "a delete cannot be undone: the nodes are gone. Make a new pool with `pooldeck create`"
	case entry.Kind == model.CreateKind:
		return "a create cannot be undone as an edit can. Remove the pool with `pooldeck delete " + entry.Target + "`"
	case entry.Kind == model.SteerKind:
		return "steering a rollout cannot be undone. Use `pooldeck rollout`, or repeat the change"
	case entry.Kind.IsOnNodes():
		return whyNoNodesUndo(entry)
	case entry.Kind == model.MigrateKind && entry.Migration == nil:
		return "it undid a migration; run `pooldeck migrate` again instead"
	case entry.Kind == model.AdoptKind:
		return "delete the pool again to abandon it"
	case onlyResent(entry):
		return "it only sent an earlier change again; undo the entry of that change"
	}
	return ""
}

// isReplaced reports whether poolOf failed because the pool was deleted or recreated.
func isReplaced(err error) bool {
	_, isMissing := errors.AsType[*inventory.Missing](err)
	return isMissing || providers.KindOf(err) == providers.Conflict || providers.KindOf(err) == providers.NotFound
}
