package plan

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
)

// Keys that only some clouds have.
const (
	keyZones        = "zones"
	keySizePerZone  = "sizePerZone"
	keyMaxPerZone   = "autoscaling.maxPerZone"
	keyAccelerators = "machine.accelerators"
)

// NodePools describes pools to package workload.
func NodePools(pools []*model.Pool) []workload.Pool {
	described := make([]workload.Pool, len(pools))
	for i, pool := range pools {
		described[i] = nodePool(pool)
	}
	return described
}

func nodePool(pool *model.Pool) workload.Pool {
	values, allocation := pool.Settings, pool.Allocation()
	described := workload.Pool{
		ID: pool.Place.Pool, Name: pool.Name, Size: max(pool.Size().N, pool.Nodes.N),
		Autoscaled: pool.Autoscaled() && pool.State != model.Stopping,
		Max:        values.Count(settings.KeyMax).N, MaxPerZone: values.Count(keyMaxPerZone).N,
		Labels: map[string]string{}, Zones: zonesOf(pool), Architecture: string(pool.Architecture()), Windows: pool.Machine.Windows,
		Allocatable: workload.Allocatable{
			CPU: figureOf(allocation.CPU), Memory: figureOf(allocation.Memory),
			Storage: figureOf(allocation.Storage), Pods: figureOf(allocation.Pods),
		},
		// Where accelerators are no setting, they come with the machine type.
		MayHaveDevices: pool.Schema.Row(keyAccelerators) == nil || values.Get(keyAccelerators).Set,
	}
	if types := pool.MachineTypes(); len(types) == 1 {
		described.MachineType = types[0]
	}
	for _, entry := range values.Under(settings.KeyLabels + ".") {
		described.Labels[strings.TrimPrefix(entry.Key, settings.KeyLabels+".")] = entry.Text
	}
	for _, entry := range values.Under(settings.KeyTaints + ".") {
		for _, taint := range settings.SplitTaints(entry.Text) {
			value, effect, _ := strings.Cut(taint, ":")
			key := strings.TrimPrefix(entry.Key, settings.KeyTaints+".")
			described.Taints = append(described.Taints, workload.Taint{Key: key, Value: value, Effect: effect})
		}
	}
	return described
}

// zonesOf is empty unless the cloud has a setting that lists zones. Elsewhere ZonesKey lists networks.
func zonesOf(pool *model.Pool) []string {
	key := keyZones
	if rules := pool.Schema.Machines; rules != nil && rules.NeedEveryZone {
		key = rules.ZonesKey
	}
	return strings.FieldsFunc(pool.Settings.Get(key).Text, func(r rune) bool { return r == ',' })
}

func figureOf(share kubelet.Share) workload.Figure {
	switch {
	case share.Known && share.Estimated:
		return workload.Figure{Basis: workload.Estimated, Amount: share.Allocatable}
	case share.Known:
		return workload.Figure{Basis: workload.Exact, Amount: share.Allocatable}
	case share.Capacity > 0:
		return workload.Figure{Basis: workload.Capacity, Amount: share.Capacity}
	}
	return workload.Figure{Basis: workload.Unknown}
}

// DisturbsPods reports whether the plan can take a pod off its node, or make its node unfit for it.
func (p *Plan) DisturbsPods() bool {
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
	change := workload.Change{Pool: p.Pool.Place.Pool}
	if p.Kind == model.DeleteKind {
		change.Removal = p.drainOf(p.Steps[len(p.Steps)-1])
		return change
	}
	after := nodePool(p.after())
	change.After = &after
	change.NewMachine = p.Changes(settings.KeyMachineType)
	change.Allocatable = p.allocatableAfter(true)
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
			change.AllocatableInPlace = p.allocatableAfter(false)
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
	drain := workload.Drain{Limit: step.Drain.Limit, AtOnce: step.Drain.AtOnce, NewNodesFirst: step.Drain.NewNodesFirst}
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

// sizesAfter is by zone where the cloud sizes each zone by itself.
func (p *Plan) sizesAfter(nodes []*workload.Node) []workload.Size {
	after := p.after()
	have := map[string]int{}
	for _, node := range nodes {
		have[node.Zone()]++
	}
	zones, zonesBefore := zonesOf(after), zonesOf(p.Pool)
	if len(zones) == 0 {
		return p.wholeSize(len(nodes))
	}
	for zone := range have {
		if !slices.Contains(zonesBefore, zone) {
			return p.wholeSize(len(nodes))
		}
	}
	var sizes []workload.Size
	for _, zone := range zonesBefore {
		if !slices.Contains(zones, zone) {
			sizes = append(sizes, workload.Size{Zone: zone})
		}
	}
	each, most := after.Settings.Count(keySizePerZone), after.Settings.Count(keyMaxPerZone)
	setsSize := each.Known && p.Changes(keySizePerZone, settings.KeySize) && !(after.Autoscaled() && p.changesZones())
	if !setsSize && !most.Known && !p.changesZones() {
		return p.wholeSize(len(nodes))
	}
	for _, zone := range zones {
		size := have[zone]
		switch {
		case setsSize, each.Known && !after.Autoscaled() && !slices.Contains(zonesBefore, zone):
			size = each.N
		case most.Known:
			size = min(size, most.N)
		}
		sizes = append(sizes, workload.Size{Zone: zone, Nodes: size})
	}
	return sizes
}

func (p *Plan) wholeSize(have int) []workload.Size {
	after := p.after()
	if !after.Autoscaled() {
		size := cmp.Or(p.SizeAfter, after.Size())
		if !size.Known {
			return nil
		}
		return []workload.Size{{Nodes: size.N}}
	}
	// The count of Kubernetes is fresher than the cloud's, and some clouds give none.
	size := max(have, p.SizeAfter.N)
	if most := after.Settings.Count(settings.KeyMax); most.Known {
		size = min(size, most.N)
	}
	return []workload.Size{{Nodes: size}}
}

// allocatableAfter is for new nodes, or else for present ones, which keep their machines.
func (p *Plan) allocatableAfter(isNew bool) workload.Allocatable {
	if p.Kind != model.EditKind {
		return workload.Allocatable{}
	}
	newMachine := isNew && p.Changes(settings.KeyMachineType)
	all := workload.Allocatable{
		CPU:     figureAfter(p.Before.CPU, p.After.CPU, isNew, newMachine),
		Memory:  figureAfter(p.Before.Memory, p.After.Memory, isNew, newMachine),
		Storage: figureAfter(p.Before.Storage, p.After.Storage, isNew, isNew && p.Changes(settings.KeyDiskSize)),
	}
	if pods := p.After.Pods; pods.Known && pods.Allocatable != p.Before.Pods.Allocatable {
		all.Pods = workload.Figure{Basis: workload.Exact, Amount: pods.Allocatable}
	}
	return all
}

// figureAfter leans on the real nodes as far as it can, since our own figures are often estimates.
func figureAfter(before, after kubelet.Share, isNew, newHardware bool) workload.Figure {
	reserved := func(share kubelet.Share) int64 { return share.Kube + share.System + share.Eviction + share.HugePages }
	switch {
	case newHardware && after.Capacity == 0, isNew && after.Capacity != before.Capacity:
		return figureOf(after)
	case reserved(after) == reserved(before):
		return workload.Figure{Basis: workload.Unchanged}
	}
	return workload.Figure{Basis: workload.Reserved, Amount: reserved(after), ReservedBefore: reserved(before)}
}
