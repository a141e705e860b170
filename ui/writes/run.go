package writes

import (
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
)

// Run is a confirmed write. Only its Tracker changes it.
type Run struct {
	id     screen.ID
	review *plan.Review
	feed   screen.Feed
	done   chan journal.Entry

	pools map[model.Key]PoolStatus
	// latest is the pool that was last heard of.
	latest model.Key
	ended  *journal.Entry
}

// PoolStatus is how far one pool of a run has come.
type PoolStatus struct {
	Started bool
	// Doing is the latest news, for people.
	Doing string
	// Result is nil until the pool's write has ended.
	Result *journal.Entry
	// IsSoaking is set while a canary is being watched after that.
	IsSoaking bool
	// Operations are those that the provider has accepted, by ID.
	Operations []string
}

// ID is the one that the run was started with.
func (r *Run) ID() screen.ID { return r.id }

// Review is what the operator consented to.
func (r *Run) Review() *plan.Review { return r.review }

// Ended is nil until the whole run is over.
func (r *Run) Ended() *journal.Entry { return r.ended }

// Done gets the result even when the event loop has stopped.
func (r *Run) Done() <-chan journal.Entry { return r.done }

// Status is that of one of the review's pools.
func (r *Run) Status(pool *model.Pool) PoolStatus {
	status := r.pools[pool.Key]
	status.IsSoaking = status.IsSoaking && r.latest == pool.Key && r.ended == nil
	return status
}

// Finished counts the pools whose writes have ended.
func (r *Run) Finished() int {
	count := 0
	for _, status := range r.pools {
		if status.Result != nil {
			count++
		}
	}
	return count
}

// AnyAccepted reports whether a provider has taken any request.
func (r *Run) AnyAccepted() bool {
	for _, status := range r.pools {
		if len(status.Operations) > 0 {
			return true
		}
	}
	return false
}

// NotStarted names what would never be sent if pooldeck quit now.
func (r *Run) NotStarted() []string {
	var names []string
	for _, planned := range r.review.Pools {
		status := r.pools[planned.Pool.Key]
		sent := len(status.Operations)
		switch {
		case status.Result != nil || sent >= planned.Steps():
		case sent == 0:
			names = append(names, planned.Pool.Short())
		default:
			names = append(names, fmt.Sprintf("%s from step %d", planned.Pool.Short(), sent+1))
		}
	}
	return names
}

func (r *Run) note(progress plan.Progress) {
	key := progress.Pool.Key
	if !r.review.IsBatch {
		key = r.review.Pools[0].Pool.Key // a new pool has no key until it exists
	}
	status := r.pools[key]
	status.Started = true
	status.Doing = progress.Text
	// Only a soak has news of a pool after its result.
	status.IsSoaking = status.Result != nil
	if progress.Finished != nil {
		status.Result = progress.Finished
	}
	if operation := progress.Operation; operation != nil && !slices.Contains(status.Operations, operation.ID) {
		status.Operations = append(status.Operations, operation.ID)
	}
	r.pools[key] = status
	r.latest = key
}
