package form

import (
	"strings"

	"pooldeck/model/settings"
)

type fieldKind int

const (
	valueField fieldKind = iota // one setting, or one entry of a map
	itemField                   // one item of a list
	addField                    // the line on which an entry or item is added
	nameField                   // the name of a new pool
)

// field is one line of the form.
type field struct {
	kind fieldKind
	row  *settings.Setting
	key  string
	// original is as people type it. varies is set when the pools of a batch do not agree on it.
	original settings.Value
	varies   bool
	text     string
	touched  bool
	removed  bool
	// locked says why the field cannot be changed.
	locked string
}

func isList(row *settings.Setting) bool {
	return row.Kind == settings.List || row.Kind == settings.ReservedMemory
}

// allowsEmpty reports whether empty text is a value, as a label's is.
func (f *field) allowsEmpty() bool { return f.row.IsMap() && f.row.Kind == settings.Text }

// value is what the field would set.
func (f *field) value() settings.Value {
	// An empty required field goes to the plan as it is, and is refused there.
	blankUnsets := !f.allowsEmpty() && !f.row.Required
	if f.removed || blankUnsets && strings.TrimSpace(f.text) == "" {
		return settings.Value{}
	}
	return settings.Is(f.text)
}

func (f *field) changed() bool {
	switch {
	case f.kind == addField || f.kind == nameField:
		return f.text != ""
	case f.kind == itemField && f.removed:
		return f.original.Set
	case f.kind == itemField:
		return f.text != f.original.Text
	case !f.touched:
		return false
	case f.varies:
		return f.removed || f.text != ""
	}
	isStillUnset := !f.original.Set && f.text == "" && !f.allowsEmpty()
	return f.value() != f.original && !isStillUnset
}

func (f *field) set(text string) {
	f.text = text
	f.touched = true
	f.removed = false
}

func (f *field) unset() {
	f.text = f.original.Text
	f.touched = true
	f.removed = true
}

func (f *field) revert() {
	f.text = f.original.Text
	f.touched = false
	f.removed = false
}

// choices are all the values that the field can have, or none if it is open.
func (f *field) choices() []string {
	switch {
	case f.kind != valueField:
		return nil
	case f.row.Kind == settings.Bool:
		return []string{"true", "false"}
	}
	return f.row.Choices
}

// entry reads the KEY=VALUE on a map's add line.
func (f *field) entry() (settings.Edit, error) {
	return settings.ParseEdit(f.key + "." + strings.TrimSpace(f.text))
}

// hasHalfAnEntry reports whether a map's add line holds text that is not yet KEY=VALUE.
func (f *field) hasHalfAnEntry() bool {
	if f.kind != addField || f.text == "" || isList(f.row) {
		return false
	}
	_, err := f.entry()
	return err != nil
}

// edits turns the changed lines into edits.
func edits(fields []*field) []settings.Edit {
	var all []settings.Edit
	for _, line := range fields {
		switch {
		case line.kind == valueField && line.changed() && line.original.Set:
			all = append(all, settings.Assign(line.key, line.value())...)
		case line.kind == valueField && line.changed():
			all = append(all, settings.Edit{Key: line.key, Value: line.value()})
		case line.kind == addField && isList(line.row):
			if edit, changed := listEdit(line.row, fields); changed {
				all = append(all, edit)
			}
		case line.kind == addField && line.text != "":
			// An entry that is still being typed counts already, so that it is checked as it is typed.
			if edit, err := line.entry(); err == nil {
				all = append(all, edit)
			}
		}
	}
	return all
}

// listEdit joins a list's items, and what is on its add line, into one value.
func listEdit(row *settings.Setting, fields []*field) (edit settings.Edit, changed bool) {
	var items []string
	for _, line := range fields {
		if line.row != row {
			continue
		}
		changed = changed || line.changed()
		if !line.removed && strings.TrimSpace(line.text) != "" {
			items = append(items, line.text)
		}
	}
	separator := ","
	if row.Kind == settings.ReservedMemory {
		separator = ";"
	}
	value := settings.Value{Text: strings.Join(items, separator), Set: len(items) > 0}
	return settings.Edit{Key: row.Key, Value: value}, changed
}

// retyped are the fields that were typed over with the value that they had. The nodes may still lack it.
func retyped(fields []*field) []settings.Edit {
	var all []settings.Edit
	for _, line := range fields {
		if line.kind == valueField && line.touched && line.original.Set && !line.changed() {
			all = append(all, settings.Assign(line.key, line.value())...)
		}
	}
	return all
}
