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
	pools  map[model.Key]poolProgress
}

// poolProgress is how far one pool of a run has come.
type poolProgress struct {
	hasEnded bool
	// operations are those that the provider has accepted, by ID.
	operations []string
}

// Review is what the operator consented to.
func (r *Run) Review() *plan.Review { return r.review }

// Done gets the result even when the event loop has stopped.
func (r *Run) Done() <-chan journal.Entry { return r.done }

// TookTime reports whether the operator may have walked away: a provider has taken a request, or pods were drained.
func (r *Run) TookTime() bool {
	for _, progress := range r.pools {
		if len(progress.operations) > 0 || r.review.Steering != nil {
			return true
		}
	}
	return false
}

// NotStarted names what would never be sent if pooldeck quit now.
func (r *Run) NotStarted() []string {
	if steering := r.review.Steering; steering != nil && !r.review.IsBatch {
		return []string{"the rest of " + steering.Status.Title}
	}
	var names []string
	for _, planned := range r.review.Pools {
		progress := r.pools[planned.Pool.Key]
		sent := len(progress.operations)
		switch {
		case progress.hasEnded || sent >= planned.Steps():
		case sent == 0:
			names = append(names, planned.Pool.Short())
		default:
			names = append(names, fmt.Sprintf("%s from step %d", planned.Pool.Short(), sent+1))
		}
	}
	return names
}

func (r *Run) note(news plan.Progress) {
	key := news.Pool.Key
	if !r.review.IsBatch {
		key = r.review.Pools[0].Pool.Key // a new pool has no key until it exists
	}
	progress := r.pools[key]
	progress.hasEnded = progress.hasEnded || news.Finished != nil
	if operation := news.Operation; operation != nil && !slices.Contains(progress.operations, operation.ID) {
		progress.operations = append(progress.operations, operation.ID)
	}
	r.pools[key] = progress
}
