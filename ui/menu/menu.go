// Package menu makes the pickers whose items are known at once.
package menu

import (
	"slices"
	"strings"

	"pooldeck/model/query"
	"pooldeck/ui/fleet"
	"pooldeck/ui/picker"
)

// helpFor is that of the first cloud that has a setting. The fields that are no settings have none.
func helpFor(catalog *query.Catalog, key string) string {
	for _, schema := range catalog.Schemas {
		if row := schema.Row(key); row != nil {
			return row.Help
		}
	}
	return ""
}

// Columns offers every field as a column, those that are on first. The entry of a map, such as a label, can be typed.
func Columns(catalog *query.Catalog, columns []fleet.Column) *picker.Picker {
	itemFor := func(name string) picker.Item {
		field, err := catalog.Field(name)
		if err != nil {
			return picker.Item{Name: name, Unavailable: err.Error()}
		}
		item := picker.Item{Name: field.Key, Note: helpFor(catalog, field.Key), Request: fleet.ToggleColumnMsg{Field: field}}
		i := slices.IndexFunc(columns, func(column fleet.Column) bool { return column.Key == field.Key })
		item.IsOn = i >= 0
		switch {
		case !item.IsOn:
		case columns[i].IsEssential:
			item.Caution = "always shown"
			item.Unavailable = "The list always has this column."
		case columns[i].IsVisible:
			item.Note = "shown; enter removes it"
		default:
			item.Note = "on, but there is no room; enter makes room"
		}
		return item
	}
	var items []picker.Item
	for _, column := range columns {
		items = append(items, itemFor(column.Key))
	}
	for _, key := range catalog.Keys() {
		isMap := strings.HasSuffix(key, ".")
		if item := itemFor(key); !isMap && !item.IsOn {
			items = append(items, item)
		}
	}
	return picker.NewOpenEnded("Add or remove a column", items, itemFor)
}
