package screen

import (
	"context"
	"time"

	"pooldeck/model"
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
	Read(ctx context.Context, pool *model.Pool) (*model.Pool, error)
	Nodes(ctx context.Context, pool *model.Pool) ([]model.Node, error)
	Events(ctx context.Context, pool *model.Pool) ([]model.Event, error)
	Versions(ctx context.Context, pool *model.Pool) ([]string, error)
	History() ([]model.Write, error)
	// Template reads the description of a new pool from a file.
	Template(path string, schema *model.Schema) (*model.Pool, error)
	// Unfinished reports the writes that an earlier process did not see the end of.
	Unfinished(ctx context.Context) []string
}

// Planner makes plans. The methods without a context do no I/O.
type Planner interface {
	Locked(pool *model.Pool) string
	Preview(pool *model.Pool, change model.Change) *model.Plan
	PreviewCreate(name string, like *model.Pool, change model.Change) *model.Plan
	Edit(ctx context.Context, shown *model.Pool, change model.Change) (*model.Plan, error)
	Clone(ctx context.Context, address model.Address, shown *model.Pool, change model.Change) (*model.Plan, error)
	Create(ctx context.Context, address model.Address, template *model.Pool, change model.Change) (*model.Plan, error)
	Delete(ctx context.Context, shown *model.Pool) (*model.Plan, error)
	Steer(ctx context.Context, shown *model.Pool, verb model.Verb) (*model.Plan, error)
	// BatchOf reads the pools again and plans one change for them all.
	BatchOf(ctx context.Context, shown []*model.Pool, change model.Change, soak time.Duration) (*model.Batch, error)
	Undoable(id string) (model.Write, error)
	Undo(ctx context.Context, write model.Write) (*model.Plan, error)
	UndoBatch(ctx context.Context, write model.Write, soak time.Duration) *model.Batch
}

// Runner carries out what the operator has confirmed.
type Runner interface {
	Run(ctx context.Context, plan *model.Plan, wait bool, progress func(model.Progress)) model.Write
	RunBatch(ctx context.Context, batch *model.Batch, progress func(model.Progress)) model.Write
	AwaitIdle(ctx context.Context, pool *model.Pool, progress func(model.Progress)) error
}

// Backend is all that the screens need of the rest of pooldeck.
type Backend interface {
	Watcher
	Reader
	Planner
	Runner
}
