package problems

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/problem"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/ui/detail"
	"pooldeck/ui/origins"
	"pooldeck/ui/screen"
)

// survey is the problems of one snapshot.
type survey struct {
	items []item
	// matching counts the pools that the filter matches, and undecided those that it can neither take nor leave.
	matching, undecided int
	// nodesUnread counts the matching pools of which neither the cloud nor Kubernetes has counted the ready nodes.
	nodesUnread int
}

// item is a pool with problems, and what to do about the worst.
type item struct {
	problem.Case
	// active is the pool's operation in flight. Its ID is empty if there is none.
	active model.Operation
	next   nextAction
}

// nextAction is what the fix key does.
type nextAction struct {
	advice   string
	requests []tea.Msg
	// writes is set when it leads to a change, which a read-only pool refuses.
	writes bool
}

func newSurvey(fleet *model.Fleet, match query.Query, seen problem.Sightings, now time.Time) survey {
	var found survey
	clusters := map[model.ClusterKey][]*model.Pool{}
	for _, pool := range fleet.Pools {
		clusters[pool.ClusterKey()] = append(clusters[pool.ClusterKey()], pool)
		switch match.Judge(pool) {
		case query.Unknown:
			found.undecided++
		case query.Yes:
			found.matching++
			if !pool.Ready().Known {
				found.nodesUnread++
			}
		}
	}
	for _, each := range problem.Cases(fleet, match.Matches, seen, now) {
		next := nextFor(each, clusters[each.Pool.ClusterKey()])
		found.items = append(found.items, item{Case: each, active: fleet.Active[each.Pool.Key], next: next})
	}
	return found
}

// operations are those that the problems are about.
func (s survey) operations() []model.Operation {
	var operations []model.Operation
	for _, each := range s.items {
		if each.Pool.Unfinished != nil {
			operations = append(operations, *each.Pool.Unfinished)
		}
		if each.active.ID != "" {
			operations = append(operations, each.active)
		}
	}
	return operations
}

// explained says what a stalled or stopped rollout was changing, and who cancelled it.
func (i item) explained(finder *origins.Finder) item {
	i.Problems = slices.Clone(i.Problems)
	for n, each := range i.Problems {
		switch each.Kind {
		case problem.Unfinished:
			stopped := finder.Explain(*i.Pool.Unfinished)
			i.Problems[n] = problem.OfStopped(stopped.Operation, stopped.What(), stopped.Outcome())
		case problem.Stalled:
			what := finder.Explain(i.active).What()
			if i.active.Total > 0 {
				what += fmt.Sprintf(", at %d of %s", i.active.Done, words.Plural(i.active.Total, "node"))
			}
			i.Problems[n].Cause += " (" + what + ")"
		}
	}
	return i
}

func nextFor(each problem.Case, cluster []*model.Pool) nextAction {
	pool := each.Pool
	show := screen.ShowPoolMsg{Pool: pool}
	remedy, hasRemedy := remedyFor(each, cluster)
	hasNodeTrouble := each.Has(problem.FailedNodes) || each.Has(problem.NotReady)
	switch worst := each.Worst().Kind; {
	case each.Has(problem.Stale): // nothing else that is known of it can be relied on
		return nextAction{"read " + pool.Source().String() + " again", []tea.Msg{screen.RefreshMsg{Source: pool.Source()}}, false}
	case hasRemedy:
		return remedy
	case worst == problem.Stalled:
		return nextAction{"steer the rollout", []tea.Msg{screen.DoMsg{Action: keymap.Steer}}, true}
	case worst == problem.Unfinished:
		resume := screen.ConfirmMsg{
			Title:  "Resume the rollout of " + pool.Short(),
			Intent: plan.SteerIntent{Pool: pool, Verb: model.Resume},
		}
		return nextAction{"resume the rollout", []tea.Msg{resume}, true}
	case worst == problem.Pressure:
		return nextAction{"see its eviction and reservations", []tea.Msg{show, detail.ShowKubeletMsg{}}, false}
	case hasNodeTrouble, worst == problem.Cordoned:
		return nextAction{"see its nodes, worst first", []tea.Msg{show, detail.ShowNodesMsg{}}, false}
	}
	return nextAction{"see what led to it", []tea.Msg{show, detail.ShowTimelineMsg{}}, false}
}

// remedyFor opens the form with the edit that the pool's cloud proposes, if it proposes one.
func remedyFor(each problem.Case, cluster []*model.Pool) (nextAction, bool) {
	pool := each.Pool
	isBroken := each.Has(problem.Error) || each.Has(problem.Degraded)
	if !isBroken || pool.Schema.Remedy == nil {
		return nextAction{}, false
	}
	siblings := slices.DeleteFunc(slices.Clone(cluster), func(other *model.Pool) bool { return other == pool })
	remedy := pool.Schema.Remedy(pool, siblings)
	edits := audit.Item{Finding: diagnostic.Finding{Fix: remedy.Fix}, Pool: pool}.Edits()
	return nextAction{remedy.Advice, []tea.Msg{screen.EditMsg{Pool: pool, Edits: edits}}, true}, len(edits) > 0
}
