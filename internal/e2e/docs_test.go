package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var link = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)

func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	paths, _ := filepath.Glob("../../docs/*.md")
	for _, path := range append(paths, "../../README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, path, string(text))
		})
	}
}

func TestTheLinksInTheDocsLeadSomewhere(t *testing.T) {
	plain := strings.NewReplacer(",", "", " ", "-")
	eachPage(t, func(t *testing.T, path, text string) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			content, err := os.ReadFile(target)
			if err != nil || match[2] != "" && !strings.Contains(plain.Replace(strings.ToLower(string(content))), "#-"+match[2]+"\n") {
				t.Errorf("%s leads nowhere", match[0])
			}
		}
	})
}
