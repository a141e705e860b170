package settings

import (
	"slices"
	"strings"
	"unique"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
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
func (t *Table) Read(raw string) Values {
	entries := t.paths.read(gjson.Parse(raw), make([]Entry, 0, 48))
	for _, row := range t.paths.implied {
		entries = append(entries, Entry{row.Key, row.Implied})
	}
	return NewValues(entries)
}

// Shared returns a copy to keep. Pools mostly agree on their values, so those are stored once, and apart from
// the reply that they came in. The keys are shared already.
func (v Values) Shared() Values {
	shared := make(Values, len(v))
	for i, entry := range v {
		shared[i] = Entry{entry.Key, unique.Make(entry.Text).Value()}
	}
	return shared
}

// Details takes the provider's bookkeeping from a pool's JSON: values that are shown, but are not settings.
func (t *Table) Details(raw string) Values {
	var entries []Entry
	for i := range t.Settings {
		if row := &t.Settings[i]; row.Access == Detail {
			entries = row.read(gjson.Get(raw, row.Path), entries)
		}
	}
	for i, entry := range entries {
		if strings.Contains(entry.Text, " ") { // only a message can echo a secret
			entries[i].Text = CleanMessage(entry.Text, t.SecretsIn(raw))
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
		switch flat := unique.Make(s.Key + "." + key.Str).Value(); {
		case key.Str == "" || item.Type == gjson.Null:
		case s.Shape == Object:
			entries = append(entries, Entry{flat, s.text(item)})
		case s.Shape == Pairs:
			entries = append(entries, Entry{flat, item.Get("value").String()})
		default:
			taint := s.taintOf(item)
			if i := slices.IndexFunc(entries[first:], func(e Entry) bool { return e.Key == flat }); i >= 0 {
				entries[first+i].Text = WithTaint(entries[first+i].Text, taint)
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
		text = string(pretty.Ugly([]byte(value.Raw)))
		if text == "[]" || text == "{}" {
			return ""
		}
	}
	switch {
	case text == "", text == "0" && s.ZeroIsUnset:
		return ""
	case s.Secret:
		return Redacted
	case s.Kind == JSON && s.Codec != nil && s.Codec.Read != nil:
		return (&Table{}).Redact(s.Codec.Read(text))
	case s.Kind == JSON:
		return (&Table{}).Redact(text) // it may hold fields that we have never heard of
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
