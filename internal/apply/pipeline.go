package apply

import (
	"context"
	"fmt"
	"sync"

	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/wire"
)

// pipeline is one pass from an intent to its plans: the provider drafts each plan, and the checks judge it.
// It reads the journal once, and each cluster's operations once, however many pools it plans for.
type pipeline struct {
	*Service
	options model.Options
	history func() ([]model.Write, error)

	mu         sync.Mutex
	operations map[clusterKey]func() (inventory.Operations, error)
	fleet      func() *model.Fleet
}

type clusterKey struct {
	source       model.SourceID
	location, id string
}

func clusterOf(pool *model.Pool) clusterKey {
	return clusterKey{pool.Source(), pool.Location, pool.Place.Cluster}
}

func (s *Service) newPipeline(ctx context.Context, options model.Options) *pipeline {
	return &pipeline{
		Service: s, options: options,
		history:    sync.OnceValues(s.Journal.Read),
		operations: map[clusterKey]func() (inventory.Operations, error){},
		fleet:      sync.OnceValue(func() *model.Fleet { return s.Fleet(ctx) }),
	}
}

// Review plans what the operator asks for, against fresh readings, and returns all that they must see of it.
// It sends no write. An undo or a resumed batch that has nothing left to do is marked so in the journal.
func (s *Service) Review(ctx context.Context, intent model.Intent, options model.Options) (*model.Review, error) {
	p := s.newPipeline(ctx, options)
	switch intent := intent.(type) {
	case model.BatchIntent:
		return p.reviewBatch(ctx, intent)
	case model.UndoIntent:
		return p.reviewUndo(ctx, intent)
	}
	plan, err := p.draft(ctx, intent)
	if err != nil {
		return nil, err
	}
	return p.reviewPlan(ctx, plan)
}

func (p *pipeline) draft(ctx context.Context, intent model.Intent) (*model.Plan, error) {
	switch intent := intent.(type) {
	case model.EditIntent:
		return p.draftEditOfShown(ctx, intent)
	case model.CreateIntent:
		return p.draftCreate(ctx, intent)
	case model.DeleteIntent:
		return p.draftDelete(ctx, intent)
	case model.SteerIntent:
		return p.draftSteer(ctx, intent)
	}
	return nil, fmt.Errorf("%T is not for one pool", intent)
}

func (p *pipeline) reviewPlan(ctx context.Context, plan *model.Plan) (*model.Review, error) {
	if p.options.Soak != nil {
		plan.Refuse("", "--soak is for a batch, and this is one pool; leave it out, or add --wait to follow the change")
	}
	p.check(ctx, checks, plan)
	p.enforceStrict(plan)
	return model.ReviewOf(plan), nil
}

// check runs checks on each plan, until one refuses it.
func (p *pipeline) check(ctx context.Context, checks []check, plans ...*model.Plan) {
	wire.Each(plans, func(_ int, plan *model.Plan) {
		for _, check := range checks {
			check(p, ctx, plan)
			if plan.Refused() {
				return
			}
		}
	})
}

// operationsOf lists those of the pool's cluster.
func (p *pipeline) operationsOf(ctx context.Context, pool *model.Pool) (inventory.Operations, error) {
	p.mu.Lock()
	list := p.operations[clusterOf(pool)]
	if list == nil {
		list = sync.OnceValues(func() (inventory.Operations, error) { return p.Inventory.Operations(ctx, pool) })
		p.operations[clusterOf(pool)] = list
	}
	p.mu.Unlock()
	return list()
}

// Preview drafts an edit of a pool as it was last read. It does no I/O, so a form can call it on every key.
func (s *Service) Preview(pool *model.Pool, change model.Change) *model.Plan {
	return s.preview(providers.PlanEdit(s.Hub.Provider(pool.Provider), pool, change))
}

// preview applies the policies that can be told from the address alone.
func (s *Service) preview(plan *model.Plan) *model.Plan {
	enforce(plan, s.ReadOnly, s.matchingPolicies(plan.Pool))
	return plan
}
