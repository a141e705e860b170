package workload

import (
	"fmt"
	"maps"
	"slices"

	"pooldeck/model/words"
)

// gravity orders verdicts, the worst highest.
func (v BudgetVerdict) gravity() int {
	const harmless, slow, broken, blocked = 1, 2, 3, 4
	switch {
	case v.Outcome == Blocks:
		return blocked
	case v.Broken:
		return broken
	case v.Outcome == Slows:
		return slow
	case v.Outcome == Ignored:
		return harmless
	}
	return 0
}

// tallyBudgets keeps each budget's worst verdict of all the scenarios.
func (j *judge) tallyBudgets(disturbed []disturbance, r *round) {
	under := map[*budget][]disturbance{}
	for _, d := range disturbed {
		for _, b := range j.book.over(d.pod) {
			under[b] = append(under[b], d)
		}
	}
	for b, all := range under {
		for pool, total := range j.totals {
			own := slices.DeleteFunc(slices.Clone(all), func(d disturbance) bool { return d.host.pool != pool })
			if len(own) == 0 {
				continue
			}
			if b.stale {
				total.stale[b] = true
			}
			drained := slices.DeleteFunc(slices.Clone(own), func(d disturbance) bool { return d.drain().IgnoresBudgets != "" })
			forced := slices.DeleteFunc(own, func(d disturbance) bool { return d.drain().IgnoresBudgets == "" })
			for _, v := range []BudgetVerdict{j.honoured(b, drained, all, r), j.ignored(b, forced, r)} {
				v.Namespace, v.Name = b.namespace, b.name
				if v.gravity() > total.budgets[b].gravity() {
					total.budgets[b] = v
				}
			}
		}
	}
}

// stuck counts the ready pods among some whose replacements never become ready: for certain, and at worst.
func stuck(disturbed []disturbance, r *round) (certain, atWorst int) {
	ready := map[*owner]int{}
	for _, d := range disturbed {
		if d.pod.ready {
			ready[d.pod.owner]++
		}
	}
	for workload, pods := range ready {
		switch f := r.fates[workload]; {
		case workload.Kind == kindPod || workload.Kind == kindDaemonSet:
			certain += pods
			atWorst += pods
		case f != nil:
			certain += min(f.proven, pods)
			atWorst += min(f.unplaced, pods)
		}
	}
	return certain, atWorst
}

// honoured judges a budget over pods that are evicted. It has no outcome if it would refuse no eviction.
// All are its disturbed pods on every pool.
func (j *judge) honoured(b *budget, drained, all []disturbance, r *round) BudgetVerdict {
	if len(drained) == 0 {
		return BudgetVerdict{}
	}
	blocks := func(d disturbance, reason string) BudgetVerdict {
		if d.drawn {
			reason = "if " + d.host.node.Name + " goes, " + reason
		}
		if d.drain().StopsWhenBlocked {
			return BudgetVerdict{Outcome: Blocks, Reason: reason + "; the work stops there"}
		}
		if limit := d.drain().Limit; limit > 0 {
			reason += "; after " + words.Span(limit) + " on a node its pods are deleted all the same"
			return BudgetVerdict{Outcome: Blocks, Reason: reason}
		}
		return BudgetVerdict{Outcome: Blocks, Reason: reason + "; the drain waits without limit"}
	}
	allowed := j.book.status(b).allowed
	evictions := 0
	stalledOn := map[*host]int{}
	for _, d := range drained {
		if reason, _ := j.book.refusal(d.pod, b); reason != "" {
			return blocks(d, reason)
		}
		if !j.book.spends(d.pod, b) {
			continue
		}
		evictions++
		if f := r.fates[d.pod.owner]; f != nil && stalledOn[d.host] < f.stalled && d.cause == nodeRemoved {
			stalledOn[d.host]++
		}
		if stalledOn[d.host] > allowed {
			return blocks(d, "a topology spread keeps its replacements Pending until the node is deleted, and that waits for them")
		}
	}
	certain, atWorst := stuck(all, r)
	switch {
	case evictions == 0:
		return BudgetVerdict{}
	case certain > allowed:
		return blocks(drained[0], fmt.Sprintf("it allows %d down, and %d of its pods cannot start again", allowed, certain))
	case evictions <= allowed:
		return BudgetVerdict{}
	}
	reason := fmt.Sprintf("its %d pods leave %d at a time, as their replacements become ready", evictions, allowed)
	if atWorst >= allowed {
		reason += "; it blocks if those find no node"
	}
	return BudgetVerdict{Outcome: Slows, Reason: reason}
}

// ignored judges a budget over pods that are deleted without asking it.
func (j *judge) ignored(b *budget, forced []disturbance, r *round) BudgetVerdict {
	if len(forced) == 0 {
		return BudgetVerdict{}
	}
	drain, status := forced[0].drain(), j.book.status(b)
	onHost := map[*host]int{}
	for _, d := range forced {
		if d.pod.ready {
			onHost[d.host]++
		}
	}
	together := 0
	counts := slices.Sorted(maps.Values(onHost))
	if drain.AtOnce > 0 {
		counts = counts[max(len(counts)-drain.AtOnce, 0):]
	}
	for _, pods := range counts {
		together += pods
	}
	neverReady, _ := stuck(forced, r)
	together = max(together, neverReady)
	what := fmt.Sprintf("%d of its %d pods stop", together, max(status.healthy, together))
	switch {
	case forced[0].drawn:
		what = fmt.Sprintf("up to %d of its %d pods stop", together, max(status.healthy, together))
	case together > 1 && together >= status.healthy:
		what = fmt.Sprintf("all %d stop", together)
	}
	if together > 1 {
		what += " together"
	}
	reason := fmt.Sprintf("%s; its budget allows %d, but %s", what, status.allowed, drain.IgnoresBudgets)
	if together <= status.allowed {
		reason = fmt.Sprintf("%s, which is within the %d that it allows; %s", what, status.allowed, drain.IgnoresBudgets)
	}
	return BudgetVerdict{Outcome: Ignored, Broken: together > status.allowed, Reason: reason}
}
