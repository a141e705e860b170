package screen

import (
	"context"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
)

// Watcher is the source of snapshots. Only Next blocks.
type Watcher interface {
	// Next returns the fleet once it has changed, or nil when the context has ended.
	Next(ctx context.Context) *model.Fleet
	// Refresh reads a source again, or all of them for the zero ID.
	Refresh(id model.SourceID)
	Open(pool *model.Pool)
	Track(operation model.Operation)
	Touch(pool *model.Pool)
	Timeline(pool *model.Pool) model.Timeline
}

// Reader fetches what is shown only on demand.
type Reader interface {
	Nodes(ctx context.Context, pool *model.Pool) ([]model.Node, error)
	Events(ctx context.Context, pool *model.Pool) ([]model.Event, error)
	Versions(ctx context.Context, pool *model.Pool) ([]string, error)
	History() ([]journal.Entry, error)
	// Template reads the description of a new pool from a file.
	Template(path string, schema *model.Schema) (*model.Pool, error)
	// Unfinished reports the writes that an earlier process did not see the end of.
	Unfinished(ctx context.Context) []string
}

// Planner makes plans. The methods without a context do no I/O.
type Planner interface {
	Locked(pool *model.Pool) string
	Preview(pool *model.Pool, change plan.Change) *plan.Plan
	PreviewCreate(name string, like *model.Pool, change plan.Change) *plan.Plan
	Review(ctx context.Context, intent plan.Intent, options plan.Options) (*plan.Review, error)
}

// Runner carries out what the operator has confirmed.
type Runner interface {
	Apply(ctx context.Context, consent plan.Consent, progress func(plan.Progress)) journal.Entry
	AwaitIdle(ctx context.Context, pool *model.Pool, progress func(plan.Progress)) error
}

// Backend is all that the screens need of the rest of pooldeck.
type Backend interface {
	Watcher
	Reader
	Planner
	Runner
}
