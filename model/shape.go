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
		if isSameNode && known.settings.Equal(values) {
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
