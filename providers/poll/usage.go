package poll

import (
	"context"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/providers/parallel"
)

// UsageReader reads the Kubernetes API of the cluster that some pools are in.
// It returns the earlier usage, which may be nil, if that still holds.
type UsageReader func(ctx context.Context, pools []*model.Pool, earlier *model.ClusterUsage) *model.ClusterUsage

// usageReading is the latest reading of one cluster, which may be none yet.
type usageReading struct {
	usage *model.ClusterUsage
	// due is when it is worth reading again. While it is being read it is not due.
	due        time.Time
	isUnderWay bool
	// isOutdated is set when a write came after the read under way had begun.
	isOutdated bool
}

func (r *usageReading) latest() *model.ClusterUsage {
	if r == nil {
		return nil
	}
	return r.usage
}

// WantUsage says whose clusters to keep reading, besides the open pool's. Nil is none.
func (p *Poller) WantUsage(wanted func(*model.Pool) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wantsUsage = wanted
	p.usageNow.raise()
}

// LoadUsage reads once the clusters of the wanted pools, among those that have been listed.
func (p *Poller) LoadUsage(ctx context.Context, wanted func(*model.Pool) bool) *model.Fleet {
	p.WantUsage(wanted)
	p.makeUsageDue()
	parallel.Each(p.startDueUsage(), func(_ int, pools []*model.Pool) { p.updateUsage(ctx, pools) })
	return p.Snapshot()
}

// pollUsage keeps the wanted clusters' readings fresh. While nothing wants any, it sleeps.
func (p *Poller) pollUsage(ctx context.Context) {
	var reading parallel.Group
	defer reading.Wait()
	p.awaitFirstListings(ctx)
	for ctx.Err() == nil {
		for _, pools := range p.startDueUsage() {
			reading.Go(func() { p.updateUsage(ctx, pools) })
		}
		wasWoken := sleep(ctx, p.untilUsageCheck(), p.usageNow)
		if wasWoken {
			p.awaitRest(ctx)
		}
	}
}

// awaitFirstListings lets the rows come before any cluster is read, unless a source is slow.
func (p *Poller) awaitFirstListings(ctx context.Context) {
	const longest, step = 3 * time.Second, 100 * time.Millisecond
	for waited := time.Duration(0); waited < longest && ctx.Err() == nil && p.isLoading(); waited += step {
		sleep(ctx, step, nil)
	}
}

func (p *Poller) isLoading() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.sources {
		if s.status.Loading() {
			return true
		}
	}
	return len(p.connected) < len(p.hub.Providers)
}

// awaitRest keeps a cursor that is only passing by from having each cluster on its way read.
func (p *Poller) awaitRest(ctx context.Context) {
	const rest = 150 * time.Millisecond
	for hasMoved := true; hasMoved; {
		hasMoved = sleep(ctx, rest, p.usageNow)
	}
}

func (p *Poller) untilUsageCheck() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.wantsUsage == nil && p.open == "" && len(p.usage) == 0 {
		return time.Hour
	}
	return p.intervals.Changing - time.Since(p.started)%p.intervals.Changing // with the other polls
}

func (p *Poller) makeUsageDue() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, reading := range p.usage {
		reading.due = time.Time{}
	}
}

// startDueUsage returns the pools of each cluster that is to be read now, and marks it as under way.
// It drops the readings that nothing has wanted for a while, since they would pass for fresh ones.
func (p *Poller) startDueUsage() [][]*model.Pool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.mayUsageBeDue() {
		return nil
	}
	var due [][]*model.Pool
	for _, pools := range model.ByCluster(p.poolsForUsage()) {
		key := pools[0].ClusterKey()
		reading := p.usage[key]
		switch isWanted := slices.ContainsFunc(pools, p.isUsageWanted); {
		case reading != nil && (reading.isUnderWay || time.Now().Before(reading.due)):
		case isWanted && reading == nil:
			p.usage[key] = &usageReading{isUnderWay: true}
			due = append(due, pools)
		case isWanted:
			reading.isUnderWay = true
			due = append(due, pools)
		case reading != nil:
			delete(p.usage, key)
			p.changed.raise()
		}
	}
	return due
}

// mayUsageBeDue spares going through the whole fleet while only the open pool's cluster is wanted, and is fresh.
func (p *Poller) mayUsageBeDue() bool {
	if p.wantsUsage != nil || p.open != "" && p.usage[p.openCluster] == nil {
		return true
	}
	for _, reading := range p.usage {
		if !reading.isUnderWay && !time.Now().Before(reading.due) {
			return true
		}
	}
	return false
}

// poolsForUsage lists the pools of the clusters that may be wanted, or have a reading.
func (p *Poller) poolsForUsage() []*model.Pool {
	var pools []*model.Pool
	for _, s := range p.sources {
		for _, cluster := range s.byCluster() {
			if p.wantsUsage != nil || cluster.key == p.openCluster || p.usage[cluster.key] != nil {
				pools = append(pools, cluster.pools...)
			}
		}
	}
	return pools
}

func (p *Poller) isUsageWanted(pool *model.Pool) bool {
	return pool.Key == p.open || p.wantsUsage != nil && p.wantsUsage(pool)
}

// updateUsage reads one cluster. A large one rests for longer, so that reading takes a small share of the time.
func (p *Poller) updateUsage(ctx context.Context, pools []*model.Pool) {
	const restFactor = 20
	key := pools[0].ClusterKey()
	p.mu.Lock()
	earlier := p.usage[key].latest()
	p.mu.Unlock()

	start := time.Now()
	usage := p.readUsage(ctx, pools, earlier)
	rest := p.intervals.Operations
	if usage.Problem == "" {
		rest = max(rest, restFactor*time.Since(start))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.usage[key].isOutdated {
		rest = 0
	}
	p.usage[key] = &usageReading{usage: usage, due: time.Now().Add(rest)}
	if usage != earlier {
		p.changed.raise()
	}
}

// withHold tells an operation in flight which budget and pod hold its pool's nodes, where that is known.
// It tells the fleet's list of operations too.
func withHold(fleet *model.Fleet, pool *model.Pool, operation model.Operation) model.Operation {
	usage, _ := pool.Usage()
	if usage == nil {
		return operation
	}
	operation.HeldBy = describe.Held(usage)
	for i, listed := range fleet.Operations {
		if listed.ID == operation.ID && listed.Concerns(pool) {
			fleet.Operations[i] = operation
		}
	}
	return operation
}
