package snapshot

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
)

func FuzzYAMLIsWhatTheLibraryWrites(f *testing.F) {
	for _, text := range []string{
		"", " ", "a: b", "# c", "1.30", "010", "null", "~", "No", "<<", "---", "...", "- x", "a\nb", "é\u202e", "'", `"`,
		"2026-01-02T03:04:05Z", "gke/p/l/c/web@0f", "infinity", strings.Repeat("long words ", 30), "x:", "?", "=",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const shape = `[{"a":T,"b":[T,[T,[]],{"c":{"d":T},"e":{}}],"f":null},1.50,true,{T:[T]},T]`
		document := strings.ReplaceAll(shape, "T", rawjson.Quote(text))
		if !utf8.ValidString(text) || !json.Valid([]byte(document)) {
			return
		}
		if got, want := YAML(document), encode(node(gjson.Parse(document))); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}
