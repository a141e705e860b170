package apply

import (
	"context"
	"fmt"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/safetext"
	"pooldeck/providers"
)

func (p *pipeline) draftSteer(ctx context.Context, intent model.SteerIntent) (*model.Plan, error) {
	pool, err := p.Inventory.Read(ctx, intent.Pool)
	if err != nil {
		return nil, err
	}
	operations, err := p.operationsOf(ctx, pool)
	if err != nil {
		return nil, fmt.Errorf("cannot read the cluster's operations: %w", err)
	}
	pool = operations.Annotate(pool)
	latest := operations.Latest(pool)
	if intent.Verb == model.Resume && pool.Unfinished != nil && !latest.InFlight() {
		return p.draftRepeat(ctx, pool), nil
	}
	return providers.PlanSteer(p.Hub.Provider(pool.Provider), pool, intent.Verb, latest), nil
}

// draftRepeat resumes a rollout that failed or was cancelled. No API has a call for that: the change is sent again.
func (p *pipeline) draftRepeat(ctx context.Context, pool *model.Pool) *model.Plan {
	stopped := *pool.Unfinished
	entry, step, isOurs := p.ownStep(stopped)
	changes, err := ownChanges(pool, entry, step)
	if !isOurs {
		changes, err = p.presumedChanges(ctx, pool)
	}
	if err != nil {
		plan := &model.Plan{Kind: model.SteerPlan, Verb: model.Resume, Pool: pool}
		plan.Refuse("", "%s, and cannot be resumed: %v", stopped.Ending(), err)
		return plan
	}
	change := model.Change{Exact: true, NewNodesOnly: entry.NewNodesOnly, Resend: map[string]string{}}
	for _, diff := range changes {
		change.Edits = append(change.Edits, model.Assign(diff.Key, diff.New)...)
		change.Resend[diff.Key] = resendUnfinished
	}
	plan := p.draftForNodes(ctx, pool, p.withOptions(change))
	plan.Verb = model.Resume
	plan.Add(diagnostic.Note, "", "%s", stopped.DescribeUnfinished())
	if !isOurs {
		plan.Add(diagnostic.Warning, "", "the journal does not say what that operation was changing, so this brings the nodes to "+
			"the settings above and those that the pool shows; if the pool lacks the change, make it with `pooldeck set`")
	}
	return plan
}

// ownChanges is what a step of ours was changing, as long as nobody has chosen other values since.
func ownChanges(pool *model.Pool, entry model.Write, step model.StepRecord) ([]model.Diff, error) {
	switch entry.Kind {
	case model.CreatePlan:
		return nil, fmt.Errorf("it was creating the pool; mend the cause, or delete %s and create it again", pool.Short())
	case model.DeletePlan:
		return nil, fmt.Errorf("it was deleting the pool; run `%s` again", safetext.ShellCommand("pooldeck", "delete", pool.String()))
	case model.SteerPlan:
		return nil, fmt.Errorf("it was a %s; run `%s` again", entry.Verb, safetext.ShellCommand("pooldeck", "rollout", string(entry.Verb), pool.String()))
	}
	for _, diff := range step.Changes {
		if changedByOthers(pool, diff) {
			return nil, fmt.Errorf("%s has been changed to %s since; choose its value with `pooldeck set`", diff.Key, pool.Settings.Get(diff.Key))
		}
	}
	return step.Changes, nil
}

// presumedChanges is what finishes someone else's operation, as far as its type tells.
func (p *pipeline) presumedChanges(ctx context.Context, pool *model.Pool) ([]model.Diff, error) {
	stopped := pool.Unfinished
	var changes []model.Diff
	switch {
	case stopped.Setting == model.KeyVersion:
		// The pool may not show the target yet. A provider that names upgrades as such offers only one.
		offered, err := p.Inventory.Versions(ctx, pool)
		if err != nil {
			return nil, err
		}
		for _, version := range offered[:min(len(offered), 1)] {
			changes = append(changes, model.Diff{Key: model.KeyVersion, New: model.Is(version)})
		}
	case stopped.Setting != "":
		for _, entry := range pool.Settings {
			if entry.Key == stopped.Setting || strings.HasSuffix(stopped.Setting, ".") && strings.HasPrefix(entry.Key, stopped.Setting) {
				changes = append(changes, model.Diff{Key: entry.Key, New: model.Is(entry.Text)})
			}
		}
	case stopped.Type == model.NodeRollout && p.wasChanging(*stopped, pool, model.KeyVersion) && pool.Version() != "":
		// An upgrade to the pool's own version replaces the nodes that are not as the pool describes them.
		changes = []model.Diff{{Key: model.KeyVersion, New: model.Is(pool.Version())}}
	}
	if len(changes) == 0 {
		return nil, fmt.Errorf("the journal does not say what it was changing; repeat that change with `pooldeck set %s KEY=VALUE`", pool.Short())
	}
	return changes, nil
}
