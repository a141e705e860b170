package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/sjson"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
	"pooldeck/model/safetext"
)

const hostileText = "a\u202eb\nsize: 0\x1b[2J\u0085\u2028\x7f"

// useEditor makes a shell script the editor. It gets the file as $1.
func (w *world) useEditor(script string) {
	path := filepath.Join(w.folder, "editor")
	w.must(os.WriteFile(path, []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n"), 0o700))
	w.env = append(w.env, "EDITOR="+path)
}

// hostilePool puts controls into an ACK pool's name, and into a label's key and value.
func (w *world) hostilePool() {
	w.Mutate("prod-hz/batch", func(raw string) string {
		label := map[string]string{"key": hostileText, "value": hostileText}
		raw, _ = sjson.Set(raw, "kubernetes_config.labels.-1", label)
		raw, _ = sjson.Set(raw, "nodepool_info.name", "batch"+hostileText)
		return raw
	})
}

func TestCloudTextIsInertInTheEditorsFile(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.hostilePool()
	w.useEditor(`cp "$1" "$HOME/seen"; echo '# looked' >>"$1"`)
	w.dashboard("prod-hz/batch").presses(keymap.EditYAML).sees("No change")
	seen, err := os.ReadFile(filepath.Join(w.folder, "seen"))
	w.must(err)
	for line := range strings.SplitSeq(string(seen), "\n") {
		if strings.ContainsFunc(line, safetext.Unsafe) || strings.HasPrefix(line, "size: 0") {
			t.Errorf("the editor got the line %q", line)
		}
	}
	if strings.Count(string(seen), `a\u202eb\nsize: 0`) < 2 {
		t.Errorf("the key and the value are not both escaped:\n%s", seen)
	}
	w.nothingSent()
}

func TestCloudTextIsInertInTheReportAtExit(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.Next("prod-hz/batch", sandbox.Script{Hold: true})
	w.hostilePool()
	term := w.dashboard("prod-hz/batch").presses(keymap.Scale).types("15").presses(keymap.Review).applies("").sees("RECONCILING").presses(keymap.ForceQuit)
	term.until("the report is printed", func(_, stream string) bool {
		_, report, _ := strings.Cut(stream, "\x1b[?1049l")
		return strings.Contains(report, "/batcha\uFFFDb size: 0\uFFFD[2J")
	})
}

func TestAHangUpInTheEditorRemovesTheFile(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"SIGHUP": syscall.SIGHUP, "SIGTERM": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			// Like some editors, this one saves when it is told to stop.
			w.useEditor(`trap 'echo saved >"$1"; exit' TERM; echo "editing $1"; read -r line`)
			term := w.dashboard("prod-eu/web").presses(keymap.EditYAML).sees("editing /")
			w.must(term.command.Process.Signal(signal))
			term.exits(0)
			left, err := filepath.Glob(filepath.Join(w.folder, "pooldeck-*.yaml"))
			w.must(err)
			if len(left) > 0 {
				t.Errorf("%s is left", left)
			}
		})
	}
}
