package poll

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/providers"
)

// source is what is known of one account or project. The poller's mutex guards all but its ID and signals.
type source struct {
	id model.SourceID

	listNow, operationsNow, watchNow signal
	// changeSuspected says that something may have started to change.
	changeSuspected signal

	status           model.SourceStatus
	operationsCaveat string
	clusters         []*model.Cluster
	entries          map[model.Place]*entry
	// ordered and grouped are what sorted and byCluster last returned; nil when they are out of date.
	ordered []*entry
	grouped []clusterEntries
	// listed is when the latest whole listing began, and gone when a pool was last read as missing.
	listed uint64
	gone   map[model.Place]uint64
	// due are pools to read once, though nothing says that they are changing.
	due      map[model.Place]bool
	progress map[model.Place]progress

	operations     map[string]*tracked
	operationsSeen bool
	// unfinished outlasts the operations above, which are forgotten an hour after they end.
	unfinished map[model.Place]*model.Operation
}

type entry struct {
	pool *model.Pool
	// shown is the pool with what its operations add, kept so that snapshots share it.
	shown    *model.Pool
	began    uint64
	read     time.Time
	stale    string
	timeline *model.Timeline
}

func newSource(id model.SourceID) *source {
	return &source{
		id: id, status: model.SourceStatus{ID: id},
		listNow: newSignal(), operationsNow: newSignal(), watchNow: newSignal(), changeSuspected: newSignal(),
		entries: map[model.Place]*entry{}, gone: map[model.Place]uint64{}, due: map[model.Place]bool{},
		operations: map[string]*tracked{}, unfinished: map[model.Place]*model.Operation{},
		progress: map[model.Place]progress{},
	}
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func (s *source) setProblem(problem string) {
	if s.status.Problem == "" {
		s.status.Since = time.Now()
	}
	s.status.Problem = problem
	s.status.RetryAt = time.Time{}
}

// fail keeps the source's rows and marks them stale.
func (s *source) fail(err error) {
	s.setProblem(firstLine(err))
	for _, entry := range s.entries {
		s.setStale(entry, s.status.Problem)
	}
}

func (s *source) putListing(listing providers.Listing, began uint64, now time.Time) {
	if len(s.entries) == 0 {
		s.entries = make(map[model.Place]*entry, len(listing.Pools))
	}
	for _, pool := range listing.Pools {
		if s.gone[pool.Place] < began {
			s.put(pool, began, now)
		}
	}
	for place, entry := range s.entries {
		if entry.began >= began {
			continue
		}
		if i := slices.IndexFunc(listing.Gaps, func(gap providers.Gap) bool { return gap.Covers(place) }); i >= 0 {
			s.setStale(entry, firstLine(listing.Gaps[i].Err))
		} else {
			s.remove(place)
		}
	}
	for place, when := range s.gone {
		if when < began {
			delete(s.gone, place)
		}
	}
	s.clusters = listing.Clusters
	s.listed = began
	s.status.Loaded = now
	s.status.Caveat = listing.Caveat
	s.putGaps(listing.Gaps)
}

// putGaps makes the parts that a listing could not read the source's problem, or clears that.
func (s *source) putGaps(gaps []providers.Gap) {
	var causes []string
	for _, gap := range gaps {
		if cause := firstLine(gap.Err); !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	slices.Sort(causes)
	switch len(causes) {
	case 0:
		s.status.Problem = ""
		s.status.RetryAt = time.Time{}
	case 1:
		s.setProblem(causes[0])
	default:
		s.setProblem(fmt.Sprintf("%s (and %d more)", causes[0], len(causes)-1))
	}
}

func (s *source) remove(place model.Place) {
	delete(s.entries, place)
	s.forgetOrder()
}

// put stores a reading unless a newer one is there, and reports whether it brought news.
func (s *source) put(pool *model.Pool, began uint64, now time.Time) bool {
	old := s.entries[pool.Place]
	switch {
	case old == nil && began < s.listed, old != nil && old.began > began:
		return false
	case old == nil || old.pool.Key != pool.Key:
		s.entries[pool.Place] = &entry{pool: pool, began: began, read: now}
		s.forgetOrder()
		return true
	}
	wasStale := old.stale != ""
	old.began = began
	old.read = now
	s.setStale(old, "")
	if old.pool.Unchanged(pool) {
		return wasStale
	}
	s.resumePace(pool.Place)
	old.recordChanges(pool, now)
	s.setPool(old, pool)
	return true
}

// putReading stores the result of reading one pool, and reports whether it brought news.
func (s *source) putReading(target target, fresh *model.Pool, err error, began uint64, now time.Time) bool {
	old := s.entries[target.place]
	switch {
	case err == nil:
		return s.put(fresh, began, now)
	case old == nil || old.began > began:
		return false
	case providers.KindOf(err) != providers.NotFound:
		s.setStale(old, firstLine(err))
		return true
	case old.pool.State != model.Stopping && !target.ending:
		// A pool that vanishes unannounced is gone only once a listing agrees.
		s.listNow.raise()
		s.setStale(old, firstLine(err))
		return true
	}
	s.gone[target.place] = began
	s.remove(target.place)
	return true
}

// target is a place to poll. Its pool is nil for a cluster, or for a pool that is not known yet.
type target struct {
	place      model.Place
	pool       *model.Pool
	operations []model.Operation
	// ending is set when an operation or a write on the pool has just ended.
	ending bool
	// touched is set when something has happened to it since it was last read.
	touched bool
}

func (s *source) targets(open model.Key, openCluster model.ClusterKey) []target {
	byPlace := map[model.Place]*target{}
	want := func(place model.Place) *target {
		if byPlace[place] == nil {
			byPlace[place] = &target{place: place}
			if entry := s.entries[place]; entry != nil {
				byPlace[place].pool = entry.pool
			}
		}
		return byPlace[place]
	}
	for _, cluster := range s.byCluster() {
		if !cluster.hasChanging && !cluster.hasStale && cluster.key != openCluster {
			continue
		}
		for _, entry := range cluster.entries {
			// A reading that failed is repeated, unless the whole source is down and its listing retries.
			if entry.pool.Changing() || entry.pool.Key == open || entry.stale != "" && s.status.Problem == "" {
				want(entry.pool.Place)
			}
		}
	}
	for place := range s.due {
		want(place).ending = true
		want(place).touched = true
	}
	clear(s.due)
	for _, operation := range s.operations {
		if operation.InFlight() {
			target := want(operation.Place)
			target.operations = append(target.operations, operation.Operation)
			target.ending = true
		}
	}
	var targets []target
	for _, target := range byPlace {
		targets = append(targets, *target)
	}
	return targets
}

func (s *source) currentStatus() model.SourceStatus {
	status := s.status
	status.Caveat = cmp.Or(status.Caveat, s.operationsCaveat)
	status.OperationsUnread = s.operationsCaveat != ""
	return status
}
