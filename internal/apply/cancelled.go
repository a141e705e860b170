package apply

import (
	"pooldeck/model"
	"pooldeck/model/journal"
)

// ownCancel ends a write whose operation was cancelled through this journal, which is no failure.
// It returns nil for any other operation.
func (r *run) ownCancel(operation model.Operation) *stop {
	if operation.Status != model.Cancelled {
		return nil
	}
	cancel := r.Journal.CancelOf(operation)
	if cancel == nil {
		return nil
	}
	return stopf(journal.Cancelled, "operation %s was cancelled by %s; nodes that it changed stay changed",
		operation.ID, cancel.User)
}
