package wire_test

import (
	"errors"
	"strings"
	"testing"

	"pooldeck/providers/internal/wire"
)

func TestSplitIsNotMisledByWhatStringsHold(t *testing.T) {
	for _, document := range []string{`{"a":"}"}`, `{"a":"\"}"}`, `{"a":"\\"}`, `["\\\"]",""]`, `{"a":"` + strings.Repeat("[", 100) + `"}`} {
		if got, rest, err := wire.Split(document + "rest"); err != nil || got.Raw != document || rest != "rest" {
			t.Errorf("%s: got %s, %q, %v", document, got.Raw, rest, err)
		}
	}
	for text, want := range map[string]error{`{"a":"\"}`: wire.ErrCutShort, `{"`: wire.ErrCutShort, `{a}`: wire.ErrNotJSON, strings.Repeat("[", 65): wire.ErrTooDeep} {
		if _, _, err := wire.Split(text); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}
