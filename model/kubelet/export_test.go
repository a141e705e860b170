package kubelet

import (
	"maps"
	"slices"
)

// EveryKey lists the fields, and some entries of each eviction map.
func EveryKey() []string {
	keys := slices.Collect(maps.Keys(fields))
	for _, name := range signalMaps {
		keys = append(keys, name+"."+MemorySignal, name+"."+NodefsInodesSignal, name+"."+ImagefsSignal)
	}
	return keys
}

func (p *Platform) OffersField(key string) bool { return p.offersField(key) }

func (n Node) Capacity(r *Resource) Amount {
	c := n.config()
	return c.capacity(r)
}
