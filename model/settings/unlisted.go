package settings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
)

// RawPrefix marks a key that is a path in the API's JSON, not a row of the settings table.
const RawPrefix = "raw:"

// Unlisted is UnlistedJSON as flat keys.
func (t *Table) Unlisted(raw string) Values { return t.Flatten(t.UnlistedJSON(raw)) }

// UnlistedJSON is a pool's JSON, redacted, without what the table describes and without the provider's bookkeeping.
func (t *Table) UnlistedJSON(raw string) string {
	kept, _ := appendUnlisted(make([]byte, 0, len(raw)/2), gjson.Parse(raw), t.paths, t.ignored)
	unlisted := string(kept)
	if t.Bookkeeping.DropDerived != nil {
		unlisted = t.Bookkeeping.DropDerived(unlisted, raw)
	}
	return t.Redact(unlisted)
}

// SavedUnlisted brings a file's unlisted JSON up to date with the table, and redacts what someone has typed into it.
func (t *Table) SavedUnlisted(saved string) string {
	unlisted, _ := appendUnlisted(nil, gjson.Parse(saved), t.paths, t.ignored)
	return t.Redact(string(unlisted))
}

// appendUnlisted writes an object without the paths at which either tree ends.
// It reports false when that leaves nothing of an object that had members.
func appendUnlisted(out []byte, object gjson.Result, table, ignored *pathNode) (_ []byte, keep bool) {
	out = append(out, '{')
	members, kept := 0, 0
	for key, value := range object.ForEach {
		members++
		inTable, inIgnored := table.child(key.Str), ignored.child(key.Str)
		if value.Type == gjson.Null || inTable.endsPath() || inIgnored.endsPath() {
			continue
		}
		start := len(out)
		if kept > 0 {
			out = append(out, ',')
		}
		out = append(out, key.Raw...)
		out = append(out, ':')
		keepMember := true
		if value.IsObject() && (inTable != nil || inIgnored != nil) {
			out, keepMember = appendUnlisted(out, value, inTable, inIgnored)
		} else {
			out = append(out, value.Raw...)
		}
		if keepMember {
			kept++
		} else {
			out = out[:start]
		}
	}
	return append(out, '}'), kept > 0 || members == 0
}

func (n *pathNode) child(name string) *pathNode {
	if n == nil {
		return nil
	}
	return n.children[name]
}

func (n *pathNode) endsPath() bool { return n != nil && n.row != nil }

// Flatten gives each value a key of its own.
// Empty values count as absent, because some APIs spell out what was never set.
func (t *Table) Flatten(unlisted string) Values {
	repeats := t.Bookkeeping.Repeats
	var entries Values
	var walk func(path string, value gjson.Result)
	walk = func(path string, value gjson.Result) {
		switch {
		case value.IsObject():
			for key, member := range value.ForEach {
				walk(joinPath(path, key.Str), member)
			}
		case value.IsArray() && value.Get("0").IsObject():
			items := value.Array()
			for i, name := range itemNames(items) {
				walk(joinPath(path, name), items[i])
			}
		case !slices.Contains(repeats, path):
			if text := canonical(value); text != "" && text != "[]" {
				entries = append(entries, &Entry{RawPrefix + path, text})
			}
		}
	}
	walk("", gjson.Parse(unlisted))
	return NewValues(entries)
}

// canonical is the same text for every spelling of a value. An API may write = as \u003d, and a saved file may not.
func canonical(value gjson.Result) string {
	if !value.IsArray() {
		return value.String()
	}
	var items []string
	for _, item := range value.Array() {
		if item.Type == gjson.String {
			items = append(items, rawjson.Quote(item.Str))
		} else {
			items = append(items, canonical(item))
		}
	}
	return "[" + strings.Join(items, ",") + "]"
}

func joinPath(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// itemNames are the names of a list's items if each has its own, so that their order is no difference.
// Otherwise they are the positions.
func itemNames(items []gjson.Result) []string {
	names := make([]string, len(items))
	positions := make([]string, len(items))
	distinct := map[string]bool{}
	for i, item := range items {
		names[i] = item.Get("name").Str
		positions[i] = strconv.Itoa(i)
		distinct[names[i]] = true
	}
	if len(distinct) < len(items) || distinct[""] {
		return positions
	}
	return names
}

// IsZero reports whether an unlisted value is one that a provider may leave out of its replies.
func IsZero(text string) bool { return text == "" || text == "0" || text == "false" }
