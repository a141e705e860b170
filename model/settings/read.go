package settings

import (
	"strings"
	"unique"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// pathNode is the table's paths as a tree, so that a pool is read in one pass.
type pathNode struct {
	row      *Setting
	children map[string]*pathNode
	// rank is the place of the row's key among the table's keys.
	rank int
	// impliedEntries is what the row reads as when it is absent. The root lists the nodes that have any.
	impliedEntries Values
	implied        []*pathNode
}

func (n *pathNode) add(path []string, row *Setting) *pathNode {
	root := n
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
	if row.Implied != "" {
		n.impliedEntries = Values{{row.Key, row.Implied}}
		root.implied = append(root.implied, n)
	}
	return n
}

// Details takes the provider's bookkeeping from a pool's JSON: values that are shown, but are not settings.
func (t *Table) Details(raw string) Values {
	var entries Values
	for i := range t.Settings {
		if row := &t.Settings[i]; row.Access == Detail {
			entries = row.read(gjson.Get(raw, row.Path), entries)
		}
	}
	for i, entry := range entries {
		if strings.Contains(entry.Text, " ") { // only a message can echo a secret
			entries[i] = &Entry{entry.Key, CleanMessage(entry.Text, t.SecretsIn(raw))}
		}
	}
	return NewValues(entries)
}

func (s *Setting) read(value gjson.Result, entries Values) Values {
	if !s.IsMap() {
		if text := s.text(value); text != "" {
			entries = append(entries, &Entry{s.Key, text})
		}
		return entries
	}
	var taintAt map[string]int
	if s.Shape != Object && s.Shape != Pairs {
		taintAt = map[string]int{}
	}
	value.ForEach(func(key, item gjson.Result) bool {
		if s.Shape != Object {
			key = item.Get("key")
		}
		switch flat := unique.Make(s.Key + "." + key.Str).Value(); {
		case key.Str == "" || item.Type == gjson.Null:
		case s.Shape == Object:
			entries = append(entries, &Entry{flat, s.text(item)})
		case s.Shape == Pairs:
			entries = append(entries, &Entry{flat, item.Get("value").String()})
		default:
			taint := s.taintOf(item)
			if i, isKnown := taintAt[flat]; isKnown {
				entries[i] = &Entry{flat, WithTaint(entries[i].Text, taint)}
			} else {
				taintAt[flat] = len(entries)
				entries = append(entries, &Entry{flat, taint})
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
