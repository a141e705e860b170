package apply

import (
	"context"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/policy"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// draftDelete drafts a delete, or what the pool's policy makes of one.
func (p *pipeline) draftDelete(ctx context.Context, intent plan.DeleteIntent) (*plan.Plan, error) {
	pool, err := p.Inventory.Read(ctx, intent.Pool)
	if err != nil {
		return nil, err
	}
	if pool.State == model.Stopping {
		planned := &plan.Plan{Kind: model.DeleteKind, Pool: pool}
		planned.Add(diagnostic.Note, "", "it is already being deleted")
		return planned, nil
	}
	covering, lookupErr := p.coveringPolicies(ctx, pool, func(rule policy.Policy) bool {
		return rule.Deletion == policy.Abandon || rule.Deletion == policy.Prevent
	})
	isPrevented := slices.ContainsFunc(covering, func(rule policy.Policy) bool { return rule.Deletion == policy.Prevent })
	if len(covering) > 0 && !isPrevented {
		return abandon(pool, covering[0]), nil
	}
	planned := providers.PlanDelete(p.Hub.Provider(pool.Provider), pool)
	switch {
	case isPrevented: // checkPolicies says so
	case lookupErr != nil:
		planned.Refuse("", "%v", lookupErr)
	default:
		p.nameNodes(ctx, planned)
		planned.Add(diagnostic.Note, "", "undo cannot reverse a delete")
	}
	return planned, nil
}

func abandon(pool *model.Pool, rule policy.Policy) *plan.Plan {
	impact := fmt.Sprintf("The policy for %q is ABANDON: the pool keeps running, and is only removed from pooldeck's view. "+
		"Undo shows it again.", rule.Match.Text)
	step := plan.Step{ID: "abandon", Title: "abandon", Effect: settings.NoEffect, Impact: impact}
	return &plan.Plan{Kind: model.AbandonKind, Pool: pool, Steps: []plan.Step{step}}
}

func (p *pipeline) nameNodes(ctx context.Context, planned *plan.Plan) {
	const mostNamed = 12
	nodes, _ := p.Inventory.Nodes(ctx, planned.Pool) // the count stands without the names
	var names []string
	for _, node := range nodes {
		names = append(names, node.Name)
	}
	if len(names) > 0 {
		planned.Add(diagnostic.Note, "", "nodes that will go: %s", words.FirstFew(names, mostNamed))
	}
}
