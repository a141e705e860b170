// Package problem says what is wrong with a pool, why, and since when.
package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/words"
)

// Kind is a sort of problem. Its values are those of the query field.
type Kind string

// The kinds.
const (
	Error        Kind = "error"
	Stalled      Kind = "stalled"
	Degraded     Kind = "degraded"
	FailedNodes  Kind = "failed-nodes"
	NotReady     Kind = "not-ready"
	Pressure     Kind = "pressure"
	Unfinished   Kind = "unfinished"
	Cordoned     Kind = "cordoned"
	UnknownState Kind = "unknown-state"
	// Stale is of a row on the dashboard, not of the pool.
	Stale Kind = "stale"
)

// Kinds lists those that a pool can have, worst first.
var Kinds = []Kind{Error, Stalled, Degraded, FailedNodes, NotReady, Pressure, Unfinished, Cordoned, UnknownState}

// Rank is lowest for the worst kind.
func (k Kind) Rank() int {
	if k == Stale {
		return len(Kinds)
	}
	return slices.Index(Kinds, k)
}

// Problem is one thing that is wrong with a pool.
type Problem struct {
	Kind  Kind
	Cause string
	// Since is zero when nothing says when the problem began. Evidence names what happened then.
	Since    time.Time
	Evidence string
}

// Of lists a pool's problems, worst first.
func Of(pool *model.Pool) []Problem {
	if !pool.Troubled() {
		return nil
	}
	var problems []Problem
	if pool.State == model.Error {
		problems = append(problems, ofState(Error, pool))
	}
	if pool.Stall != "" {
		problems = append(problems, Problem{Kind: Stalled, Cause: cmp.Or(heldBy(pool), pool.Stall)})
	}
	if pool.State == model.Degraded {
		problems = append(problems, ofState(Degraded, pool))
	}
	switch {
	case pool.Failed.N > 0:
		problems = append(problems, ofNodes(FailedNodes, pool, pool.Failed.N, "failed"))
	case pool.MissingNodes() > 0:
		problems = append(problems, ofNodes(NotReady, pool, pool.MissingNodes(), "not ready"))
	}
	if len(pool.UnderPressure()) > 0 {
		problems = append(problems, ofPressure(pool))
	}
	if stopped := pool.Unfinished; stopped != nil {
		problems = append(problems, OfStopped(*stopped, describe.Purpose(*stopped), string(stopped.Status)))
	}
	if pool.AllCordoned() {
		problems = append(problems, Problem{Kind: Cordoned, Cause: "all its nodes are cordoned, so no new pod starts on it"})
	}
	if pool.State == model.Unknown {
		cause := fmt.Sprintf("%s calls it %q, a state that pooldeck does not know", pool.Schema.Title, pool.ProviderState)
		problems = append(problems, Problem{Kind: UnknownState, Cause: cause})
	}
	return problems
}

const mostNamed = 3

func ofPressure(pool *model.Pool) Problem {
	var nodes []string
	for _, node := range pool.UnderPressure() {
		nodes = append(nodes, node.Name+" has "+words.All(node.Pressures()))
	}
	return Problem{Kind: Pressure, Cause: words.FirstFew(nodes, mostNamed) + ", so the kubelet may evict pods"}
}

func providersCauses(pool *model.Pool) string {
	return strings.ReplaceAll(strings.Join(pool.Messages, "; "), ".; ", "; ")
}

func heldBy(pool *model.Pool) string {
	usage, _ := pool.Usage()
	return describe.Held(usage)
}

// ofState dates a state by the failed operation behind it, or else by the pool's nodes.
func ofState(kind Kind, pool *model.Pool) Problem {
	problem := Problem{Kind: kind, Cause: providersCauses(pool)}
	problem.Since, problem.Evidence = onsetOf(pool)
	if stopped := pool.Unfinished; stopped != nil && stopped.Status == model.Failed {
		problem.Cause = cmp.Or(problem.Cause, stopped.Message)
	}
	if shortfall := describe.NodeShortfall(pool); problem.Cause == "" && shortfall != "" {
		problem.Cause = "of its nodes, " + shortfall
	}
	problem.Cause = cmp.Or(problem.Cause, pool.Schema.Title+" gives no cause")
	return problem
}

func ofNodes(kind Kind, pool *model.Pool, count int, condition string) Problem {
	problem := Problem{Kind: kind, Cause: words.Plural(count, "node") + " " + condition}
	problem.Since, problem.Evidence = onsetOf(pool)
	var names []string
	for _, node := range pool.JoinNodes() {
		if node.Readiness() == model.NotReady {
			names = append(names, node.Name)
		}
	}
	if len(names) > 0 {
		problem.Cause += ": " + words.FirstFew(names, mostNamed)
	}
	if pool.State == model.Running && len(pool.Messages) > 0 {
		problem.Cause += "; " + providersCauses(pool)
	}
	return problem
}

// onsetOf prefers the nodes' own word: an operation may have failed long before, for another reason.
func onsetOf(pool *model.Pool) (since time.Time, evidence string) {
	for _, node := range pool.JoinNodes() {
		if node.Kube == nil || node.Kube.NotReadySince.IsZero() {
			continue
		}
		if since.IsZero() || node.Kube.NotReadySince.Before(since) {
			since = node.Kube.NotReadySince
			evidence = "node " + node.Name + " stopped being ready"
		}
	}
	stopped := pool.Unfinished
	if since.IsZero() && stopped != nil && stopped.Status == model.Failed {
		return stopped.Ended, "operation " + stopped.ID + " failed"
	}
	return since, evidence
}

// OfStopped is the problem of an operation that stopped halfway, given what it was changing and how it ended.
func OfStopped(stopped model.Operation, what, outcome string) Problem {
	cause := what + ": " + outcome
	if stopped.Total > 0 {
		cause += fmt.Sprintf(" at %d of %s", stopped.Done, words.Plural(stopped.Total, "node"))
	}
	if stopped.Status == model.Failed && stopped.Message != "" {
		cause += ". " + stopped.Message
	}
	return Problem{Kind: Unfinished, Cause: cause, Since: stopped.Ended, Evidence: "operation " + stopped.ID + " stopped"}
}
