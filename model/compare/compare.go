// Package compare sets pools beside each other, or a fleet beside an earlier one.
package compare

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// Cell is one pool's value of one key.
type Cell struct {
	Value   settings.Value
	Default bool
	// Applies is false when the pool's provider has no such setting.
	Applies bool
	// Unknown is set when the pool comes from a snapshot that did not record the key.
	Unknown bool
	shown   string
}

func (c Cell) String() string {
	switch {
	case c.Unknown:
		return "?"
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

// Pools compares by key: first the tables' settings, then the unlisted ones.
// Unless all is set it returns only the rows that differ.
func Pools(pools []*model.Pool, all bool) []Row {
	rows := slices.Concat(settingRows(pools), unlistedRows(pools))
	return slices.DeleteFunc(rows, func(row Row) bool { return !all && !row.Differs })
}

// Caveat names the pools of which only a part can be compared. It is "" when there are none.
func Caveat(pools []*model.Pool) string {
	var names []string
	for _, pool := range pools {
		if lacksUnlisted(pool) {
			names = append(names, pool.Short())
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "unlisted settings are not compared: the snapshot lacks those of " + strings.Join(names, ", ")
}

func unlistedRows(pools []*model.Pool) []Row {
	values := make([]settings.Values, len(pools))
	known := make([]bool, len(pools))
	providersWith := map[string][]string{}
	for i, pool := range pools {
		values[i], known[i] = pool.Unlisted()
		for _, entry := range values[i] {
			providersWith[entry.Key] = append(providersWith[entry.Key], pool.Provider)
		}
	}
	var rows []Row
	for _, key := range settings.Keys(values...) {
		row := Row{Key: key}
		for i, pool := range pools {
			value := values[i].Get(key)
			applies := slices.Contains(providersWith[key], pool.Provider)
			row.Cells = append(row.Cells, Cell{Value: value, Applies: applies, Unknown: !known[i], shown: value.String()})
		}
		row.Differs = differ(row.Cells, func(a, b string) bool { return a == b })
		rows = append(rows, row)
	}
	return rows
}

// differ reports whether any two cells are known to differ.
func differ(cells []Cell, same func(a, b string) bool) bool {
	known := slices.DeleteFunc(slices.Clone(cells), func(c Cell) bool { return c.Unknown })
	return slices.ContainsFunc(known, func(c Cell) bool {
		first := known[0]
		return c.Default != first.Default || c.Value.Set != first.Value.Set || !same(c.Value.Text, first.Value.Text)
	})
}

func settingRows(pools []*model.Pool) []Row {
	keys := settingKeys(pools)
	sortByTable(keys, pools[0].Schema.Settings)
	var rows []Row
	for _, key := range keys {
		if row, worthShowing := compareKey(pools, key); worthShowing {
			rows = append(rows, row)
		}
	}
	return rows
}

// settingKeys lists what any of the pools has or could have, without the keys that only identify a pool.
func settingKeys(pools []*model.Pool) []string {
	isOpenEnded := func(key string) bool { return strings.HasSuffix(key, ".") }
	var keys []string
	for _, pool := range pools {
		keys = append(keys, settings.Keys(pool.Settings)...)
		keys = append(keys, slices.DeleteFunc(pool.Schema.Keys(), isOpenEnded)...)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	for _, pool := range pools {
		keys = slices.DeleteFunc(keys, pool.Schema.IsIdentity)
	}
	return keys
}

// sortByTable follows a table's order, which starts with what matters most. Keys that it lacks come last.
func sortByTable(keys []string, table []settings.Setting) {
	ranks := map[string]int{}
	for _, key := range keys {
		rank := slices.IndexFunc(table, func(row settings.Setting) bool { return row.Owns(key) })
		if rank < 0 {
			rank = len(table)
		}
		ranks[key] = rank
	}
	slices.SortStableFunc(keys, func(a, b string) int { return ranks[a] - ranks[b] })
}

func compareKey(pools []*model.Pool, key string) (row Row, worthShowing bool) {
	row.Key = key
	kind := settings.Text
	for _, pool := range pools {
		ref, known := pool.Schema.Lookup(key)
		known = known && ref.Key == key
		if known {
			kind = ref.Row.Kind
		} else {
			ref.Row = nil
		}
		value, isDefault := pool.Effective(key, ref.Row)
		row.Cells = append(row.Cells, Cell{
			Value: value, Default: isDefault, Applies: known || value.Set, Unknown: unrecorded(pool, key),
			shown: pool.Schema.Show(key, value),
		})
	}
	chosen := slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.Value.Set && !c.Default })
	everyHas := !slices.ContainsFunc(row.Cells, func(c Cell) bool { return !c.Value.Set })
	row.Differs = differ(row.Cells, kind.Same)
	return row, chosen || everyHas
}
