package model

import (
	"time"
)

// Verb is a way to steer a rollout.
type Verb string

// The verbs.
const (
	Pause    Verb = "pause"
	Resume   Verb = "resume"
	Cancel   Verb = "cancel"
	Rollback Verb = "rollback"
	Complete Verb = "complete"
)

// Verbs lists every verb.
var Verbs = []Verb{Pause, Resume, Cancel, Rollback, Complete}

// Proceeds reports whether the verb leaves the pool on its way to RUNNING, rather than stopped halfway.
func (v Verb) Proceeds() bool { return v != Pause && v != Cancel }

// Status is how far an operation has come.
type Status string

// The statuses. A provider's word that maps to none of them counts as in progress.
const (
	InProgress Status = "running"
	Paused     Status = "paused"
	Succeeded  Status = "succeeded"
	Failed     Status = "failed"
	Cancelled  Status = "cancelled"
)

// stallAfter is longer than a healthy node takes to drain and come back.
const stallAfter = 15 * time.Minute

// Operation is a change in flight at the provider, whoever started it.
type Operation struct {
	ID     string
	Source SourceID
	Place  Place
	// ClusterName and PoolName are for people; the pool's is empty when the API does not say.
	ClusterName, PoolName string
	// BlocksCluster is set when no pool of the cluster can be changed meanwhile.
	BlocksCluster bool
	// Concurrent is set when it runs beside other operations, and so holds up neither a write nor a rollback.
	Concurrent bool
	// Steerable is set when it can be cancelled or rolled back, by providers that allow this only for some.
	Steerable bool

	Type OperationType
	// Setting is the key, or the prefix of keys, that the operation is known to change. It may be empty.
	Setting string
	// Kind and Stage are the provider's words, for people.
	Kind, Stage string
	Status      Status
	// Obeying is the verb that the operation has been given and has yet to finish acting on, if any.
	Obeying Verb
	// Message is the provider's words for a failure.
	Message        string
	Started, Ended time.Time

	// Total is zero when the API gives no counts.
	Done, FailedNodes, Total int
	// WaitReason is the provider's reason for waiting; Delay is how long it has waited in all.
	WaitReason string
	Delay      time.Duration
	// HeldBy names the budget and pod that hold it up, where the cluster has been read.
	HeldBy string

	watch observation
}

// observation is what watching an operation adds to one reading of it.
type observation struct {
	moved         time.Time     // when the counts or the stage last changed, or were first seen
	delayThen     time.Duration // Delay at that moment
	firstStep     time.Time     // when a node was first seen to finish
	firstStepDone int
}

// InFlight reports whether the operation has not ended.
func (o Operation) InFlight() bool { return o.Status == InProgress || o.Status == Paused }

// Concerns reports whether the operation is known to be on the pool.
func (o Operation) Concerns(pool *Pool) bool {
	return o.Source == pool.Source() && o.Place == pool.Place
}

// Blocks reports whether the provider would refuse a write to the pool because of the operation.
func (o Operation) Blocks(pool *Pool) bool {
	inCluster := o.Source == pool.Source() && o.Place == Place{Location: pool.Place.Location, Cluster: pool.Place.Cluster}
	return o.InFlight() && !o.Concurrent && (o.Concerns(pool) || o.BlocksCluster && inCluster)
}

// After carries what was observed of an earlier reading, which may be the zero value, into this one.
func (o Operation) After(earlier Operation, now time.Time) Operation {
	o.watch = earlier.watch
	switch {
	case earlier.watch.moved.IsZero():
		o.watch.moved = now
	case o.Done != earlier.Done || o.FailedNodes != earlier.FailedNodes || o.Status != earlier.Status:
		o.watch.moved = now
		o.watch.delayThen = o.Delay
		// Time spent paused says nothing about the rate.
		if o.watch.firstStep.IsZero() || o.Status != earlier.Status {
			o.watch.firstStep = now
			o.watch.firstStepDone = o.Done
		}
	case o.Stage != earlier.Stage && o.WaitReason == "":
		o.watch.moved = now
	}
	return o
}

// Quiet is how long the operation has been seen to make no progress.
func (o Operation) Quiet(now time.Time) time.Duration {
	if o.watch.moved.IsZero() {
		return 0
	}
	return now.Sub(o.watch.moved)
}

// Waiting reports whether the provider's reason for waiting still holds.
func (o Operation) Waiting() bool {
	return o.WaitReason != "" && (o.Delay == 0 || o.Delay > o.watch.delayThen)
}

// Stalled reports whether the operation seems stuck.
func (o Operation) Stalled(now time.Time) bool {
	standsStill := o.Total > 0 && o.Done < o.Total && o.Quiet(now) > stallAfter
	return o.Status == InProgress && (o.Waiting() || standsStill)
}

// Remaining estimates the time left, once nodes have been seen to finish at a rate.
func (o Operation) Remaining(now time.Time) (time.Duration, bool) {
	nodes := o.Done - o.watch.firstStepDone
	if o.Status != InProgress || o.watch.firstStep.IsZero() || nodes <= 0 || o.Stalled(now) {
		return 0, false
	}
	each := o.watch.moved.Sub(o.watch.firstStep) / time.Duration(nodes)
	left := time.Duration(o.Left())*each - min(o.Quiet(now), each)
	return left, left > 0
}

// Left is how many nodes are still to do.
func (o Operation) Left() int { return max(o.Total-o.Done-o.FailedNodes, 0) }

// Elapsed is how long the operation has run, if its start is known.
func (o Operation) Elapsed(now time.Time) (time.Duration, bool) {
	if !o.InFlight() {
		now = o.Ended
	}
	return now.Sub(o.Started), !o.Started.IsZero() && !now.IsZero()
}
