package activity

import (
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
)

// Past is what the provider and the journal remember of a pool.
type Past struct {
	// Operations are those of the pool's cluster.
	Operations []model.Operation
	// Entries are the writes to the pool.
	Entries []journal.Entry
	// Unread says what could not be read, and why.
	Unread []string
}

// Moment is one item of a timeline. Exactly one of Activity, Write and Event is set.
type Moment struct {
	Time     time.Time
	Activity *Activity
	// Write is one that started no operation which the provider still lists.
	Write *Write
	Event *model.Event
}

// Write is a journal entry on a timeline.
type Write struct{ journal.Entry }

// What says what the write asked for.
func (w Write) What() string { return whatOf(w.Entry, w.ChangesAskedFirst()) }

// Timeline merges a pool's past with the operations that are being followed and with events, newest first.
// Each operation is told once, by its latest reading.
func Timeline(pool *model.Pool, past Past, followed []model.Operation, events []model.Event) []Moment {
	var operations []model.Operation
	isListed := map[string]bool{}
	for _, operation := range slices.Concat(followed, past.Operations) {
		if !isListed[operation.ID] && (operation.Concerns(pool) || isOnClusterOf(operation, pool)) {
			isListed[operation.ID] = true
			operations = append(operations, operation)
		}
	}
	var moments []Moment
	origins := FindOrigins(past.Entries, operations)
	for _, operation := range operations {
		moments = append(moments, Moment{Time: operation.Started, Activity: new(origins.Explain(operation))})
	}
	for _, entry := range past.Entries {
		isUntold := func(step journal.StepRecord) bool { return !isListed[step.Operation] }
		if !startsOperations(entry) || slices.ContainsFunc(entry.Steps, isUntold) {
			moments = append(moments, Moment{Time: entry.Time, Write: &Write{entry}})
		}
	}
	for _, event := range events {
		if !isListed[event.Operation] {
			moments = append(moments, Moment{Time: event.Time, Event: &event})
		}
	}
	slices.SortStableFunc(moments, func(a, b Moment) int { return a.Time.Compare(b.Time) })
	slices.Reverse(moments)
	return moments
}

// isOnClusterOf reports whether the operation is on the pool's whole cluster, as an upgrade of its control plane is.
func isOnClusterOf(operation model.Operation, pool *model.Pool) bool {
	cluster := model.Place{Location: pool.Place.Location, Cluster: pool.Place.Cluster}
	return operation.BlocksCluster && operation.Source == pool.Source() && operation.Place == cluster
}
