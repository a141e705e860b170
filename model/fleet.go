package model

import (
	"slices"
	"time"
)

// SignIn says who a source is read as.
type SignIn struct {
	Identity, Origin string
}

// SourceStatus is the health of one source.
type SourceStatus struct {
	ID     SourceID
	SignIn SignIn
	Pools  int
	// Loaded is when the source last answered; zero until it has.
	Loaded time.Time
	// NotInUse is set when the project has not enabled the API.
	NotInUse bool
	// Problem is why some or all of the source could not be read.
	Problem string
	// Caveat is something missing that leaves the list of pools whole, such as their sizes.
	Caveat string
	// OperationsUnread is set when an unfinished rollout would not show.
	OperationsUnread bool
	Since, RetryAt   time.Time
	Stale            int
}

// Loading reports whether the source has yet to answer or fail.
func (s SourceStatus) Loading() bool { return s.Loaded.IsZero() && s.Problem == "" && !s.NotInUse }

// Staleness says why a pool's row is old.
type Staleness struct {
	Read  time.Time
	Cause string
}

// Fleet is everything known at one moment. It is never changed once handed out.
type Fleet struct {
	// Pools are in address order.
	Pools []*Pool
	// Hidden are the pools that were abandoned. They still run.
	Hidden []*Pool
	// Duplicates are further listings of pools above, through other profiles of the same account.
	Duplicates []*Pool
	Sources    []SourceStatus
	// Operations are those in flight and those that ended lately, newest first.
	Operations []Operation
	// Active holds the operation in flight on each pool that has one.
	Active map[Key]Operation
	Stale  map[Key]Staleness
	// Connecting is set until every provider has named its sources.
	Connecting bool
	// Advice is what to tell an operator who has no source at all.
	Advice string
}

// Unread lists the sources whose pools may be missing or old.
func (f *Fleet) Unread() []SourceStatus {
	var unread []SourceStatus
	for _, source := range f.Sources {
		if source.Problem != "" || source.Loading() {
			unread = append(unread, source)
		}
	}
	return unread
}

// Complete reports whether every pool there is has been listed.
func (f *Fleet) Complete() bool { return !f.Connecting && len(f.Unread()) == 0 }

// OperationsUnread reports whether a stalled or unfinished rollout might not show.
func (f *Fleet) OperationsUnread() bool {
	return slices.ContainsFunc(f.Sources, func(source SourceStatus) bool { return source.OperationsUnread })
}

// Find returns the pool with a key, or nil.
func (f *Fleet) Find(key Key) *Pool {
	for _, pool := range f.Pools {
		if pool.Key == key {
			return pool
		}
	}
	return nil
}

// Timeline is what has been seen of a pool since pooldeck started, oldest first.
type Timeline struct {
	Events []Event
	Sizes  []int
}

// Trouble is the sources that fail for one cause, as they do when a shared sign-in expires.
type Trouble struct {
	Problem        string
	Sources        []SourceID
	Since, RetryAt time.Time
	Stale          int
}

// Troubles groups the failing sources by cause.
func (f *Fleet) Troubles() []Trouble {
	var troubles []Trouble
	for _, source := range f.Sources {
		if source.Problem == "" {
			continue
		}
		i := slices.IndexFunc(troubles, func(t Trouble) bool { return t.Problem == source.Problem })
		if i < 0 {
			i = len(troubles)
			troubles = append(troubles, Trouble{Problem: source.Problem, Since: source.Since, RetryAt: source.RetryAt})
		}
		troubles[i].Sources = append(troubles[i].Sources, source.ID)
		troubles[i].Stale += source.Stale
	}
	return troubles
}

// Loading reports whether any source has yet to answer or fail.
func (f *Fleet) Loading() bool {
	return f.Connecting || slices.ContainsFunc(f.Sources, SourceStatus.Loading)
}

// Replaced lists the readings of pools that an earlier snapshot had and this one lacks, and the new ones.
// It may list more, but seldom does, and is much quicker than looking at every pool of a large fleet.
func (f *Fleet) Replaced(earlier *Fleet) (gone, come []*Pool) {
	if len(f.Pools) != len(earlier.Pools) {
		return earlier.Pools, f.Pools
	}
	for i, pool := range f.Pools {
		if pool != earlier.Pools[i] {
			gone = append(gone, earlier.Pools[i])
			come = append(come, pool)
		}
	}
	return gone, come
}

// Troubled reports whether a pool needs attention: for its own state, a stalled rollout, or a stale row.
func (f *Fleet) Troubled(pool *Pool, now time.Time) bool {
	if _, stale := f.Stale[pool.Key]; stale || pool.Troubled() {
		return true
	}
	return pool.Reconciling && f.Active[pool.Key].Stalled(now)
}
