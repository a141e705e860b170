package model

import (
	"slices"
)

// OperationType is what an operation does to its pool, as far as that decides whether the pool is left half changed.
type OperationType int

// The types of operation.
const (
	// OtherOperation changes settings or the size, or is of a kind that the provider does not tell apart.
	OtherOperation OperationType = iota
	// NodeRollout replaces or restarts the nodes in turn.
	NodeRollout
	PoolCreation
	// NodeRepair is the provider's own work on single nodes.
	NodeRepair
)

// Stopped reports whether the operation failed, was cancelled or is paused.
func (o Operation) Stopped() bool {
	return o.Status == Failed || o.Status == Cancelled || o.Status == Paused
}

// outweighs reports whether the operation decides what has become of an earlier one.
// A resize or a new label leaves half-upgraded nodes as they are.
func (o Operation) outweighs(earlier Operation) bool {
	return o.ID == earlier.ID || o.Type == NodeRollout || o.Type == PoolCreation || earlier.Type != NodeRollout
}

// UnfinishedAfter returns a pool's unfinished operation, or nil, given the one that it had and news of a later one.
func UnfinishedAfter(unfinished *Operation, later Operation) *Operation {
	switch {
	case later.Type == NodeRepair, unfinished != nil && !later.outweighs(*unfinished):
		return unfinished
	case later.Stopped():
		return &later
	case later.Status == Succeeded, unfinished != nil && unfinished.ID == later.ID:
		return nil
	}
	return unfinished
}

// NewestFirst sorts operations. Those that began in the same instant keep the provider's order.
func NewestFirst(operations []Operation) {
	slices.SortStableFunc(operations, func(a, b Operation) int { return b.Started.Compare(a.Started) })
}

// UnfinishedIn finds each pool's operation that stopped and was never made good. The operations must be newest first.
func UnfinishedIn(operations []Operation) map[Place]*Operation {
	unfinished := map[Place]*Operation{}
	for _, operation := range slices.Backward(operations) {
		place := operation.Place
		if place.Pool == "" {
			continue
		}
		unfinished[place] = UnfinishedAfter(unfinished[place], operation)
		if unfinished[place] == nil {
			delete(unfinished, place)
		}
	}
	return unfinished
}
