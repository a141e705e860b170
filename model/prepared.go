package model

import (
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
)

// prepared holds what sorts and snapshots ask of every pool. It spares them a search through the settings,
// which in a large fleet are never in the processor's cache. A copy of the pool with other settings ignores it.
type prepared struct {
	from       settings.Values
	size       settings.Count
	allocation *shaped[kubelet.Allocation]
}

func (p *Pool) isPrepared() bool {
	from := p.prepared.from
	return len(from) > 0 && len(from) == len(p.Settings) && &from[0] == &p.Settings[0]
}

func (p *Pool) hasPreparedAllocation() bool {
	return p.isPrepared() && p.prepared.allocation.machine == p.Machine
}

// Prepare makes Size and Allocation quicker. It is for a pool that is complete, and has not been handed out.
func (p *Pool) Prepare() {
	if len(p.Settings) > 0 && !p.hasPreparedAllocation() {
		p.prepared = prepared{p.Settings, p.Size(), knownAllocations.get(p, kubelet.Node.Allocation)}
	}
}

// Size is the target number of nodes in the whole pool.
func (p *Pool) Size() settings.Count {
	if p.isPrepared() {
		return p.prepared.size
	}
	return p.Settings.Count(settings.KeySize)
}

func (p *Pool) computedAllocation() *kubelet.Allocation {
	if p.hasPreparedAllocation() {
		return &p.prepared.allocation.result
	}
	return &knownAllocations.get(p, kubelet.Node.Allocation).result
}
