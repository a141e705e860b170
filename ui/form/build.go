package form

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// buildFields makes a line for every setting of the pools' tables that an operator might want.
func buildFields(pools []*model.Pool, creating bool) []*field {
	var fields []*field
	listed := map[string]bool{settings.KeyName: creating} // the form for a new pool has a line of its own for the name
	for _, schema := range schemasOf(pools) {
		for i := range schema.Settings {
			row := &schema.Settings[i]
			isLocked := row.Access == settings.CreateOnly && !creating
			isLeftOut := row.Access > settings.CreateOnly || isLocked && !isShownLocked(row, pools)
			if isLeftOut || listed[row.Key] {
				continue
			}
			listed[row.Key] = true
			for _, line := range rowFields(pools, row) {
				listed[line.key] = true
				if isLocked {
					line.locked = "create-only on " + schema.Title
				}
				isRepeat := indexOfValue(fields, line.key) >= 0
				isLockedAddLine := isLocked && line.kind == addField
				if !isRepeat && !isLockedAddLine {
					fields = append(fields, line)
				}
			}
		}
	}
	sortByGroup(fields)
	return fields
}

func schemasOf(pools []*model.Pool) []*model.Schema {
	var schemas []*model.Schema
	for _, pool := range pools {
		if !slices.Contains(schemas, pool.Schema) {
			schemas = append(schemas, pool.Schema)
		}
	}
	return schemas
}

// isShownLocked picks the create-only settings that an operator would expect to find in one pool's form.
func isShownLocked(row *settings.Setting, pools []*model.Pool) bool {
	return len(pools) == 1 && (strings.HasPrefix(row.Key, settings.KubeletPrefix) || row.Key == settings.KeyTaints)
}

func indexOfValue(fields []*field, key string) int {
	return slices.IndexFunc(fields, func(line *field) bool { return line.kind == valueField && line.key == key })
}

// sortByGroup interleaves several tables, with the groups in the order that they first appear.
func sortByGroup(fields []*field) {
	var groups []string
	for _, line := range fields {
		if !slices.Contains(groups, line.row.Group) {
			groups = append(groups, line.row.Group)
		}
	}
	slices.SortStableFunc(fields, func(a, b *field) int {
		return slices.Index(groups, a.row.Group) - slices.Index(groups, b.row.Group)
	})
}

// rowFields is one line for a plain setting. A map or a list gets one for each entry, and an add line.
func rowFields(pools []*model.Pool, row *settings.Setting) []*field {
	whole := newField(pools, row, row.Key)
	var fields []*field
	switch {
	case row.IsMap():
		for _, key := range mapKeys(pools, row) {
			fields = append(fields, newField(pools, row, key))
		}
	case isList(row) && !whole.varies:
		for _, item := range listItems(pools[0], row) {
			fields = append(fields, &field{kind: itemField, row: row, key: row.Key, original: settings.Is(item), text: item})
		}
	default:
		return []*field{whole}
	}
	return append(fields, &field{kind: addField, row: row, key: row.Key})
}

// mapKeys are the well-known keys, then those that every pool has. Any other can be added.
func mapKeys(pools []*model.Pool, row *settings.Setting) []string {
	var keys []string
	for _, name := range row.Keys {
		keys = append(keys, row.Key+"."+name)
	}
	for _, entry := range row.Entries(pools[0].Settings) {
		anyLacksIt := slices.ContainsFunc(pools, func(pool *model.Pool) bool { return !pool.Settings.Get(entry.Key).Set })
		if !anyLacksIt && !slices.Contains(keys, entry.Key) {
			keys = append(keys, entry.Key)
		}
	}
	return keys
}

func listItems(pool *model.Pool, row *settings.Setting) []string {
	value := pool.Settings.Get(row.Key).Text
	if row.Kind == settings.ReservedMemory {
		return settings.SplitReservedMemory(value)
	}
	return settings.SplitList(value)
}

func newField(pools []*model.Pool, row *settings.Setting, key string) *field {
	value := pools[0].Settings.Get(key)
	varies := slices.ContainsFunc(pools, func(pool *model.Pool) bool { return pool.Settings.Get(key) != value })
	if varies {
		return &field{row: row, key: key, varies: true}
	}
	if value.Set {
		value.Text = row.Kind.Show(value.Text)
	}
	return &field{row: row, key: key, original: value, text: value.Text}
}
