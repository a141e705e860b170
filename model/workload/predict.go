package workload

import (
	"math/rand/v2"
	"slices"
)

// Predict says what each change does to the pods. All are judged together, so none counts on room that another takes
// away or may add. Pools are all those of the cluster as they are now, and poolLabel is the node label that holds a pool's ID.
// Its random choices are seeded.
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
	// mayKeepNodes is set when a lottery is an autoscaler's, which may take no node at all.
	mayKeepNodes bool

	// scenarios counts those played, and complete is set when they are all that there are.
	scenarios int
	complete  bool
	tallies   map[*owner]*tally
	totals    map[*poolState]*poolTally
	// shortfalls counts the scenarios that have one, and hopeless those that have one or strand a pod.
	shortfalls, hopeless int
	shortfall            string
	load                 Load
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
		j.mayKeepNodes = j.mayKeepNodes || len(lotteries) > 0 && pool.change.Removal.MayKeepNodes
		for _, h := range known {
			j.known[h] = true
		}
		onlyGrows := len(known)+len(lotteries) == 0 && !pool.change.Replace && !pool.change.RestartsKubelet
		if onlyGrows && !pool.change.GrowsFirst {
			j.promised = append(j.promised, pool.added...)
			pool.added = nil
		}
	}
	return j
}

// Scenarios and trials are bounded by how many pods they place in all, so a small change gets many of both.
const (
	placementBudget                = 10_000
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
	most := min(max(placementBudget/cost, fewestScenarios), mostScenarios)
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
	j.complete = j.complete && !j.mayKeepNodes
	trials := min(max(placementBudget/cost/len(choices), fewestTrials), mostTrials)
	for _, chosen := range choices {
		j.playScenario(chosen, trials)
	}
	if len(untried) > 0 {
		j.probe(choices[0], untried)
	}
}
