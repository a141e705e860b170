package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/providers"
)

// Preview plans an edit of a pool as it was last read. It does no I/O, so a form can call it on every key.
func (s *Service) Preview(pool *model.Pool, change model.Change) *model.Plan {
	return s.guard(providers.PlanEdit(s.Hub.Provider(pool.Provider), pool, change))
}

// planEdit is Preview with what only the provider can say: how small the nodes that a kubelet edit reaches are.
func (s *Service) planEdit(ctx context.Context, pool *model.Pool, change model.Change) *model.Plan {
	provider := s.Hub.Provider(pool.Provider)
	plan := providers.PlanEdit(provider, pool, change)
	source, _ := s.Hub.Source(ctx, pool.Source()) // it is open, since the pool was read through it
	surveyor, ok := source.(providers.Surveyor)
	if !ok || !slices.ContainsFunc(plan.Diff, func(diff model.Diff) bool { return strings.HasPrefix(diff.Key, model.KubeletPrefix) }) {
		return plan
	}
	surveyed := *pool
	var err error
	if surveyed.Machine, err = surveyor.Smallest(ctx, pool); err != nil {
		plan.Add(model.Unchecked, "", "the nodes cannot be listed (%v), so any that are smaller than the pool's machine type are not judged", err)
	} else if surveyed.Machine != pool.Machine {
		plan = providers.PlanEdit(provider, &surveyed, change)
		plan.Add(model.Note, "", "some nodes were made with another machine type; the figures are for the smallest")
	}
	return plan
}

// Edit plans an edit against a fresh read of the pool that the operator was shown.
func (s *Service) Edit(ctx context.Context, shown *model.Pool, change model.Change) (*model.Plan, error) {
	pool, err := s.Read(ctx, shown)
	if err != nil {
		return nil, err
	}
	plan := s.guard(s.planEdit(ctx, pool, change))
	for _, diff := range plan.Diff {
		if was := shown.Settings.Get(diff.Key); !pool.Schema.Same(diff.Key, was, diff.Old) && (was.Set || !isCount(diff.Key)) {
			plan.Add(model.Warning, diff.Key, "someone else changed %s from %s to %s since you saw it; this replaces their value", diff.Key, was, diff.Old)
		}
	}
	return s.vet(ctx, plan), nil
}

// isCount reports whether a key is one that can be unknown.
func isCount(key string) bool { return strings.HasPrefix(key, model.KeySize) }

// vet asks the provider what only it knows: whether it is busy, offers the version, and would take the requests.
func (s *Service) vet(ctx context.Context, plan *model.Plan) *model.Plan {
	if len(plan.Steps) == 0 {
		s.doubtNoChange(ctx, plan)
		return plan
	}
	s.vetVersion(ctx, plan)
	if plan.Busy = s.blocker(ctx, plan.Pool); plan.Busy == nil {
		s.try(ctx, plan)
	}
	return s.guard(plan)
}

func (s *Service) vetVersion(ctx context.Context, plan *model.Plan) {
	const mostNamed = 5
	i := slices.IndexFunc(plan.Diff, func(diff model.Diff) bool { return diff.Key == model.KeyVersion })
	if i < 0 || plan.Kind != model.EditPlan {
		return
	}
	switch offered, err := s.Versions(ctx, plan.Pool); {
	case err != nil || len(offered) == 0:
		plan.Add(model.Unchecked, model.KeyVersion, "cannot tell whether the provider offers %s", plan.Diff[i].New)
	case !slices.Contains(offered, plan.Diff[i].New.Text):
		plan.Refuse(model.KeyVersion, "%s is not offered for this pool; use %s", plan.Diff[i].New, model.Either(offered[:min(len(offered), mostNamed)]))
	}
}

// try sends the requests with validateOnly, where the API has it.
func (s *Service) try(ctx context.Context, plan *model.Plan) {
	source, err := s.Hub.Source(ctx, plan.Pool.Source())
	for _, step := range plan.Steps {
		if step.Trial == nil || err != nil || s.ReadOnly != "" || plan.Refused() {
			continue
		}
		switch _, err := source.Send(ctx, plan.Pool, *step.Trial); providers.KindOf(err) {
		case 0:
		case providers.Invalid, providers.Forbidden:
			plan.Refuse("", "%s refuses it: %s", plan.Pool.Schema.Title, scrub(plan, err))
		default:
			plan.Add(model.Unchecked, "", "the provider could not validate the request: %s", scrub(plan, err))
		}
	}
}

// scrub keeps a provider from echoing the pool's secrets in an error.
func scrub(plan *model.Plan, err error) string {
	return plan.Pool.Schema.Scrub(err.Error(), plan.Pool.Raw.JSON())
}

// mismatches says where a pool is not as the diffs would leave it. What it cannot show is not held against it.
func mismatches(pool *model.Pool, diffs []model.Diff) []string {
	var found []string
	for _, diff := range diffs {
		is := pool.Settings.Get(diff.Key)
		unknown := !is.Set && (isCount(diff.Key) || diff.Key == model.KeyVersion)
		drifts := isCount(diff.Key) && pool.Autoscaled() || diff.Key == "initialNodeCount"
		if !unknown && !drifts && !strings.HasPrefix(diff.Key, model.RawPrefix) && !pool.Schema.Holds(diff.Key, diff.New, is) {
			found = append(found, fmt.Sprintf("%s is %s, not %s", diff.Key, is, diff.New))
		}
	}
	return found
}

// Delete plans a delete, or what the pool's policy makes of one.
func (s *Service) Delete(ctx context.Context, shown *model.Pool) (*model.Plan, error) {
	pool, err := s.Read(ctx, shown)
	if err != nil {
		return nil, err
	}
	if pool.State == model.Stopping {
		return s.guard(&model.Plan{Kind: model.DeletePlan, Pool: pool, Findings: []model.Finding{{Severity: model.Note, Message: "it is already being deleted"}}}), nil
	}
	if policy := s.deletion(pool); policy.Deletion == Abandon {
		return s.guard(&model.Plan{Kind: model.AbandonPlan, Pool: pool, Steps: []model.Step{{Title: "abandon", Effect: model.NoEffect,
			Impact: fmt.Sprintf("The policy for %q is ABANDON: the pool keeps running, and is only removed from pooldeck's view. Undo shows it again.", policy.Match.Text),
		}}}), nil
	}
	plan := s.guard(providers.PlanDelete(s.Hub.Provider(pool.Provider), pool))
	if plan.Refused() {
		return plan, nil
	}
	address := pool.Address
	address.Cluster = pool.Place.Cluster
	if listing, err := s.lookup(ctx, address); err != nil {
		plan.Add(model.Unchecked, "", "cannot tell whether this is the cluster's last pool: %v", err)
	} else if !slices.ContainsFunc(listing.Pools, func(other *model.Pool) bool { return other.Place != pool.Place && other.State != model.Stopping }) {
		plan.Add(model.Warning, "", "this is the last pool of %s: its workloads will have nowhere to run", pool.Cluster)
	}
	s.nameNodes(ctx, plan)
	plan.Add(model.Note, "", "undo cannot reverse a delete")
	return s.vet(ctx, plan), nil
}

func (s *Service) nameNodes(ctx context.Context, plan *model.Plan) {
	nodes, _ := s.Nodes(ctx, plan.Pool) // the count stands without the names
	var names []string
	for _, node := range nodes {
		names = append(names, node.Name)
	}
	if len(names) > 0 {
		plan.Add(model.Note, "", "nodes that will go: %s", firstFew(names, 12))
	}
}

func firstFew(items []string, most int) string {
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, ", ")
}

// Steer plans a verb for the pool's rollout.
func (s *Service) Steer(ctx context.Context, shown *model.Pool, verb model.Verb) (*model.Plan, error) {
	pool, err := s.Read(ctx, shown)
	if err != nil {
		return nil, err
	}
	operations, err := s.Operations(ctx, pool)
	if err != nil {
		return nil, errors.Join(errors.New("cannot read the cluster's operations"), err)
	}
	return s.guard(providers.PlanSteer(s.Hub.Provider(pool.Provider), pool, verb, latest(operations, pool))), nil
}
