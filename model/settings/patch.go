package settings

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
)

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
	return rawjson.Quote(text)
}

// Patch writes changes into a pool's JSON and leaves every other byte as it was.
// Settings that the provider computes are the provider's to write.
func (t *Table) Patch(raw string, diffs []Diff) string {
	for _, diff := range diffs {
		row := t.Row(diff.Key)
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
			raw = rawjson.Prune(raw, row.Path)
		} else {
			raw = rawjson.Put(raw, row.Path, value)
		}
	}
	return raw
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
			items = append(items, rawjson.Quote(key)+":"+s.wire(value.Text))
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
			items = append(items, rawjson.Put(item.Raw, "value", rawjson.Quote(value.Text)))
			pending = false
		}
	}
	if pending {
		items = append(items, `{"key":`+rawjson.Quote(key)+`,"value":`+rawjson.Quote(value.Text)+`}`)
	}
	return items
}
