package plan

import (
	"cmp"
	"slices"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
)

// DisturbsPods reports whether the plan can take a pod off its node, or make its node unfit for it.
func (p *Plan) DisturbsPods() bool {
	if p.Kind.IsOnNodes() || p.MovesPool() {
		return slices.ContainsFunc(p.Steps, Step.takesPodsOff) || p.MovesPool() && len(p.Steps) > 0
	}
	if p.Kind != model.EditKind && p.Kind != model.DeleteKind && p.Kind != model.SteerKind {
		return false
	}
	return slices.ContainsFunc(p.Steps, func(step Step) bool {
		return step.Effect >= settings.KubeletRestart || p.mayRemoveNodes(step) ||
			p.reachesNodesInPlace(step, settings.KeyLabels) || p.reachesNodesInPlace(step, settings.KeyTaints)
	})
}

func (p *Plan) after() *model.Pool { return cmp.Or(p.PoolAfter, p.Pool) }

func (p *Plan) changesZones() bool { return !slices.Equal(zonesOf(p.Pool), zonesOf(p.after())) }

// resizes reports whether a step sets the number of nodes. One call may do that and replace them too.
func (p *Plan) resizes(step Step) bool {
	isSizing := func(diff settings.Diff) bool {
		return slices.Contains([]string{settings.KeySize, settings.KeyMax, settings.KeyMin, keyZones}, diff.Key)
	}
	return step.Effect == settings.Resized || step.Effect == settings.Replaced && slices.ContainsFunc(step.Diff, isSizing)
}

func (p *Plan) mayRemoveNodes(step Step) bool {
	if !p.resizes(step) {
		return false
	}
	size, after := p.Pool.Size(), p.SizeAfter
	onlyGrows := p.Kind == model.EditKind && size.Known && after.Known && after.N >= max(size.N, p.Pool.Nodes.N) &&
		len(p.Pool.Uneven) == 0 && !p.changesZones()
	return !onlyGrows
}

// reachesNodesInPlace reports whether a step gives running nodes the pool's labels, or its taints.
// A call sends all of those that it carries, whichever of them changed.
func (p *Plan) reachesNodesInPlace(step Step, group string) bool {
	row := p.Pool.Schema.Row(group + ".key")
	if step.Effect != settings.InPlace || row == nil {
		return false
	}
	return slices.ContainsFunc(step.Diff, func(diff settings.Diff) bool {
		changed := p.Pool.Schema.Row(diff.Key)
		return changed != nil && changed.Call == row.Call
	})
}

// podChange says what the plan does to the pool's nodes, which are as Kubernetes shows them.
func (p *Plan) podChange(nodes []*workload.Node) workload.Change {
	if p.Kind.IsOnNodes() || p.MovesPool() {
		return p.nodesChange(nodes)
	}
	change := workload.Change{Pool: p.Pool.Place.Pool}
	if p.Kind == model.DeleteKind {
		change.Removal = p.drainOf(p.Steps[len(p.Steps)-1])
		return change
	}
	after := nodePool(p.after())
	change.After = &after
	change.NewMachine = p.Changes(settings.KeyMachineType)
	change.Allocatable = p.allocatableAfter(true)
	change.AllocatableInPlace = p.allocatableAfter(false)
	for _, step := range p.Steps {
		switch {
		case !p.resizes(step):
		case p.Kind == model.SteerKind:
			// The end of a blue-green upgrade deletes the old nodes, which it has cordoned.
			change.Remove = cordonedNames(nodes)
			change.Removal = p.drainOf(step)
		default:
			change.Sizes = p.sizesAfter(nodes)
			change.Removal = p.drainOf(step)
		}
		if step.Effect == settings.Replaced {
			change.Replace = true
			change.Replacement = p.drainOf(step)
		}
		if step.Effect == settings.KubeletRestart {
			change.RestartsKubelet = true
		}
		change.RelabelsNodes = change.RelabelsNodes || p.reachesNodesInPlace(step, settings.KeyLabels)
		change.RetaintsNodes = change.RetaintsNodes || p.reachesNodesInPlace(step, settings.KeyTaints)
	}
	return change
}

func cordonedNames(nodes []*workload.Node) []string {
	var names []string
	for _, node := range nodes {
		if node.Cordoned {
			names = append(names, node.Name)
		}
	}
	return names
}

func (p *Plan) drainOf(step Step) workload.Drain {
	drain := workload.Drain{
		Limit: step.Drain.Limit, AtOnce: step.Drain.AtOnce, NewNodesFirst: step.Drain.NewNodesFirst,
		MayKeepNodes: step.Drain.MayKeepNodes, ReusesMachines: step.Drain.ReusesMachines,
	}
	occasion := "for this change"
	if p.Kind == model.DeleteKind {
		occasion = "on a delete"
	}
	switch step.Drain.Budgets {
	case BudgetsIgnored:
		drain.IgnoresBudgets = p.Pool.Schema.Title + " ignores budgets " + occasion
	case BudgetsUnknown:
		drain.IgnoresBudgets = p.Pool.Schema.Title + " does not say that it honours budgets " + occasion
	case BudgetsHonoured:
	}
	return drain
}
