package apply

import (
	"pooldeck/model"
	"pooldeck/model/journal"
)

// ownCancel ends a write whose operation was cancelled through this journal, which is no failure.
// It returns nil for any other operation.
func (r *run) ownCancel(operation model.Operation) *stop {
	hasStopped := operation.Status == model.Cancelled || operation.Status == model.Failed
	if !hasStopped {
		return nil
	}
	for entry, err := range r.Journal.OfPool(r.pool.Key) {
		if err != nil {
			return nil // without the journal it counts as someone else's
		}
		if entry.Cancels(operation) {
			return stopf(journal.Cancelled, "operation %s was cancelled by %s; nodes that it changed stay changed",
				operation.ID, entry.User)
		}
	}
	return nil
}
