package ui

import (
	"maps"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model/query"
	"pooldeck/ui/fleet"
	"pooldeck/ui/menu"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// quitMsg quits from any screen. The quit action only goes back, except from the fleet list.
type quitMsg struct{}

// reachMsg does an action of the fleet list or the detail pane, and first goes there if need be.
type reachMsg struct{ action keymap.Action }

// screenOpeners are the actions that open the screen of a scope.
var screenOpeners = map[keymap.Scope]keymap.Action{
	keymap.Audit:   keymap.ShowAudit,
	keymap.Sources: keymap.ShowSources,
	keymap.History: keymap.ShowHistory,
	keymap.Batch:   keymap.ShowBatch,
}

// palette finds every action by name, the configured views, and the fleet's clusters and pools.
func (r *Root) palette() *picker.Picker {
	palette := picker.New("Actions, views and pools", slices.Concat(r.viewItems(), r.actionItems()))
	palette.Search = menu.Places(r.state.Fleet)
	return palette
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

// actionItems are all the actions: the top screen's first, then those that only move, then the other screens'.
func (r *Root) actionItems() []picker.Item {
	var here, moving, elsewhere []picker.Item
	for _, binding := range r.state.Keys.Bindings {
		switch {
		case binding.Scope == keymap.Move:
			moving = append(moving, r.actionItem(binding))
		case r.isInScope(binding.Scope):
			here = append(here, r.actionItem(binding))
		default:
			elsewhere = append(elsewhere, r.itemElsewhere(binding))
		}
	}
	return slices.Concat(here, moving, elsewhere)
}

func (r *Root) isInScope(scope keymap.Scope) bool {
	return scope == keymap.Anywhere || slices.Contains(r.Top().Scopes(), scope)
}

func (r *Root) actionItem(binding keymap.Binding) picker.Item {
	item := picker.Item{
		Name:        string(binding.Action),
		Note:        binding.Help,
		Unavailable: r.unavailable(binding.Action),
		Request:     reachMsg{binding.Action},
	}
	if len(binding.Keys) > 0 {
		item.Key = binding.Keys[0]
	}
	if binding.Action == keymap.Quit {
		item.Request = quitMsg{}
	}
	return item
}

// itemElsewhere leads to the screen that an action belongs to, or says where that is.
func (r *Root) itemElsewhere(binding keymap.Binding) picker.Item {
	item := r.actionItem(binding)
	opener, hasOpener := screenOpeners[binding.Scope]
	switch {
	case binding.Scope == keymap.List, binding.Scope == keymap.Pool, binding.Scope == keymap.Detail:
	case hasOpener:
		item.Note = "Open " + string(opener) + ", where " + r.keyFor(binding.Action) + " does it"
		item.Unavailable = r.unavailable(opener)
		item.Request = screen.DoMsg{Action: opener}
	default:
		item.Unavailable = "It works only in: " + string(binding.Scope) + "."
	}
	return item
}

func (r *Root) reach(action keymap.Action) {
	scope := r.state.Keys.Of(action).Scope
	switch {
	case scope == keymap.List && !r.isInScope(keymap.List):
		r.goHome()
	case scope != keymap.Detail:
	case r.Top() == r.list && !r.list.InPane():
		r.dispatch(keymap.Open)
	case !r.isInScope(keymap.Detail):
		r.showPool(r.selected())
	}
	r.layout() // what was just opened may need its size
	r.dispatch(action)
}
