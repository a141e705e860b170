package form

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// pickedMsg is a choice in a picker of values.
type pickedMsg struct {
	form  screen.ID
	value string
}

// hasPicker reports whether values can be listed for the focused line. It does not look through the fleet.
func (f *Form) hasPicker() bool {
	line := f.focused()
	isCount := line.row.Unit == settings.UnitNodes
	return line.locked == "" && line.kind != nameField && !line.row.Secret && !isCount
}

// pick lists the values that the setting allows, that the cloud offers or, failing those, that other pools have.
func (f *Form) pick() screen.Reply {
	line := f.focused()
	switch {
	case !f.hasPicker():
		return screen.Say(text.Warn, "There is no list of values for "+label(line)+".")
	case f.hasMachinePicker():
		return f.pickMachine()
	case line.key == settings.KeyVersion && len(f.pools) == 1 && (f.template == nil || f.template.Name != ""):
		return screen.Ask(PickVersionMsg{pool: cmp.Or(f.template, f.pools[0]), form: f.id, present: line.text})
	case len(line.choices()) > 0:
		return screen.Ask(screen.OpenMsg{Screen: picker.New(line.key, f.choiceItems(line.choices()))})
	case line.kind == valueField && line.row.Kind == settings.Taint && !strings.Contains(line.text, ","):
		value, _, _ := strings.Cut(line.text, ":")
		effects := []string{value + ":NoSchedule", value + ":PreferNoSchedule", value + ":NoExecute"}
		return screen.Ask(screen.OpenMsg{Screen: picker.New(line.key, f.choiceItems(effects))})
	}
	items := f.itemsInUse()
	if len(items) == 0 {
		return screen.Say(text.Warn, "No pool like this one has a value for "+line.key+"; type one.")
	}
	return screen.Ask(screen.OpenMsg{Screen: picker.New(line.key+" in the fleet", items)})
}

func (f *Form) valueItem(value, note string) picker.Item {
	return picker.Item{Name: value, Note: note, IsOn: value == f.focused().text, Request: pickedMsg{form: f.id, value: value}}
}

func (f *Form) choiceItems(choices []string) []picker.Item {
	line := f.focused()
	standard := f.pools[0].Default(line.key, line.row)
	var items []picker.Item
	for _, choice := range choices {
		note := ""
		if standard == settings.Is(choice) {
			note = "the default"
		}
		items = append(items, f.valueItem(choice, note))
	}
	return items
}

// itemsInUse are the values of the pools that are like this one, the commonest first.
func (f *Form) itemsInUse() []picker.Item {
	line := f.focused()
	pools := map[string]int{}
	for _, pool := range f.shared.Fleet().Pools {
		if f.mayShareValues(pool) {
			for _, value := range valuesFor(line, pool) {
				pools[value]++
			}
		}
	}
	values := slices.SortedFunc(maps.Keys(pools), func(a, b string) int {
		return cmp.Or(cmp.Compare(pools[b], pools[a]), cmp.Compare(a, b))
	})
	var items []picker.Item
	for _, value := range values {
		items = append(items, f.valueItem(value, words.Plural(pools[value], "pool")))
	}
	return items
}

// mayShareValues is stricter for lists and networks, whose zones and IDs mean nothing in another region or account.
func (f *Form) mayShareValues(other *model.Pool) bool {
	pool, row := f.pools[0], f.focused().row
	isLocal := row.Kind == settings.List || row.Group == settings.GroupNetwork
	isNearby := other.Scope == pool.Scope && other.Location == pool.Location
	return other.Schema == pool.Schema && (isNearby || !isLocal)
}

// valuesFor are a pool's values, as they would be typed on a line.
func valuesFor(line *field, pool *model.Pool) []string {
	row := line.row
	switch {
	case line.kind != valueField && isList(row):
		return listItems(pool, row)
	case line.kind == addField:
		var entries []string
		for _, entry := range row.Entries(pool.Settings) {
			entries = append(entries, row.SubKey(entry.Key)+"="+row.Kind.Show(entry.Text))
		}
		return entries
	}
	if value := pool.Settings.Get(line.key); value.Text != "" {
		return []string{row.Kind.Show(value.Text)}
	}
	return nil
}

func (f *Form) takePicked(value string) {
	f.focused().set(value)
	f.goTo(f.focused())
}
