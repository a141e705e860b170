package apply

import (
	"context"
	"fmt"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/providers"
)

// PreviewSteer drafts a verb for an operation as it was last read. It does no I/O.
func (s *Service) PreviewSteer(pool *model.Pool, verb model.Verb, latest model.Operation) *plan.Plan {
	return providers.PlanSteer(s.Hub.Provider(pool.Provider), pool, verb, &latest)
}

func (p *pipeline) draftSteer(ctx context.Context, intent plan.SteerIntent) (*plan.Plan, error) {
	pool, err := p.Inventory.Read(ctx, intent.Pool)
	if err != nil {
		return nil, err
	}
	operations, err := p.operationsOf(ctx, pool)
	if err != nil {
		return nil, fmt.Errorf("cannot read the cluster's operations: %w", err)
	}
	pool = operations.Annotate(pool)
	latest := operations.ToSteer(pool)
	if intent.Verb == model.Resume && pool.Unfinished != nil && !latest.InFlight() {
		return p.draftRepeat(ctx, pool), nil
	}
	return providers.PlanSteer(p.Hub.Provider(pool.Provider), pool, intent.Verb, latest), nil
}

// draftRepeat resumes a rollout that failed or was cancelled. No API has a call for that: the change is sent again.
func (p *pipeline) draftRepeat(ctx context.Context, pool *model.Pool) *plan.Plan {
	stopped := *pool.Unfinished
	entry, step, isOurs := p.ownStep(stopped)
	changes, err := ownChanges(pool, entry, step)
	if !isOurs {
		changes, err = p.presumedChanges(ctx, pool)
	}
	if err != nil {
		planned := &plan.Plan{Kind: model.SteerKind, Verb: model.Resume, Pool: pool}
		planned.Refuse("", "%s, and cannot be resumed: %v", describe.Ending(stopped), err)
		return planned
	}
	change := plan.Change{Exact: true, NewNodesOnly: entry.NewNodesOnly, Resend: map[string]string{}}
	for _, diff := range changes {
		change.Edits = append(change.Edits, settings.Assign(diff.Key, diff.New)...)
		change.Resend[diff.Key] = resendUnfinished
	}
	planned := p.draftForNodes(ctx, pool, p.withOptions(change))
	planned.Verb = model.Resume
	planned.Add(diagnostic.Note, "", "%s", describe.Unfinished(stopped))
	if !isOurs {
		planned.Add(diagnostic.Warning, "",
			"the journal does not say what that operation was changing, so this brings the nodes to "+
				"the settings above and those that the pool shows; "+
				"if the pool lacks the change, make it with `pooldeck set`")
	}
	return planned
}

// ownChanges is what a step of ours was changing, as long as nobody has chosen other values since.
func ownChanges(pool *model.Pool, entry journal.Entry, step journal.StepRecord) ([]settings.Diff, error) {
	switch entry.Kind {
	case model.CreateKind:
		return nil, fmt.Errorf("it was creating the pool; mend the cause, or delete %s and create it again", pool.Short())
	case model.DeleteKind:
		command := safetext.ShellCommand("pooldeck", "delete", pool.String())
		return nil, fmt.Errorf("it was deleting the pool; run `%s` again", command)
	case model.SteerKind:
		command := safetext.ShellCommand("pooldeck", "rollout", string(entry.Verb), pool.String())
		return nil, fmt.Errorf("it was a %s; run `%s` again", entry.Verb, command)
	}
	for _, diff := range step.Changes {
		if changedByOthers(pool, diff) {
			return nil, fmt.Errorf("%s has been changed to %s since; choose its value with `pooldeck set`",
				diff.Key, pool.Settings.Get(diff.Key))
		}
	}
	return step.Changes, nil
}

// presumedChanges is what finishes someone else's operation, as far as its type tells.
func (p *pipeline) presumedChanges(ctx context.Context, pool *model.Pool) ([]settings.Diff, error) {
	stopped := pool.Unfinished
	var changes []settings.Diff
	switch {
	case stopped.Setting == settings.KeyVersion:
		// The pool may not show the target yet. A provider that names upgrades as such offers only one.
		offered, err := p.Inventory.Versions(ctx, pool)
		if err != nil {
			return nil, err
		}
		for _, version := range offered[:min(len(offered), 1)] {
			changes = append(changes, settings.Diff{Key: settings.KeyVersion, New: settings.Is(version)})
		}
	case stopped.Setting != "":
		for _, entry := range pool.Settings {
			isUnderPrefix := strings.HasSuffix(stopped.Setting, ".") && strings.HasPrefix(entry.Key, stopped.Setting)
			if entry.Key == stopped.Setting || isUnderPrefix {
				changes = append(changes, settings.Diff{Key: entry.Key, New: settings.Is(entry.Text)})
			}
		}
	case stopped.Type == model.NodeRollout && p.wasChanging(*stopped, pool, settings.KeyVersion) && pool.Version() != "":
		// An upgrade to the pool's own version replaces the nodes that are not as the pool describes them.
		changes = []settings.Diff{{Key: settings.KeyVersion, New: settings.Is(pool.Version())}}
	}
	if len(changes) == 0 {
		return nil, fmt.Errorf("the journal does not say what it was changing; "+
			"repeat that change with `pooldeck set %s KEY=VALUE`", pool.Short())
	}
	return changes, nil
}
