package model

import (
	"math"

	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
)

// prepared holds what sorts and snapshots ask of every pool. It spares them a search through the settings,
// which in a large fleet are never in the processor's cache. A copy of the pool with other settings ignores it.
type prepared struct {
	// first and count identify the slice of settings.
	first **settings.Entry
	count int32
	// size is negative when it is unknown.
	size       int32
	allocation *shaped[kubelet.Allocation]
}

func (p *Pool) isPrepared() bool {
	return p.prepared.count > 0 && int(p.prepared.count) == len(p.Settings) && p.prepared.first == &p.Settings[0]
}

func (p *Pool) hasPreparedAllocation() bool {
	return p.isPrepared() && p.prepared.allocation.machine == p.Machine
}

// Prepare makes Size and Allocation quicker. It is for a pool that is complete, and has not been handed out.
func (p *Pool) Prepare() {
	if len(p.Settings) == 0 || p.hasPreparedAllocation() {
		return
	}
	made := prepared{&p.Settings[0], int32(len(p.Settings)), -1, knownAllocations.get(p, kubelet.Node.Allocation)}
	if size := p.Size(); size.Known && size.N <= math.MaxInt32 {
		made.size = int32(size.N)
	}
	p.prepared = made
}

// Size is the target number of nodes in the whole pool.
func (p *Pool) Size() settings.Count {
	if p.isPrepared() && p.prepared.size >= 0 {
		return settings.Counted(int(p.prepared.size))
	}
	return p.Settings.Count(settings.KeySize)
}

func (p *Pool) computedAllocation() *kubelet.Allocation {
	if p.hasPreparedAllocation() {
		return &p.prepared.allocation.result
	}
	return &knownAllocations.get(p, kubelet.Node.Allocation).result
}
