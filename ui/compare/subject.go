package compare

import (
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/like"
)

// subject is two pools or, through a pool of each, two clusters. Picks make the target like the source.
type subject struct {
	target, source *model.Pool
	isClusters     bool
}

func (s subject) nameOf(pool *model.Pool) string {
	if s.isClusters {
		return pool.Cluster
	}
	return pool.Short()
}

// pair is two pools to compare. One is nil if it has gone, or if its cluster has no pool of the other's name.
type pair struct{ target, source *model.Pool }

func (s subject) pairsIn(fleet *model.Fleet) []pair {
	if !s.isClusters {
		return []pair{{fleet.Find(s.target.Key), fleet.Find(s.source.Key)}}
	}
	var pairs []pair
	for _, set := range compare.Namesakes(fleet.Pools, s.target.ClusterKey(), s.source.ClusterKey()) {
		pairs = append(pairs, pair{set[0], set[1]})
	}
	return pairs
}

func (p pair) isWhole() bool { return p.target != nil && p.source != nil }

// pairRow is one setting of a pair or, between clusters, the heading of a pair.
type pairRow struct {
	pair
	compare.Row
	isHeading bool
	// settings are a heading's rows.
	settings []pairRow
	// difference is nil for a setting that is equal, or that differs only in the providers' defaults.
	difference *like.Difference
}

// pick names a row whatever the pools' latest readings are.
type pick struct {
	target, source model.Key
	key            string
}

func (r pairRow) id() pick {
	id := pick{key: r.Key}
	if r.target != nil {
		id.target = r.target.Key
	}
	if r.source != nil {
		id.source = r.source.Key
	}
	return id
}

// obstacle says why the row cannot be picked, or is "".
func (r pairRow) obstacle() string {
	switch {
	case !r.Differs:
		return "it is the same in both"
	case r.difference == nil:
		return "it follows from other settings, or is the provider's default"
	case r.difference.Reach == like.Never || r.difference.Reach == like.Aside:
		return r.difference.Reason
	}
	return ""
}

// isOrdinary reports whether picking all picks the row.
func (r pairRow) isOrdinary() bool { return r.obstacle() == "" && r.difference.Reach == like.Always }

func (p pair) rows(showAll bool) []pairRow {
	if !p.isWhole() {
		return nil
	}
	differences := map[string]*like.Difference{}
	for _, difference := range like.Differences(p.source, p.target) {
		differences[difference.Key] = &difference
	}
	var rows []pairRow
	for _, row := range compare.Pools([]*model.Pool{p.target, p.source}, showAll) {
		rows = append(rows, pairRow{pair: p, Row: row, difference: differences[row.Key]})
	}
	return rows
}
