package settings

import (
	"slices"

	"github.com/tidwall/gjson"
)

// containsJSON reports whether JSON is the same as part of it, but for further fields in its objects.
func containsJSON(whole, part string) bool { return contains(gjson.Parse(whole), gjson.Parse(part)) }

func contains(whole, part gjson.Result) bool {
	switch {
	case whole.IsArray() && part.IsArray():
		return slices.EqualFunc(whole.Array(), part.Array(), contains)
	case whole.IsObject() && part.IsObject():
		fields := whole.Map()
		for name, value := range part.Map() {
			if !contains(fields[name], value) {
				return false
			}
		}
		return true
	}
	return whole.String() == part.String()
}
