package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pooldeck/internal/sandbox"
)

var (
	fenced = regexp.MustCompile("(?ms)^```(console|yaml)\n(.*?)^```")
	status = regexp.MustCompile(`#.*exits (\d)$`)
	link   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
)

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

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// A page's console blocks run in order on one sandbox, and the lines under a command must be in its
// output. Its yaml blocks must load as configuration.
func TestTheExamplesInTheDocsWork(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		w := newWorld(t, sandbox.Options{}, "")
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			if block[1] == "yaml" {
				w.must(os.WriteFile(filepath.Join(w.folder, "example.yaml"), []byte(block[2]), 0o600))
				block[2] = "$ pooldeck config --config example.yaml\n"
			}
			for _, example := range strings.Split("\n"+block[2], "\n$ ")[1:] {
				line, shown, _ := strings.Cut(example, "\n")
				shell := exec.Command("/bin/sh", "-c", line)
				shell.Env, shell.Dir = w.env, w.folder
				output, _ := shell.CombinedOutput()
				want := "0"
				if match := status.FindStringSubmatch(line); match != nil {
					want = match[1]
				}
				if got := strconv.Itoa(shell.ProcessState.ExitCode()); got != want {
					t.Errorf("%s exits %s:\n%s", line, got, output)
				}
				for phrase := range strings.Lines(shown) {
					if !strings.Contains(squeeze(string(output)), squeeze(phrase)) {
						t.Errorf("%s does not print %q:\n%s", line, phrase, output)
					}
				}
			}
		}
	})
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
