package poll

import (
	"slices"

	"pooldeck/model"
)

// clusterEntries are neighbouring entries of one cluster. Most clusters have nothing going on, and what is kept
// here lets a snapshot or a poll pass over them without looking into each pool.
type clusterEntries struct {
	key     model.ClusterKey
	uid     string
	entries []*entry
	// pools are those of the entries.
	pools                 []*model.Pool
	hasStale, hasChanging bool
}

// byCluster lists the entries in address order.
func (s *source) byCluster() []clusterEntries {
	if s.grouped != nil {
		return s.grouped
	}
	entries := s.sorted()
	pools := make([]*model.Pool, len(entries))
	for i, entry := range entries {
		pools[i] = entry.pool
	}
	for start, end := 0, 0; start < len(pools); start = end {
		for end < len(pools) && pools[end].Parent == pools[start].Parent {
			end++
		}
		s.grouped = append(s.grouped, newClusterEntries(entries[start:end], pools[start:end]))
	}
	return s.grouped
}

func newClusterEntries(entries []*entry, pools []*model.Pool) clusterEntries {
	return clusterEntries{
		key:         pools[0].ClusterKey(),
		uid:         pools[0].Parent.UID,
		entries:     entries,
		pools:       pools,
		hasStale:    slices.ContainsFunc(entries, func(e *entry) bool { return e.stale != "" }),
		hasChanging: slices.ContainsFunc(pools, (*model.Pool).Changing),
	}
}

func (s *source) sorted() []*entry {
	if s.ordered == nil {
		s.ordered = make([]*entry, 0, len(s.entries))
		for _, entry := range s.entries {
			s.ordered = append(s.ordered, entry)
		}
		slices.SortFunc(s.ordered, func(a, b *entry) int { return model.ComparePools(a.pool, b.pool) })
	}
	return s.ordered
}

// forgetOrder is for when a pool has come, gone or been renamed.
func (s *source) forgetOrder() {
	s.ordered = nil
	s.grouped = nil
}

// setStale says why an entry could not be read again, or with "" that it was.
func (s *source) setStale(e *entry, cause string) {
	if e.stale != cause {
		e.stale = cause
		s.grouped = nil
	}
}

func (s *source) setPool(e *entry, pool *model.Pool) {
	if e.pool.Address != pool.Address {
		s.forgetOrder()
	}
	e.pool = pool
	e.shown = nil
	s.grouped = nil
}
