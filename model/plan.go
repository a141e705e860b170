package model

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/pretty"

	"pooldeck/model/kubelet"
	"pooldeck/model/safetext"
)

// Effect is what a change does to a pool's nodes.
type Effect int

// The effects, mildest first.
const (
	Unstated Effect = iota
	NoEffect
	NewNodesOnly
	InPlace
	Resized // added or removed
	KubeletRestart
	Replaced
)

func (e Effect) String() string {
	return [...]string{"", "none", "new nodes only", "in place", "added or removed", "kubelet restart", "replaced"}[e]
}

// PlanKind is the sort of write that a plan makes.
type PlanKind string

// The kinds of plan. Abandon and Adopt only hide and show a pool in pooldeck.
const (
	EditPlan    PlanKind = "edit"
	CreatePlan  PlanKind = "create"
	DeletePlan  PlanKind = "delete"
	SteerPlan   PlanKind = "steer"
	AbandonPlan PlanKind = "abandon"
	AdoptPlan   PlanKind = "adopt"
)

// Severity is how much a finding matters.
type Severity int

// The severities, worst first.
const (
	Refusal Severity = iota
	Warning
	Unchecked
	Note
)

func (s Severity) String() string { return [...]string{"refused", "warning", "unchecked", "note"}[s] }

// Finding is something that the operator should know before confirming.
type Finding struct {
	Severity Severity
	Key      string
	Message  string
}

// Request is one API call, without host or credentials.
type Request struct {
	Action string // where the API names its calls
	Method string
	Path   string
	Query  url.Values
	Body   string
}

// Step is one call of a plan. The next is sent only when its operation has succeeded.
type Step struct {
	// ID tells the step from the others of its plan. Title is for people.
	ID     string
	Title  string
	Effect Effect
	// Impact says in a sentence what happens to the nodes.
	Impact  string
	Request Request
	// Trial asks the provider to validate Request without acting on it.
	Trial *Request
	// Edits are the operator's edits that the step carries out; Reverse undoes them.
	Edits, Reverse []Edit
	Diff           []Diff
	// VendorCommand is the vendor CLI's equivalent, quoted for a POSIX shell.
	VendorCommand string
	// Awaits is set on a step that steers an operation rather than starting one.
	Awaits *Operation
}

// Plan is a write, worked out in full and not yet sent.
type Plan struct {
	Kind PlanKind
	// Pool is the target as it was read for this plan. For a create it is the pool to be.
	Pool   *Pool
	Change Change
	// Edits are those of the change, with canonical keys and with +N worked out.
	Edits    []Edit
	Verb     Verb
	Diff     []Diff
	Steps    []Step
	Findings []Finding
	Dangers  []Danger
	// Before and After are one node's resources.
	Before, After kubelet.Allocation
	// SizeAfter is the pool's size once the plan has run, as far as it is known.
	SizeAfter Count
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
	// Steers is the ID of the operation that the plan steers.
	Steers string
	// Undoes is the journal entry that the plan reverses.
	Undoes string
}

// Add records a finding.
func (p *Plan) Add(severity Severity, key, format string, args ...any) {
	finding := Finding{severity, key, fmt.Sprintf(format, args...)}
	if !slices.Contains(p.Findings, finding) {
		p.Findings = append(p.Findings, finding)
		slices.SortStableFunc(p.Findings, func(a, b Finding) int { return int(a.Severity - b.Severity) })
	}
}

// Refuse records a reason not to send the plan.
func (p *Plan) Refuse(key, format string, args ...any) { p.Add(Refusal, key, format, args...) }

// Refused reports whether the plan must not be sent.
func (p *Plan) Refused() bool { return len(p.Findings) > 0 && p.Findings[0].Severity == Refusal }

// Refusals joins the reasons why the plan must not be sent.
func (p *Plan) Refusals() string {
	var reasons []string
	for _, finding := range p.Findings {
		if finding.Severity == Refusal {
			reasons = append(reasons, finding.Message)
		}
	}
	return strings.Join(reasons, "; ")
}

// Empty reports whether the pool is already as asked.
func (p *Plan) Empty() bool { return len(p.Steps) == 0 && !p.Refused() }

// MustWait reports whether the plan has to be made again once its blocker has ended.
func (p *Plan) MustWait() bool { return p.Blocker != nil && (len(p.Steps) > 0 || p.BlockerUndoes) }

// Effect is the harshest of its steps' effects.
func (p *Plan) Effect() Effect {
	effect := NoEffect
	for _, step := range p.Steps {
		effect = max(effect, step.Effect)
	}
	return effect
}

// Title names the write and its target.
func (p *Plan) Title() string {
	verb := "Apply to"
	switch {
	case p.Verb != "":
		verb = p.Verb.Title() + " the rollout of"
	case p.Kind == CreatePlan:
		verb = "Create"
	case p.Kind == DeletePlan:
		verb = "Delete"
	case p.Kind == AbandonPlan:
		verb = "Abandon"
	case p.Kind == AdoptPlan:
		verb = "Show again"
	case p.Undoes != "":
		verb = "Undo an edit of"
	}
	return verb + " " + p.Pool.String()
}

// ShowRequest is a step's exact request, without its secrets.
func (p *Plan) ShowRequest(step Step) string {
	request := step.Request
	if request.Method == "" {
		return "(no request)"
	}
	text := request.Method + " " + request.Path
	if len(request.Query) > 0 {
		text += "?" + request.Query.Encode()
	}
	if request.Body != "" {
		text += "\n" + strings.TrimSpace(string(pretty.Pretty([]byte(p.Pool.Schema.Redact(request.Body)))))
	}
	return text
}

// Command is the pooldeck command that makes the same plan, or "" when there is none.
func (p *Plan) Command() string {
	args := []string{"pooldeck"}
	switch {
	case p.Undoes != "":
		args = append(args, "undo", p.Undoes)
	case p.Verb != "":
		args = append(args, "rollout", string(p.Verb), p.Pool.String())
	case p.Kind == DeletePlan || p.Kind == AbandonPlan:
		args = append(args, "delete", p.Pool.String())
	case p.Kind == EditPlan:
		args = append(args, "set", p.Pool.String())
		for _, step := range p.Steps {
			for _, edit := range step.Edits {
				args = append(args, edit.Args()...)
			}
		}
		if p.Change.Parallelism > 0 && p.MostParallel > 0 {
			args = append(args, "--max-parallelism", strconv.Itoa(p.Change.Parallelism))
		}
		if p.Change.NewNodesOnly {
			args = append(args, "--new-nodes-only")
		}
	default:
		return ""
	}
	return safetext.ShellCommand(args...)
}

// VendorCommand is the vendor CLI's equivalent of every step, or "" when one has none.
func (p *Plan) VendorCommand() string {
	var commands []string
	for _, step := range p.Steps {
		if step.VendorCommand == "" {
			return ""
		}
		commands = append(commands, step.VendorCommand)
	}
	return strings.Join(commands, " && ")
}

// AllocatableLines say what the plan does to each resource, per node and in the pool.
func (p *Plan) AllocatableLines() []string {
	var lines []string
	node := "node"
	reachesNodes := p.Kind == CreatePlan || slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Effect >= KubeletRestart })
	if !reachesNodes {
		node = "new node"
	}
	for _, resource := range Resources {
		before, after := resource.Of(p.Before), resource.Of(p.After)
		if before.Known == after.Known && before.Allocatable == after.Allocatable {
			continue
		}
		line := fmt.Sprintf("Allocatable %s per %s  ", resource.Title, node)
		if p.Kind != CreatePlan {
			line += resource.Show(before, before.Allocatable) + " → "
		}
		line += resource.Show(after, after.Allocatable)
		if before.Known && after.Known {
			line += "  (" + signed(resource, after.Allocatable-before.Allocatable)
			if size := p.Pool.Size(); size.Known && p.SizeAfter.Known && reachesNodes {
				was, will := before.Allocatable*int64(size.N), after.Allocatable*int64(p.SizeAfter.N)
				line += fmt.Sprintf("; in the pool %s → %s, %s", resource.Show(before, was), resource.Show(after, will), signed(resource, will-was))
			}
			line += ")"
		}
		lines = append(lines, line)
	}
	return lines
}

func signed(resource Resource, amount int64) string {
	if amount > 0 {
		return "+" + resource.Format(amount)
	}
	return resource.Format(amount)
}

// Impacts say what each step does to the nodes, numbered when there are several.
func (p *Plan) Impacts() []string {
	var lines []string
	for i, step := range p.Steps {
		if len(p.Steps) == 1 {
			return []string{step.Impact}
		}
		lines = append(lines, fmt.Sprintf("Step %d, %s: %s", i+1, step.Title, step.Impact))
	}
	return lines
}
