package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers"
)

func (p *pipeline) reviewUndo(ctx context.Context, intent plan.UndoIntent) (*plan.Review, error) {
	history, err := p.history()
	if err != nil {
		return nil, err
	}
	entry, err := undoable(history, intent.Entry)
	if err != nil {
		return nil, err
	}
	if entry.Kind == model.BatchKind {
		return p.reviewBatchUndo(ctx, entry)
	}
	pool, err := p.poolOf(ctx, entry)
	if err != nil {
		return nil, errors.Join(err, p.settleIfReplaced(entry, err))
	}
	review, err := p.reviewPlan(ctx, p.draftUndo(ctx, pool, entry))
	if err == nil && review.Status == plan.ReviewUnchanged && len(review.Blockers) == 0 {
		err = p.settleUndo(entry, "the pool was already as before")
	}
	return review, err
}

// settleIfReplaced keeps an entry whose pool is gone from being the latest to undo for good.
func (p *pipeline) settleIfReplaced(entry journal.Entry, err error) error {
	if !isReplaced(err) {
		return nil
	}
	return p.settleUndo(entry, "the pool no longer exists")
}

// settleUndo records that an entry needs no undoing, so that the next undo goes on to the one before.
func (p *pipeline) settleUndo(undone journal.Entry, message string) error {
	if p.options.DryRun || p.ReadOnly != "" || undone.UndoneBy != "" {
		return nil
	}
	entry := p.newEntry(undone.Kind, undone.Target)
	entry.Undoes, entry.Result, entry.Message = undone.ID, journal.NoChange, message
	return p.Journal.Append(entry)
}

// undoable finds an entry, or for "" the latest change that has not been undone.
func undoable(history []journal.Entry, id string) (journal.Entry, error) {
	if id == "" {
		id = latestToUndo(history)
	}
	entry, found := journal.Find(history, id)
	// An undo that was only accepted may have failed since, and can be tried again.
	undo, _ := journal.Find(history, entry.UndoneBy)
	switch {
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

func latestToUndo(history []journal.Entry) string {
	for _, entry := range slices.Backward(history) {
		if entry.Changed() && entry.UndoneBy == "" && entry.Undoes == "" && entry.Kind != model.SteerKind && !onlyResent(entry) {
			return entry.ID
		}
	}
	return ""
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
	case entry.Kind == model.AdoptKind:
		return "delete the pool again to abandon it"
	case onlyResent(entry):
		return "it only sent an earlier change again; undo the entry of that change"
	}
	return ""
}

// poolOf reads the pool that an entry changed.
func (p *pipeline) poolOf(ctx context.Context, entry journal.Entry) (*model.Pool, error) {
	address, ok := model.ParseAddress(entry.TargetByID)
	if !ok {
		return nil, fmt.Errorf("entry %s names no pool", entry.ID)
	}
	pool, err := p.Inventory.Find(ctx, address)
	if err != nil {
		return nil, err
	}
	if !pool.SameIdentity(&model.Pool{Key: entry.Key, Groups: entry.Groups}) {
		return nil, providers.Errorf(providers.Conflict, "%s was recreated, or its machine groups replaced, since entry %s; "+
			"change it with `pooldeck set`", pool, entry.ID)
	}
	return p.Inventory.Read(ctx, pool)
}

// isReplaced reports whether poolOf failed because the pool was deleted or recreated.
func isReplaced(err error) bool {
	_, isMissing := errors.AsType[*inventory.Missing](err)
	return isMissing || providers.KindOf(err) == providers.Conflict || providers.KindOf(err) == providers.NotFound
}

func provenance(entry journal.Entry) string {
	return fmt.Sprintf("reverses entry %s, made by %s on %s (%s ago)", entry.ID, entry.User,
		entry.Time.Local().Format("2006-01-02 15:04:05 MST"), words.Age(time.Since(entry.Time)))
}

// draftUndo drafts the reverse of one pool's entry.
func (p *pipeline) draftUndo(ctx context.Context, pool *model.Pool, entry journal.Entry) *plan.Plan {
	var planned *plan.Plan
	if entry.Kind == model.AbandonKind {
		step := plan.Step{ID: "adopt", Title: "show again", Effect: settings.NoEffect, Impact: "No effect on nodes; the pool returns to pooldeck's view."}
		planned = &plan.Plan{Kind: model.AdoptKind, Pool: pool, Steps: []plan.Step{step}}
	} else {
		planned = p.draftReverseEdit(ctx, pool, entry)
	}
	planned.Undoes = entry.ID
	planned.Add(diagnostic.Note, "", "%s", provenance(entry))
	return planned
}

func (p *pipeline) draftReverseEdit(ctx context.Context, pool *model.Pool, entry journal.Entry) *plan.Plan {
	change := plan.Change{Exact: true, NewNodesOnly: entry.NewNodesOnly}
	var conflicts, irreversible []string
	changedByEntry := map[string]bool{}
	for _, step := range entry.Steps {
		if step.Result.Untouched() {
			continue
		}
		change.Edits = append(change.Edits, step.Reverse...)
		for _, diff := range step.Changes {
			changedByEntry[diff.Key] = true
			if reason := whyIrreversible(pool, step, diff); reason != "" {
				irreversible = append(irreversible, reason)
			} else if changedByOthers(pool, diff) {
				now := pool.Settings.Get(diff.Key)
				conflicts = append(conflicts, fmt.Sprintf("%s was set to %s, theirs is %s, ours would be %s", diff.Key, diff.New, now, diff.Old))
			}
		}
	}
	planned := p.draftEdit(ctx, pool, p.withOptions(change))
	for _, diff := range planned.Diff {
		// Limits are restored as a pair, which must not take someone else's change to the other one with it.
		isCarried := diff.Old == diff.New || strings.HasPrefix(diff.Key, settings.KubeletPrefix) && !diff.Old.Set
		if !changedByEntry[diff.Key] && !isCount(diff.Key) && !isCarried {
			conflicts = append(conflicts, fmt.Sprintf("%s: theirs is %s, ours would be %s", diff.Key, diff.Old, diff.New))
		}
	}
	severity := diagnostic.Warning
	if len(change.Edits) == 0 {
		severity = diagnostic.Refused
	}
	for _, reason := range irreversible {
		planned.Add(severity, "", "%s", reason)
	}
	if len(conflicts) > 0 {
		planned.Refuse("", "conflict: the pool has changed again since: %s. Use `pooldeck set` to choose", strings.Join(conflicts, "; "))
	}
	return planned
}

func whyIrreversible(pool *model.Pool, step journal.StepRecord, diff settings.Diff) string {
	if diff.Key == settings.KeyVersion {
		return fmt.Sprintf("the upgrade to %s cannot be undone: most providers do not go back. Where yours does, set version=%s", diff.New, diff.Old)
	}
	isReversed := slices.ContainsFunc(step.Reverse, func(edit settings.Edit) bool { return edit.Key == diff.Key })
	// Sizes and limits follow from each other, so reversing one of them reverses the rest.
	row := pool.Schema.Row(diff.Key)
	follows := len(step.Reverse) > 0 && row != nil && row.Group == settings.GroupSize
	if isReversed || follows {
		return ""
	}
	if row != nil && row.Required && !diff.Old.Set && row.Group != settings.GroupSize {
		return diff.Key + " cannot be put back: it had no value, and the provider has no way to return to that"
	}
	return diff.Key + " cannot be put back, because its earlier value is not known"
}

// changedByOthers reports whether a pool shows neither the value that a change set nor the one that it replaced.
func changedByOthers(pool *model.Pool, diff settings.Diff) bool {
	showsNew := len(mismatches(pool, []settings.Diff{diff})) == 0
	return !showsNew && !pool.Schema.Same(diff.Key, diff.Old, pool.Settings.Get(diff.Key))
}
