package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// RawPrefix marks a key that is a path in the API's JSON, not a row of the settings table.
const RawPrefix = "raw:"

// Saved is what one of pooldeck's own files says of a pool besides its settings.
type Saved struct {
	// Unlisted is the result of UnlistedJSON, or "" when the file was written before pooldeck kept that.
	Unlisted string
	// Origin is the pool that a file for create was printed from. Parts that the file does not give are empty.
	Origin Address
}

// UnlistedJSON is the pool's settings that the table has no row for. It is "" when they are unknown.
func (p *Pool) UnlistedJSON() string {
	switch {
	case !p.Raw.Empty():
		return p.Schema.UnlistedJSON(p.Raw.JSON())
	case p.Saved != nil:
		return p.Saved.Unlisted
	}
	return ""
}

// Unlisted is UnlistedJSON as flat keys. Known is false for a pool from a snapshot that lacks them.
func (p *Pool) Unlisted() (values Values, known bool) {
	unlisted := p.UnlistedJSON()
	return p.Schema.flatten(unlisted), unlisted != ""
}

// Unlisted is UnlistedJSON as flat keys.
func (s *Schema) Unlisted(raw string) Values { return s.flatten(s.UnlistedJSON(raw)) }

// UnlistedJSON is a pool's JSON, redacted, without what the table describes and without the provider's bookkeeping.
func (s *Schema) UnlistedJSON(raw string) string {
	rules := bookkeepingOf[s.Provider]
	unlisted, _ := appendUnlisted(make([]byte, 0, len(raw)/2), gjson.Parse(raw), s.paths, rules.tree)
	return s.Redact(rules.dropDerived(string(unlisted), raw))
}

// SavedUnlisted brings a file's unlisted JSON up to date with the table, and redacts what someone has typed into it.
func (s *Schema) SavedUnlisted(saved string) string {
	unlisted, _ := appendUnlisted(nil, gjson.Parse(saved), s.paths, bookkeepingOf[s.Provider].tree)
	return s.Redact(string(unlisted))
}

// ReadStated is Read for a part of a pool's JSON, in which an absent field implies nothing.
func (s *Schema) ReadStated(part string) Values {
	return NewValues(s.paths.read(gjson.Parse(part), nil))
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

// flatten gives each value a key of its own. Empty values count as absent, because ACK spells out what was never set.
func (s *Schema) flatten(unlisted string) Values {
	repeats := bookkeepingOf[s.Provider].repeats
	var entries []Entry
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
				entries = append(entries, Entry{RawPrefix + path, text})
			}
		}
	}
	walk("", gjson.Parse(unlisted))
	return NewValues(entries)
}

// canonical is the same text for every spelling of a value. Google writes = as \u003d, and a saved file may not.
func canonical(value gjson.Result) string {
	if !value.IsArray() {
		return value.String()
	}
	var items []string
	for _, item := range value.Array() {
		if item.Type == gjson.String {
			items = append(items, Quote(item.Str))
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
