// Package journal holds the record of a write.
// docs/editing.md describes the format, which every later release must read.
package journal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Result is how a write, or one of its steps, ended.
type Result string

// The results.
const (
	NotSent   Result = "not sent"
	Sending   Result = "sending"
	NoChange  Result = "no change"
	Accepted  Result = "accepted"
	Done      Result = "done"
	Rejected  Result = "refused"
	Conflict  Result = "conflict"
	Busy      Result = "busy"
	Failed    Result = "failed"
	Cancelled Result = "cancelled" // its operation, by the operator
	Partial   Result = "partly applied"
	Uncertain Result = "outcome unknown"
	Different Result = "read back different"
)

// OK reports whether the write went as planned, as far as it was followed.
func (r Result) OK() bool { return r == NoChange || r == Accepted || r == Done }

// Untouched reports whether the write certainly changed nothing.
func (r Result) Untouched() bool {
	return r == NotSent || r == NoChange || r == Rejected || r == Conflict || r == Busy
}

// StepRecord is what became of one step.
type StepRecord struct {
	Title     string          `json:"title"`
	Result    Result          `json:"result"`
	Operation string          `json:"operation,omitempty"`
	Changes   []settings.Diff `json:"changes,omitempty"`
	Reverse   []settings.Edit `json:"reverse,omitempty"`
	// Action and Nodes are set on a step that is about nodes. A cordon lists only those that it changes.
	Action model.WriteKind `json:"action,omitempty"`
	Nodes  []string        `json:"nodes,omitempty"`
}

// Entry is one entry of the journal, and the report of a write to whoever asked for it.
type Entry struct {
	FormatVersion int             `json:"formatVersion"`
	ID            string          `json:"id"`
	Time          time.Time       `json:"time"`
	User          string          `json:"user"`
	Kind          model.WriteKind `json:"kind"`
	// Target is the pool's address, or what a batch was chosen by.
	Target string `json:"target"`
	// TargetByID finds the pool again after a rename.
	TargetByID   string          `json:"targetById,omitempty"`
	Key          model.Key       `json:"key,omitempty"`
	Groups       []string        `json:"groups,omitempty"`
	Verb         model.Verb      `json:"verb,omitempty"`
	Edits        []settings.Edit `json:"edits,omitempty"`
	NewNodesOnly bool            `json:"newNodesOnly,omitempty"`
	Steps        []StepRecord    `json:"steps,omitempty"`
	Result       Result          `json:"outcome"`
	Message      string          `json:"message,omitempty"`
	Undoes       string          `json:"undoes,omitempty"`
	Batch        string          `json:"batch,omitempty"`
	// Nodes are those that a write to nodes was asked for.
	Nodes     []string         `json:"nodes,omitempty"`
	Migration *MigrationRecord `json:"migration,omitempty"`
	// The rest of what a batch needs to be finished as it would have run.
	Canaries    []CanaryRecord `json:"canaries,omitempty"`
	Soak        string         `json:"soak,omitempty"`
	Timeout     string         `json:"timeout,omitempty"`
	Parallelism int            `json:"parallelism,omitempty"`
	// Canary and CanaryReady repeat the first of Canaries. Format 1 has them, and may lack Canaries.
	Canary      model.Key `json:"canary,omitempty"`
	CanaryReady int       `json:"canaryReady,omitempty"`

	// UndoneBy and Pools are worked out when the journal is read.
	UndoneBy string  `json:"undoneBy,omitempty"`
	Pools    []Entry `json:"pools,omitempty"`
}

// IsBatch reports whether the entry holds other writes. A migration is a batch of nodes.
func (e Entry) IsBatch() bool { return e.Kind == model.BatchKind || e.Kind == model.MigrateKind }

// Changed reports whether the write may have changed anything.
func (e Entry) Changed() bool {
	return slices.ContainsFunc(e.Pools, Entry.Changed) ||
		slices.ContainsFunc(e.Steps, func(step StepRecord) bool { return !step.Result.Untouched() })
}

// Summary says in a line what the write was.
func (e Entry) Summary() string {
	var parts []string
	if e.Undoes != "" {
		parts = append(parts, "undo of "+e.Undoes)
	}
	switch e.Kind {
	case model.EditKind:
		for _, diff := range e.ChangesAskedFirst() {
			parts = append(parts, diff.Key+" "+diff.Old.String()+" → "+diff.New.String())
		}
	case model.BatchKind:
		for _, edit := range e.Edits {
			parts = append(parts, strings.Join(edit.Args(), " "))
		}
		parts = append(parts, words.Plural(len(e.Pools), "pool"))
	case model.SteerKind:
		parts = append(parts, string(e.Verb))
	case model.MigrateKind:
		parts = append(parts, e.migrationSummary())
	case model.CordonKind, model.UncordonKind, model.DrainKind, model.RepairKind, model.RemoveKind:
		parts = append(parts, string(e.Kind)+" "+words.FirstFew(e.Nodes, 3))
	default:
		parts = append(parts, string(e.Kind))
	}
	return strings.Join(parts, ", ")
}

// Report says how the write ended, and which steps were applied when it had several.
func (e Entry) Report() []string {
	lines := []string{safetext.Clean(strings.TrimSuffix(e.Target+": "+e.Standing()+": "+e.Message, ": "))}
	// A migration has a step for each node, and its message says how far it came.
	if len(e.Steps) > 1 && e.Kind != model.MigrateKind {
		for i, step := range e.Steps {
			lines = append(lines, fmt.Sprintf("  step %d, %s: %s", i+1, step.Title, step.outcome()))
		}
	}
	return lines
}

func (s StepRecord) outcome() string {
	switch s.Result {
	case Done:
		return "applied"
	case NotSent:
		return "not applied"
	}
	return string(s.Result)
}

// Standing is the write's result, and whether it has been undone.
func (e Entry) Standing() string {
	hasStarted := slices.ContainsFunc(e.Steps, func(step StepRecord) bool { return step.Result == Accepted })
	switch {
	case e.UndoneBy != "":
		return string(e.Result) + ", undone"
	case e.Result == Sending && (e.IsBatch() || e.Kind.IsOnNodes() || hasStarted):
		return "running"
	}
	return string(e.Result)
}

// Flatten lists entries with each batch followed by its pools' entries.
func Flatten(entries []Entry) []Entry {
	var all []Entry
	for _, entry := range entries {
		all = append(all, entry)
		all = append(all, entry.Pools...)
	}
	return all
}

// CanaryRecord is what a batch needs to know of a canary to be finished later.
type CanaryRecord struct {
	Key model.Key `json:"key"`
	// Group names the pools that it stands for.
	Group string `json:"group"`
	// Ready is how many ready nodes it should keep.
	Ready  int  `json:"ready"`
	Soaked bool `json:"soaked"`
}

// Repeats reports whether the entry is a batch of the same change to the same selection.
func (e Entry) Repeats(selection string, edits []settings.Edit, newNodesOnly bool) bool {
	byKey := func(a, b settings.Edit) int { return strings.Compare(a.Key, b.Key) }
	sorted := func(edits []settings.Edit) []settings.Edit {
		return slices.SortedStableFunc(slices.Values(edits), byKey)
	}
	sameSelection := slices.Equal(strings.Fields(e.Target), strings.Fields(selection))
	sameChange := slices.Equal(sorted(e.Edits), sorted(edits)) && e.NewNodesOnly == newNodesOnly
	return e.Kind == model.BatchKind && e.Undoes == "" && sameSelection && sameChange
}

// AllCanaries are a batch's canaries so far. An entry with Canary but no Canaries gives one that has no Group.
func (e Entry) AllCanaries() []CanaryRecord {
	if len(e.Canaries) == 0 && e.Canary != "" {
		return []CanaryRecord{{Key: e.Canary, Ready: e.CanaryReady}}
	}
	return e.Canaries
}

// PutCanary adds a canary to a batch's entry, or updates it.
func (e *Entry) PutCanary(record CanaryRecord) {
	i := slices.IndexFunc(e.Canaries, func(known CanaryRecord) bool { return known.Key == record.Key })
	if i < 0 {
		e.Canaries = append(e.Canaries, record)
	} else {
		e.Canaries[i] = record
	}
	e.Canary = e.Canaries[0].Key
	e.CanaryReady = e.Canaries[0].Ready
}

// Changes lists those of all the steps.
func (e Entry) Changes() []settings.Diff {
	var changes []settings.Diff
	for _, step := range e.Steps {
		changes = append(changes, step.Changes...)
	}
	return changes
}
