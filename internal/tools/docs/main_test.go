package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pooldeck/keymap"
)

func TestTheGeneratedPagesAreCurrent(t *testing.T) {
	t.Chdir("../../..")
	for path, want := range pages() {
		got, err := os.ReadFile(path)
		if diff := cmp.Diff(string(got), want); err != nil || diff != "" {
			t.Errorf("%s is out of date; run `go run ./internal/tools/docs`: %v\n%s", path, err, diff)
		}
	}
}

// An action that is declared but left out of the table would have no key, no help and no place in the palette.
func TestTheKeysPageHasEveryAction(t *testing.T) {
	t.Chdir("../../..")
	source, err := os.ReadFile("keymap/actions.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	declared := regexp.MustCompile(`Action += "([^"]+)"`).FindAllStringSubmatch(string(source), -1)
	if len(declared) != len(keymap.Actions()) {
		t.Errorf("%d actions are declared, and the table has %d", len(declared), len(keymap.Actions()))
	}
	for _, match := range declared {
		if rows := strings.Count(string(page), "` | `"+match[1]+"` | "); rows != 1 {
			t.Errorf("docs/keys.md has %d rows for %s", rows, match[1])
		}
	}
}
