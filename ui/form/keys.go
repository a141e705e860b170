package form

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

func (f *Form) typeKey(key screen.KeyMsg) screen.Reply {
	line := f.focused()
	if cell := f.across(key.Name); cell != nil {
		f.goTo(cell)
		return screen.Reply{}
	}
	if line.locked != "" {
		return screen.Say(text.Warn, line.key+" is "+line.locked+".")
	}
	offersPicker := f.hasMachinePicker() && !line.touched // once typing has begun, a space is part of it
	// A space that is kept pressed comes as a piece of text.
	isSpace := key.Text != "" && strings.Trim(key.Text, " ") == ""
	if isSpace && (len(line.choices()) > 0 || offersPicker) {
		return f.act(keymap.Cycle)
	}
	isArrow := key.Name == "left" || key.Name == "right"
	f.isEditing = f.isEditing || !isArrow
	edited := f.input.Update(key)
	if edited {
		line.set(f.input.Value())
		f.preview()
	}
	return screen.Reply{}
}

func (f *Form) act(action keymap.Action) screen.Reply {
	if action == keymap.Pick || action == keymap.Cycle && len(f.focused().choices()) == 0 {
		return f.pick()
	}
	switch action {
	case keymap.NextField, keymap.PrevField, keymap.FieldBelow, keymap.FieldAbove, keymap.NextGroup, keymap.PrevGroup:
		f.addTypedEntry() // first, since the entry may be the neighbour
		f.goTo(f.neighbour(action))
	case keymap.Fold:
		f.allOpen = !f.allOpen
		f.scrolledTo = ""
	case keymap.FindField:
		return screen.Ask(screen.OpenMsg{Screen: f.fieldPicker()})
	case keymap.AddItem:
		row := f.focused().row
		f.focusFirst(func(line *field) bool { return line.kind == addField && line.row == row })
	case keymap.Review:
		added := f.addTypedEntry()
		if !added {
			return f.review()
		}
	case keymap.CloseForm:
		if f.closing || f.compact || f.countChanges() == 0 || f.hasOnlyGivenName() {
			return screen.Close()
		}
		f.closing = true
	default:
		alter(f.focused(), action)
		f.focus(f.current)
	}
	return screen.Reply{}
}

// hasOnlyGivenName reports whether a migration's form is as it opened, so that closing it loses nothing.
func (f *Form) hasOnlyGivenName() bool {
	return f.migration != nil && f.countChanges() == 1 && f.fields[0].changed()
}

func (f *Form) countChanges() int {
	count := 0
	for _, line := range f.fields {
		if line.changed() {
			count++
		}
	}
	return count
}

// alter does the actions that give a field a value without typing.
func alter(line *field, action keymap.Action) {
	choices := line.choices()
	holdsNoSetting := line.kind == addField || line.kind == nameField
	switch {
	case line.locked != "":
	case action == keymap.Revert, action == keymap.Unset && holdsNoSetting:
		line.revert()
	case action == keymap.Unset:
		line.unset()
	case action == keymap.Cycle && len(choices) > 0:
		next := slices.Index(choices, cmp.Or(line.text, line.row.Default)) + 1
		line.set(choices[next%len(choices)])
	}
}
