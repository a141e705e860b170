package workload

import (
	"math/rand/v2"
	"slices"
)

// Predict says what each change does to the pods. All are judged together, so none counts on room that another takes
// away or may add. Pools are all those of the cluster as they are now, and poolLabel is the node label that holds a pool's ID.
// The same input gives the same answer.
func Predict(cluster *Cluster, poolLabel string, pools []Pool, changes []Change) []Prediction {
	j := newJudge(newWorld(cluster, poolLabel, pools, changes))
	j.run()
	predictions := make([]Prediction, len(changes))
	for _, pool := range j.pools {
		for i := range changes {
			if pool.change == &changes[i] {
				predictions[i] = j.prediction(pool)
			}
		}
	}
	return predictions
}

// judge plays scenarios. A scenario is one answer to all that the provider and the kubelets leave open.
type judge struct {
	*world
	random    *rand.Rand
	changed   []*poolState
	known     map[*host]bool
	lotteries []lottery
	// promised are nodes that a change which only grows its pool adds.
	promised []*host

	// scenarios counts those played, and complete is set when they are all that there are.
	scenarios int
	complete  bool
	tallies   map[*owner]*tally
	totals    map[*poolState]*poolTally
	// shortfalls counts the scenarios that have one.
	shortfalls int
	shortfall  string
	load       Load
}

func newJudge(w *world) *judge {
	j := &judge{
		world: w, random: rand.New(rand.NewPCG(1, 2)), known: map[*host]bool{},
		tallies: map[*owner]*tally{}, totals: map[*poolState]*poolTally{},
	}
	for _, pool := range w.pools {
		if pool.change == nil {
			continue
		}
		j.changed = append(j.changed, pool)
		j.totals[pool] = &poolTally{fewest: -1, budgets: map[*budget]BudgetVerdict{}, stale: map[*budget]bool{}}
		known, lotteries := pool.removals()
		j.lotteries = append(j.lotteries, lotteries...)
		for _, h := range known {
			j.known[h] = true
		}
		onlyGrows := len(known)+len(lotteries) == 0 && !pool.change.Replace && !pool.change.RestartsKubelet
		if onlyGrows {
			j.promised = append(j.promised, pool.added...)
			pool.added = nil
		}
	}
	return j
}

// The work is bounded by how many pods are placed in all. A small change gets many scenarios and trials for that.
const (
	placementBudget                = 40_000
	fewestScenarios, mostScenarios = 2, 256
	fewestTrials, mostTrials       = 4, 512
	// tieScenarios is how many orders of equally old pods are tried.
	tieScenarios = 64
)

func (j *judge) run() {
	before := j.mark()
	sample, isTied := j.disturb(choose(j.lotteries, busyness))
	j.undo(before)
	// Taking a node away costs about as much as placing a pod.
	cost := len(sample) + len(j.unscheduled) + len(j.known) + 1
	for _, l := range j.lotteries {
		cost += l.takes
	}
	most := min(max(placementBudget/fewestTrials/cost, fewestScenarios), mostScenarios)
	choices := allChoices(j.lotteries, most)
	j.complete = choices != nil
	var untried []exposure
	if !j.complete {
		choices, untried = someChoices(j.lotteries, most, j.random)
	}
	if isTied {
		choices = slices.Repeat(choices, max(min(tieScenarios, most)/len(choices), 1))
		j.complete = j.complete && len(choices) >= tieScenarios/2
	}
	trials := min(max(placementBudget/cost/len(choices), fewestTrials), mostTrials)
	for _, chosen := range choices {
		j.playScenario(chosen, trials)
	}
	if len(untried) > 0 {
		j.probe(choices[0], untried)
	}
}

// disturb carries the changes out up to the point where the pods that left need a node.
func (j *judge) disturb(chosen choice) (all []disturbance, isTied bool) {
	drawn := map[*host]bool{}
	for _, h := range chosen {
		drawn[h] = true
	}
	for _, pool := range j.changed {
		for _, h := range pool.hosts {
			found, tied := j.disturbHost(h, drawn[h])
			all = append(all, found...)
			isTied = isTied || tied
		}
		for _, h := range pool.added {
			j.arrive(h)
		}
	}
	return all, isTied
}

func (j *judge) disturbHost(h *host, isDrawn bool) (found []disturbance, isTied bool) {
	change := h.pool.change
	isRemoved := isDrawn || j.known[h]
	found = disturbInPlace(h)
	for _, d := range found {
		j.evict(d.pod, h)
	}
	if !isRemoved && !change.Replace {
		if change.RestartsKubelet {
			var failed []disturbance
			failed, isTied = readmit(h, j.random)
			for _, d := range failed {
				j.evict(d.pod, h)
			}
			found = append(found, failed...)
		}
		return found, isTied
	}
	why := nodeReplaced
	if isRemoved {
		why = nodeRemoved
	}
	found = slices.DeleteFunc(found, func(d disturbance) bool { return d.pod.boundToNode() })
	for i := range found {
		found[i].nodeGoes = true
	}
	for _, p := range h.pods {
		if !p.boundToNode() && (!p.terminating || p.returns()) {
			found = append(found, disturbance{pod: p, host: h, cause: why, nodeGoes: true, drawn: isDrawn && !change.Replace})
		}
	}
	j.leave(h)
	if !isRemoved {
		j.arrive(h.pool.successors[h])
	}
	return found, false
}

// movers are the pods that will look for a node: the replacements, and those that are looking already.
func (j *judge) movers(disturbed []disturbance) (movers, leaving []*pod) {
	for _, d := range disturbed {
		leaving = append(leaving, d.pod)
		if d.pod.returns() {
			movers = append(movers, d.pod)
		}
	}
	for _, p := range j.unscheduled {
		if !p.boundToNode() && !p.terminating && p.spec.unjudged == "" {
			movers = append(movers, p)
			leaving = append(leaving, p)
		}
	}
	return movers, leaving
}

func (j *judge) playScenario(chosen choice, trials int) {
	defer j.undo(j.mark())
	disturbed, _ := j.disturb(chosen)
	var movers, leaving []*pod
	if len(disturbed) > 0 {
		movers, leaving = j.movers(disturbed)
	}
	r := j.newRound(j.random, movers)
	r.play(trials)
	r.prove(leaving, j.promised)
	if shortfall := r.shortfall(j.promised); shortfall != "" {
		j.shortfalls++
		j.shortfall = shortfall
	}
	if r.load.CPU+r.load.Memory >= j.load.CPU+j.load.Memory {
		j.load = r.load
	}
	r.findStalls(disturbed)
	j.scenarios++
	j.countPods(disturbed)
	j.tallyUp(disturbed, r, r.waysOut)
	j.tallyBudgets(disturbed, r)
}

// probe tries the worst case of each workload that got no scenario of its own, on top of the busiest one.
func (j *judge) probe(busiest choice, untried []exposure) {
	defer j.undo(j.mark())
	disturbed, _ := j.disturb(busiest)
	movers, _ := j.movers(disturbed)
	j.newTrial(j.random, true).settle(movers)
	for _, exposed := range untried {
		before := j.mark()
		var own []disturbance
		var again []*pod
		for _, h := range exposed.hosts {
			for _, p := range h.origin.pods {
				if p.owner == exposed.owner && !p.terminating {
					own = append(own, disturbance{pod: p, host: h, cause: nodeRemoved, nodeGoes: true, drawn: true})
				}
			}
			if !h.present {
				continue
			}
			for _, p := range slices.Clone(h.pods) {
				if p.owner == exposed.owner && p.returns() {
					j.evict(p, h)
					again = append(again, p)
				}
			}
			j.do(move{nil, h, -1}) // its other pods stay out of the way
		}
		r := j.newRound(j.random, again)
		r.skipsLoad = true
		r.play(1)
		j.tallyUp(own, r, func() map[*owner]string { return nil })
		j.tallyBudgets(own, r)
		j.undo(before)
	}
}
