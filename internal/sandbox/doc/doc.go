// Package doc builds and edits JSON as text, so that a stored resource is served as it stands.
//
// Throughout, an empty string is an absent value.
package doc

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// String quotes text.
func String(text string) string {
	if plain(text) {
		return `"` + text + `"`
	}
	quoted, _ := json.Marshal(text) // a string always marshals
	return string(quoted)
}

func plain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// Int writes a number.
func Int(n int) string { return strconv.Itoa(n) }

// Int64 writes a number as Google writes a 64-bit one: in quotes.
func Int64(n int) string { return `"` + strconv.Itoa(n) + `"` }

// Bool writes true or false.
func Bool(b bool) string { return strconv.FormatBool(b) }

// If returns value, or nothing unless present.
func If(present bool, value string) string {
	if present {
		return value
	}
	return ""
}

// NonZero drops a scalar, list or map that holds its type's zero value.
func NonZero(value string) string {
	switch value {
	case `""`, `0`, `"0"`, `false`, `[]`, `{}`:
		return ""
	}
	return value
}

// List joins values into an array.
func List(values ...string) string { return "[" + strings.Join(values, ",") + "]" }

// ListOf renders each item into an array.
func ListOf[T any](items []T, render func(T) string) string {
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = render(item)
	}
	return List(values...)
}

// Strings writes an array of texts.
func Strings(texts ...string) string { return ListOf(texts, String) }

// Map writes a map of texts in key order.
func Map(entries map[string]string) string {
	members := make([]string, 0, 2*len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		members = append(members, key, String(entries[key]))
	}
	return Object(members...)
}

// Object builds an object from alternating keys and values, leaving out absent values.
func Object(members ...string) string { return With("{}", members...) }

// With appends members to an object that does not have them yet.
func With(object string, members ...string) string {
	size := len(object)
	for _, part := range members {
		size += len(part) + 2
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteString(object[:len(object)-1])
	for i := 0; i+1 < len(members); i += 2 {
		key, value := members[i], members[i+1]
		if value == "" {
			continue
		}
		if out.Len() > 1 {
			out.WriteByte(',')
		}
		if plain(key) { // spares an allocation for each member of a large fleet
			out.WriteByte('"')
			out.WriteString(key)
			out.WriteByte('"')
		} else {
			out.WriteString(String(key))
		}
		out.WriteByte(':')
		out.WriteString(value)
	}
	out.WriteByte('}')
	return out.String()
}

// Overlay sets or removes top-level members in one pass.
func Overlay(object string, members ...string) string {
	kept := make([]string, 0, 48)
	gjson.Parse(object).ForEach(func(key, value gjson.Result) bool {
		for i := 0; i < len(members); i += 2 {
			if members[i] == key.Str {
				return true
			}
		}
		kept = append(kept, key.Str, value.Raw)
		return true
	})
	return Object(append(kept, members...)...)
}

// Edit replaces the value at a dotted path, or removes it.
type Edit struct{ Path, Value string }

// Set is the Edit that puts value at path.
func Set(path, value string) Edit { return Edit{Path: path, Value: value} }

// Apply makes the edits in order. One whose path runs into a value of another type is skipped.
func Apply(object string, edits ...Edit) string {
	for _, edit := range edits {
		var edited string
		var err error
		if edit.Value == "" {
			edited, err = sjson.Delete(object, edit.Path)
		} else {
			edited, err = sjson.SetRaw(object, edit.Path, edit.Value)
		}
		if err == nil {
			object = edited
		}
	}
	return object
}

// Reverse returns the edits that bring object back once edits have been made to it.
func Reverse(object string, edits []Edit) []Edit {
	reverse := make([]Edit, len(edits))
	for i, edit := range edits {
		reverse[i] = Set(edit.Path, gjson.Get(object, edit.Path).Raw)
	}
	return reverse
}

// Leaves turns a partial object into edits that merge it in under path. Lists replace lists.
func Leaves(path string, partial gjson.Result) []Edit {
	if partial.Type == gjson.Null {
		return nil
	}
	if !partial.IsObject() {
		return []Edit{Set(path, partial.Raw)}
	}
	var edits []Edit
	for key, value := range partial.ForEach {
		edits = append(edits, Leaves(strings.TrimPrefix(path+"."+gjson.Escape(key.Str), "."), value)...)
	}
	return edits
}

// Texts reads an array of strings.
func Texts(array gjson.Result) []string {
	var texts []string
	for _, item := range array.Array() {
		texts = append(texts, item.Str)
	}
	return texts
}

// Keys collects the keys of every object within value.
func Keys(value gjson.Result, into map[string]bool) {
	if value.Type != gjson.JSON {
		return
	}
	for key, member := range value.ForEach {
		if key.Type == gjson.String {
			into[key.Str] = true
		}
		Keys(member, into)
	}
}
