package ui

import (
	"maps"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model/query"
	"pooldeck/ui/batch"
	"pooldeck/ui/fleet"
	"pooldeck/ui/fromfile"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// quitMsg quits from any screen. The quit action only goes back, except from the fleet list.
type quitMsg struct{}

// palette finds every action by name, and the configured views.
func (r *Root) palette() *picker.Picker {
	items := slices.Concat(r.batchItems(), r.viewItems(), r.actionItems(), r.itemsElsewhere())
	create := picker.Item{
		Name:        "create",
		Note:        "Create a pool in this cluster from a YAML file",
		Unavailable: r.unavailable(keymap.Clone),
		Request:     screen.OpenMsg{Screen: fromfile.New(r.options.Templates, r.selected())},
	}
	return picker.New("Actions and views", append(items, create))
}

func (r *Root) batchItems() []picker.Item {
	var items []picker.Item
	for _, run := range r.writes.Runs() {
		if run.Review().IsBatch {
			request := screen.OpenMsg{Screen: batch.New(run)}
			items = append(items, picker.Item{Name: "batch", Note: "Show the batch that is running", Request: request})
		}
	}
	return items
}

func (r *Root) viewItems() []picker.Item {
	everything, _ := r.options.Catalog.View(query.ViewSpec{}) // it names nothing that could be unknown
	views := map[string]query.View{"all": everything}
	maps.Copy(views, r.options.Views)
	var items []picker.Item
	for _, name := range slices.Sorted(maps.Keys(views)) {
		note := strings.TrimSpace("View " + views[name].Query.Text)
		items = append(items, picker.Item{Name: name, Note: note, Request: fleet.ShowViewMsg{View: views[name]}})
	}
	return items
}

// actionItems are those of the top screen, with the ones that only move last.
func (r *Root) actionItems() []picker.Item {
	keys := r.state.Keys
	scopes := slices.DeleteFunc(slices.Clone(r.Top().Scopes()), func(scope keymap.Scope) bool { return scope == keymap.Move })
	var items []picker.Item
	for _, binding := range append(keys.In(scopes...), keys.In(keymap.Move)...) {
		item := picker.Item{
			Name:        string(binding.Action),
			Note:        binding.Help,
			Unavailable: r.unavailable(binding.Action),
			Request:     screen.DoMsg{Action: binding.Action},
		}
		if len(binding.Keys) > 0 {
			item.Note = "[" + binding.Keys[0] + "] " + item.Note
		}
		if binding.Action == keymap.Quit {
			item.Request = quitMsg{}
		}
		items = append(items, item)
	}
	return items
}

// itemsElsewhere lead to the screens that the other actions belong to.
func (r *Root) itemsElsewhere() []picker.Item {
	screens := []struct {
		scope keymap.Scope
		opens keymap.Action
	}{
		{keymap.Audit, keymap.ShowAudit},
		{keymap.Sources, keymap.ShowSources},
		{keymap.History, keymap.ShowHistory},
	}
	var items []picker.Item
	for _, other := range screens {
		if slices.Contains(r.Top().Scopes(), other.scope) {
			continue
		}
		for _, binding := range r.state.Keys.In(other.scope) {
			note := "Open " + string(other.opens) + ", where " + r.keyFor(binding.Action) + " does it"
			items = append(items, picker.Item{Name: string(binding.Action), Note: note, Request: screen.DoMsg{Action: other.opens}})
		}
	}
	return items
}
