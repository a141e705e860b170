package model

import (
	"fmt"
	"strings"
	"time"

	"pooldeck/model/safetext"
	"pooldeck/model/words"
)

// Title is the verb at the start of a sentence.
func (v Verb) Title() string {
	return map[Verb]string{Pause: "Pause", Resume: "Resume", Cancel: "Cancel", Rollback: "Roll back", Complete: "Complete"}[v]
}

// Past says what became of a rollout that the verb was applied to.
func (v Verb) Past() string {
	return map[Verb]string{Pause: "paused", Resume: "resumed", Cancel: "cancelled", Rollback: "rolled back", Complete: "completed"}[v]
}

// Target names what the operation works on.
func (o Operation) Target() string {
	if o.PoolName == "" {
		return o.ClusterName + " (cluster)"
	}
	return o.ClusterName + "/" + o.PoolName
}

// Summary describes the operation in one line that changes only when it makes progress.
func (o Operation) Summary(now time.Time) string {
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
	if stall := o.Stall(now); stall != "" {
		parts = append(parts, "stalled: "+stall)
	}
	if o.Message != "" {
		parts = append(parts, o.Message)
	}
	return strings.Join(parts, ", ")
}

// Obstacle names the operation as the reason that a write has to wait.
func (o Operation) Obstacle() string {
	where := "the pool"
	if o.Place.Pool == "" {
		where = "cluster " + o.ClusterName
	}
	return fmt.Sprintf("%s is busy with operation %s (%s)", where, o.ID, o.Kind)
}

// Stall says why the operation seems stuck, or "" when it does not.
func (o Operation) Stall(now time.Time) string {
	switch {
	case !o.Stalled(now):
		return ""
	case o.Waiting():
		return o.Hindrance
	}
	return "no progress for " + words.Age(o.Quiet(now))
}

// Ending says how the operation stopped, with the provider's words.
func (o Operation) Ending() string {
	text := fmt.Sprintf("operation %s %s", o.ID, o.Status)
	if o.Message != "" {
		text += ": " + strings.TrimSuffix(o.Message, ".")
	}
	return text
}

// DescribeUnfinished says what stopped and how far it had come.
func (o Operation) DescribeUnfinished() string {
	text := "the rollout (" + o.Kind + ") is unfinished"
	if o.Total > 0 {
		text += fmt.Sprintf(" at %d of %s", o.Done, words.Plural(o.Total, "node"))
	}
	return text + "; " + o.Ending()
}

// ResumeCommand is the command that finishes the pool's unfinished rollout.
func (p *Pool) ResumeCommand() string {
	return safetext.ShellCommand("pooldeck", "rollout", string(Resume), p.String())
}
