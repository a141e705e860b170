package inventory

import (
	"cmp"
	"context"
	"slices"

	"pooldeck/model"
)

// Operations are those of one cluster, newest first.
type Operations []model.Operation

// Operations lists those of the pool's cluster. With an error it returns what could be read.
func (inv *Inventory) Operations(ctx context.Context, pool *model.Pool) (Operations, error) {
	source, err := inv.Hub.Source(ctx, pool.Source())
	if err != nil {
		return nil, err
	}
	operations, err := source.Operations(ctx, []*model.Cluster{pool.Parent})
	inv.assignOurs(operations)
	model.NewestFirst(operations)
	return operations, err
}

// assignOurs names the pool of each operation that the provider leaves without one, and that the journal holds.
func (inv *Inventory) assignOurs(operations []model.Operation) {
	for i, operation := range operations {
		if operation.Place.Pool != "" || operation.BlocksCluster {
			continue
		}
		entry, _, found := inv.Journal.StartedBy(operation.ID)
		if !found {
			continue
		}
		byID, _ := model.ParseAddress(entry.TargetByID)
		byName, _ := model.ParseAddress(entry.Target)
		operations[i].Place.Pool, operations[i].PoolName = byID.Name, byName.Name
	}
}

// First is the newest operation that is wanted, or nil.
func (operations Operations) First(wanted func(model.Operation) bool) *model.Operation {
	i := slices.IndexFunc(operations, wanted)
	if i < 0 {
		return nil
	}
	return &operations[i]
}

// Latest is the operation in flight on the pool, or else its last one, or nil.
func (operations Operations) Latest(pool *model.Pool) *model.Operation {
	running := operations.First(func(o model.Operation) bool { return o.Concerns(pool) && o.InFlight() })
	if running != nil {
		return running
	}
	return operations.First(func(o model.Operation) bool { return o.Concerns(pool) })
}

// ToSteer is Latest, but passes over what only ran beside a rollout.
func (operations Operations) ToSteer(pool *model.Pool) *model.Operation {
	exclusive := slices.DeleteFunc(slices.Clone(operations), func(o model.Operation) bool { return o.Concurrent })
	return cmp.Or(exclusive.Latest(pool), operations.Latest(pool))
}

// Blocker is the operation that keeps the provider from taking a write to the pool, or nil.
func (operations Operations) Blocker(pool *model.Pool) *model.Operation {
	return operations.First(func(o model.Operation) bool { return o.Blocks(pool) })
}

// Annotate returns the pool with what its cluster's operations say of it.
func (operations Operations) Annotate(pool *model.Pool) *model.Pool {
	annotated := *pool
	annotated.Unfinished = model.UnfinishedIn(operations)[pool.Place]
	if latest := operations.Latest(pool); latest != nil && latest.InFlight() {
		annotated.Reconciling = true
	}
	return &annotated
}
