package model

import (
	"encoding/json"
	"slices"
	"strings"
	"unique"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"github.com/tidwall/sjson"
)

// pathNode is the table's paths as a tree, so that a pool is read in one pass.
type pathNode struct {
	row      *Setting
	children map[string]*pathNode
	implied  []*Setting // of the whole tree; kept on its root
}

func (n *pathNode) add(path []string, row *Setting) {
	if row.Implied != "" {
		n.implied = append(n.implied, row)
	}
	for _, part := range path {
		if n.children == nil {
			n.children = map[string]*pathNode{}
		}
		if n.children[part] == nil {
			n.children[part] = &pathNode{}
		}
		n = n.children[part]
	}
	n.row = row
}

func (n *pathNode) read(value gjson.Result, entries []Entry) []Entry {
	if n.row != nil {
		return n.row.read(value, entries)
	}
	value.ForEach(func(key, child gjson.Result) bool {
		if next := n.children[key.Str]; next != nil {
			entries = next.read(child, entries)
		}
		return true
	})
	return entries
}

// Read takes a pool's settings from its JSON. Secrets are replaced by a placeholder.
func (s *Schema) Read(raw string) Values {
	entries := s.paths.read(gjson.Parse(raw), make([]Entry, 0, 32))
	for _, row := range s.paths.implied {
		entries = append(entries, Entry{row.Key, row.Implied})
	}
	return NewValues(entries)
}

// Shared returns a copy to keep. Pools mostly agree on their keys and values, so those are stored once,
// and apart from the reply that they came in.
func (v Values) Shared() Values {
	shared := make(Values, len(v))
	for i, entry := range v {
		shared[i] = Entry{unique.Make(entry.Key).Value(), unique.Make(entry.Text).Value()}
	}
	return shared
}

func (s *Schema) details(raw string) Values {
	var entries []Entry
	for i := range s.Settings {
		if row := &s.Settings[i]; row.Access == Detail {
			entries = row.read(gjson.Get(raw, row.Path), entries)
		}
	}
	for i, entry := range entries {
		if strings.Contains(entry.Text, " ") { // only a message can echo a secret
			entries[i].Text = CleanMessage(entry.Text, s.SecretsIn(raw))
		}
	}
	return NewValues(entries)
}

func (s *Setting) read(value gjson.Result, entries []Entry) []Entry {
	if !s.IsMap() {
		if text := s.text(value); text != "" {
			entries = append(entries, Entry{s.Key, text})
		}
		return entries
	}
	first := len(entries)
	value.ForEach(func(key, item gjson.Result) bool {
		if s.Shape != Object {
			key = item.Get("key")
		}
		switch flat := s.Key + "." + key.Str; {
		case key.Str == "" || item.Type == gjson.Null:
		case s.Shape == Object:
			entries = append(entries, Entry{flat, s.text(item)})
		case s.Shape == Pairs:
			entries = append(entries, Entry{flat, item.Get("value").String()})
		default:
			taint := s.taintOf(item)
			if i := slices.IndexFunc(entries[first:], func(e Entry) bool { return e.Key == flat }); i >= 0 {
				entries[first+i].Text = withTaint(entries[first+i].Text, taint)
			} else {
				entries = append(entries, Entry{flat, taint})
			}
		}
		return true
	})
	return entries
}

func (s *Setting) text(value gjson.Result) string {
	text := value.String()
	if value.Type == gjson.JSON {
		if text = string(pretty.Ugly([]byte(value.Raw))); text == "[]" || text == "{}" {
			return ""
		}
	}
	switch {
	case text == "", text == "0" && s.ZeroIsUnset:
		return ""
	case s.Secret:
		return Redacted
	case s.Kind == JSON:
		return (&Schema{}).Redact(text) // it may hold fields that we have never heard of
	case s.Codec != nil && s.Codec.Read != nil:
		return s.Codec.Read(text)
	}
	for _, choice := range s.Choices {
		if strings.EqualFold(choice, text) {
			return choice
		}
	}
	return text
}

// wire is the JSON for one value.
func (s *Setting) wire(text string) string {
	if s.Codec != nil && s.Codec.Write != nil {
		return s.Codec.Write(text)
	}
	return s.Kind.JSON(text)
}

// JSON is the natural JSON for a value of the kind.
func (k Kind) JSON(text string) string {
	switch k {
	case Int, Bool, List, JSON, ReservedMemory:
		if json.Valid([]byte(text)) {
			return text
		}
	}
	return Quote(text)
}

// Quote writes text as a JSON string.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// Put sets JSON at a dotted path.
func Put(doc, path, value string) string {
	// sjson fails only on an empty or wildcard path, and ours are constants.
	doc, _ = sjson.SetRaw(doc, path, value)
	return doc
}

// Drop removes dotted paths.
func Drop(doc string, paths ...string) string {
	for _, path := range paths {
		doc, _ = sjson.Delete(doc, path)
	}
	return doc
}

// Take returns the JSON at a path, or otherwise when there is none.
func Take(doc, path, otherwise string) string {
	if value := gjson.Get(doc, path); value.Type != gjson.Null {
		return value.Raw
	}
	return otherwise
}

// Patch writes changes into a pool's JSON and leaves every other byte as it was.
// Settings that the provider computes are the provider's to write.
func (s *Schema) Patch(raw string, diffs []Diff) string {
	for _, diff := range diffs {
		row := s.Row(diff.Key)
		if row == nil || row.Path == "" {
			continue
		}
		value := ""
		switch {
		case row.IsMap():
			value = row.patchMap(gjson.Get(raw, row.Path), row.SubKey(diff.Key), diff.New)
		case diff.New.Set:
			value = row.wire(diff.New.Text)
		}
		if value == "" {
			raw = prune(raw, row.Path)
		} else {
			raw = Put(raw, row.Path, value)
		}
	}
	return raw
}

// prune removes a path and the objects that this leaves empty. To a kubelet an empty
// evictionHard means no thresholds, where an absent one means the defaults.
func prune(raw, path string) string {
	for {
		raw = Drop(raw, path)
		dot := strings.LastIndexByte(path, '.')
		if dot < 0 {
			return raw
		}
		path = path[:dot]
		if parent := gjson.Get(raw, path); !parent.IsObject() || len(parent.Map()) > 0 {
			return raw
		}
	}
}

// patchMap returns the map with one key changed, or "" when nothing is left in it.
func (s *Setting) patchMap(current gjson.Result, key string, value Value) string {
	var items []string
	brackets := "[]"
	switch s.Shape {
	case Object:
		brackets = "{}"
		for name, item := range current.ForEach {
			if current.IsObject() && name.Str != key {
				items = append(items, name.Raw+":"+item.Raw)
			}
		}
		if value.Set {
			items = append(items, Quote(key)+":"+s.wire(value.Text))
		}
	case Pairs:
		items = patchPairs(current, key, value)
	default:
		items = s.patchTaints(current, key, value)
	}
	if len(items) == 0 {
		return ""
	}
	return brackets[:1] + strings.Join(items, ",") + brackets[1:]
}

func patchPairs(current gjson.Result, key string, value Value) []string {
	var items []string
	pending := value.Set
	for _, item := range current.Array() {
		switch {
		case item.Get("key").String() != key:
			items = append(items, item.Raw)
		case pending:
			items, pending = append(items, Put(item.Raw, "value", Quote(value.Text))), false
		}
	}
	if pending {
		items = append(items, `{"key":`+Quote(key)+`,"value":`+Quote(value.Text)+`}`)
	}
	return items
}
