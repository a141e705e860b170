// Package form edits pools in a form that is generated from their settings table.
package form

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/machines"
	"pooldeck/ui/screen"
	"pooldeck/ui/widget"
)

// Previewer plans against a pool as it was last read. It does no I/O, so the form asks on every key.
type Previewer interface {
	Preview(pool *model.Pool, change plan.Change) *plan.Plan
	PreviewCreate(name string, like *model.Pool, change plan.Change) *plan.Plan
}

// Form is the form. Its target is fixed when it opens.
type Form struct {
	id        screen.ID
	shared    screen.Shared
	previewer Previewer
	title     string
	pools     []*model.Pool
	// template is set when the form makes a new pool.
	template *model.Pool
	// migration is set when the new pool is to take the template's pods.
	migration *screen.MigrateMsg
	// compact is set for the quick resize, which is a dialog.
	compact bool

	// fields are in the table's order. sections and order have them as they are shown.
	fields   []*field
	sections []*section
	order    []*field
	// allOpen is set while no section is folded.
	allOpen bool

	current int
	input   *widget.Input
	// isEditing is set once a key has gone to the focused field's input.
	isEditing bool
	// closing is set after a first request to close a form that has changes.
	closing bool

	// plan is the preview for the one pool, or for the first of many that the change fits.
	plan *plan.Plan
	// tally says how many pools of a batch the change does not fit.
	tally string

	// The rest is worked out by layout.
	area, fieldArea layout.Area
	rows            []row
	// top is the first row on screen, and scrolledTo the section that was last brought into view.
	top        int
	scrolledTo string
	keyWidth   int
}

// goToFieldMsg is a choice in the picker of fields.
type goToFieldMsg struct {
	form  screen.ID
	field *field
}

func newForm(shared screen.Shared, previewer Previewer, title string, pools []*model.Pool) *Form {
	return &Form{id: screen.NewID(), shared: shared, previewer: previewer, title: title, pools: pools}
}

// Edit is the whole form for one pool or many, with some edits already typed in.
func Edit(shared screen.Shared, previewer Previewer, pools []*model.Pool, prefilled ...settings.Edit) *Form {
	f := newForm(shared, previewer, "Edit "+target(pools), pools)
	f.fields = buildFields(pools, false)
	// Backwards, so that the cursor ends on the first.
	for _, edit := range slices.Backward(prefilled) {
		f.fill(edit)
	}
	f.arrange()
	return f
}

// Create is the form for a new pool. A template without a name came from a file.
func Create(shared screen.Shared, previewer Previewer, template *model.Pool) *Form {
	planned := previewer.PreviewCreate("new", template, plan.Change{})
	future := *planned.Pool
	for _, diff := range planned.Diff {
		// The provider may not give a new pool its template's version.
		if diff.Key == settings.KeyVersion {
			future.Settings = future.Settings.With(settings.KeyVersion, diff.New)
		}
	}
	title := "New pool in " + template.Cluster
	if template.Name != "" {
		title += ", like " + template.Name
	}
	f := newForm(shared, previewer, title, []*model.Pool{&future})
	f.template = template
	nameRow := &settings.Setting{Key: "name", Group: "New pool", Required: true, Help: "Name of the new pool."}
	f.fields = append([]*field{{kind: nameField, row: nameRow, key: nameRow.Key}}, buildFields(f.pools, true)...)
	return f
}

// Migrate is the form for the new pool of a migration, with a name and some edits already typed in.
func Migrate(shared screen.Shared, previewer Previewer, migration screen.MigrateMsg, name string) *Form {
	f := Create(shared, previewer, migration.Pool)
	f.title = "Migrate " + migration.Pool.Short() + " to a new pool like it"
	f.migration = &migration
	f.fields[0].text = name
	for _, edit := range slices.Backward(migration.Edits) {
		f.fill(edit)
	}
	return f
}

func target(pools []*model.Pool) string {
	if len(pools) > 1 {
		return words.Plural(len(pools), "marked pool")
	}
	return pools[0].String()
}

// Scopes is the form's own.
func (*Form) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Form} }

// Takes whatever is not one of the form's actions.
func (f *Form) Takes(key screen.KeyMsg) bool { return f.shared.Action(key, keymap.Form) == "" }

// DialogWidth makes the quick resize a dialog and the whole form a screen.
func (f *Form) DialogWidth(available int) int {
	if f.compact {
		return min(available, 70)
	}
	return 0
}

// Hints name what can be done on this line.
func (f *Form) Hints() []keymap.Action {
	if f.compact {
		return []keymap.Action{keymap.Review, keymap.NextField, keymap.CloseForm}
	}
	hints := []keymap.Action{keymap.Review, keymap.NextGroup, keymap.FindField}
	if f.hasPicker() {
		hints = append(hints, keymap.Pick)
	}
	return append(hints, keymap.CloseForm, keymap.Unset, keymap.Fold, keymap.NextField, keymap.Revert)
}

// HintLabel says which way the sections would go.
func (f *Form) HintLabel(action keymap.Action) string {
	if action == keymap.Fold && f.allOpen {
		return "fold"
	}
	return ""
}

// Update edits the fields, and closes once their change has been sent.
func (f *Form) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg:
		f.focus(f.current)
	case screen.KeyMsg:
		f.closing = false
		return f.typeKey(msg)
	case screen.ActionMsg:
		f.closing = f.closing && msg.Action == keymap.CloseForm
		return f.act(msg.Action)
	case goToFieldMsg:
		if msg.form == f.id {
			f.focus(slices.Index(f.fields, msg.field))
		}
	case pickedMsg:
		if msg.form == f.id {
			f.takePicked(msg.value)
		}
	case machines.ChosenMsg:
		if msg.From == f.id {
			f.takeMachine(msg.Name)
		}
	case screen.SentMsg:
		if msg.From == f.id {
			return screen.Close()
		}
	case screen.LayoutMsg:
		f.layout(msg.Area)
	}
	return screen.Reply{}
}

func (f *Form) focused() *field { return f.fields[f.current] }

// focus goes to a field. It follows every change to which fields there are.
func (f *Form) focus(index int) {
	f.arrange()
	f.current = index
	f.isEditing = false
	line := f.focused()
	// Typing replaces a value, but goes on with an entry that is half written.
	f.input = widget.NewInput(line.text)
	if line.kind == addField {
		f.input.Set(line.text)
	}
	f.preview()
}

// focusFirst goes to the first wanted field, if there is one.
func (f *Form) focusFirst(wanted func(*field) bool) {
	if i := slices.IndexFunc(f.fields, wanted); i >= 0 {
		f.focus(i)
	}
}
