package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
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
