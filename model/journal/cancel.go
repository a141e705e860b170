package journal

import (
	"slices"

	"pooldeck/model"
)

// Cancels reports whether the entry is a cancel of the operation that the provider accepted, or may have.
func (e Entry) Cancels(operation model.Operation) bool {
	if e.Kind != model.SteerKind || e.Verb != model.Cancel {
		return false
	}
	return slices.ContainsFunc(e.Steps, func(step StepRecord) bool {
		// The operation may end before the reply to the cancel has been journalled.
		isOnItsWay := step.Result == Sending && e.isOnPoolOf(operation) && !e.Time.Before(operation.Started)
		return isOnItsWay || step.Operation == operation.ID && (step.Result.OK() || step.Result == Uncertain)
	})
}

func (e Entry) isOnPoolOf(operation model.Operation) bool {
	source, place := operation.Source, operation.Place
	address := model.Address{
		Provider: source.Provider, Scope: source.Scope, Location: place.Location, Cluster: place.Cluster, Name: place.Pool,
	}
	return e.TargetByID == address.String()
}
