package form

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

func (f *Form) typeKey(key screen.KeyMsg) screen.Reply {
	line := f.focused()
	if line.locked != "" {
		return screen.Say(text.Warn, line.key+" is "+line.locked+".")
	}
	offersPicker := f.hasMachinePicker() && !line.touched // once typing has begun, a space is part of it
	// A space that is kept pressed comes as a piece of text.
	isSpace := key.Text != "" && strings.Trim(key.Text, " ") == ""
	if isSpace && (len(line.choices()) > 0 || offersPicker) {
		return f.act(keymap.Cycle)
	}
	edited := f.input.Update(key)
	if edited {
		line.set(f.input.Value())
		f.preview()
	}
	return screen.Reply{}
}

func (f *Form) act(action keymap.Action) screen.Reply {
	if action == keymap.Cycle && f.hasMachinePicker() {
		return f.pickMachine()
	}
	switch action {
	case keymap.NextField, keymap.PrevField, keymap.NextGroup, keymap.PrevGroup:
		f.addTypedEntry()
		f.focus(f.neighbour(action))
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
		if f.closing || f.compact || f.countChanges() == 0 {
			return screen.Close()
		}
		f.closing = true
	default:
		alter(f.focused(), action)
		f.focus(f.current)
	}
	return screen.Reply{}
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

// neighbour is the field that a moving action leads to.
func (f *Form) neighbour(action keymap.Action) int {
	var starts []int
	for i := range f.fields {
		if f.startsGroup(i) {
			starts = append(starts, i)
		}
	}
	// position is that of this group's start if the cursor is on it, and otherwise that of the next group's.
	position, isOnStart := slices.BinarySearch(starts, f.current)
	switch {
	case action == keymap.NextField:
		return f.current + 1
	case action == keymap.PrevField:
		return f.current - 1
	case action == keymap.PrevGroup:
		position--
	case isOnStart:
		position++
	}
	return starts[(position+len(starts))%len(starts)]
}

func (f *Form) startsGroup(i int) bool {
	return i == 0 || f.fields[i].row.Group != f.fields[i-1].row.Group
}

func (f *Form) fieldPicker() *picker.Picker {
	var items []picker.Item
	for _, line := range f.fields {
		if line.kind != itemField {
			request := goToFieldMsg{form: f.id, field: line}
			items = append(items, picker.Item{Name: line.key, Note: line.row.Help, Request: request})
		}
	}
	return picker.New("Go to a field", items)
}
