package form

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

type role int

const (
	single role = iota // one setting, or one entry of a map
	item               // one item of a list
	adder              // the line on which an entry or item is added
	name               // the name of a new pool
)

// field is one line of the form.
type field struct {
	role role
	row  *settings.Setting
	key  string
	// original is as people type it. Varies is set when the pools of a batch do not agree on it.
	original settings.Value
	varies   bool
	text     string
	touched  bool
	removed  bool
	// locked says why the field cannot be changed.
	locked string
}

func isList(row *settings.Setting) bool {
	return row.Kind == settings.List || row.Kind == settings.ReservedMemory
}

// freeText reports whether an empty value is a value, as a label's is.
func (f *field) freeText() bool { return f.row != nil && f.row.IsMap() && f.row.Kind == settings.Text }

// value is what the field would set.
func (f *field) value() settings.Value {
	// An empty required field goes to the plan as it is, and is refused there.
	if f.removed || strings.TrimSpace(f.text) == "" && !f.freeText() && !f.row.Required {
		return settings.Value{}
	}
	return settings.Is(f.text)
}

func (f *field) changed() bool {
	switch f.role {
	case single:
		return f.touched && (f.varies && (f.removed || f.text != "") || !f.varies && f.value() != f.original && (f.original.Set || f.text != "" || f.freeText()))
	case item:
		return f.removed && f.original.Set || !f.removed && f.text != f.original.Text
	}
	return f.text != ""
}

func (f *field) revert() {
	f.text, f.touched, f.removed = f.original.Text, false, false
}

// buildFields makes a line for every setting of the pools' tables that an operator might want.
func buildFields(pools []*model.Pool, creating bool) (fields []*field) {
	var seen []*model.Schema
	known := map[string]bool{settings.KeyName: creating} // the form for a new pool has a line of its own for the name
	for _, pool := range pools {
		if slices.Contains(seen, pool.Schema) {
			continue
		}
		seen = append(seen, pool.Schema)
		for i := range pool.Schema.Settings {
			row := &pool.Schema.Settings[i]
			locked := row.Access == settings.CreateOnly && !creating
			if row.Access > settings.CreateOnly || known[row.Key] || locked && (len(pools) > 1 || !strings.HasPrefix(row.Key, settings.KubeletPrefix) && row.Key != settings.KeyTaints) {
				continue
			}
			known[row.Key] = true
			for _, line := range rowFields(pools, row) {
				if locked {
					line.locked = "create-only on " + pool.Schema.Title
				}
				if known[line.key] = true; !slices.ContainsFunc(fields, func(f *field) bool { return f.role == single && f.key == line.key }) && (!locked || line.role != adder) {
					fields = append(fields, line)
				}
			}
		}
	}
	// Several tables interleave by heading.
	var groups []string
	for _, line := range fields {
		if !slices.Contains(groups, line.row.Group) {
			groups = append(groups, line.row.Group)
		}
	}
	slices.SortStableFunc(fields, func(a, b *field) int { return slices.Index(groups, a.row.Group) - slices.Index(groups, b.row.Group) })
	return fields
}

func rowFields(pools []*model.Pool, row *settings.Setting) (fields []*field) {
	first := newField(pools, row, row.Key)
	switch {
	case row.IsMap():
		var keys []string
		for _, sub := range row.Keys {
			keys = append(keys, row.Key+"."+sub)
		}
		// Of a batch's open-ended keys only the shared ones are listed; any other can be added.
		for _, entry := range row.Entries(pools[0].Settings) {
			if !slices.Contains(keys, entry.Key) && !slices.ContainsFunc(pools, func(pool *model.Pool) bool { return !pool.Settings.Get(entry.Key).Set }) {
				keys = append(keys, entry.Key)
			}
		}
		for _, key := range keys {
			fields = append(fields, newField(pools, row, key))
		}
	case isList(row) && !first.varies:
		items := settings.SplitList(pools[0].Settings.Get(row.Key).Text)
		if row.Kind == settings.ReservedMemory {
			items = settings.SplitReservedMemory(pools[0].Settings.Get(row.Key).Text)
		}
		for _, text := range items {
			fields = append(fields, &field{role: item, row: row, key: row.Key, original: settings.Is(text), text: text})
		}
	default:
		return []*field{first}
	}
	return append(fields, &field{role: adder, row: row, key: row.Key})
}

func newField(pools []*model.Pool, row *settings.Setting, key string) *field {
	line := &field{row: row, key: key, original: pools[0].Settings.Get(key)}
	line.varies = slices.ContainsFunc(pools, func(pool *model.Pool) bool { return pool.Settings.Get(key) != line.original })
	if line.varies {
		line.original = settings.Value{}
	} else if line.original.Set {
		line.original.Text = row.Kind.Show(line.original.Text)
	}
	line.text = line.original.Text
	return line
}

// edits turns the changed lines into edits.
func edits(fields []*field) (all []settings.Edit) {
	for i, line := range fields {
		switch {
		case line.role == single && line.changed() && line.original.Set:
			all = append(all, settings.Assign(line.key, line.value())...)
		case line.role == single && line.changed():
			all = append(all, settings.Edit{Key: line.key, Value: line.value()})
		case line.role == adder && isList(line.row):
			if edit, changed := listEdit(line.row, fields[:i+1]); changed {
				all = append(all, edit)
			}
		case line.role == adder && line.text != "":
			// An entry that is still being typed counts already, so that it is checked as it is typed.
			if edit, err := line.entry(); err == nil {
				all = append(all, edit)
			}
		}
	}
	return all
}

// entry reads an adder's KEY=VALUE.
func (f *field) entry() (settings.Edit, error) {
	return settings.ParseEdit(f.key + "." + strings.TrimSpace(f.text))
}

func listEdit(row *settings.Setting, fields []*field) (edit settings.Edit, changed bool) {
	var items []string
	for _, line := range fields {
		if line.row != row {
			continue
		}
		if changed = changed || line.changed(); !line.removed && strings.TrimSpace(line.text) != "" {
			items = append(items, line.text)
		}
	}
	separator := ","
	if row.Kind == settings.ReservedMemory {
		separator = ";"
	}
	return settings.Edit{Key: row.Key, Value: settings.Value{Text: strings.Join(items, separator), Set: len(items) > 0}}, changed
}
