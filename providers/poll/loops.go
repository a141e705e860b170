package poll

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/parallel"
)

// listingSilence ends a listing that is stuck. It is longer than any one request or sign-in may be silent.
const listingSilence = 3 * time.Minute

func (p *Poller) pollFleet(ctx context.Context, s *source) {
	pace := p.newPace(p.intervals.Fleet)
	priority := providers.Watch
	for first := true; ctx.Err() == nil; first = false {
		listing, cancel := providers.WithPatience(ctx, listingSilence)
		err := p.list(providers.WithPriority(listing, priority), s)
		cancel()
		delay := pace.next(err)
		if first && err == nil {
			delay -= rand.N(delay / 2) // sources that load together would otherwise poll together for ever
		}
		p.mu.Lock()
		if s.status.NotInUse {
			delay = math.MaxInt64 // until the operator refreshes
		} else if err != nil {
			s.status.RetryAt = time.Now().Add(delay)
		}
		p.mu.Unlock()
		p.changed.raise()
		if first && !p.isLoading() {
			p.loaded.raise()
		}
		woken := pace.wait(ctx, delay, s.listNow)
		priority = providers.Background
		if woken {
			priority = providers.Operator
		}
	}
}

// list reads a source's pools. It fails if any part could not be read, so that the retry comes early.
func (p *Poller) list(ctx context.Context, s *source) error {
	began := p.clock.Add(1)
	var listing providers.Listing
	var signIn model.SignIn
	api, err := p.hub.Source(ctx, s.id)
	if err == nil {
		listing, err = api.List(ctx)
		signIn = api.SignIn()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	s.status.SignIn = signIn
	s.status.NotInUse = providers.KindOf(err) == providers.Disabled && !p.hub.Named && len(s.entries) == 0
	switch {
	case s.status.NotInUse:
		s.status.Problem = ""
		return nil
	case err != nil:
		s.fail(err)
		return err
	}
	if s.status.Loaded.IsZero() {
		s.operationsNow.raise()
	}
	s.putListing(listing, began, time.Now())
	s.changeSuspected.raise()
	var gaps []error
	for _, gap := range listing.Gaps {
		gaps = append(gaps, gap.Err)
	}
	return errors.Join(gaps...)
}

func (p *Poller) pollOperations(ctx context.Context, s *source) {
	ctx = providers.WithPriority(ctx, providers.Background)
	select {
	case <-s.operationsNow:
	case <-ctx.Done():
	}
	for pace := p.newPace(p.intervals.Operations); ctx.Err() == nil; {
		start := time.Now()
		p.mu.Lock()
		clusters := s.clusters
		p.mu.Unlock()
		err := p.listOperations(ctx, s, clusters)
		pace.wait(ctx, pace.after(start, err), s.operationsNow)
	}
}

func (p *Poller) listOperations(ctx context.Context, s *source, clusters []*model.Cluster) error {
	if len(clusters) == 0 {
		return nil
	}
	api, err := p.hub.Source(ctx, s.id)
	if err != nil {
		return err
	}
	began := p.clock.Add(1)
	operations, err := api.Operations(ctx, clusters)
	p.mu.Lock()
	defer p.mu.Unlock()
	caveat := ""
	if err != nil {
		caveat = "operations cannot be read, so unfinished rollouts may not show: " + firstLine(err)
	}
	changed := s.putOperations(operations, err == nil, began, time.Now()) || caveat != s.operationsCaveat
	s.operationsCaveat = caveat
	if changed {
		s.changeSuspected.raise()
		p.changed.raise()
	}
	return err
}

// pollChanging reads the pools that are changing or open, one request each. While there are none, no timer runs.
func (p *Poller) pollChanging(ctx context.Context, s *source) {
	ctx = providers.WithPriority(ctx, providers.Watch)
	pace := p.newPace(p.intervals.Changing)
	for ctx.Err() == nil {
		select {
		case <-s.changeSuspected:
			sleep(ctx, p.intervals.Changing/4, s.watchNow)
		case <-s.watchNow:
		case <-ctx.Done():
		}
		for ctx.Err() == nil {
			s.changeSuspected.clear()
			p.mu.Lock()
			watched := s.targets(p.open, p.openCluster)
			targets := s.dueOf(watched, p.intervals.Changing, time.Now())
			p.mu.Unlock()
			if len(watched) == 0 {
				break
			}
			start := time.Now()
			failures := make([]error, len(targets))
			parallel.Each(targets, func(i int, target target) { failures[i] = p.watch(ctx, s, target) })
			pace.wait(ctx, pace.after(start, cmp.Or(failures...)), s.watchNow)
		}
	}
}

// watch reads the operations first, so that the pool read after them shows how they ended.
func (p *Poller) watch(ctx context.Context, s *source, target target) error {
	api, err := p.hub.Source(ctx, s.id)
	if err != nil {
		return err
	}
	var followErr error
	for _, operation := range target.operations {
		began := p.clock.Add(1)
		followed, err := api.Follow(ctx, operation)
		p.mu.Lock()
		changed := false
		if err == nil {
			changed = s.putOperation(followed, began, time.Now())
		} else if providers.KindOf(err) == providers.NotFound {
			changed = s.lose(operation.ID, time.Now())
		}
		if changed {
			p.changed.raise()
		}
		p.mu.Unlock()
		followErr = cmp.Or(followErr, err)
	}
	if target.place.Pool == "" {
		return followErr
	}
	began := p.clock.Add(1)
	fresh, err := read(ctx, api, target)
	p.mu.Lock()
	defer p.mu.Unlock()
	changed := s.putReading(target, fresh, err, began, time.Now())
	if changed {
		p.changed.raise()
	}
	if providers.KindOf(err) == providers.NotFound {
		err = nil
	}
	return cmp.Or(err, followErr)
}

// read finds a pool that no listing has shown yet through its cluster.
func read(ctx context.Context, api providers.Source, target target) (*model.Pool, error) {
	pool := target.pool
	if pool == nil {
		listing, err := api.Lookup(ctx, target.place.Location, target.place.Cluster)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(listing.Pools, func(p *model.Pool) bool { return p.Place == target.place })
		if i < 0 {
			return nil, providers.Errorf(providers.NotFound, "not there yet")
		}
		pool = listing.Pools[i]
	}
	return api.Read(ctx, pool)
}
