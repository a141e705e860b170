package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
)

// sizesAfter is by zone where the cloud sizes each zone by itself.
func (p *Plan) sizesAfter(nodes []*workload.Node) []workload.Size {
	after := p.after()
	have := map[string]int{}
	for _, node := range nodes {
		have[node.Zone()]++
	}
	seen := slices.Sorted(maps.Keys(have))
	zones, zonesBefore := zonesOf(after), zonesOf(p.Pool)
	if len(zonesBefore) == 0 {
		zonesBefore = seen
	}
	if len(zones) == 0 {
		zones = zonesBefore
	}
	each, most := after.Settings.Count(keySizePerZone), after.Settings.Count(keyMaxPerZone)
	setsSize := each.Known && (p.Changes(keySizePerZone) || p.Changes(settings.KeySize) && !p.changesZones())
	zonesAgree := !slices.ContainsFunc(seen, func(zone string) bool { return zone == "" || !slices.Contains(zonesBefore, zone) })
	if !zonesAgree || !setsSize && !most.Known && !p.changesZones() {
		return p.wholeSize(len(nodes))
	}
	var sizes []workload.Size
	for _, zone := range zonesBefore {
		if !slices.Contains(zones, zone) {
			sizes = append(sizes, workload.Size{Zone: zone})
		}
	}
	for _, zone := range zones {
		size := have[zone]
		switch {
		case !slices.Contains(zonesBefore, zone):
			size = each.N
		case setsSize:
			// A machine that the cloud has and Kubernetes does not show is no node that this adds.
			added := max(each.N-p.Pool.Settings.Count(keySizePerZone).N, 0)
			size = min(each.N, size+added)
		}
		if most.Known {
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

// unseenNodes says what is left open when the cloud picks the nodes that go among more than Kubernetes shows, or is "".
func (p *Plan) unseenNodes(shown int) string {
	size, after := p.Pool.Size(), p.SizeAfter
	picksSome := p.Kind == model.EditKind && size.Known && after.Known && 0 < after.N && after.N < size.N
	if !picksSome || shown >= size.N {
		return ""
	}
	return fmt.Sprintf("the cloud counts %d nodes and Kubernetes shows %d; the missing ones were taken to go first, "+
		"so more pods may lose their node", size.N, shown)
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
