package poll

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/describe"
)

const (
	mostEvents = 50
	mostSizes  = 60
)

// Snapshot is the fleet as it is known now.
func (p *Poller) Snapshot() *model.Fleet {
	hidden := p.hidden()
	p.mu.Lock()
	defer p.mu.Unlock()
	sources := slices.SortedFunc(maps.Values(p.sources), func(a, b *source) int {
		return cmp.Or(strings.Compare(a.id.Provider, b.id.Provider), strings.Compare(a.id.Scope, b.id.Scope))
	})
	pools, clusters := 0, 0
	for _, s := range sources {
		pools += len(s.entries)
		clusters += len(s.byCluster())
	}
	fleet := &model.Fleet{Pools: make([]*model.Pool, 0, pools), Connecting: len(p.connected) < len(p.hub.Providers),
		Active: map[model.Key]model.Operation{}, Stale: map[model.Key]model.Staleness{}}
	owners := make(clusterOwners, clusters)
	seenOperations := map[string]bool{}
	for _, s := range sources {
		active := s.addOperations(fleet, seenOperations, hidden)
		s.addPools(fleet, owners, active, hidden, p.usage)
	}
	slices.SortFunc(fleet.Operations, func(a, b model.Operation) int {
		return cmp.Or(b.Started.Compare(a.Started), strings.Compare(a.ID, b.ID))
	})
	if len(sources) == 0 && !fleet.Connecting && !p.hub.Offline {
		fleet.Advice = p.hub.SignInAdvice()
	}
	return fleet
}

// clusterID is the same for a cluster however it was reached.
type clusterID struct{ provider, uid string }

// clusterOwners says which source shows each cluster, since one account may be reached through two profiles.
type clusterOwners map[clusterID]*source

// claim reports whether a source is the first to list a cluster.
func (owners clusterOwners) claim(uid string, s *source) bool {
	id := clusterID{s.id.Provider, uid}
	if owners[id] == nil {
		owners[id] = s
	}
	return uid == "" || owners[id] == s
}

// addPools adds the source's pools and its status.
func (s *source) addPools(
	fleet *model.Fleet, owners clusterOwners, active map[model.Place]model.Operation, hidden map[model.Key]bool,
	readings map[model.ClusterKey]*usageReading,
) {
	status := s.currentStatus()
	poolsBefore, staleBefore := len(fleet.Pools), len(fleet.Stale)
	withOperations := s.clustersWithOperations(active)
	for _, cluster := range s.byCluster() {
		usage := readings[cluster.key].latest()
		isQuiet := usage == nil && !withOperations[cluster.key.ID] && !cluster.hasStale
		switch {
		case !owners.claim(cluster.uid, s):
			fleet.Duplicates = append(fleet.Duplicates, cluster.pools...)
		case isQuiet && len(hidden) == 0:
			fleet.Pools = append(fleet.Pools, cluster.pools...)
		default:
			s.addEach(fleet, cluster.entries, active, hidden, usage)
		}
	}
	status.Pools = len(fleet.Pools) - poolsBefore
	status.Stale = len(fleet.Stale) - staleBefore
	fleet.Sources = append(fleet.Sources, status)
}

func (s *source) addEach(
	fleet *model.Fleet, entries []*entry, active map[model.Place]model.Operation, hidden map[model.Key]bool,
	usage *model.ClusterUsage,
) {
	for _, entry := range entries {
		if hidden[entry.pool.Key] {
			fleet.Hidden = append(fleet.Hidden, entry.pool)
			continue
		}
		place := entry.pool.Place
		operation, busy := active[place]
		pool := entry.annotated(busy, describe.Stall(operation, time.Now()), s.unfinished[place], usage)
		if busy {
			fleet.Active[pool.Key] = withHold(fleet, pool, operation)
		}
		if entry.stale != "" {
			fleet.Stale[pool.Key] = model.Staleness{Read: entry.read, Cause: entry.stale}
		}
		fleet.Pools = append(fleet.Pools, pool)
	}
}

// clustersWithOperations holds the IDs of those that have an operation in flight or unfinished.
func (s *source) clustersWithOperations(active map[model.Place]model.Operation) map[string]bool {
	clusters := map[string]bool{}
	for place := range active {
		clusters[place.Cluster] = true
	}
	for place := range s.unfinished {
		clusters[place.Cluster] = true
	}
	return clusters
}

// addOperations adds those not seen through another source, and returns the ones in flight on pools.
func (s *source) addOperations(
	fleet *model.Fleet, seen map[string]bool, hidden map[model.Key]bool,
) map[model.Place]model.Operation {
	active := map[model.Place]model.Operation{}
	for _, known := range s.operations {
		operation := known.Operation
		entry := s.entries[operation.Place]
		if entry != nil {
			operation.PoolName = entry.pool.Name
		}
		operation.PoolName = cmp.Or(operation.PoolName, operation.Place.Pool)
		if operation.InFlight() && !active[operation.Place].Started.After(operation.Started) {
			active[operation.Place] = operation
		}
		if id := s.id.Provider + operation.ID; !seen[id] && (entry == nil || !hidden[entry.pool.Key]) {
			seen[id] = true
			fleet.Operations = append(fleet.Operations, operation)
		}
	}
	return active
}

// annotated adds the cluster's usage, and what only operations tell: the provider's own state may stay
// RUNNING through a rollout, and after one that stopped halfway.
func (e *entry) annotated(busy bool, stall string, unfinished *model.Operation, usage *model.ClusterUsage) *model.Pool {
	if !busy && unfinished == nil && usage == nil {
		return e.pool
	}
	reconciling := busy || e.pool.Reconciling
	unfinished = cmp.Or(unfinished, e.pool.Unfinished) // a saved pool brings its own
	isCurrent := e.shown != nil && e.shown.Reconciling == reconciling && e.shown.Stall == stall &&
		e.shown.Unfinished == unfinished && e.shown.ClusterUsage == usage
	if !isCurrent {
		shown := *e.pool
		shown.Stall = stall
		shown.Reconciling = reconciling
		shown.Unfinished = unfinished
		shown.ClusterUsage = usage
		e.shown = &shown
	}
	return e.shown
}

// Timeline is what has been seen of a pool.
func (p *Poller) Timeline(pool *model.Pool) model.Timeline {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.sources[pool.Source()]
	if s == nil {
		return model.Timeline{}
	}
	entry := s.entries[pool.Place]
	if entry == nil || entry.timeline == nil {
		return model.Timeline{}
	}
	return model.Timeline{Events: slices.Clone(entry.timeline.Events), Sizes: slices.Clone(entry.timeline.Sizes)}
}

func keepLast[T any](items []T, item T, most int) []T {
	return append(slices.Delete(items, 0, max(len(items)+1-most, 0)), item)
}

func (e *entry) record(now time.Time, text string) {
	const longest = 300
	if e.timeline == nil {
		e.timeline = &model.Timeline{}
	}
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	e.timeline.Events = keepLast(e.timeline.Events, model.Event{Time: now, Text: text}, mostEvents)
}

func (e *entry) recordChanges(pool *model.Pool, now time.Time) {
	if !e.pool.SameIdentity(pool) {
		e.record(now, "its machine groups are all new: it was recreated, or replaced by a blue-green upgrade")
	}
	for _, diff := range compare.Readings(e.pool, pool) {
		e.record(now, pool.Schema.ShowDiff(diff))
	}
	if was, is := e.pool.Size(), pool.Size(); was.Known && is.Known && was != is {
		if len(e.timeline.Sizes) == 0 {
			e.timeline.Sizes = []int{was.N}
		}
		e.timeline.Sizes = keepLast(e.timeline.Sizes, is.N, mostSizes)
	}
}
