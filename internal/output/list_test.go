package output_test

import (
	"strings"
	"testing"

	"pooldeck/internal/output"
)

func TestAListIsPrintedAsItsWholeValueWouldBe(t *testing.T) {
	item := map[string]any{"a": []int{1, 2}, "b": map[string]any{}, "c": []string{}, "d": "<\u202e\x1b\"é>", "e": nil}
	for _, format := range []output.Format{output.JSON, output.YAML} {
		for _, items := range [][]any{{}, {item}, {item, []any{item}, "text", 1}} {
			var streamed, whole strings.Builder
			list := (&output.Printer{To: &streamed}).List(format)
			for _, each := range items {
				list.Add(each)
			}
			list.End()
			(&output.Printer{To: &whole}).Value(format, items)
			if streamed.String() != whole.String() {
				t.Errorf("got\n%s\nwant\n%s", &streamed, &whole)
			}
		}
	}
}
