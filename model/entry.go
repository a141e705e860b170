package model

import (
	"fmt"
	"slices"
	"strings"
	"time"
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
	Broke     Result = "failed"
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

// BatchEntry is the kind of a journal entry that holds the writes of one batch.
const BatchEntry PlanKind = "batch"

// StepRecord is what became of one step.
type StepRecord struct {
	Title     string `json:"title"`
	Result    Result `json:"result"`
	Operation string `json:"operation,omitempty"`
	Changes   []Diff `json:"changes,omitempty"`
	Reverse   []Edit `json:"reverse,omitempty"`
}

// Write is one entry of the journal, and the report of a write to whoever asked for it.
type Write struct {
	FormatVersion int       `json:"formatVersion"`
	ID            string    `json:"id"`
	Time          time.Time `json:"time"`
	User          string    `json:"user"`
	Kind          PlanKind  `json:"kind"`
	// Target is the pool's address, or what a batch was chosen by.
	Target string `json:"target"`
	// TargetByID finds the pool again after a rename.
	TargetByID   string       `json:"targetById,omitempty"`
	Key          Key          `json:"key,omitempty"`
	Groups       []string     `json:"groups,omitempty"`
	Verb         Verb         `json:"verb,omitempty"`
	Edits        []Edit       `json:"edits,omitempty"`
	NewNodesOnly bool         `json:"newNodesOnly,omitempty"`
	Steps        []StepRecord `json:"steps,omitempty"`
	Result       Result       `json:"outcome"`
	Message      string       `json:"message,omitempty"`
	Undoes       string       `json:"undoes,omitempty"`
	Batch        string       `json:"batch,omitempty"`
	// Canary and CanaryReady are a batch's first pool, and the ready nodes that it should have kept.
	Canary      Key `json:"canary,omitempty"`
	CanaryReady int `json:"canaryReady,omitempty"`

	// UndoneBy and Pools are worked out when the journal is read.
	UndoneBy string  `json:"undoneBy,omitempty"`
	Pools    []Write `json:"pools,omitempty"`
}

// Changed reports whether the write may have changed anything.
func (w Write) Changed() bool {
	return slices.ContainsFunc(w.Pools, Write.Changed) ||
		slices.ContainsFunc(w.Steps, func(step StepRecord) bool { return !step.Result.Untouched() })
}

// Summary says in a line what the write was.
func (w Write) Summary() string {
	var parts []string
	if w.Undoes != "" {
		parts = append(parts, "undo of "+w.Undoes)
	}
	switch w.Kind {
	case EditPlan:
		for _, step := range w.Steps {
			for _, diff := range step.Changes {
				parts = append(parts, fmt.Sprintf("%s %s → %s", diff.Key, diff.Old, diff.New))
			}
		}
	case BatchEntry:
		for _, edit := range w.Edits {
			parts = append(parts, strings.Join(edit.Args(), " "))
		}
		parts = append(parts, Plural(len(w.Pools), "pool"))
	case SteerPlan:
		parts = append(parts, string(w.Verb))
	default:
		parts = append(parts, string(w.Kind))
	}
	return strings.Join(parts, ", ")
}

// Report says how the write ended, and which steps were applied when it had several.
func (w Write) Report() []string {
	lines := []string{strings.TrimSuffix(w.Target+": "+w.Standing()+": "+w.Message, ": ")}
	if len(w.Steps) > 1 {
		for i, step := range w.Steps {
			result := map[Result]string{Done: "applied", NotSent: "not applied"}[step.Result]
			if result == "" {
				result = string(step.Result)
			}
			lines = append(lines, fmt.Sprintf("  step %d, %s: %s", i+1, step.Title, result))
		}
	}
	return lines
}

// Progress is news of a write under way.
type Progress struct {
	Pool      *Pool
	Text      string
	Operation *Operation
	// Finished is set once for each pool of a batch.
	Finished *Write
}

// Skip is a pool that a batch leaves out.
type Skip struct {
	Pool   Address
	Reason string
	// Settled is set when the pool is already as asked, and Postponed when a later run could change it.
	Settled, Postponed bool
}

// Batch is one change planned for many pools. The first plan is the canary.
type Batch struct {
	// Selection says how the pools were chosen.
	Selection string
	Change    Change
	Plans     []*Plan
	Skipped   []Skip
	Soak      time.Duration
	// Continues is the unfinished batch in the journal that this one completes.
	Continues *Write
	Undoes    string
}

// Procedure says how the batch will run.
func (b *Batch) Procedure() []string {
	var lines []string
	if len(b.Plans) > 1 {
		lines = []string{fmt.Sprintf("%s goes first. The rest start only after its operation succeeds and it stays RUNNING for %s, "+
			"then a few at a time, one per cluster, stopping at the first failure.", b.Plans[0].Pool.Short(), Span(b.Soak)),
			"Quitting or a dropped link stops the batch; running the same change again finishes it."}
	}
	if b.Continues != nil && len(b.Plans) > 0 {
		lines = append(lines, fmt.Sprintf("This continues batch %s, which ended as: %s. %s", b.Continues.ID, b.Continues.Result, b.Continues.Message))
	}
	return lines
}

// Unsettled counts the skipped pools that are not as asked.
func (b *Batch) Unsettled() (n int) {
	for _, skip := range b.Skipped {
		if !skip.Settled {
			n++
		}
	}
	return n
}

// DefaultSoak is how long a canary is watched unless the operator says otherwise.
const DefaultSoak = 2 * time.Minute

// Repeats reports whether the entry is a batch of the same change to the same selection.
func (w Write) Repeats(selection string, change Change) bool {
	return w.Kind == BatchEntry && w.Undoes == "" && w.Target == selection && slices.Equal(w.Edits, change.Edits)
}

// Standing is the write's result, and whether it has been undone.
func (w Write) Standing() string {
	switch {
	case w.UndoneBy != "":
		return string(w.Result) + ", undone"
	case w.Result == Sending && (w.Kind == BatchEntry || slices.ContainsFunc(w.Steps, func(step StepRecord) bool { return step.Result == Accepted })):
		return "running"
	}
	return string(w.Result)
}
