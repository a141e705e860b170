package cloud

import (
	"time"

	"pooldeck/internal/sandbox/doc"
)

// Kind is what an operation does to nodes.
type Kind int

// The kinds of operation. Edits run from the mildest to the harshest, so that max gives the kind of a mix.
const (
	Configure Kind = iota // touches no node
	Scale
	InPlace // visits each node without replacing it
	Replace
	Upgrade
	Rollback
	Create
	Delete
	ClusterWide
)

// ReplacesNodes reports whether each node leaves service in turn.
func (k Kind) ReplacesNodes() bool { return k == Replace || k == Upgrade || k == Rollback }

// Outcome is how an operation ended.
type Outcome int

// An operation is Unfinished until it has one of the others.
const (
	Unfinished Outcome = iota
	Succeeded
	Failed
	Cancelled
)

// Script bends the course of one operation.
type Script struct {
	// Duration replaces the ordinary length.
	Duration time.Duration
	// Hold stops the operation halfway until it is released.
	Hold bool
	// Stall is a Hold that the API blames on a disruption budget.
	Stall bool
	// Fail ends the operation halfway, with the provider's words.
	Fail bool
	// Failure replaces those words.
	Failure string
	// FailOnCancel reports a cancelled operation as failed.
	FailOnCancel bool
	// Degrade leaves the pool degraded although the operation succeeds.
	Degrade bool
	// LoseNode leaves one node unready although the operation succeeds.
	LoseNode bool
	// BlueGreen makes a GKE operation soak until it is completed or released.
	BlueGreen bool
	// IgnoreWrite reports success and changes nothing.
	IgnoreWrite bool
}

// Work is what an API has been asked to do.
type Work struct {
	Kind Kind
	// Type is the API's own word for it, where Kind does not settle that.
	Type  string
	Edits []doc.Edit
	// Eager edits show from the start and outlast a failure. Others show only on success.
	Eager bool
	// Grow is the number of nodes to add, or below zero to remove.
	Grow int
	// Soak makes the work blue-green, and is how long the old nodes are kept.
	Soak time.Duration
	// PauseAfter pauses the work after so many nodes: once, or each time if PauseAgain.
	PauseAfter int
	PauseAgain bool
	// OnSuccess may be nil. It does to the pool what its edits cannot say.
	OnSuccess func()
	// Age backdates the start. Unlisted keeps the operation out of listings.
	Age      time.Duration
	Unlisted bool
}

// Milestone is a kind of event.
type Milestone string

// What can happen to an operation.
const (
	Started  Milestone = "Started"
	NodeDone Milestone = "NodeCompleted"
	Stalled  Milestone = "DrainBlocked"
	Paused   Milestone = "Paused"
	Resumed  Milestone = "Resumed"
	Ended    Milestone = "Ended"
)

// Event is a milestone in time, with the number of nodes done by then.
type Event struct {
	Milestone Milestone
	Time      time.Time
	Done      int
}

const eventsKept = 40

// StallReason is what every API says of a stalled drain.
const StallReason = "Cannot evict pod payments/ledger-0 as it would violate the pod's disruption budget (PodDisruptionBudget payments/ledger allows 0 disruptions)."

// Operation is work in flight or finished.
type Operation struct {
	Work
	Script  Script
	ID      string
	Cluster *Cluster
	Pool    *Pool // nil for work on the cluster itself
	// Undo brings back the settings that Edits replaced.
	Undo []doc.Edit

	Started, Ended time.Time
	Outcome        Outcome
	// Failure is why the operation failed.
	Failure string
	Events  []Event

	Progress    float64 // from 0 to 1
	From        int     // nodes at the start
	Total, Done int
	Replacing   bool // a node is out of service just now
	Paused      bool
	Cancelling  bool
	HeldSince   time.Time
	SoakEnds    time.Time

	duration  time.Duration
	clock     time.Time // Progress is as of this moment
	stopsAt   time.Time // when a cancellation takes hold
	nextPause int
}

// Over reports whether the operation has ended.
func (op *Operation) Over() bool { return op.Outcome != Unfinished }

// Abandoned reports whether the operation ended short of success.
func (op *Operation) Abandoned() bool { return op.Outcome == Failed || op.Outcome == Cancelled }

// Soaking reports whether a blue-green operation is only waiting to delete the old nodes.
func (op *Operation) Soaking() bool { return !op.Over() && !op.SoakEnds.IsZero() }

// Stalled reports whether a disruption budget is holding the operation up.
func (op *Operation) Stalled() bool { return !op.Over() && op.Script.Stall && !op.HeldSince.IsZero() }

// Updated is the time of the latest event.
func (op *Operation) Updated() time.Time { return op.Events[len(op.Events)-1].Time }

// Reversal is the work that takes back an abandoned operation. For a rollback, that is to try it again.
func (op *Operation) Reversal() Work {
	if op.Kind == Rollback {
		return Work{Kind: Rollback, Edits: op.Edits}
	}
	return Work{Kind: Rollback, Edits: op.Undo}
}

// Pause stops the operation's clock.
func (op *Operation) Pause(at time.Time) {
	op.Paused = true
	op.note(Paused, at)
}

// Resume restarts the operation's clock.
func (op *Operation) Resume(at time.Time) {
	op.Paused = false
	op.note(Resumed, at)
}

// Release lets a held operation go on, or ends a soak.
func (op *Operation) Release(at time.Time) {
	if op.Soaking() {
		op.SoakEnds = at
	}
	op.Script.Hold, op.Script.Stall, op.HeldSince = false, false, time.Time{}
}

func (op *Operation) note(milestone Milestone, at time.Time) {
	op.Events = append(op.Events[max(0, len(op.Events)-eventsKept+1):], Event{milestone, at, op.Done})
}
