package compare

import (
	"cmp"
	"slices"

	"pooldeck/model"
)

// Variant is one of the values that a key has, and the pools that have it.
type Variant struct {
	Cell  Cell
	Pools []*model.Pool
}

// Variants groups a row's pools by value, the most common first. Equal quantities are one value.
func (r Row) Variants(pools []*model.Pool) []Variant {
	var variants []Variant
	for i, cell := range r.Cells {
		pool := pools[i]
		found := slices.IndexFunc(variants, func(variant Variant) bool {
			other := variant.Cell
			isSameSort := other.Default == cell.Default && other.Applies == cell.Applies && other.Unknown == cell.Unknown
			return isSameSort && pool.Schema.Same(r.Key, other.Value, cell.Value)
		})
		if found < 0 {
			found = len(variants)
			variants = append(variants, Variant{Cell: cell})
		}
		variants[found].Pools = append(variants[found].Pools, pool)
	}
	slices.SortStableFunc(variants, func(a, b Variant) int { return cmp.Compare(len(b.Pools), len(a.Pools)) })
	return variants
}
