package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// DefaultSoak is how long a canary is watched unless the operator says otherwise.
const DefaultSoak = 2 * time.Minute

// SkipKind says what leaving a pool out means for its batch.
type SkipKind int

// The kinds of skip.
const (
	// SkipRefused is for a pool that cannot take the change.
	SkipRefused SkipKind = iota
	// SkipSettled is for one that is already as asked.
	SkipSettled
	// SkipPostponed is for one that a later run could change, so the batch is only partly applied.
	SkipPostponed
	// SkipUndecided is for one that the query could neither take nor leave.
	SkipUndecided
	// SkipReplaced is for one that was deleted or recreated since the batch changed it.
	SkipReplaced
)

// Skip is a pool that a batch leaves out.
type Skip struct {
	Pool   model.Address
	Kind   SkipKind
	Reason string
	// Plan is nil when the pool could not be planned for.
	Plan *Plan `json:"-"`
}

// Canary is a pool that is changed and watched before any other of its group.
type Canary struct {
	journal.CanaryRecord
	Pool *model.Pool
	// Plan is nil when an earlier run changed the pool, and only its soak is left.
	Plan *Plan
}

// Batch is one change planned for many pools.
type Batch struct {
	// ID is that of its journal entry, and Detached is set when a background process is to run it.
	ID       string
	Detached bool
	// Selection says how the pools were chosen.
	Selection string
	Change    Change
	// Canaries go first, one at a time. Rest are the other pools' plans.
	Canaries []Canary
	Rest     []*Plan
	Skipped  []Skip
	// Timeout is zero for none.
	Soak, Timeout time.Duration
	// Continues is the unfinished batch in the journal that this one completes.
	Continues *journal.Entry
	// Awaits are operations that its earlier run left in flight.
	Awaits []Blocker
	Undoes string
}

// CanaryGroup names the pools that one canary stands for: a change that restarts
// kubelets on one cloud proves nothing of the same change replacing nodes on another.
// Journals store the name and a resumed batch matches on it, so its form must never change.
func (p *Plan) CanaryGroup() string { return p.Pool.Provider + ": " + storedEffect(p.Effect()) }

// storedEffect spells an effect as journals hold it. Effect.String is for people, and may be reworded.
func storedEffect(effect settings.Effect) string {
	switch effect {
	case settings.NoEffect:
		return "none"
	case settings.NewNodesOnly:
		return "new nodes only"
	case settings.InPlace:
		return "in place"
	case settings.Resized:
		return "added or removed"
	case settings.KubeletRestart:
		return "kubelet restart"
	case settings.Replaced:
		return "replaced"
	}
	return ""
}

// Plans lists every plan in the order that they start.
func (b *Batch) Plans() []*Plan {
	var plans []*Plan
	for _, canary := range b.Canaries {
		if canary.Plan != nil {
			plans = append(plans, canary.Plan)
		}
	}
	return append(plans, b.Rest...)
}

// CountSkipped counts the pools that were left out for any of some reasons.
func (b *Batch) CountSkipped(kinds ...SkipKind) int {
	count := 0
	for _, skip := range b.Skipped {
		if slices.Contains(kinds, skip.Kind) {
			count++
		}
	}
	return count
}

// finishesEarlierRun is for a rerun, in which a pool that refuses the change is no news: the first run skipped it too.
func (b *Batch) finishesEarlierRun() bool { return b.Continues != nil && b.Undoes == "" }

// procedure says how the batch will run.
func (b *Batch) procedure() []string {
	var lines []string
	if len(b.Canaries)+len(b.Rest) > 1 {
		if len(b.Canaries) > 0 {
			lines = append(lines, b.describeCanaries())
		}
		if len(b.Rest) > 0 {
			lines = append(lines, "The rest go a few at a time, one per cluster, stopping at the first failure.")
		}
	}
	if len(b.Canaries)+len(b.Rest) > 1 || b.Detached {
		lines = append(lines, howItLasts(b.Detached))
	}
	if b.Continues == nil {
		return lines
	}
	lines = append(lines, fmt.Sprintf("This continues batch %s, which ended as: %s. %s",
		b.Continues.ID, b.Continues.Result, b.Continues.Message))
	if b.Timeout > 0 {
		lines = append(lines, "It stops waiting after "+words.Span(b.Timeout)+".")
	}
	return lines
}

func (b *Batch) describeCanaries() string {
	var names []string
	for _, canary := range b.Canaries {
		name := canary.Pool.Short()
		if canary.Plan == nil {
			name += " (already changed, soak not served)"
		}
		names = append(names, name)
	}
	if len(names) == 1 {
		return fmt.Sprintf("%s goes first, as the canary: it must succeed and stay RUNNING for %s.",
			names[0], words.Span(b.Soak))
	}
	return fmt.Sprintf("%s goes first, then %s: a canary for each provider and effect. "+
		"Each must succeed and stay RUNNING for %s.",
		names[0], strings.Join(names[1:], ", then "), words.Span(b.Soak))
}

// Warnings are what the operator should still hear of a pool that needs no change.
func (s Skip) Warnings() []string {
	var warnings []string
	if s.Plan != nil {
		for _, finding := range s.Plan.Findings {
			if finding.Severity == diagnostic.Warning {
				warnings = append(warnings, finding.Message)
			}
		}
	}
	return warnings
}
