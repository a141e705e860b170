package form

import (
	"slices"
	"strings"

	"pooldeck/model/settings"
)

// fill types an edit into its line, adding one where a map lacks it, and puts the cursor there.
func (f *Form) fill(edit settings.Edit) {
	index := indexOfValue(f.fields, edit.Key)
	if index >= 0 {
		f.fillValue(index, edit.Value)
		return
	}
	index = slices.IndexFunc(f.fields, func(line *field) bool {
		return line.kind == addField && (line.key == edit.Key || line.row.Owns(edit.Key))
	})
	if index < 0 {
		return
	}
	row := f.fields[index].row
	if row.Kind == settings.List && edit.Value.Set {
		f.fillList(index, edit.Value.Text)
		return
	}
	if edit.Key == row.Key {
		f.replaceAll(index, edit.Value)
		return
	}
	f.fields = slices.Insert(f.fields, index, newField(f.pools, row, edit.Key))
	f.fillValue(index, edit.Value)
}

func (f *Form) fillValue(index int, value settings.Value) {
	f.current = index
	line := f.focused()
	if value.Set {
		line.set(line.row.Kind.Show(value.Text))
	} else {
		line.unset()
	}
}

// fillList keeps the items that a whole new value has, removes the others, and adds those that are missing.
func (f *Form) fillList(addLine int, value string) {
	row := f.fields[addLine].row
	parsed, err := row.Parse(row.Key, value)
	if err != nil {
		f.replaceAll(addLine, settings.Value{})
		f.focused().text = value // so that the plan says what is wrong with it
		return
	}
	missing := settings.SplitList(parsed)
	for _, line := range f.fields {
		if line.row != row || line.kind != itemField {
			continue
		}
		if !slices.Contains(missing, line.text) {
			line.unset()
		}
		missing = slices.DeleteFunc(missing, func(item string) bool { return item == line.text })
	}
	f.current = addLine
	for _, item := range slices.Backward(missing) {
		f.fields = slices.Insert(f.fields, addLine, &field{kind: itemField, row: row, key: row.Key, text: item})
	}
}

// replaceAll removes every entry of a list or map, and types a whole value on its add line.
func (f *Form) replaceAll(addLine int, value settings.Value) {
	f.current = addLine
	row := f.focused().row
	for _, line := range f.fields {
		if line.row == row && line.kind != addField {
			line.unset()
		}
	}
	if value.Set {
		f.focused().text = row.Kind.Show(value.Text)
	}
}

// addTypedEntry turns what was typed on an add line into a line of its own, and reports whether it did.
func (f *Form) addTypedEntry() bool {
	line := f.focused()
	if line.kind != addField || strings.TrimSpace(line.text) == "" || line.hasHalfAnEntry() {
		return false
	}
	if isList(line.row) {
		item := &field{kind: itemField, row: line.row, key: line.key, text: line.text}
		f.fields = slices.Insert(f.fields, f.current, item)
	} else {
		f.addMapEntry(line)
	}
	line.text = ""
	f.focus(slices.Index(f.fields, line))
	return true
}

func (f *Form) addMapEntry(line *field) {
	edit, _ := line.entry() // the caller has checked it
	// A taint with another effect joins those that its key has.
	existing := indexOfValue(f.fields, edit.Key)
	if line.row.Kind == settings.Taint && existing >= 0 && !f.fields[existing].removed {
		edit.Value.Text = f.fields[existing].text + "," + edit.Value.Text
	}
	f.fill(edit)
}
