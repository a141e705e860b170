// Package shared finds the files that tests read from the folder ../shared beside the checkout.
// They belong to other projects, so they are not part of this one.
package shared

import (
	"os"
	"path/filepath"
	"testing"
)

// Path locates a file or folder such as "samples/gke". Without it the test is skipped.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(checkout(tb), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("../shared/%s is not beside the checkout", name)
	}
	return path
}

func checkout(tb testing.TB) string {
	tb.Helper()
	folder, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
	}
	tb.Fatal("the test does not run inside a checkout")
	return ""
}
