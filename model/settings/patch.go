package settings

import (
	"encoding/json"
	"slices"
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
	for len(diffs) > 0 {
		row := t.Row(diffs[0].Key)
		// A map is rewritten once for all its keys that follow one another.
		count := 1
		for row != nil && row.IsMap() && count < len(diffs) && t.Row(diffs[count].Key) == row {
			count++
		}
		raw = row.patch(raw, diffs[:count])
		diffs = diffs[count:]
	}
	return raw
}

func (s *Setting) patch(raw string, diffs []Diff) string {
	value := ""
	switch {
	case s == nil || s.Path == "":
		return raw
	case s.IsMap():
		value = s.patchMap(gjson.Get(raw, s.Path), diffs)
	case diffs[0].New.Set:
		value = s.wire(diffs[0].New.Text)
	}
	if value == "" {
		return rawjson.Prune(raw, s.Path)
	}
	return rawjson.Put(raw, s.Path, value)
}

// mapChanges are the new values of some of a map's keys.
type mapChanges struct {
	// keys holds each key once, in the order in which new ones are added.
	keys   []string
	values map[string]Value
}

// patchMap returns the map with some keys changed, or "" when nothing is left in it.
func (s *Setting) patchMap(current gjson.Result, diffs []Diff) string {
	changes := mapChanges{values: map[string]Value{}}
	for _, diff := range diffs {
		key := s.SubKey(diff.Key)
		if _, isRepeated := changes.values[key]; !isRepeated {
			changes.keys = append(changes.keys, key)
		}
		changes.values[key] = diff.New
	}
	var items []string
	brackets := "[]"
	switch s.Shape {
	case Object:
		brackets = "{}"
		items = s.patchMembers(current, changes)
	case Pairs:
		items = patchPairs(current, changes)
	default:
		items = s.patchTaints(current, changes)
	}
	if len(items) == 0 {
		return ""
	}
	return brackets[:1] + strings.Join(items, ",") + brackets[1:]
}

func (s *Setting) patchMembers(current gjson.Result, changes mapChanges) []string {
	var items []string
	for name, item := range current.ForEach {
		if _, isChanged := changes.values[name.Str]; current.IsObject() && !isChanged {
			items = append(items, name.Raw+":"+item.Raw)
		}
	}
	for _, key := range changes.keys {
		if value := changes.values[key]; value.Set {
			items = append(items, rawjson.Quote(key)+":"+s.wire(value.Text))
		}
	}
	return items
}

func patchPairs(current gjson.Result, changes mapChanges) []string {
	var items []string
	written := map[string]bool{}
	for _, item := range current.Array() {
		key := item.Get("key").String()
		switch value, isChanged := changes.values[key]; {
		case !isChanged:
			items = append(items, item.Raw)
		case value.Set && !written[key]:
			items = append(items, rawjson.Put(item.Raw, "value", rawjson.Quote(value.Text)))
			written[key] = true
		}
	}
	for _, key := range changes.keys {
		if value := changes.values[key]; value.Set && !written[key] {
			items = append(items, `{"key":`+rawjson.Quote(key)+`,"value":`+rawjson.Quote(value.Text)+`}`)
		}
	}
	return items
}

func (s *Setting) patchTaints(current gjson.Result, changes mapChanges) []string {
	wanted := map[string][]string{}
	for key, value := range changes.values {
		wanted[key] = SplitTaints(value.Text)
	}
	var items []string
	for _, item := range current.Array() {
		key := item.Get("key").String()
		if taints, isChanged := wanted[key]; !isChanged {
			items = append(items, item.Raw)
		} else if i := slices.Index(taints, s.taintOf(item)); i >= 0 {
			items = append(items, item.Raw)
			wanted[key] = slices.Delete(taints, i, i+1)
		}
	}
	for _, key := range changes.keys {
		for _, taint := range wanted[key] {
			items = append(items, s.taintJSON(key, taint))
		}
	}
	return items
}

func (s *Setting) taintJSON(key, taint string) string {
	text, effect := cutTaint(taint)
	if i := slices.Index(taintEffects, effect); i >= 0 && s.TaintEffects != nil {
		effect = s.TaintEffects[i]
	}
	return `{"key":` + rawjson.Quote(key) + `,"value":` + rawjson.Quote(text) + `,"effect":` + rawjson.Quote(effect) + `}`
}
