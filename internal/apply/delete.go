package apply

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/policy"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// draftDelete drafts a delete, or what the pool's policy makes of one.
func (p *pipeline) draftDelete(ctx context.Context, intent model.DeleteIntent) (*model.Plan, error) {
	pool, err := p.Inventory.Read(ctx, intent.Pool)
	if err != nil {
		return nil, err
	}
	if pool.State == model.Stopping {
		plan := &model.Plan{Kind: model.DeletePlan, Pool: pool}
		plan.Add(diagnostic.Note, "", "it is already being deleted")
		return plan, nil
	}
	covering, doubt := p.coveringPolicies(ctx, pool, func(rule policy.Policy) bool {
		return rule.Deletion == policy.Abandon || rule.Deletion == policy.Prevent
	})
	isPrevented := slices.ContainsFunc(covering, func(rule policy.Policy) bool { return rule.Deletion == policy.Prevent })
	if len(covering) > 0 && !isPrevented {
		return abandon(pool, covering[0]), nil
	}
	plan := providers.PlanDelete(p.Hub.Provider(pool.Provider), pool)
	switch {
	case isPrevented: // checkPolicies says so
	case doubt != nil:
		plan.Refuse("", "%v", doubt)
	default:
		p.nameNodes(ctx, plan)
		plan.Add(diagnostic.Note, "", "undo cannot reverse a delete")
	}
	return plan, nil
}

func abandon(pool *model.Pool, rule policy.Policy) *model.Plan {
	impact := fmt.Sprintf("The policy for %q is ABANDON: the pool keeps running, and is only removed from pooldeck's view. "+
		"Undo shows it again.", rule.Match.Text)
	step := model.Step{ID: "abandon", Title: "abandon", Effect: model.NoEffect, Impact: impact}
	return &model.Plan{Kind: model.AbandonPlan, Pool: pool, Steps: []model.Step{step}}
}

func (p *pipeline) nameNodes(ctx context.Context, plan *model.Plan) {
	const mostNamed = 12
	nodes, _ := p.Inventory.Nodes(ctx, plan.Pool) // the count stands without the names
	var names []string
	for _, node := range nodes {
		names = append(names, node.Name)
	}
	if len(names) > 0 {
		plan.Add(diagnostic.Note, "", "nodes that will go: %s", words.FirstFew(names, mostNamed))
	}
}

func (p *pipeline) checkLastPool(ctx context.Context, plan *model.Plan) {
	if plan.Kind != model.DeletePlan || len(plan.Steps) == 0 {
		return
	}
	pool := plan.Pool
	listing, err := p.Inventory.Cluster(ctx, pool.AddressByID())
	stays := func(other *model.Pool) bool { return other.Place != pool.Place && other.State != model.Stopping }
	switch {
	case err != nil:
		plan.Add(diagnostic.Unchecked, "", "cannot tell whether this is the cluster's last pool: %v", err)
	case !slices.ContainsFunc(listing.Pools, stays):
		plan.Add(diagnostic.Warning, "", "this is the last pool of %s: its workloads will have nowhere to run", pool.Cluster)
	}
}
