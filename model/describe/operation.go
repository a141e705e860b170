// Package describe puts the model into words, for the dashboard, the command line and messages alike.
package describe

import (
	"fmt"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/model/words"
)

var verbForms = map[model.Verb]struct{ imperative, past string }{
	model.Pause:    {"Pause", "paused"},
	model.Resume:   {"Resume", "resumed"},
	model.Cancel:   {"Cancel", "cancelled"},
	model.Rollback: {"Roll back", "rolled back"},
	model.Complete: {"Complete", "completed"},
}

// Verb is the verb at the start of a sentence.
func Verb(v model.Verb) string { return verbForms[v].imperative }

// PastVerb says what became of a rollout that the verb was applied to.
func PastVerb(v model.Verb) string { return verbForms[v].past }

// Target names what the operation works on.
func Target(o model.Operation) string {
	if o.PoolName == "" {
		return o.ClusterName + " (cluster)"
	}
	return o.ClusterName + "/" + o.PoolName
}

// Progress describes the operation in one line that changes only when it makes progress.
func Progress(o model.Operation, now time.Time) string {
	parts := []string{strings.TrimSpace(o.Kind + " " + string(o.Status))}
	if o.Stage != "" && o.InFlight() {
		parts = append(parts, o.Stage)
	}
	if o.Total > 0 {
		parts = append(parts, fmt.Sprintf("%d/%d nodes", o.Done, o.Total))
	}
	if o.FailedNodes > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", o.FailedNodes))
	}
	if stall := Stall(o, now); stall != "" {
		parts = append(parts, "stalled: "+stall)
	}
	if o.Message != "" {
		parts = append(parts, o.Message)
	}
	return strings.Join(parts, ", ")
}

// Obstacle names the operation as the reason that a write has to wait.
func Obstacle(o model.Operation) string {
	where := "the pool"
	if o.Place.Pool == "" {
		where = "cluster " + o.ClusterName
	}
	return fmt.Sprintf("%s is busy with operation %s (%s)", where, o.ID, o.Kind)
}

// Stall says why the operation seems stuck, or "" when it does not.
func Stall(o model.Operation, now time.Time) string {
	switch {
	case !o.Stalled(now):
		return ""
	case o.HeldBy != "":
		return o.HeldBy
	case o.Waiting():
		return o.WaitReason
	}
	return "no progress for " + words.Age(o.Quiet(now))
}

// Ending says how the operation stopped, with the provider's words.
func Ending(o model.Operation) string {
	text := fmt.Sprintf("operation %s %s", o.ID, o.Status)
	if o.Message != "" {
		text += ": " + strings.TrimSuffix(o.Message, ".")
	}
	return text
}

// Unfinished says what stopped and how far it had come.
func Unfinished(o model.Operation) string {
	text := "the rollout (" + o.Kind + ") is unfinished"
	if o.Total > 0 {
		text += fmt.Sprintf(" at %d of %s", o.Done, words.Plural(o.Total, "node"))
	}
	return text + "; " + Ending(o)
}

// ResumeCommand is the command that finishes the pool's unfinished rollout.
func ResumeCommand(p *model.Pool) string {
	return safetext.ShellCommand("pooldeck", "rollout", string(model.Resume), p.String())
}
