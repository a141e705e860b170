package plan

import (
	"time"

	"pooldeck/model"
)

// Intent is what the operator asks for. The pipeline turns it into a Review.
type Intent interface{ intent() }

// EditIntent changes one pool. Pool is the reading that the operator saw.
type EditIntent struct {
	Pool   *model.Pool
	Change Change
}

// BatchIntent makes one change to many pools.
type BatchIntent struct {
	// Query is what the pools were just listed by. Without one they were marked on a screen, and are read again.
	Query  string
	Pools  []*model.Pool `json:"-"`
	Change Change
	// Skipped are pools that the query could neither take nor leave.
	Skipped []Skip
}

// CreateIntent makes a pool like a template, which is another pool or, without a name, a file's description.
type CreateIntent struct {
	Address  model.Address
	Template *model.Pool
	Change   Change
}

// DeleteIntent deletes a pool, or does what its policy says instead.
type DeleteIntent struct{ Pool *model.Pool }

// SteerIntent pauses, resumes, cancels, rolls back or completes a pool's rollout.
type SteerIntent struct {
	Pool *model.Pool
	Verb model.Verb
}

// UndoIntent reverses a journal entry: the latest that has not been undone, if Entry is empty.
type UndoIntent struct{ Entry string }

// NodeIntent cordons, uncordons, drains, repairs or removes nodes.
type NodeIntent struct {
	Kind    model.WriteKind
	Targets []NodeTarget
}

// NodeTarget is some nodes of one pool. No names never means all of them: only WholePool does.
type NodeTarget struct {
	Pool      *model.Pool `json:"-"`
	Names     []string
	WholePool bool
}

// MigrateIntent moves a pool's pods to another pool of its cluster, which is made like it if there is none.
type MigrateIntent struct {
	Pool *model.Pool `json:"-"`
	// To is the other pool's name, and Change how a new one differs.
	To     string
	Change Change
	// Delete removes the old pool at the end.
	Delete bool
}

func (NodeIntent) intent()    {}
func (MigrateIntent) intent() {}
func (EditIntent) intent()    {}
func (BatchIntent) intent()   {}
func (CreateIntent) intent()  {}
func (DeleteIntent) intent()  {}
func (SteerIntent) intent()   {}
func (UndoIntent) intent()    {}

// Options say how an intent is to be carried out. The zero value gives the defaults.
type Options struct {
	// Parallelism is how many kubelets restart at a time. A pool that cannot honour it is refused,
	// unless it is only a preference.
	Parallelism             int
	ParallelismIsPreference bool
	// NewNodesOnly keeps labels and taints off existing nodes.
	NewNodesOnly bool
	// Soak and Timeout are nil unless the operator gave them, so that a batch which is resumed keeps its own.
	Soak, Timeout *time.Duration
	// Canary names the pool of a batch, or the node of a migration, that goes first. Without it pooldeck chooses.
	Canary string
	// Detach is set when a background process is to run the batch. BatchID is the ID that it was promised.
	Detach  bool
	BatchID string
	// Strict refuses a plan that has a danger, or pods that could not be checked.
	Strict bool
	// DeferPods leaves the pods to Service.CheckPods, so that the rest of a Review can be shown at once.
	DeferPods bool
	// DryRun plans where nothing may be sent, and leaves the journal alone.
	DryRun bool
}
