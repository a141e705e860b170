// Package poll keeps a picture of the fleet up to date and hands out snapshots of it.
package poll

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/parallel"
)

// Intervals say how often things are read again.
type Intervals struct {
	Changing   time.Duration
	Operations time.Duration
	Fleet      time.Duration
}

// DefaultIntervals apply unless the configuration gives others.
var DefaultIntervals = Intervals{Changing: 2 * time.Second, Operations: 15 * time.Second, Fleet: time.Minute}

// Poller reads every source by itself, so that none holds up another.
type Poller struct {
	hub       *providers.Hub
	intervals Intervals
	// hidden lists the pools that the operator has abandoned.
	hidden    func() map[model.Key]bool
	readUsage UsageReader
	started   time.Time

	// clock orders reads by when they began, so that an old reply never overwrites a newer one.
	clock   atomic.Uint64
	changed signal
	// loaded is raised when the last source has answered for the first time.
	loaded signal

	mu        sync.Mutex
	sources   map[model.SourceID]*source
	connected map[string]bool // by provider
	open      model.Key
	// openCluster is that of the open pool.
	openCluster model.ClusterKey
	reconnect   []signal

	usage      map[model.ClusterKey]*usageReading
	wantsUsage func(*model.Pool) bool
	usageNow   signal
}

// New makes a poller that has read nothing.
func New(hub *providers.Hub, intervals Intervals, hidden func() map[model.Key]bool, readUsage UsageReader) *Poller {
	return &Poller{
		hub: hub, intervals: intervals, hidden: hidden, readUsage: readUsage, changed: newSignal(), usageNow: newSignal(),
		loaded: newSignal(), started: time.Now(),
		sources: map[model.SourceID]*source{}, connected: map[string]bool{}, usage: map[model.ClusterKey]*usageReading{},
	}
}

// Load reads every source's pools once.
func (p *Poller) Load(ctx context.Context) *model.Fleet {
	return p.LoadWithOperations(ctx, func(*model.Pool) bool { return false }, context.WithCancel)
}

// Limit gives a part of a reading its own context, as providers.WithGlance does.
type Limit func(context.Context) (context.Context, context.CancelFunc)

// LoadWithOperations also reads the operations in the clusters of the wanted pools, within a limit.
// A failure becomes a source's status.
func (p *Poller) LoadWithOperations(
	ctx context.Context, wanted func(*model.Pool) bool, limit Limit,
) *model.Fleet {
	parallel.Each(p.hub.Providers, func(_ int, provider providers.Provider) {
		sources, _ := p.connect(ctx, provider)
		parallel.Each(sources, func(_ int, s *source) {
			_ = p.list(ctx, s)
			ctx, cancel := limit(ctx)
			defer cancel()
			_ = p.listOperations(ctx, s, p.clustersOf(s, wanted))
		})
	})
	return p.Snapshot()
}

func (p *Poller) clustersOf(s *source, wanted func(*model.Pool) bool) []*model.Cluster {
	p.mu.Lock()
	defer p.mu.Unlock()
	var clusters []*model.Cluster
	seen := map[model.Place]bool{}
	for place, entry := range s.entries {
		place.Pool = ""
		if !seen[place] && wanted(entry.pool) {
			seen[place] = true
			clusters = append(clusters, entry.pool.Parent)
		}
	}
	return clusters
}

// Poll polls until the context ends.
func (p *Poller) Poll(ctx context.Context) {
	var group parallel.Group
	defer group.Wait()
	group.Go(func() { p.pollUsage(ctx) })
	for _, provider := range p.hub.Providers {
		again := newSignal()
		p.mu.Lock()
		p.reconnect = append(p.reconnect, again)
		p.mu.Unlock()
		group.Go(func() {
			pace := p.newPace(p.intervals.Fleet)
			for ctx.Err() == nil {
				sources, err := p.connect(ctx, provider)
				for _, s := range sources {
					group.Go(func() { p.pollFleet(ctx, s) })
					group.Go(func() { p.pollOperations(ctx, s) })
					group.Go(func() { p.pollChanging(ctx, s) })
				}
				if len(sources) > 0 {
					return
				}
				pace.wait(ctx, pace.next(err), again)
			}
		})
	}
}

// connect adds a provider's sources, or one that stands for them all and says why there are none.
func (p *Poller) connect(ctx context.Context, provider providers.Provider) ([]*source, error) {
	name := provider.Schema().Provider
	scopes, err := provider.Scopes(ctx)
	if err == nil && len(scopes) == 0 && p.hub.Named {
		err = fmt.Errorf("no credentials were found in %s", strings.Join(provider.LookedFor(), "; "))
	}
	defer p.changed.raise()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.connected[name] = true
	standIn := model.SourceID{Provider: name, Scope: model.EveryScope}
	if err != nil {
		if p.sources[standIn] == nil {
			p.sources[standIn] = newSource(standIn)
		}
		p.sources[standIn].fail(err)
		return nil, err
	}
	delete(p.sources, standIn)
	var sources []*source
	for _, scope := range scopes {
		id := model.SourceID{Provider: name, Scope: scope}
		if p.sources[id] == nil {
			p.sources[id] = newSource(id)
		}
		if !slices.Contains(sources, p.sources[id]) {
			sources = append(sources, p.sources[id])
		}
	}
	return sources, nil
}

// Next waits for something to change and returns the fleet, or nil once the context has ended.
func (p *Poller) Next(ctx context.Context) *model.Fleet {
	const gather = 25 * time.Millisecond // replies come in bursts
	select {
	case <-p.changed:
	case <-ctx.Done():
		return nil
	}
	sleep(ctx, gather, p.loaded)
	p.changed.clear()
	return p.Snapshot()
}

// Refresh reads a source again now, or all of them for the zero ID.
func (p *Poller) Refresh(id model.SourceID) {
	p.makeUsageDue()
	p.usageNow.raise()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.sources {
		if id == (model.SourceID{}) || id == s.status.ID {
			clear(s.progress)
			s.listNow.raise()
			s.operationsNow.raise()
		}
	}
	for _, again := range p.reconnect {
		again.raise()
	}
}

// Open names the pool that the operator is looking at, which is polled like a changing one. Nil is none.
func (p *Poller) Open(pool *model.Pool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open = ""
	if pool == nil {
		return
	}
	if s := p.sources[pool.Source()]; s != nil {
		p.open = pool.Key
		p.openCluster = pool.ClusterKey()
		s.resumePace(pool.Place)
		s.changeSuspected.raise()
		p.usageNow.raise()
	}
}

// Track follows an operation that was just started, without waiting for the next listing of them.
func (p *Poller) Track(operation model.Operation) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.sources[operation.Source]
	if s == nil || operation.ID == "" {
		return
	}
	if known := s.operations[operation.ID]; known == nil || known.InFlight() && !operation.InFlight() {
		s.putOperation(operation, p.clock.Add(1), time.Now())
		s.watchNow.raise()
		p.changed.raise()
	}
}

// Touch reads a pool again soon, because a write may have changed or hidden it.
func (p *Poller) Touch(pool *model.Pool) {
	defer p.changed.raise()
	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.sources[pool.Source()]; s != nil {
		s.due[pool.Place] = true
		s.watchNow.raise()
	}
	if reading := p.usage[pool.ClusterKey()]; reading != nil {
		reading.due = time.Time{}
		reading.isOutdated = reading.isUnderWay
		p.usageNow.raise()
	}
}
