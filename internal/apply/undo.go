package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/internal/journal"
	"pooldeck/model"
	"pooldeck/providers"
)

// History is the journal, oldest first.
func (s *Service) History() ([]model.Write, error) { return s.Journal.Read() }

// Undoable finds an entry, or for "" the latest change that has not been undone.
func (s *Service) Undoable(id string) (model.Write, error) {
	writes, err := s.Journal.Read()
	if err != nil {
		return model.Write{}, err
	}
	write, found := journal.Find(writes, id)
	for _, candidate := range slices.Backward(writes) {
		if id == "" && candidate.Changed() && candidate.UndoneBy == "" && candidate.Undoes == "" && candidate.Kind != model.SteerPlan {
			write, found = candidate, true
			break
		}
	}
	// An undo that was only accepted may have failed since, and can be tried again.
	undo, _ := journal.Find(writes, write.UndoneBy)
	switch {
	case !found && id == "":
		return write, errors.New("the journal holds nothing to undo")
	case !found:
		return write, fmt.Errorf("the journal has no entry %q; `pooldeck history` lists them", id)
	case undo.Result == model.Done:
		return write, fmt.Errorf("entry %s was already undone by %s", write.ID, write.UndoneBy)
	case !write.Changed():
		return write, fmt.Errorf("entry %s changed nothing (%s), so there is nothing to undo", write.ID, write.Result)
	}
	advice := map[model.PlanKind]string{
		model.DeletePlan: "a delete cannot be undone: the nodes are gone. Make a new pool with `pooldeck create`",
		model.CreatePlan: "a create cannot be undone as an edit can. Remove the pool with `pooldeck delete " + write.Target + "`",
		model.SteerPlan:  "steering a rollout cannot be undone. Use `pooldeck rollout`, or repeat the change",
		model.AdoptPlan:  "delete the pool again to abandon it",
	}[write.Kind]
	if advice != "" {
		return write, fmt.Errorf("entry %s, on %s: %s", write.ID, write.Target, advice)
	}
	return write, nil
}

func provenance(write model.Write) string {
	return fmt.Sprintf("reverses entry %s, made by %s on %s (%s ago)", write.ID, write.User,
		write.Time.Local().Format("2006-01-02 15:04:05 MST"), model.Age(time.Since(write.Time)))
}

// Undo plans the reverse of one pool's entry.
func (s *Service) Undo(ctx context.Context, write model.Write) (*model.Plan, error) {
	plan, err := s.reverse(ctx, write)
	if err != nil || plan.Kind == model.AdoptPlan {
		return plan, err
	}
	return s.vet(ctx, plan), nil
}

func (s *Service) target(ctx context.Context, write model.Write) (*model.Pool, error) {
	address, ok := model.ParseAddress(write.TargetByID)
	if !ok {
		return nil, fmt.Errorf("entry %s names no pool", write.ID)
	}
	pool, err := s.Find(ctx, address)
	if err != nil {
		return nil, err
	}
	if !pool.Is(&model.Pool{Key: write.Key, Groups: write.Groups}) {
		return nil, providers.Errorf(providers.Conflict, "%s was recreated, or its machine groups replaced, since entry %s; change it with `pooldeck set`", pool, write.ID)
	}
	return s.Read(ctx, pool)
}

func (s *Service) reverse(ctx context.Context, write model.Write) (*model.Plan, error) {
	pool, err := s.target(ctx, write)
	if err != nil {
		return nil, err
	}
	if write.Kind == model.AbandonPlan {
		return s.guard(&model.Plan{Kind: model.AdoptPlan, Pool: pool, Undoes: write.ID, Findings: []model.Finding{{Severity: model.Note, Message: provenance(write)}},
			Steps: []model.Step{{Title: "show again", Effect: model.NoEffect, Impact: "No effect on nodes; the pool returns to pooldeck's view."}}}), nil
	}
	change := model.Change{Exact: true, NewNodesOnly: write.NewNodesOnly}
	var theirs, kept []string
	changed := map[string]bool{}
	for _, step := range write.Steps {
		if step.Result.Untouched() {
			continue
		}
		change.Edits = append(change.Edits, step.Reverse...)
		for _, diff := range step.Changes {
			now := pool.Settings.Get(diff.Key)
			changed[diff.Key] = true
			reversed := slices.ContainsFunc(step.Reverse, func(edit model.Edit) bool { return edit.Key == diff.Key })
			if diff.Key == model.KeyVersion {
				kept = append(kept, fmt.Sprintf("the upgrade to %s cannot be undone: most providers do not go back. Where yours does, set version=%s", diff.New, diff.Old))
			} else if row := pool.Schema.Row(diff.Key); len(step.Reverse) == 0 || !reversed && (row == nil || row.Group != model.GroupSize) {
				kept = append(kept, diff.Key+" cannot be put back, because its earlier value is not known")
			} else if len(mismatches(pool, []model.Diff{diff})) > 0 && !pool.Schema.Same(diff.Key, diff.Old, now) {
				theirs = append(theirs, fmt.Sprintf("%s was set to %s, theirs is %s, ours would be %s", diff.Key, diff.New, now, diff.Old))
			}
		}
	}
	plan := s.planEdit(ctx, pool, change)
	plan.Undoes = write.ID
	for _, diff := range plan.Diff {
		// Limits are restored as a pair, which must not take someone else's change to the other one with it.
		if !changed[diff.Key] && !isCount(diff.Key) {
			theirs = append(theirs, fmt.Sprintf("%s: theirs is %s, ours would be %s", diff.Key, diff.Old, diff.New))
		}
	}
	plan.Add(model.Note, "", "%s", provenance(write))
	for _, reason := range kept {
		if len(change.Edits) == 0 {
			plan.Refuse("", "%s", reason)
		} else {
			plan.Add(model.Warning, "", "%s", reason)
		}
	}
	if len(theirs) > 0 {
		plan.Refuse("", "conflict: the pool has changed again since: %s. Use `pooldeck set` to choose", strings.Join(theirs, "; "))
	}
	return s.guard(plan), nil
}

// Recover settles the entries of processes that died in mid-write, and returns what to tell the operator.
func (s *Service) Recover(ctx context.Context) ([]string, error) {
	var notices []string
	err := s.Journal.Orphans(func(write model.Write) bool {
		if write.Result != model.Sending {
			return true
		}
		sending := slices.IndexFunc(write.Steps, func(step model.StepRecord) bool { return step.Result == model.Sending })
		unsent := slices.ContainsFunc(write.Steps, func(step model.StepRecord) bool { return step.Result == model.NotSent })
		switch {
		case write.Kind == model.BatchEntry:
			write.Result, write.Message = model.Partial, "pooldeck ended in mid-batch; run the same change again to finish it"
		case sending >= 0:
			write.Steps[sending].Result, write.Result = model.Uncertain, model.Uncertain
			address, _ := model.ParseAddress(write.TargetByID)
			named, _ := model.ParseAddress(write.Target)
			ctx, cancel := context.WithTimeout(ctx, lookingTime)
			defer cancel()
			pool := &model.Pool{Address: named, Place: model.Place{Location: address.Location, Cluster: address.Cluster, Pool: address.Name}}
			write.Message = "pooldeck ended while sending, so the outcome is unknown. " + s.look(ctx, pool, write.Steps[sending].Changes)
		case unsent:
			write.Result, write.Message = model.Partial, "pooldeck ended before the last step was sent; run the same change again to finish it"
		default:
			write.Result, write.Message = model.Accepted, "pooldeck ended while the operation ran"
		}
		if ctx.Err() != nil {
			return false
		}
		if write.Result != model.Accepted {
			notices = append(notices, "entry "+write.ID+", "+strings.Join(write.Report(), "\n"))
		}
		return s.Journal.Append(write) == nil
	})
	return notices, err
}
