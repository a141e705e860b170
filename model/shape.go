package model

import (
	"hash/maphash"
	"slices"
	"sync"

	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
)

// byShape spares a query the kubelet's arithmetic for every pool: a fleet has few distinct shapes of node.
// A filter may ask it ten thousand times within a frame, so a lookup allocates nothing and hashes little.
type byShape[T any] struct {
	mu    sync.Mutex
	known map[uint64][]*shaped[T]
	count int
}

// shaped is a result, with all that the kubelet rules look at.
type shaped[T any] struct {
	platform *kubelet.Platform
	version  string
	settings settings.Values
	machine  kubelet.Machine
	result   T
}

var shapeSeed = maphash.MakeSeed()

// get returns a result that must not be changed.
func (b *byShape[T]) get(p *Pool, compute func(kubelet.Node) T) *shaped[T] {
	const mostShapes, prime = 8192, 1099511628211
	version := p.Version()
	values := p.Settings.Under(settings.KubeletPrefix)
	sum := maphash.String(shapeSeed, version)
	for _, figure := range [...]int64{p.Machine.CPUMillis, p.Machine.MemoryBytes, p.Machine.DiskBytes} {
		sum = sum*prime + uint64(figure)
	}
	for _, entry := range values {
		sum = sum*prime + maphash.String(shapeSeed, entry.Text)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	alike := b.known[sum]
	for _, known := range alike {
		isSameNode := known.platform == p.Schema.Kubelet && known.version == version && known.machine == p.Machine
		if isSameNode && slices.Equal(known.settings, values) {
			return known
		}
	}
	if b.known == nil || b.count >= mostShapes {
		b.known = map[uint64][]*shaped[T]{}
		b.count = 0
	}
	made := &shaped[T]{p.Schema.Kubelet, version, slices.Clone(values), p.Machine, compute(p.Node())}
	b.known[sum] = append(alike, made)
	b.count++
	return made
}

// allocationShortcut leads from a pool to its allocation without a search through its settings, which in a large
// fleet are never in the processor's cache. A copy of the pool with other settings or another machine ignores it.
type allocationShortcut struct {
	settings settings.Values
	to       *shaped[kubelet.Allocation]
}

func (p *Pool) hasShortcut() bool {
	from := p.shortcut.settings
	isSameSlice := len(from) > 0 && len(from) == len(p.Settings) && &from[0] == &p.Settings[0]
	return isSameSlice && p.shortcut.to.machine == p.Machine
}

// Prepare makes Allocation quicker. It is for a pool that is complete, and has not been handed out.
func (p *Pool) Prepare() {
	if len(p.Settings) > 0 && !p.hasShortcut() {
		p.shortcut = allocationShortcut{p.Settings, knownAllocations.get(p, kubelet.Node.Allocation)}
	}
}

func (p *Pool) computedAllocation() *kubelet.Allocation {
	if p.hasShortcut() {
		return &p.shortcut.to.result
	}
	return &knownAllocations.get(p, kubelet.Node.Allocation).result
}
