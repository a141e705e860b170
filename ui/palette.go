package ui

import (
	"maps"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model/query"
	"pooldeck/ui/confirm"
	"pooldeck/ui/form"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// palette finds every action that applies here by name, and the configured views.
func (r *Root) palette() {
	session := r.Session
	var items []picker.Item
	for _, run := range session.Runs {
		if run.Batch {
			items = append(items, picker.Item{Name: "batch", Note: "Show the batch that is running", Choose: func() { confirm.ShowBatch(session, run) }})
		}
	}
	views := maps.Clone(r.Views)
	if _, taken := views["all"]; !taken {
		views["all"], _ = r.Catalog.View(query.ViewSpec{})
	}
	for _, name := range slices.Sorted(maps.Keys(views)) {
		items = append(items, picker.Item{Name: name, Note: strings.TrimSpace("View " + views[name].Query.Text), Choose: func() {
			r.home()
			r.list.Show(views[name])
		}})
	}
	scopes := slices.DeleteFunc(slices.Clone(session.Top().Scopes()), func(scope keymap.Scope) bool { return scope == keymap.Move })
	for _, binding := range append(r.Keys.In(scopes...), r.Keys.In(keymap.Move)...) {
		item := picker.Item{Name: string(binding.Action), Note: binding.Help, Unavailable: r.unavailable(binding.Action), Choose: func() { r.dispatch(binding.Action) }}
		if len(binding.Keys) > 0 {
			item.Note = "[" + binding.Keys[0] + "] " + item.Note
		}
		if binding.Action == keymap.Quit {
			item.Choose = r.quit
		}
		items = append(items, item)
	}
	items = append(items, picker.Item{Name: "create", Note: "Create a pool in this cluster from a YAML file", Unavailable: r.unavailable(keymap.Clone), Choose: r.chooseFile})
	picker.Open(session, "Actions and views", items)
}

func (r *Root) chooseFile() {
	beside := r.selected()
	choice := picker.Open(r.Session, "New pool in "+beside.Cluster, nil)
	choice.Waiting = "Type the path of a file in the form that `pooldeck get POOL -o yaml` prints."
	choice.Other = func(path string) picker.Item {
		return picker.Item{Name: path, Choose: func() {
			r.Session.Go(func() screen.Then {
				template, err := r.Backend.Template(path, beside.Schema)
				return func() {
					if err != nil {
						r.Session.Alert(err.Error())
						return
					}
					template.Address, template.Place, template.Parent = beside.Address, beside.Place, beside.Parent
					template.Name = ""
					form.Create(r.Session, template)
				}
			})
		}}
	}
}

func (r *Root) chooseColumn() {
	column := func(name string) picker.Item {
		field, err := r.Catalog.Field(name)
		if err != nil {
			return picker.Item{Name: name, Unavailable: err.Error()}
		}
		item := picker.Item{Name: field.Key, Choose: func() { r.list.ToggleColumn(field) }}
		if slices.ContainsFunc(r.list.View().Columns, func(shown query.Field) bool { return shown.Key == field.Key }) {
			item.Note = "shown"
		}
		return item
	}
	var items []picker.Item
	for _, key := range r.Catalog.Keys() {
		if !strings.HasSuffix(key, ".") {
			items = append(items, column(key))
		}
	}
	picker.Open(r.Session, "Add or remove a column", items).Other = column
}
