package workload

import (
	"cmp"
	"slices"
)

// tally is what all the scenarios did to one workload.
type tally struct {
	// worst has the highest figures of any scenario, and wayOut is for the scenario with the most unplaced pods.
	worst  fate
	wayOut string
	// pods is the most that leave each pool.
	pods map[*poolState]int
	// example is one of its disturbances, in place if any is. It has no pod for a workload that is only preempted.
	example disturbance
	// disturbedIn, provenIn, failedIn and waitedIn count scenarios. The last two need every trial to agree.
	disturbedIn, provenIn, failedIn, waitedIn int
	// anySure and anyDrawn say whether it has disturbances that are certain, and ones that are a matter of chance.
	anySure, anyDrawn bool
	fewestProven      int
	unjudged          string
	// data names the kinds of volume that are lost.
	data      []string
	hasClaims bool
}

// poolTally is what all the scenarios did on one pool.
type poolTally struct {
	fewest, most int
	budgets      map[*budget]BudgetVerdict
	stale        map[*budget]bool
}

const localVolume = "local volume"

func (j *judge) tallyOf(workload *owner) *tally {
	if j.tallies[workload] == nil {
		j.tallies[workload] = &tally{pods: map[*poolState]int{}}
	}
	return j.tallies[workload]
}

func (j *judge) countPods(disturbed []disturbance) {
	pods, sure := map[*poolState]int{}, map[*poolState]int{}
	for _, d := range disturbed {
		pool := d.host.pool
		pods[pool]++
		if !d.drawn || !pool.change.Removal.MayKeepNodes {
			sure[pool]++
		}
	}
	for pool, total := range j.totals {
		total.most = max(total.most, pods[pool])
		if total.fewest < 0 || sure[pool] < total.fewest {
			total.fewest = sure[pool]
		}
	}
}

// tallyUp adds one scenario. WaysOut costs a trial, so it is called only when its answer is needed.
func (j *judge) tallyUp(disturbed []disturbance, r *round, waysOut func() map[*owner]string) {
	type ownerInPool struct {
		owner *owner
		pool  *poolState
	}
	pods, isDisturbed := map[ownerInPool]int{}, map[*owner]bool{}
	for _, d := range disturbed {
		t, key := j.tallyOf(d.pod.owner), ownerInPool{d.pod.owner, d.host.pool}
		pods[key]++
		t.pods[key.pool] = max(t.pods[key.pool], pods[key])
		if !isDisturbed[key.owner] {
			isDisturbed[key.owner] = true
			t.disturbedIn++
		}
		j.tallyPod(t, d)
	}
	var worse []*owner
	for workload, f := range r.fates {
		if !isDisturbed[workload] && f.preempted == 0 {
			continue // it was Pending before, and the change does not touch it
		}
		t := j.tallyOf(workload)
		if !isDisturbed[workload] {
			pool := j.poolThatDisplaces(f.preemptor)
			t.pods[pool] = max(t.pods[pool], f.preempted)
			t.loses(workload.pods[0].spec.scratch)
			t.unjudged = cmp.Or(t.unjudged, j.unjudged(workload.pods[0]))
		}
		if f.unplaced > t.worst.unplaced {
			worse = append(worse, workload)
		}
		t.add(f, r.trials)
	}
	if len(worse) == 0 {
		return
	}
	ways := waysOut()
	for _, workload := range worse {
		j.tallies[workload].wayOut = ways[workload]
	}
}

// poolThatDisplaces is the changed pool whose plan answers for a preemption.
func (j *judge) poolThatDisplaces(preemptor *pod) *poolState {
	if h := j.hostOf[preemptor.node]; h != nil && h.pool != nil && h.pool.change != nil {
		return h.pool
	}
	return slices.MaxFunc(j.changed, func(a, b *poolState) int { return j.totals[a].most - j.totals[b].most })
}

func (j *judge) tallyPod(t *tally, d disturbance) {
	if t.example.pod == nil || d.cause > t.example.cause {
		t.example = d
	}
	t.anySure = t.anySure || !d.drawn
	t.anyDrawn = t.anyDrawn || d.drawn
	t.unjudged = cmp.Or(t.unjudged, j.unjudged(d.pod))
	t.hasClaims = t.hasClaims || len(d.pod.claims) > 0
	t.loses(d.pod.spec.scratch)
	if !d.nodeGoes {
		return
	}
	if d.pod.spec.writesHostPath {
		t.loses("hostPath")
	}
	volumes, _ := j.volumesOf(d.pod)
	isLocal := slices.ContainsFunc(volumes, func(v *volume) bool { return v.local })
	switch {
	case !isLocal, d.drain().LeavesNodes:
	case d.cause != nodeRemoved && d.host.pool.change.Replacement.ReusesMachines:
		t.loses("system disk") // a volume does not show which of the machine's disks it is on
	default:
		t.loses(localVolume)
	}
}

func (t *tally) loses(kind string) {
	if kind != "" && !slices.Contains(t.data, kind) {
		t.data = append(t.data, kind)
	}
}

func (t *tally) add(f *fate, trials int) {
	worst := &t.worst
	if f.unplaced > worst.unplaced {
		worst.unplaced, worst.stuck, worst.obstacle = f.unplaced, f.stuck, f.obstacle
	}
	worst.waiting = max(worst.waiting, f.waiting)
	worst.stalled = max(worst.stalled, f.stalled)
	worst.preempted = max(worst.preempted, f.preempted)
	worst.grows = cmp.Or(worst.grows, f.grows)
	worst.preemptor = cmp.Or(worst.preemptor, f.preemptor)
	worst.usesSuccessor = worst.usesSuccessor || f.usesSuccessor
	if f.proven > 0 && (t.provenIn == 0 || f.proven < t.fewestProven) {
		t.fewestProven = f.proven
	}
	if f.proven > 0 {
		t.provenIn++
	}
	if f.failures == trials {
		t.failedIn++
	}
	if f.waits == trials {
		t.waitedIn++
	}
}
