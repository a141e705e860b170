package apply

import (
	"context"
	"fmt"
	"sync"

	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/providers"
	"pooldeck/providers/parallel"
)

// onceEach remembers the answer for each key. Callers that ask at the same time share one call.
type onceEach[K comparable, V any] struct {
	mu      sync.Mutex
	answers map[K]func() (V, error)
}

func (o *onceEach[K, V]) get(key K, ask func() (V, error)) (V, error) {
	o.mu.Lock()
	if o.answers == nil {
		o.answers = map[K]func() (V, error){}
	}
	if o.answers[key] == nil {
		o.answers[key] = sync.OnceValues(ask)
	}
	answer := o.answers[key]
	o.mu.Unlock()
	return answer()
}

// clusterOf lists the cluster of an address by ID, once for the pipeline. Callers must not change the listing.
func (p *pipeline) clusterOf(ctx context.Context, address model.Address) (providers.Listing, error) {
	address.Name = ""
	return p.clusters.get(address, func() (providers.Listing, error) { return p.Inventory.Cluster(ctx, address) })
}

// operationsOf lists the operations of the pool's cluster, once for the pipeline.
func (p *pipeline) operationsOf(ctx context.Context, pool *model.Pool) (inventory.Operations, error) {
	return p.operations.get(pool.ClusterKey(), func() (inventory.Operations, error) {
		return p.Inventory.Operations(ctx, pool)
	})
}

// versionsOf lists the versions that the pools of a cluster could move to, once for the pipeline.
func (p *pipeline) versionsOf(ctx context.Context, pool *model.Pool) ([]string, error) {
	return p.versions.get(pool.ClusterKey(), func() ([]string, error) { return p.Inventory.Versions(ctx, pool) })
}

// poolOf reads the pool that an entry changed.
func (p *pipeline) poolOf(ctx context.Context, entry journal.Entry) (*model.Pool, error) {
	address, err := addressOf(entry)
	if err != nil {
		return nil, err
	}
	pool, err := p.Inventory.Find(ctx, address)
	if err == nil {
		err = checkSamePool(pool, entry)
	}
	if err != nil {
		return nil, err
	}
	return p.Inventory.Read(ctx, pool)
}

// poolsOf is poolOf for the members of a batch.
func (p *pipeline) poolsOf(ctx context.Context, entries []journal.Entry) []inventory.Found {
	found := make([]inventory.Found, len(entries))
	var addresses []model.Address
	var indexes []int
	for i, entry := range entries {
		address, err := addressOf(entry)
		found[i].Err = err
		if err == nil {
			addresses = append(addresses, address)
			indexes = append(indexes, i)
		}
	}
	for n, read := range p.Inventory.ReadMany(ctx, addresses, p.clusterOf) {
		if read.Err == nil {
			read.Err = checkSamePool(read.Pool, entries[indexes[n]])
		}
		found[indexes[n]] = read
	}
	return found
}

func addressOf(entry journal.Entry) (model.Address, error) {
	address, ok := model.ParseAddress(entry.TargetByID)
	if !ok {
		return address, fmt.Errorf("entry %s names no pool", entry.ID)
	}
	return address, nil
}

func checkSamePool(pool *model.Pool, entry journal.Entry) error {
	if pool.SameIdentity(&model.Pool{Key: entry.Key, Groups: entry.Groups}) {
		return nil
	}
	return providers.Errorf(providers.Conflict,
		"%s was recreated, or its machine groups replaced, since entry %s; change it with `pooldeck set`",
		pool, entry.ID)
}

// readShown reads again some pools that were shown: through their cluster, where it holds several of them.
func (p *pipeline) readShown(ctx context.Context, shown []*model.Pool) []inventory.Found {
	inCluster := map[model.ClusterKey]int{}
	for _, pool := range shown {
		inCluster[pool.ClusterKey()]++
	}
	var addresses []model.Address
	for _, pool := range shown {
		if inCluster[pool.ClusterKey()] > 1 {
			addresses = append(addresses, pool.AddressByID())
		}
	}
	listed := map[model.Address]*model.Pool{}
	for i, read := range p.Inventory.ReadMany(ctx, addresses, p.clusterOf) {
		listed[addresses[i]] = read.Pool
	}
	found := make([]inventory.Found, len(shown))
	parallel.Each(shown, func(i int, pool *model.Pool) {
		fresh := listed[pool.AddressByID()]
		if fresh != nil && pool.SameIdentity(fresh) {
			found[i].Pool = fresh
			return
		}
		found[i].Pool, found[i].Err = p.Inventory.Read(ctx, pool)
	})
	return found
}
