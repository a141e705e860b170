// Package form edits pools in a form that is generated from their settings table.
package form

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/ui/confirm"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Form is the form. Its target is fixed when it opens.
type Form struct {
	session *screen.Session
	title   string
	pools   []*model.Pool
	// like is the template when the form makes a new pool.
	like    *model.Pool
	compact bool

	fields  []*field
	current int
	input   *widget.Input
	window  widget.Cursor
	// plan is the preview for the one pool, or for the first of many that the change fits.
	plan    *plan.Plan
	tally   string
	closing bool
}

// Edit opens the whole form for one pool or many, with some edits already typed in.
func Edit(session *screen.Session, pools []*model.Pool, prefilled ...settings.Edit) {
	f := &Form{session: session, pools: pools, fields: buildFields(pools, false), title: "Edit " + target(pools)}
	for _, edit := range slices.Backward(prefilled) {
		f.fill(edit)
	}
	f.open()
}

// Scale opens the quick resize: the size, or the limits when every pool is autoscaled.
func Scale(session *screen.Session, pools []*model.Pool) {
	keys := []string{settings.KeySize}
	if !slices.ContainsFunc(pools, func(pool *model.Pool) bool { return !pool.Autoscaled() }) {
		keys = []string{settings.KeyMin, settings.KeyMax}
	}
	fields := slices.DeleteFunc(buildFields(pools, false), func(line *field) bool { return !slices.Contains(keys, line.key) })
	(&Form{session: session, pools: pools, fields: fields, compact: true, title: "Scale " + target(pools)}).open()
}

// Create opens the form for a new pool. A template without a name came from a file.
func Create(session *screen.Session, like *model.Pool) {
	planned := session.Backend.PreviewCreate("new", like, plan.Change{})
	future := *planned.Pool
	// The provider may not give a new pool its template's version.
	if i := slices.IndexFunc(planned.Diff, func(diff settings.Diff) bool { return diff.Key == settings.KeyVersion }); i >= 0 {
		future.Settings = future.Settings.With(settings.KeyVersion, planned.Diff[i].New)
	}
	pools := []*model.Pool{&future}
	nameRow := &settings.Setting{Key: "name", Group: "New pool", Required: true, Help: "Name of the new pool."}
	title := "New pool in " + like.Cluster
	if like.Name != "" {
		title += ", like " + like.Name
	}
	(&Form{session: session, pools: pools, like: like, title: title,
		fields: append([]*field{{role: name, row: nameRow, key: nameRow.Key}}, buildFields(pools, true)...)}).open()
}

func target(pools []*model.Pool) string {
	if len(pools) > 1 {
		return words.Plural(len(pools), "marked pool")
	}
	return pools[0].String()
}

func (f *Form) open() {
	f.session.Push(f)
	f.focus(f.current)
}

// fill types an edit into its line, adding one where a map lacks it.
func (f *Form) fill(edit settings.Edit) {
	i := slices.IndexFunc(f.fields, func(line *field) bool { return line.key == edit.Key && line.role == single })
	if i < 0 {
		if i = slices.IndexFunc(f.fields, func(line *field) bool {
			return line.role == adder && (line.key == edit.Key || line.row.Owns(edit.Key))
		}); i < 0 {
			return
		}
		row := f.fields[i].row
		if edit.Key == row.Key {
			for _, line := range f.fields {
				line.removed, line.touched = line.removed || line.row == row && line.role != adder, line.touched || line.row == row
			}
			if f.current = i; edit.Value.Set {
				f.fields[i].text = row.Kind.Show(edit.Value.Text)
			}
			return
		}
		f.fields = slices.Insert(f.fields, i, newField(f.pools, row, edit.Key))
	}
	line := f.fields[i]
	if f.current, line.touched, line.removed = i, true, !edit.Value.Set; edit.Value.Set {
		line.text = line.row.Kind.Show(edit.Value.Text)
	}
}

func (f *Form) focus(index int) {
	f.current = (index + len(f.fields)) % len(f.fields)
	line := f.fields[f.current]
	// Typing replaces a value, but goes on with an entry that is half written.
	if f.input = widget.NewInput(line.text); line.role == adder {
		f.input.Set(line.text)
	}
	f.preview()
}

func (f *Form) change() plan.Change {
	return plan.Change{Edits: edits(f.fields), KeepLimitKind: true}
}

func (f *Form) preview() {
	const mostPreviewed = 50 // the confirmation plans them all
	change := f.change()
	if f.like != nil {
		f.plan = f.session.Backend.PreviewCreate(strings.TrimSpace(f.fields[0].text), f.like, change)
		return
	}
	f.plan, f.tally = nil, ""
	previewed, refused := f.pools[:min(len(f.pools), mostPreviewed)], 0
	for _, pool := range previewed {
		planned := f.session.Backend.Preview(pool, change)
		if planned.Refused() {
			refused++
		}
		if f.plan == nil || len(f.plan.Steps) == 0 && len(planned.Steps) > 0 {
			f.plan = planned
		}
	}
	if len(f.pools) > 1 && len(change.Edits) > 0 {
		f.tally = "Shown for " + f.plan.Pool.Short() + "; " + settings.Counted(refused).String() + " of " + words.Plural(len(previewed), "pool") + " would be skipped."
	}
}

// Scopes is the form's own.
func (*Form) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Form} }

// Type takes whatever is not one of the form's actions.
func (f *Form) Type(msg tea.Msg) bool {
	action := f.session.Keys.Lookup(widget.KeyName(msg), keymap.Form)
	if f.closing = f.closing && action == keymap.CloseForm; action != "" {
		return false
	}
	line := f.fields[f.current]
	switch {
	case line.locked != "":
		f.session.Say(text.Warn, line.key+" is "+line.locked+".")
	case widget.KeyName(msg) == "space" && len(choices(line)) > 0:
		f.Act(keymap.Cycle)
	case f.input.Update(msg):
		line.text, line.touched, line.removed = f.input.Value(), true, false
		f.preview()
	}
	return true
}

func choices(line *field) []string {
	switch {
	case line.role != single:
		return nil
	case line.row.Kind == settings.Bool:
		return []string{"true", "false"}
	}
	return line.row.Choices
}

// commit turns what was typed on an add line into a line of its own, and reports whether it did.
func (f *Form) commit() bool {
	line := f.fields[f.current]
	if line.role != adder || strings.TrimSpace(line.text) == "" {
		return false
	}
	if isList(line.row) {
		f.fields = slices.Insert(f.fields, f.current, &field{role: item, row: line.row, key: line.key, text: line.text})
	} else if edit, err := line.entry(); err == nil {
		// A taint with another effect joins those that its key has.
		if i := slices.IndexFunc(f.fields, func(other *field) bool { return other.key == edit.Key }); i >= 0 && line.row.Kind == settings.Taint && !f.fields[i].removed {
			edit.Value.Text = f.fields[i].text + "," + edit.Value.Text
		}
		f.fill(edit)
	} else {
		return false
	}
	line.text = ""
	f.focus(slices.Index(f.fields, line))
	return true
}

// Act does the form's actions.
func (f *Form) Act(action keymap.Action) bool {
	line := f.fields[f.current]
	switch action {
	case keymap.NextField, keymap.PrevField:
		f.commit()
		f.focus(f.current + map[keymap.Action]int{keymap.NextField: 1, keymap.PrevField: -1}[action])
	case keymap.NextGroup, keymap.PrevGroup:
		f.commit()
		f.focus(f.neighbourGroup(action == keymap.NextGroup))
	case keymap.FindField:
		f.find()
	case keymap.AddItem:
		if i := slices.IndexFunc(f.fields, func(other *field) bool { return other.role == adder && other.row == line.row }); i >= 0 {
			f.focus(i)
		}
	case keymap.Review:
		if !f.commit() {
			f.review()
		}
	case keymap.CloseForm:
		if f.closing || f.compact || !slices.ContainsFunc(f.fields, (*field).changed) {
			f.session.Pop(f)
		}
		f.closing = true
	default:
		f.alter(line, action)
	}
	return true
}

func (f *Form) alter(line *field, action keymap.Action) {
	switch options := choices(line); {
	case line.locked != "":
	case action == keymap.Revert || action == keymap.Unset && (line.role == adder || line.role == name):
		line.revert()
	case action == keymap.Unset:
		line.text, line.touched, line.removed = line.original.Text, true, true
	case action == keymap.Cycle && len(options) > 0:
		now := line.text
		if now == "" {
			now = line.row.Default
		}
		line.text, line.touched, line.removed = options[(slices.Index(options, now)+1)%len(options)], true, false
	}
	f.focus(f.current)
}

func (f *Form) neighbourGroup(next bool) int {
	starts := []int{0}
	for i := 1; i < len(f.fields); i++ {
		if f.fields[i].row.Group != f.fields[i-1].row.Group {
			starts = append(starts, i)
		}
	}
	position, atStart := slices.BinarySearch(starts, f.current)
	switch {
	case !next:
		position--
	case atStart:
		position++
	}
	return starts[(position+len(starts))%len(starts)]
}

func (f *Form) find() {
	var items []picker.Item
	for i, line := range f.fields {
		if line.role != item {
			items = append(items, picker.Item{Name: line.key, Note: line.row.Help, Choose: func() { f.focus(i) }})
		}
	}
	picker.Open(f.session, "Go to a field", items)
}

func (f *Form) review() {
	change := f.change()
	if len(change.Edits) == 0 && f.like == nil {
		change.Edits = f.retyped()
	}
	unfinished := slices.IndexFunc(f.fields, func(line *field) bool {
		_, err := line.entry()
		return line.role == adder && line.text != "" && !isList(line.row) && err != nil
	})
	switch {
	case unfinished >= 0:
		f.focus(unfinished)
		f.session.Say(text.Warn, "Write the new entry as KEY=VALUE, or clear it.")
		return
	case f.plan.Refused():
		if i := slices.IndexFunc(f.fields, func(line *field) bool { return line.key == f.plan.Findings[0].Key }); i >= 0 {
			f.focus(i)
		}
		f.session.Say(text.Warn, "This cannot be sent as it is.")
		return
	case f.like == nil && len(change.Edits) == 0:
		f.session.Say(text.Dim, "No change: nothing to send.")
		return
	}
	confirm.Open(f.session, confirm.Request{Title: f.title, Intent: f.intent(change), Sent: func() { f.session.Pop(f) }})
}

func (f *Form) intent(change plan.Change) plan.Intent {
	switch {
	case f.like != nil:
		address := f.plan.Pool.Address
		address.Cluster = f.like.Place.Cluster
		return plan.CreateIntent{Address: address, Template: f.like, Change: change}
	case len(f.pools) == 1:
		return plan.EditIntent{Pool: f.pools[0], Change: change}
	}
	return plan.BatchIntent{Pools: f.pools, Change: change}
}

// retyped are the fields that were typed over with the value that they had. The nodes may still lack it.
func (f *Form) retyped() []settings.Edit {
	var edits []settings.Edit
	for _, line := range f.fields {
		if line.role == single && line.touched && line.original.Set && !line.changed() {
			edits = append(edits, settings.Assign(line.key, line.value())...)
		}
	}
	return edits
}
