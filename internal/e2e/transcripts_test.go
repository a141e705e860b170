package e2e_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pooldeck/internal/sandbox"
)

var update = flag.Bool("update", false, "rewrite the transcripts in the docs that are out of date, except shortened ones")

// omission is a line that stands for any number of lines.
const omission = "…"

var (
	fenced = regexp.MustCompile("(?ms)^```(console|yaml)\n(.*?)^```")
	status = regexp.MustCompile(`#.*exits (\d)$`)
	// varying finds what differs from run to run: IDs of operations and entries, times, ages and users.
	varying = regexp.MustCompile(`operation-\d[\w-]+|\bT-[0-9a-f]+|(?:entry|undo|batch|watch|stop) [a-z2-7]{8}\b|` +
		`(?m:^ *[a-z2-7]{8}  )|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?: \w+ \(\w+ ago\))?| \d+[smhd]  |\w+@[\w.-]+`)
	blanks = regexp.MustCompile(` +`)
)

// A page's console blocks run in order on one sandbox, and each command must print just what the page shows.
// Its yaml blocks must load as configuration.
func TestTheExamplesInTheDocsWork(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		t.Parallel()
		w := startWorld(t, sandbox.Options{}, "")
		rewritten := fenced.ReplaceAllStringFunc(text, func(block string) string {
			parts := fenced.FindStringSubmatch(block)
			if parts[1] == "yaml" {
				w.must(os.WriteFile(filepath.Join(w.folder, "example.yaml"), []byte(parts[2]), 0o600))
				w.runs(0, "config --config "+filepath.Join(w.folder, "example.yaml"))
				return block
			}
			return "```console\n" + w.checkTranscript(parts[2]) + "```"
		})
		if rewritten != text {
			w.must(os.WriteFile(path, []byte(rewritten), 0o644))
		}
	})
}

// checkTranscript returns the transcript, brought up to date if that was asked for.
func (w *world) checkTranscript(transcript string) string {
	var checked strings.Builder
	for _, example := range strings.Split("\n"+strings.TrimSuffix(transcript, "\n"), "\n$ ")[1:] {
		command, shown, _ := strings.Cut(example+"\n", "\n")
		printed := w.shell(command)
		switch {
		case patternOf(shown).MatchString(steady(printed)):
		case *update && !strings.Contains(shown, omission+"\n"):
			shown = printed
		default:
			w.t.Errorf("%s prints:\n%s\nand the page shows:\n%s", command, printed, shown)
		}
		checked.WriteString("$ " + command + "\n" + shown)
	}
	return checked.String()
}

// shell runs a line, which must exit with the status that its comment gives, or else 0.
func (w *world) shell(line string) string {
	shell := exec.Command("/bin/sh", "-c", line)
	shell.Env = w.env
	shell.Dir = w.folder
	output, _ := shell.CombinedOutput() // the status is checked
	want := "0"
	if match := status.FindStringSubmatch(line); match != nil {
		want = match[1]
	}
	if got := strconv.Itoa(shell.ProcessState.ExitCode()); got != want {
		w.t.Errorf("%s exits %s:\n%s", line, got, output)
	}
	return strings.ReplaceAll(string(output), "\r\n", "\n") // CSV ends its lines so
}

// steady masks what varies, and with it the width of columns.
func steady(text string) string {
	return blanks.ReplaceAllString(varying.ReplaceAllString(text, " _ "), " ")
}

func patternOf(shown string) *regexp.Regexp {
	pattern := "^"
	for line := range strings.Lines(shown) {
		if strings.TrimSpace(line) == omission {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(steady(line))
		}
	}
	return regexp.MustCompile(pattern + "$")
}

func TestATranscriptMustShowWholeLinesInOrder(t *testing.T) {
	const printed = "size  6 → 9\naccepted as operation-17-ab\njournal entry k3v2q2xa\n"
	for shown, want := range map[string]bool{
		"size  6 → 9\naccepted as operation-18-cd\njournal entry abcdefgh\n": true,
		"size  6 → 9\n…\n": true,
		"size  6 → 9\n":    false,
		"…\naccepted\n…\n": false,
		"size  6 → 8\n…\n": false,
		"":                 false,
	} {
		if got := patternOf(shown).MatchString(steady(printed)); got != want {
			t.Errorf("%q matches: %v", shown, got)
		}
	}
}
