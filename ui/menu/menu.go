// Package menu makes the pickers whose items are known at once.
package menu

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/plan"
	"pooldeck/model/query"
	"pooldeck/ui/fleet"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// Columns offers every field as a column. The entry of a map, such as a label, can be typed.
func Columns(catalog *query.Catalog, shown []query.Field) *picker.Picker {
	itemFor := func(name string) picker.Item {
		field, err := catalog.Field(name)
		if err != nil {
			return picker.Item{Name: name, Unavailable: err.Error()}
		}
		item := picker.Item{Name: field.Key, Request: fleet.ToggleColumnMsg{Field: field}}
		if slices.ContainsFunc(shown, func(column query.Field) bool { return column.Key == field.Key }) {
			item.Note = "shown"
		}
		return item
	}
	var items []picker.Item
	for _, key := range catalog.Keys() {
		isMap := strings.HasSuffix(key, ".")
		if !isMap {
			items = append(items, itemFor(key))
		}
	}
	return picker.NewOpenEnded("Add or remove a column", items, itemFor)
}

// Steer offers the ways to steer a pool's rollout, those that its provider lacks last.
func Steer(pool *model.Pool, latest *model.Fleet) *picker.Picker {
	var offered, lacking []picker.Item
	for _, verb := range model.Verbs {
		request := screen.ConfirmMsg{
			Title:  describe.Verb(verb) + " the rollout of " + pool.Short(),
			Intent: plan.SteerIntent{Pool: pool, Verb: verb},
		}
		item := picker.Item{Name: string(verb), Unavailable: pool.Schema.CannotSteer(verb), Request: request}
		if item.Unavailable == "" {
			offered = append(offered, item)
		} else {
			item.Note = "not on " + pool.Schema.Title
			lacking = append(lacking, item)
		}
	}
	return picker.New("Steer "+pool.Short()+": "+rolloutOf(pool, latest), append(offered, lacking...))
}

func rolloutOf(pool *model.Pool, latest *model.Fleet) string {
	if operation, isActive := latest.Active[pool.Key]; isActive {
		return operation.Kind
	}
	if pool.Unfinished != nil {
		return pool.Unfinished.Kind + " " + string(pool.Unfinished.Status)
	}
	return "no rollout seen"
}
