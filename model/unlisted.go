package model

import (
	"github.com/tidwall/gjson"
)

// Unlisted returns the parts of a pool's JSON that no row describes, by path, redacted.
func (s *Schema) Unlisted(raw string) Values {
	var entries []Entry
	var walk func(node *pathNode, path string, value gjson.Result)
	walk = func(node *pathNode, path string, value gjson.Result) {
		switch {
		case node != nil && node.row != nil:
		case value.IsObject():
			for key, child := range value.ForEach {
				var next *pathNode
				if node != nil {
					next = node.children[key.Str]
				}
				walk(next, path+"."+key.Str, child)
			}
		default:
			if text := (&Setting{}).text(value); text != "" {
				entries = append(entries, Entry{path[1:], text})
			}
		}
	}
	walk(s.paths, "", gjson.Parse(s.Redact(raw)))
	return NewValues(entries)
}
