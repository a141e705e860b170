package cloud

import (
	"cmp"
	"slices"
	"time"

	"pooldeck/internal/sandbox/doc"
)

const (
	// OperationsKept bounds the finished operations that can still be read.
	OperationsKept = 500
	halfway        = 0.5
	scriptedSoak   = time.Hour
)

// Begin starts work on an idle pool, following the pool's next script if it has one.
func (w *World) Begin(pool *Pool, work Work) *Operation {
	var script Script
	if pool.Next != nil {
		script, pool.Next = *pool.Next, nil
	}
	return w.Play(pool, work, script)
}

// Play starts work on an idle pool, following the script.
func (w *World) Play(pool *Pool, work Work, script Script) *Operation {
	if script.IgnoreWrite {
		work.Edits, work.Grow, work.OnSuccess = nil, 0, nil
	}
	if script.BlueGreen && pool.Cluster.Provider() == GKE {
		work.Soak = scriptedSoak
	}
	op := w.open(pool.Cluster, work, script)
	op.Pool, op.From, op.Undo = pool, pool.Nodes, doc.Reverse(pool.JSON, work.Edits)
	op.Total = max(work.Grow, -work.Grow)
	if work.Kind == InPlace || work.Kind.ReplacesNodes() {
		op.Total = pool.Nodes
	}
	pool.Active = op
	if work.Kind == Scale || work.Kind == Delete {
		pool.Short = nil // a resize gives every zone its share
	}
	if work.Eager {
		pool.JSON = doc.Apply(pool.JSON, work.Edits...)
	}
	pool.revise(op.Started)
	w.step(op)
	return op
}

// Occupy starts an operation on the cluster itself, held until it is released.
func (w *World) Occupy(cluster *Cluster) *Operation {
	cluster.Active, cluster.Cached = w.open(cluster, Work{Kind: ClusterWide}, Script{Hold: true}), ""
	return cluster.Active
}

// Cancel asks an operation to stop, which takes a moment.
func (w *World) Cancel(op *Operation) {
	if !op.Over() && !op.Cancelling {
		op.Cancelling, op.stopsAt = true, w.Now.Add(max(0, w.OperationTime/4))
	}
}

// Operation finds an operation by its ID, or returns nil.
func (w *World) Operation(id string) *Operation {
	for _, op := range slices.Backward(w.Operations) {
		if op.ID == id {
			return op
		}
	}
	return nil
}

// Listed returns the operations that pass the test, newest first.
func (w *World) Listed(test func(*Operation) bool) []*Operation {
	var listed []*Operation
	for _, op := range slices.Backward(w.Operations) {
		if !op.Unlisted && test(op) {
			listed = append(listed, op)
		}
	}
	return listed
}

// Advance moves the clock, and every operation with it.
func (w *World) Advance(now time.Time) {
	w.Now = now
	w.fireTimers()
	w.active = slices.DeleteFunc(w.active, func(op *Operation) bool {
		w.step(op)
		return op.Over()
	})
	surplus := len(w.Operations) - len(w.active) - OperationsKept
	if surplus > 0 {
		// By end, not start: whoever waits on a long operation must get to see its outcome.
		finished := slices.DeleteFunc(slices.Clone(w.Operations), func(op *Operation) bool { return !op.Over() })
		slices.SortStableFunc(finished, func(a, b *Operation) int { return a.Ended.Compare(b.Ended) })
		w.Operations = slices.DeleteFunc(w.Operations, func(op *Operation) bool { return slices.Contains(finished[:surplus], op) })
	}
}

// Outlook is the pool's JSON as it will be if the work succeeds, without starting it.
func Outlook(pool *Pool, work Work) string {
	if work.Kind == Delete {
		return ""
	}
	future := *pool
	future.JSON, future.Nodes, future.Last = doc.Apply(pool.JSON, work.Edits...), pool.Nodes+work.Grow, nil
	future.revision += 2 // one as the work starts, one as it ends
	future.mend(work)
	pool.Cluster.Render(&future)
	return future.JSON
}

func (w *World) open(cluster *Cluster, work Work, script Script) *Operation {
	started := w.Now.Add(-work.Age)
	op := &Operation{
		Work: work, Script: script, Cluster: cluster, ID: cluster.OperationID(w.NextSeed(), started), Started: started,
		duration: max(0, cmp.Or(script.Duration, w.OperationTime)), clock: started, nextPause: work.PauseAfter,
	}
	op.note(Started, started)
	w.Operations = append(w.Operations, op)
	w.active = append(w.active, op)
	return op
}

func (w *World) step(op *Operation) {
	since := op.clock
	op.clock = w.Now
	switch {
	case op.Over():
	case op.Cancelling && op.Script.FailOnCancel:
		w.finishWhenDue(op, Failed, op.stopsAt)
	case op.Cancelling:
		w.finishWhenDue(op, Cancelled, op.stopsAt)
	case op.Soaking():
		w.finishWhenDue(op, Succeeded, op.SoakEnds)
	case !op.Paused:
		stop := op.nextStop()
		arrival := since.Add(time.Duration((stop - op.Progress) * float64(op.duration)))
		if arrival.After(w.Now) {
			op.moveTo(op.Progress+float64(w.Now.Sub(since))/float64(op.duration), w.Now)
			return
		}
		op.moveTo(stop, arrival)
		w.arrive(op, arrival)
	}
}

// nextStop is the progress at which something other than steady work happens.
func (op *Operation) nextStop() float64 {
	stop := 1.0
	if op.nextPause > 0 && op.nextPause < op.Total {
		stop = float64(op.nextPause) / float64(op.Total)
	}
	if op.Script.Hold || op.Script.Stall || op.Script.Fail {
		stop = min(stop, halfway)
	}
	return stop
}

func (w *World) arrive(op *Operation, at time.Time) {
	switch {
	case op.Progress == halfway && (op.Script.Hold || op.Script.Stall):
		if op.HeldSince.IsZero() {
			op.HeldSince = at
			if op.Script.Stall {
				op.note(Stalled, at)
			}
		}
	case op.Progress == halfway && op.Script.Fail:
		w.finish(op, Failed, at)
	case op.Progress < 1:
		op.Pause(at)
		op.nextPause += op.PauseAfter
		if !op.PauseAgain {
			op.nextPause = 0
		}
	case op.Soak > 0:
		op.SoakEnds = at.Add(op.Soak)
		op.Pool.render()
		w.finishWhenDue(op, Succeeded, op.SoakEnds)
	default:
		w.finish(op, Succeeded, at)
	}
}

func (op *Operation) moveTo(progress float64, at time.Time) {
	op.Progress = progress
	const rounding = 1e-9
	position := progress*float64(op.Total) + rounding
	done := int(position)
	// Each node is out of service for the first part of its turn.
	replacing := op.Kind.ReplacesNodes() && op.Soak == 0 && done < op.Total && position-float64(done) < 0.7
	if op.Pool == nil || done == op.Done && replacing == op.Replacing {
		return
	}
	if done != op.Done {
		op.Done = done
		op.note(NodeDone, at)
	}
	op.Replacing = replacing
	if op.Grow != 0 {
		op.Pool.Nodes = op.From + op.Grow*done/max(1, op.Total)
	}
	op.Pool.render()
}

func (w *World) finishWhenDue(op *Operation, outcome Outcome, due time.Time) {
	if !w.Now.Before(due) {
		w.finish(op, outcome, due)
	}
}

func (w *World) finish(op *Operation, outcome Outcome, at time.Time) {
	op.Outcome, op.Ended, op.Paused, op.Replacing = outcome, at, false, false
	op.note(Ended, at)
	pool := op.Pool
	if pool == nil {
		op.Cluster.Active, op.Cluster.Cached = nil, ""
		return
	}
	pool.Active, pool.Last = nil, op
	switch outcome {
	case Succeeded:
		pool.succeed(op)
	case Failed:
		pool.fail(op)
	}
	pool.revise(at)
	if outcome == Succeeded && op.Kind == Delete && !op.Script.IgnoreWrite {
		w.Remove(pool)
	}
}

func (p *Pool) succeed(op *Operation) {
	if !op.Eager {
		p.JSON = doc.Apply(p.JSON, op.Edits...)
	}
	if op.Grow != 0 {
		p.Nodes = op.From + op.Grow
	}
	if op.OnSuccess != nil {
		op.OnSuccess()
	}
	p.mend(op.Work)
	if op.Script.Degrade {
		p.Condition = Condition{Health: Degraded, Unready: 1, Cause: "A node stopped posting its status: the kubelet is not running."}
	}
	if op.Script.LoseNode {
		p.Unready++
	}
}

// mend applies what successful work does to a pool besides its edits.
func (p *Pool) mend(work Work) {
	if p.fromFailure || work.Kind.ReplacesNodes() {
		p.Condition = Condition{}
	}
	if work.Soak > 0 {
		p.Generation++
	}
}

// fail marks the pool, except after an edit on ACK or GKE: there only the operation tells of the failure.
func (p *Pool) fail(op *Operation) {
	provider := p.Cluster.Provider()
	op.Failure = cmp.Or(op.Script.Failure, op.Failure, failureWords[provider])
	switch {
	case op.Kind == Create:
		p.Condition = Condition{Health: Broken, Cause: op.Failure, fromFailure: true}
	case provider == AWS || provider == VMware:
		p.Condition = Condition{Health: Degraded, Cause: op.Failure, fromFailure: true}
	}
}

var failureWords = map[Provider]string{
	ACK:    "The node did not become Ready within 10 minutes: the kubelet failed to start.",
	GKE:    "Insufficient quota to satisfy the request: Quota 'CPUS' exceeded. Limit: 600.0 in the region.",
	AWS:    "Launching a new EC2 instance failed: InsufficientInstanceCapacity in the Availability Zone.",
	VMware: "Failed to create a machine: no IP address is left in the cluster's IP block.",
}
