// Package plan works out what a write will send and do, and the Review that the operator consents to.
package plan

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
)

// Step is one call of a plan. The next is sent only when its operation has succeeded.
type Step struct {
	// ID tells the step from the others of its plan. Title is for people.
	ID     string
	Title  string
	Effect settings.Effect
	// Impact says in a sentence what happens to the nodes.
	Impact string
	// Drain is how pods leave the nodes, for a step that removes or replaces any.
	Drain   Drain
	Request Request
	// Trial asks the provider to validate Request without acting on it.
	Trial *Request
	// Edits are the operator's edits that the step carries out; Reverse undoes them.
	Edits, Reverse []settings.Edit
	Diff           []settings.Diff
	// VendorCommand is the vendor CLI's equivalent, quoted for a POSIX shell.
	VendorCommand string
	// Awaits is set on a step that steers an operation rather than starting one.
	Awaits *model.Operation
	// Action and Nodes are set on a step that is about some of the pool's nodes.
	Action model.WriteKind
	Nodes  []string
}

// Plan is a write, worked out in full and not yet sent.
type Plan struct {
	Kind model.WriteKind
	// Pool is the target as it was read for this plan. For a create it is the pool to be.
	Pool *model.Pool
	// PoolAfter is the pool with the settings that it will have. It is nil for a plan that was not drafted.
	PoolAfter *model.Pool
	Change    Change
	// Edits are those of the change, with canonical keys and with +N worked out.
	Edits    []settings.Edit
	Verb     model.Verb
	Diff     []settings.Diff
	Steps    []Step
	Findings []diagnostic.Finding
	Dangers  []Danger
	// Before and After are one node's resources.
	Before, After kubelet.Allocation
	// SizeAfter is the pool's size once the plan has run, as far as it is known.
	SizeAfter settings.Count
	// Empties is set when the plan leaves the pool with no nodes.
	Empties bool
	// Parallelism is how many nodes are worked on at a time, where the operator can choose.
	Parallelism, MostParallel int
	// CanSpareNodes is set when Change.NewNodesOnly would make a difference.
	CanSpareNodes bool
	// Blocker is an operation in flight that the write has to wait for, or that may yet move a pool which seems as asked.
	Blocker *Blocker
	// BlockerUndoes is set when that operation is known to move what the edit wants to keep.
	BlockerUndoes bool
	Pods          Pods
	// MayPassLater is set on a plan that was refused only because something could not be read.
	MayPassLater bool
	// Strict is set when the plan may be sent only with its pods checked.
	Strict bool
	// Steers is the ID of the operation that the plan steers.
	Steers string
	// Undoes is the journal entry that the plan reverses.
	Undoes string
	// ID is that of a long plan's journal entry, and Detached is set when a background process is to run it.
	ID       string
	Detached bool
	// NodeNames are those that a write to nodes is about.
	NodeNames []string
	// Migration is set for a migration and for its undo, whose Steps are only to be shown.
	Migration *Migration
	// Offers are gentler ways to the same end.
	Offers []Offer
}

// Add records a finding.
func (p *Plan) Add(severity diagnostic.Severity, key, format string, args ...any) {
	finding := diagnostic.Finding{Severity: severity, Key: key, Message: fmt.Sprintf(format, args...)}
	if !slices.ContainsFunc(p.Findings, finding.Same) {
		p.Findings = append(p.Findings, finding)
		slices.SortStableFunc(p.Findings, func(a, b diagnostic.Finding) int { return int(a.Severity - b.Severity) })
	}
}

// Refuse records a reason not to send the plan.
func (p *Plan) Refuse(key, format string, args ...any) {
	p.Add(diagnostic.Refused, key, format, args...)
}

// Refused reports whether the plan must not be sent.
func (p *Plan) Refused() bool {
	return len(p.Findings) > 0 && p.Findings[0].Severity == diagnostic.Refused
}

// Refusals joins the reasons why the plan must not be sent.
func (p *Plan) Refusals() string {
	var reasons []string
	for _, finding := range p.Findings {
		if finding.Severity == diagnostic.Refused {
			reasons = append(reasons, finding.Message)
		}
	}
	return strings.Join(reasons, "; ")
}

// Changes reports whether any of the keys is in the plan's diff.
func (p *Plan) Changes(keys ...string) bool {
	return slices.ContainsFunc(p.Diff, func(diff settings.Diff) bool { return slices.Contains(keys, diff.Key) })
}

// Empty reports whether the pool is already as asked.
func (p *Plan) Empty() bool { return len(p.Steps) == 0 && !p.Refused() }

// MustWait reports whether the plan has to be made again once its blocker has ended.
func (p *Plan) MustWait() bool { return p.Blocker != nil && (len(p.Steps) > 0 || p.BlockerUndoes) }

// Effect is the harshest of its steps' effects.
func (p *Plan) Effect() settings.Effect {
	effect := settings.NoEffect
	for _, step := range p.Steps {
		effect = max(effect, step.Effect)
	}
	return effect
}
