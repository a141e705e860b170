// Package activity joins the provider's operations with the journal, which knows who asked for what.
package activity

import (
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/settings"
)

// Origin is what the journal knows of an operation. It is empty for someone else's.
type Origin struct {
	// Entry is the write that started the operation. Its ID is empty if the journal has none.
	Entry journal.Entry
	// Changes are those of the step that started it.
	Changes []settings.Diff
	// CancelledBy is the user who cancelled it through pooldeck, if IsCancelled.
	CancelledBy string
	IsCancelled bool
}

// Origins holds origins by the IDs of their operations.
type Origins map[string]Origin

// FindOrigins looks operations up in the journal's entries.
func FindOrigins(entries []journal.Entry, operations []model.Operation) Origins {
	origins := Origins{}
	var cancels []journal.Entry
	for _, entry := range journal.Flatten(entries) {
		if entry.Verb == model.Cancel {
			cancels = append(cancels, entry)
		}
		for _, step := range entry.Steps {
			if step.Operation != "" && startsOperations(entry) {
				origins[step.Operation] = Origin{Entry: entry, Changes: step.Changes}
			}
		}
	}
	wanted := Origins{}
	for _, operation := range operations {
		origin := origins[operation.ID]
		for _, cancel := range cancels {
			if cancel.Cancels(operation) {
				origin.IsCancelled = true
				origin.CancelledBy = cancel.User
			}
		}
		wanted[operation.ID] = origin
	}
	return wanted
}

// startsOperations is false for the verbs whose entries name the operation that they steered.
func startsOperations(entry journal.Entry) bool {
	return entry.Kind != model.SteerKind || entry.Verb == model.Rollback
}

// Activity is an operation with its origin.
type Activity struct {
	model.Operation
	Origin
}

// Explain adds an operation's origin.
func (o Origins) Explain(operation model.Operation) Activity {
	return Activity{operation, o[operation.ID]}
}

// What says what is changing: in the journal's words if it knows, and else by the operation's type.
func (a Activity) What() string {
	if a.Entry.ID == "" {
		return describe.Purpose(a.Operation)
	}
	return whatOf(a.Entry, a.Changes)
}

func whatOf(entry journal.Entry, changes []settings.Diff) string {
	switch {
	case entry.Kind == model.SteerKind:
		return strings.ToLower(describe.Verb(entry.Verb))
	case entry.Kind != model.EditKind || len(changes) == 0:
		return string(entry.Kind)
	case entry.Undoes != "":
		return "undo: " + describe.Changes(changes)
	}
	return describe.Changes(changes)
}

// Outcome is the operation's status, and who cancelled it if the journal knows.
func (a Activity) Outcome() string {
	if a.Status == model.Cancelled && a.CancelledBy != "" {
		return "cancelled by " + a.CancelledBy
	}
	return string(a.Status)
}
