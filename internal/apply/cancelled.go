package apply

import (
	"pooldeck/model"
	"pooldeck/model/journal"
)

// ownCancel ends a write whose operation was cancelled through this journal, which is no failure.
// It returns nil for any other operation.
func (r *run) ownCancel(operation model.Operation) *stop {
	if r.planned.Kind == model.SteerKind && r.planned.Verb == model.Cancel || !operation.Stopped() || operation.InFlight() {
		return nil
	}
	history, _ := r.History() // without the journal it counts as someone else's
	for _, entry := range history {
		if entry.Cancels(operation) {
			return stopf(journal.Cancelled, "operation %s was cancelled by %s; nodes that it changed stay changed",
				operation.ID, entry.User)
		}
	}
	return nil
}
