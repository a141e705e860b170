package apply

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/parallel"
)

// pipeline is one pass from an intent to its plans: the provider drafts each plan, and the checks judge it.
// It reads each cluster once, however many pools it plans for.
type pipeline struct {
	*Service
	options plan.Options

	clusters   onceEach[model.Address, providers.Listing]
	operations onceEach[model.ClusterKey, inventory.Operations]
	versions   onceEach[model.ClusterKey, []string]
	views      onceEach[model.ClusterKey, clusterView]
	fleet      func() *model.Fleet
}

func (s *Service) newPipeline(ctx context.Context, options plan.Options) *pipeline {
	return &pipeline{
		Service: s,
		options: options,
		fleet:   sync.OnceValue(func() *model.Fleet { return s.Fleet(ctx) }),
	}
}

// Review plans what the operator asks for, against fresh readings, and returns all that they must see of it.
// It sends no write. An undo or a resumed batch that has nothing left to do is marked so in the journal.
func (s *Service) Review(ctx context.Context, intent plan.Intent, options plan.Options) (*plan.Review, error) {
	review, err := s.newPipeline(ctx, options).review(ctx, intent)
	if err != nil {
		return review, err
	}
	review.Intent = intent
	review.Options = options
	podsFollowLater := options.DeferPods && s.Inventory.Kubernetes.Off == ""
	if podsFollowLater {
		review.AwaitPods()
	}
	return review, err
}

func (p *pipeline) review(ctx context.Context, intent plan.Intent) (*plan.Review, error) {
	switch intent := intent.(type) {
	case plan.BatchIntent:
		return p.reviewBatch(ctx, intent)
	case plan.UndoIntent:
		return p.reviewUndo(ctx, intent)
	case plan.NodeIntent:
		return p.reviewNodes(ctx, intent)
	case plan.MigrateIntent:
		return p.reviewMigration(ctx, intent)
	}
	planned, err := p.draft(ctx, intent)
	if err != nil {
		return nil, err
	}
	return p.reviewPlan(ctx, planned)
}

func (p *pipeline) draft(ctx context.Context, intent plan.Intent) (*plan.Plan, error) {
	switch intent := intent.(type) {
	case plan.EditIntent:
		return p.draftEditOfShown(ctx, intent)
	case plan.CreateIntent:
		return p.draftCreate(ctx, intent)
	case plan.DeleteIntent:
		return p.draftDelete(ctx, intent)
	case plan.SteerIntent:
		return p.draftSteer(ctx, intent)
	}
	return nil, fmt.Errorf("%T is not for one pool", intent)
}

func (p *pipeline) reviewPlan(ctx context.Context, planned *plan.Plan) (*plan.Review, error) {
	p.checkSteeringOptions(planned)
	if planned.Migration != nil {
		p.check(ctx, checksOfMigration, planned)
	} else {
		p.check(ctx, checks, planned)
	}
	p.enforceStrict(planned)
	return plan.ReviewOf(planned), nil
}

// checkSteeringOptions gives a long plan its ID, and refuses the options of a batch for any other.
func (p *pipeline) checkSteeringOptions(planned *plan.Plan) {
	const advice = "is for a batch, and this is one pool; leave it out, or add --wait to follow the change"
	if planned.IsLong() {
		planned.ID = cmp.Or(planned.ID, p.idFor(nil))
		planned.Detached = p.options.Detach
	}
	switch {
	case planned.Migration != nil:
	case p.options.Soak != nil:
		planned.Refuse("", "--soak %s", advice)
	case p.options.Canary != "":
		planned.Refuse("", "--canary %s", advice)
	case p.options.Detach && !planned.IsLong() && len(planned.Steps) > 0:
		planned.Refuse("", "--detach %s", advice)
	}
}

// check runs a whole checklist on plans that are all meant to be sent.
func (p *pipeline) check(ctx context.Context, checks checklist, plans ...*plan.Plan) {
	p.checkEachPlan(ctx, checks.eachPlan, plans)
	p.checkEachCluster(ctx, checks.eachCluster, plans)
}

// checkEachPlan runs checks on each plan until one refuses it.
func (p *pipeline) checkEachPlan(ctx context.Context, checks []check, plans []*plan.Plan) {
	parallel.Each(plans, func(_ int, planned *plan.Plan) {
		for _, check := range checks {
			check(p, ctx, planned)
			if planned.Refused() {
				return
			}
		}
	})
}

// checkEachCluster runs checks on each cluster's plans together, leaving out those that cannot be sent.
func (p *pipeline) checkEachCluster(ctx context.Context, checks []clusterCheck, plans []*plan.Plan) {
	parallel.Each(sendableByCluster(plans), func(_ int, ofCluster []*plan.Plan) {
		for _, check := range checks {
			check(p, ctx, ofCluster)
		}
	})
}

func sendableByCluster(plans []*plan.Plan) [][]*plan.Plan {
	byCluster := map[model.ClusterKey][]*plan.Plan{}
	for _, planned := range plans {
		if !planned.Refused() && len(planned.Steps) > 0 {
			cluster := planned.Pool.ClusterKey()
			byCluster[cluster] = append(byCluster[cluster], planned)
		}
	}
	return slices.Collect(maps.Values(byCluster))
}

// Preview drafts an edit of a pool as it was last read. It does no I/O, so a form can call it on every key.
func (s *Service) Preview(pool *model.Pool, change plan.Change) *plan.Plan {
	return s.preview(providers.PlanEdit(s.Hub.Provider(pool.Provider), pool, change))
}

// preview applies the policies that can be told from the address alone.
func (s *Service) preview(planned *plan.Plan) *plan.Plan {
	enforce(planned, s.ReadOnly, s.matchingPolicies(planned.Pool))
	return planned
}
