package providers

import (
	"context"

	"pooldeck/model"
)

// cancelAware reports an operation that the operator cancelled as cancelled. Some APIs call it failed.
type cancelAware struct {
	Connection
	wasCancelled func(model.Operation) bool
}

func (s cancelAware) corrected(operation model.Operation) model.Operation {
	if operation.Status == model.Failed && s.wasCancelled(operation) {
		operation.Status = model.Cancelled
	}
	return operation
}

func (s cancelAware) Operations(ctx context.Context, clusters []*model.Cluster) ([]model.Operation, error) {
	operations, err := s.Connection.Operations(ctx, clusters)
	for i, operation := range operations {
		operations[i] = s.corrected(operation)
	}
	return operations, err
}

func (s cancelAware) Follow(ctx context.Context, operation model.Operation) (model.Operation, error) {
	followed, err := s.Connection.Follow(ctx, operation)
	return s.corrected(followed), err
}
