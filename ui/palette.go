package ui

import (
	"maps"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/confirm"
	"pooldeck/ui/form"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// palette finds every action that applies here by name, and the configured views.
func (r *Root) palette() {
	session := r.Session
	var items, elsewhere []picker.Item
	for _, run := range session.Runs {
		if run.Review.IsBatch {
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
	for scope, opens := range map[keymap.Scope]keymap.Action{keymap.Audit: keymap.ShowAudit, keymap.History: keymap.ShowHistory, keymap.Sources: keymap.ShowSources} {
		for _, binding := range r.Keys.In(scope) {
			if !slices.Contains(scopes, scope) {
				elsewhere = append(elsewhere, picker.Item{Name: string(binding.Action), Note: "Open " + strings.ToLower(string(scope)) + ", where " + r.Keys.Key(binding.Action) + " does it",
					Choose: func() { r.dispatch(opens) }})
			}
		}
	}
	slices.SortFunc(elsewhere, func(a, b picker.Item) int { return strings.Compare(a.Name, b.Name) })
	items = append(append(items, elsewhere...), picker.Item{Name: "create", Note: "Create a pool in this cluster from a YAML file", Unavailable: r.unavailable(keymap.Clone), Choose: func() { r.chooseFile(r.selected(), "", nil) }})
	picker.Open(session, "Actions and views", items)
}

// chooseFile asks for a path, or again for one that could not be used.
func (r *Root) chooseFile(beside *model.Pool, typed string, problem error) {
	choice := picker.Open(r.Session, "New pool in "+beside.Cluster, nil)
	choice.Other = func(path string) picker.Item {
		return picker.Item{Name: path, Choose: func() {
			// A dialog stays up meanwhile, so that keys typed ahead are not taken for commands.
			reading := picker.Open(r.Session, "Reading "+path, nil)
			reading.Waiting = "…"
			r.Session.Go(func() screen.Then {
				template, err := r.Backend.Template(path, beside.Schema)
				return func() {
					if !r.Session.Showing(reading) {
						return
					}
					if r.Session.Pop(reading); err != nil {
						r.chooseFile(beside, path, err)
						return
					}
					template.Address, template.Place, template.Parent = beside.Address, beside.Place, beside.Parent
					template.Name = ""
					form.Create(r.Session, template)
				}
			})
		}}
	}
	choice.Prefill(typed)
	if choice.Waiting = "Type the path of a file in the form that `pooldeck get POOL -o yaml` prints."; problem != nil {
		choice.Waiting = problem.Error()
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
