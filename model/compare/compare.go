// Package compare sets pools beside each other, or a fleet beside an earlier one.
package compare

import (
	"slices"
	"strings"

	"pooldeck/model"
)

// Cell is one pool's value of one key.
type Cell struct {
	Value   model.Value
	Default bool
	// Applies is false when the pool's provider has no such setting.
	Applies bool
	shown   string
}

func (c Cell) String() string {
	switch {
	case !c.Applies:
		return "n/a"
	case c.Default:
		return c.shown + " (default)"
	}
	return c.shown
}

// Row is one key across the pools.
type Row struct {
	Key     string
	Cells   []Cell
	Differs bool
}

// Pools compares by setting key. Unless all is set it returns only the rows that differ.
func Pools(pools []*model.Pool, all bool) []Row {
	var keys []string
	for _, pool := range pools {
		keys = append(keys, model.Keys(pool.Settings)...)
		keys = append(keys, slices.DeleteFunc(pool.Schema.Keys(), func(key string) bool { return strings.HasSuffix(key, ".") })...)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	// In the order of the first pool's table, which starts with what matters most; then what only the others have.
	ranks := map[string]int{}
	for _, key := range keys {
		if ranks[key] = slices.IndexFunc(pools[0].Schema.Settings, func(row model.Setting) bool { return row.Owns(key) }); ranks[key] < 0 {
			ranks[key] = len(pools[0].Schema.Settings)
		}
	}
	slices.SortStableFunc(keys, func(a, b string) int { return ranks[a] - ranks[b] })
	var rows []Row
	for _, key := range keys {
		if row, worthShowing := compareKey(pools, key); worthShowing && (all || row.Differs) {
			rows = append(rows, row)
		}
	}
	return rows
}

func compareKey(pools []*model.Pool, key string) (row Row, worthShowing bool) {
	row.Key = key
	kind := model.Text
	for _, pool := range pools {
		ref, known := pool.Schema.Lookup(key)
		if known = known && ref.Key == key; known {
			kind = ref.Row.Kind
		} else {
			ref.Row = nil
		}
		value, isDefault := pool.Effective(key, ref.Row)
		row.Cells = append(row.Cells, Cell{value, isDefault, known || value.Set, pool.Schema.Show(key, value)})
	}
	chosen := slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.Value.Set && !c.Default })
	everyHas := !slices.ContainsFunc(row.Cells, func(c Cell) bool { return !c.Value.Set })
	first := row.Cells[0]
	row.Differs = slices.ContainsFunc(row.Cells, func(c Cell) bool {
		return c.Default != first.Default || c.Value.Set != first.Value.Set || !kind.Same(c.Value.Text, first.Value.Text)
	})
	return row, chosen || everyHas
}
