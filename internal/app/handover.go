package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers/parallel"
)

// handover is what a background pooldeck is given: an intent, and the terms that the operator accepted for it.
// It goes through a pipe, and holds no pool's JSON.
type handover struct {
	// One of the intents is set. Its JSON leaves its pools out, so they are listed in Pools, in their order.
	Batch   *plan.BatchIntent
	Migrate *plan.MigrateIntent
	Nodes   *plan.NodeIntent
	Undo    *plan.UndoIntent
	Pools   []poolReference
	// Issuing are pools whose clusters the operator has allowed a temporary credential for.
	Issuing []poolReference
	Options plan.Options
	Terms   []string
}

// poolReference finds a pool again, and tells it from a later one of the same name.
type poolReference struct {
	Address model.Address
	Key     model.Key
	Groups  []string
}

func referTo(pool *model.Pool) poolReference {
	return poolReference{Address: pool.AddressByID(), Key: pool.Key, Groups: pool.Groups}
}

func (a *App) handOver(review *plan.Review) handover {
	work := handover{Options: review.Options, Terms: review.Terms()}
	work.Options.DeferPods = false
	work.Options.BatchID = review.Steering.Status.ID
	for _, planned := range review.Pools {
		if a.Inventory.MayIssueCredential(planned.Pool) {
			work.Issuing = append(work.Issuing, referTo(planned.Pool))
		}
	}
	switch intent := review.Intent.(type) {
	case plan.BatchIntent:
		for _, pool := range intent.Pools {
			work.Pools = append(work.Pools, referTo(pool))
		}
		work.Batch = &intent
	case plan.MigrateIntent:
		work.Pools = []poolReference{referTo(intent.Pool)}
		work.Migrate = &intent
	case plan.NodeIntent:
		for _, target := range intent.Targets {
			work.Pools = append(work.Pools, referTo(target.Pool))
		}
		work.Nodes = &intent
	case plan.UndoIntent:
		// "The latest" may be another entry by now.
		work.Undo = &plan.UndoIntent{Entry: review.Undoes()}
	}
	return work
}

// intentOf puts the pools back into the intent.
func (a *App) intentOf(ctx context.Context, work handover) (plan.Intent, error) {
	issuing, err := a.findAll(ctx, work.Issuing)
	if err != nil {
		return nil, err
	}
	for _, pool := range issuing {
		a.Inventory.AllowTemporaryCredential(pool)
	}
	pools, err := a.findAll(ctx, work.Pools)
	switch {
	case err != nil:
		return nil, err
	case work.Batch != nil:
		work.Batch.Pools = pools
		return *work.Batch, nil
	case work.Migrate != nil && len(pools) == 1:
		work.Migrate.Pool = pools[0]
		return *work.Migrate, nil
	case work.Nodes != nil && len(pools) == len(work.Nodes.Targets):
		for i, pool := range pools {
			work.Nodes.Targets[i].Pool = pool
		}
		return *work.Nodes, nil
	case work.Undo != nil:
		return *work.Undo, nil
	}
	return nil, errors.New("this command is only for --detach")
}

// findAll lists each cluster once, and then reads each pool.
func (a *App) findAll(ctx context.Context, references []poolReference) ([]*model.Pool, error) {
	pools := make([]*model.Pool, len(references))
	listed := map[model.Address][]*model.Pool{}
	for i, reference := range references {
		cluster := reference.Address
		cluster.Name = ""
		if listed[cluster] == nil {
			listing, err := a.Inventory.Cluster(ctx, reference.Address)
			if err != nil {
				return nil, err
			}
			listed[cluster] = listing.Pools
		}
		found := slices.IndexFunc(listed[cluster], (&model.Pool{Key: reference.Key, Groups: reference.Groups}).SameIdentity)
		if found < 0 {
			return nil, fmt.Errorf("%s was deleted or recreated since the plan was shown", reference.Address)
		}
		pools[i] = listed[cluster][found]
	}
	failures := make([]error, len(pools))
	parallel.Each(references, func(i int, _ poolReference) { pools[i], failures[i] = a.Inventory.Read(ctx, pools[i]) })
	return pools, errors.Join(failures...)
}
