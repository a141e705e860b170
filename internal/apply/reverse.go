package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

func describeUndone(entry journal.Entry) string {
	return fmt.Sprintf("reverses entry %s, made by %s on %s (%s ago)", entry.ID, entry.User,
		entry.Time.Local().Format("2006-01-02 15:04:05 MST"), words.Age(time.Since(entry.Time)))
}

// draftUndo drafts the reverse of one pool's entry.
func (p *pipeline) draftUndo(ctx context.Context, pool *model.Pool, entry journal.Entry) *plan.Plan {
	var planned *plan.Plan
	switch {
	case entry.Kind.IsOnNodes():
		planned = p.draftNodesUndo(ctx, pool, entry)
	case entry.Kind == model.AbandonKind:
		step := plan.Step{
			ID:     "adopt",
			Title:  "show again",
			Effect: settings.NoEffect,
			Impact: "No effect on nodes; the pool returns to pooldeck's view.",
		}
		planned = &plan.Plan{Kind: model.AdoptKind, Pool: pool, Steps: []plan.Step{step}}
	default:
		planned = p.draftReverseEdit(ctx, pool, entry)
	}
	planned.Undoes = entry.ID
	planned.Add(diagnostic.Note, "", "%s", describeUndone(entry))
	return planned
}

// draftReverseEdit puts back what an entry's steps changed. It refuses to overwrite anyone's later change.
func (p *pipeline) draftReverseEdit(ctx context.Context, pool *model.Pool, entry journal.Entry) *plan.Plan {
	reversal := reversalOf(pool, entry)
	change := plan.Change{Edits: reversal.edits, Exact: true, NewNodesOnly: entry.NewNodesOnly}
	planned := p.draftEdit(ctx, pool, p.withOptions(change))

	// Limits are restored as a pair, which must not take someone else's change to the other one with it.
	conflicts := reversal.conflicts
	for _, diff := range planned.Diff {
		isResent := diff.Old == diff.New
		isKubeletDefault := isKubeletDiff(diff) && !diff.Old.Set
		isExpected := reversal.keys[diff.Key] || isSizeKey(diff.Key) || isResent || isKubeletDefault
		if !isExpected {
			conflicts = append(conflicts, fmt.Sprintf("%s: theirs is %s, ours would be %s", diff.Key, diff.Old, diff.New))
		}
	}
	severity := diagnostic.Warning
	if len(reversal.edits) == 0 {
		severity = diagnostic.Refused
	}
	for _, reason := range reversal.irreversible {
		planned.Add(severity, "", "%s", reason)
	}
	if len(conflicts) > 0 {
		planned.Refuse("", "conflict: the pool has changed again since: %s. Use `pooldeck set` to choose",
			strings.Join(conflicts, "; "))
	}
	return planned
}

// reversal is what it takes to undo an entry, and what stands in the way.
type reversal struct {
	edits []settings.Edit
	// keys are those that the entry changed.
	keys map[string]bool
	// conflicts describe the keys that were changed again since, and irreversible those that cannot be put back.
	conflicts, irreversible []string
}

func reversalOf(pool *model.Pool, entry journal.Entry) reversal {
	result := reversal{keys: map[string]bool{}}
	for _, step := range entry.Steps {
		if step.Result.Untouched() {
			continue
		}
		result.edits = append(result.edits, step.Reverse...)
		for _, diff := range step.Changes {
			result.keys[diff.Key] = true
			reason := whyIrreversible(pool, step, diff)
			switch {
			case reason != "":
				result.irreversible = append(result.irreversible, reason)
			case changedByOthers(pool, diff):
				conflict := fmt.Sprintf("%s was set to %s, theirs is %s, ours would be %s",
					diff.Key, diff.New, pool.Settings.Get(diff.Key), diff.Old)
				result.conflicts = append(result.conflicts, conflict)
			}
		}
	}
	return result
}

func whyIrreversible(pool *model.Pool, step journal.StepRecord, diff settings.Diff) string {
	if diff.Key == settings.KeyVersion {
		return fmt.Sprintf("the upgrade to %s cannot be undone: most providers do not go back. "+
			"Where yours does, set version=%s", diff.New, diff.Old)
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
