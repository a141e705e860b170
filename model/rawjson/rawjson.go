// Package rawjson edits an API's JSON as text, so that whatever is not edited stays as it was.
package rawjson

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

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

// Prune removes a path and the objects that this leaves empty. To a kubelet an empty
// evictionHard means no thresholds, where an absent one means the defaults.
func Prune(raw, path string) string {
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

// HoldsValue reports whether JSON has anything in it but nulls and empty strings, lists and objects.
func HoldsValue(value gjson.Result) bool {
	if value.Type != gjson.JSON {
		return value.String() != ""
	}
	for _, member := range value.ForEach {
		if HoldsValue(member) {
			return true
		}
	}
	return false
}
