package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pooldeck/model/words"
)

func (j *judge) prediction(pool *poolState) Prediction {
	total := j.totals[pool]
	p := Prediction{FewestPods: total.fewest, MostPods: total.most}
	for workload, t := range j.tallies {
		if t.pods[pool] > 0 {
			p.Workloads = append(p.Workloads, j.verdict(workload, t, t.pods[pool]))
		}
	}
	j.addRisks(&p, pool)
	slices.SortFunc(p.Workloads, func(a, b Verdict) int {
		return cmp.Or(slices.Index(outcomes, a.Outcome)-slices.Index(outcomes, b.Outcome), compareRefs(a.Ref, b.Ref))
	})
	p.Budgets = slices.SortedFunc(maps.Values(total.budgets), func(a, b BudgetVerdict) int {
		return cmp.Or(b.gravity()-a.gravity(), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	if total.most == 0 {
		return p
	}
	p.Load = j.load
	has := func(outcome Outcome) bool {
		return slices.ContainsFunc(p.Workloads, func(v Verdict) bool { return v.Outcome == outcome })
	}
	switch {
	case !has(AtRisk) || j.mayKeepNodes:
	case j.shortfalls == j.scenarios:
		// The loss that leaves the most room is among those tried, so this holds for the rest too.
		p.Shortfall = j.shortfall
	case j.hopeless == j.scenarios && !has(Stranded) && j.complete:
		p.Shortfall = "some pods are left without a node, though it is open which"
	case j.hopeless == j.scenarios && !has(Stranded):
		p.Shortfall = "some pods are left without a node in every case that was tried, the mildest included"
	}
	j.addUnchecked(&p, pool)
	return p
}

func (j *judge) verdict(workload *owner, t *tally, pods int) Verdict {
	v := Verdict{Ref: workload.Ref, Pods: pods, LosesData: len(t.data) > 0, LosesVolume: slices.Contains(t.data, localVolume)}
	v.IsOnlyPod = len(workload.pods) == 1
	var reason string
	v.Outcome, v.Affected, reason = j.outcome(workload, t)
	v.Affected = min(cmp.Or(v.Affected, pods), pods)
	how, data := "", ""
	switch {
	case t.example.pod != nil:
		how = t.example.how()
	case t.worst.preemptor != nil:
		how = "may be preempted by " + t.worst.preemptor.owner.String()
	}
	if v.LosesData {
		data = "its " + words.All(slices.Sorted(slices.Values(t.data))) + " data is lost"
	}
	pending := ""
	if t.worst.unplaced > 0 && slices.ContainsFunc(workload.pods, func(p *pod) bool { return p.unschedulable }) {
		pending = "it has Pending pods already"
	}
	v.Reason = joinReasons(how, reason, pending, data)
	isOnlyDrained := t.example.pod != nil && t.example.cause <= nodeReplaced
	v.HasCaveat = v.Outcome == Moves && (!isOnlyDrained || t.worst.stalled > 0 || workload.Kind == kindJob)
	return v
}

// outcome also gives how many pods it is about, or 0 for all that are disturbed.
func (j *judge) outcome(workload *owner, t *tally) (outcome Outcome, pods int, reason string) {
	isDisturbed := t.anySure || j.complete && t.disturbedIn == j.scenarios
	worst := t.worst
	switch {
	case workload.Kind == kindPod && isDisturbed:
		return Lost, 0, "it has no controller"
	case workload.Kind == kindPod && t.example.pod != nil && t.example.nodeGoes:
		return AtRisk, 0, "it has no controller, and is lost if its node is among those that go"
	case workload.Kind == kindPod:
		return AtRisk, 0, "it has no controller, and would not return"
	case workload.Kind == kindDaemonSet && isDisturbed:
		return Stops, 0, "it leaves nodes that stay"
	case workload.Kind == kindDaemonSet:
		return AtRisk, 0, "it would then have no room on its node"
	case t.provenIn == j.scenarios && (j.complete || j.isBeyondChance(t)):
		return Stranded, t.fewestProven, joinReasons(worst.obstacle, t.wayOut)
	case worst.unplaced > 0:
		return AtRisk, worst.unplaced, joinReasons(j.condition(t)+worst.obstacle, t.wayOut)
	case t.unjudged != "":
		return AtRisk, 0, "where it may go depends on " + t.unjudged + ", which could not be checked"
	case worst.waiting > 0:
		return Waits, worst.waiting, j.waitReason(t)
	}
	return Moves, 0, moveNote(workload, t)
}

// isBeyondChance reports whether neither a workload's pods nor the nodes that it may use are in a lottery.
func (j *judge) isBeyondChance(t *tally) bool {
	if t.anyDrawn {
		return false
	}
	return !slices.ContainsFunc(j.lotteries, func(l lottery) bool {
		return slices.ContainsFunc(l.hosts, t.worst.stuck.anyVolume.maySuit)
	})
}

// condition says what an obstacle depends on.
func (j *judge) condition(t *tally) string {
	switch {
	case t.unjudged != "":
		return "with " + t.unjudged + " not checked, "
	case j.mayKeepNodes:
		return "if the autoscaler removes the nodes, "
	case t.failedIn == j.scenarios:
		return "probably "
	case len(j.lotteries) > 0:
		return "depending on which nodes go, "
	}
	return "depending on the order of scheduling, "
}

func (j *judge) waitReason(t *tally) string {
	pool := t.worst.grows
	if pool == nil {
		return "may need a node that an autoscaler adds"
	}
	verb := "fits"
	if t.waitedIn < j.scenarios || j.mayKeepNodes {
		verb = "may need"
	}
	return fmt.Sprintf("%s a new node of %s (%d of at most %d)", verb, pool.Name, pool.size, pool.Max)
}

func moveNote(workload *owner, t *tally) string {
	var notes []string
	if t.worst.stalled > 0 {
		notes = append(notes, "its topology spread may keep it Pending until the drained node is deleted")
	}
	if t.worst.usesSuccessor && t.example.cause == nodeReplaced && !t.example.drain().NewNodesFirst {
		notes = append(notes, "may be Pending until its node's replacement is ready")
	}
	switch workload.Kind {
	case kindJob:
		notes = append(notes, "its work starts again, and the Job may count that as a failure")
	case kindDeployment, kindReplicaSet, kindStatefulSet, "ReplicationController":
	default:
		notes = append(notes, "its "+workload.Kind+" controller is taken to make the pod again")
	}
	if len(notes) == 0 && t.example.how() != "" {
		return "should fit elsewhere"
	}
	return joinReasons(notes...)
}
