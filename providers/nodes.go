package providers

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// MachinePlanner is a provider with calls for single machines. Its schema has ActsOnMachines.
// Each method is given at least one node, and every node has an Instance with an ID.
type MachinePlanner interface {
	// PlanRepair returns the calls, in order. The nodes of a step that replaces them are drained first.
	PlanRepair(draft *plan.Draft, nodes []model.Node) []plan.Step
	// PlanRemoval returns the calls that remove nodes and lower the pool's size by as many.
	// A step that honours budgets drains its nodes by itself.
	PlanRemoval(draft *plan.Draft, nodes []model.Node) []plan.Step
}

// PlanNodes works out a write to some nodes of a pool. WhyNoKubernetes is "" if their cluster could be read.
func PlanNodes(
	planner Planner, pool *model.Pool, kind model.WriteKind, nodes []model.Node, whyNoKubernetes string,
) *plan.Plan {
	draft := plan.NewDraft(kind, pool, plan.Change{})
	draft.NodeNames = plan.NamesOf(nodes)
	switch {
	case len(nodes) == 0 && kind.IsOnlyKubernetes() && pool.Size() == settings.Counted(0):
		draft.Add(diagnostic.Note, "", "%s has no nodes", pool.Short())
	case len(nodes) == 0:
		// ACK reads an empty list as every node.
		draft.Refuse("", "no node of %s is named, so there is nothing to %s", pool.Short(), kind)
	case kind.IsOnlyKubernetes():
		planInKubernetes(draft, nodes)
	default:
		planOnMachines(planner, draft, nodes, whyNoKubernetes)
	}
	return draft.Finish()
}

func planInKubernetes(draft *plan.Draft, nodes []model.Node) {
	for _, node := range nodes {
		if node.Kube == nil {
			draft.Add(diagnostic.Warning, "", "%s has not joined the cluster, so there is nothing to %s", node.Name, draft.Kind)
		}
	}
	switch draft.Kind {
	case model.UncordonKind:
		addStep(draft, plan.UncordonStep, nodes, func(node model.Node) bool { return node.Kube.Cordoned })
	case model.CordonKind:
		addCordon(draft, nodes)
	default:
		addCordon(draft, nodes)
		addDrain(draft, nodes)
	}
}

// addStep adds a step for those of the nodes in Kubernetes that need it, if any do.
func addStep(draft *plan.Draft, step func([]string) plan.Step, nodes []model.Node, needsIt func(model.Node) bool) {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(node model.Node) bool { return node.Kube == nil || !needsIt(node) })
	if len(nodes) > 0 {
		draft.Steps = append(draft.Steps, step(plan.NamesOf(nodes)))
	}
}

func isSchedulable(node model.Node) bool { return !node.Kube.Cordoned }

func addCordon(draft *plan.Draft, nodes []model.Node) {
	addStep(draft, plan.CordonStep, nodes, isSchedulable)
}

// addDrain includes an empty node that is not cordoned yet, since a pod may start there first.
func addDrain(draft *plan.Draft, nodes []model.Node) {
	addStep(draft, plan.DrainStep, nodes, func(node model.Node) bool {
		return isSchedulable(node) || node.Kube.HasPodsToLeave()
	})
}

func planOnMachines(planner Planner, draft *plan.Draft, nodes []model.Node, whyNoKubernetes string) {
	pool := draft.Pool
	machines, hasCalls := planner.(MachinePlanner)
	if !hasCalls {
		draft.Refuse("", "%s has no call to %s one node; `pooldeck node drain` takes it out of service",
			pool.Schema.Title, draft.Kind)
		return
	}
	for _, node := range nodes {
		if node.Instance == nil || node.Instance.ID == "" {
			draft.Refuse("", "%s lists no machine for %s in %s; if it has just been removed, its node goes by itself",
				pool.Schema.Title, node.Name, pool.Short())
			return
		}
	}
	if draft.Kind == model.RepairKind {
		planRepair(draft, nodes, machines.PlanRepair(draft, nodes), whyNoKubernetes)
		return
	}
	calls := machines.PlanRemoval(draft, nodes)
	cloudDrains := !slices.ContainsFunc(calls, func(call plan.Step) bool { return call.Drain.Budgets != plan.BudgetsHonoured })
	if whyNoKubernetes != "" && !cloudDrains {
		draft.Refuse("", "a node is drained before it is removed, and that needs its cluster: %s", whyNoKubernetes)
		return
	}
	// Every drain comes before the first removal, so that one which is blocked leaves all the nodes there.
	addCordon(draft, nodes)
	addDrain(draft, nodes)
	draft.Steps = append(draft.Steps, calls...)
	draft.Shrinks(len(nodes))
	draft.Add(diagnostic.Note, "", "undo cannot bring a removed node back")
}

func planRepair(draft *plan.Draft, nodes []model.Node, calls []plan.Step, whyNoKubernetes string) {
	for _, call := range calls {
		if call.Effect != settings.Replaced {
			draft.Steps = append(draft.Steps, call)
			continue
		}
		isOther := func(node model.Node) bool { return !slices.Contains(call.Nodes, node.Name) }
		replaced := slices.DeleteFunc(slices.Clone(nodes), isOther)
		addCordon(draft, replaced)
		addDrain(draft, replaced)
		draft.Steps = append(draft.Steps, call)
		addStep(draft, plan.UncordonStep, replaced, isSchedulable)
		draft.AddDanger(plan.DangerReplace, "this replaces the machines")
		if whyNoKubernetes != "" {
			draft.AddDanger(plan.DangerNoDrain, "without the cluster nothing is drained, so the pods stop whatever their budgets")
		}
	}
}
