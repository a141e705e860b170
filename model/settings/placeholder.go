package settings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// DropPlaceholders removes from a pool's JSON every value that stands for a secret, and names each by its key.
func DropPlaceholders(pool string) (rest string, keys []string) {
	var walk func(path string, value gjson.Result) string
	walk = func(path string, value gjson.Result) string {
		if value.Type != gjson.JSON {
			return value.Raw
		}
		var members []string
		for key, member := range value.ForEach {
			name := key.String()
			if value.IsArray() {
				name = cmp.Or(member.Get("key").Str, member.Get("name").Str, name)
			}
			// A header or a variable is of no use without its value, so the whole item goes.
			lacksValue := value.IsArray() && isPlaceholder(member.Get("value"))
			switch {
			case isPlaceholder(member) || lacksValue:
				keys = append(keys, RawPrefix+joinPath(path, name))
			case value.IsObject():
				members = append(members, key.Raw+":"+walk(joinPath(path, name), member))
			default:
				members = append(members, walk(joinPath(path, name), member))
			}
		}
		if value.IsObject() {
			return "{" + strings.Join(members, ",") + "}"
		}
		return "[" + strings.Join(members, ",") + "]"
	}
	rest = walk("", gjson.Parse(pool))
	return rest, keys
}

// isPlaceholder is also true of a list that holds one, because part of a list of arguments means something else.
func isPlaceholder(value gjson.Result) bool {
	return value.Str == Redacted || value.IsArray() && slices.ContainsFunc(value.Array(), isPlaceholder)
}
