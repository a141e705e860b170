package inventory

import (
	"context"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/providers/parallel"
)

// Nodes lists a pool's machines.
func (inv *Inventory) Nodes(ctx context.Context, pool *model.Pool) ([]model.Instance, error) {
	source, err := inv.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	return source.Nodes(ctx, pool)
}

// WithInstances is the pools, each with its machines or with the reason why they are unknown.
// A pool whose cloud lists none stays as it is.
func (inv *Inventory) WithInstances(ctx context.Context, pools []*model.Pool) []*model.Pool {
	listed := make([]*model.Pool, len(pools))
	parallel.Each(pools, func(i int, pool *model.Pool) {
		listed[i] = pool
		if !pool.Schema.ListsNodes {
			return
		}
		instances, err := inv.Nodes(ctx, pool)
		list := &model.InstanceList{Instances: instances}
		if err != nil {
			list.Problem = safetext.Clean(err.Error())
		}
		listed[i] = pool.WithInstances(list)
	})
	return listed
}
