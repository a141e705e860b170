// Package e2e_test drives the built binary in a pseudo-terminal.
package e2e_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"pooldeck/internal/cli"
	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/keymap"
	"pooldeck/providers/parallel"
)

var binary string

// crashing, in the environment, makes this test binary a pooldeck in which SIGUSR1 raises a panic.
const crashing = "POOLDECK_TEST_CRASH=1"

func TestMain(m *testing.M) {
	if slices.Contains(os.Environ(), crashing) {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, syscall.SIGUSR1)
		go parallel.Each([]string{"a fault in a poll"}, func(_ int, fault string) {
			<-signals
			panic(fault)
		})
		os.Exit(cli.Main())
	}
	_ = flag.Set("test.parallel", "6") // these tests mostly wait
	folder, err := os.MkdirTemp("", "pooldeck-e2e-")
	if err == nil {
		binary = filepath.Join(folder, "pooldeck")
		var out []byte
		if out, err = exec.Command("go", "build", "-o", binary, "pooldeck").CombinedOutput(); err != nil {
			err = fmt.Errorf("%w: %s", err, out)
		}
	}
	if err != nil {
		panic(err)
	}
	status := m.Run()
	_ = os.RemoveAll(folder)
	os.Exit(status)
}

// world is a sandbox, and an environment that holds nothing else.
type world struct {
	*sandbox.Server
	t      *testing.T
	folder string
	env    []string
}

func newWorld(t *testing.T, options sandbox.Options, configuration string) *world {
	t.Helper()
	t.Parallel()
	options.Quiet = true
	return startWorld(t, options, configuration)
}

// startWorld is newWorld for a test that needs the demo's rollouts, or is too heavy to run beside others.
func startWorld(t *testing.T, options sandbox.Options, configuration string) *world {
	t.Helper()
	options.Record = true
	if options.OperationTime == 0 {
		options.OperationTime = 50 * time.Millisecond
	}
	w := &world{Server: testkit.New(t, options).Server, t: t, folder: t.TempDir()}
	variables, err := w.Confine(w.folder)
	w.must(err)
	w.env = append(variables, "HOME="+w.folder, "TMPDIR="+w.folder, "PATH="+filepath.Dir(binary), "TERM=xterm-256color", "LANG=C.UTF-8")
	file, err := os.OpenFile(filepath.Join(w.folder, "config", "pooldeck", "config.yaml"), os.O_APPEND|os.O_WRONLY, 0)
	w.must(err)
	// ACK's rate limit is real here too, so its polls cannot be much quicker.
	_, err = file.WriteString("poll: {changing: 700ms, operations: 2s, fleet: 30s}\n" + configuration)
	w.must(err)
	w.must(file.Close())
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	command.Env = w.env
	return command
}

func (w *world) nothingSent() {
	w.t.Helper()
	if writes := w.Writes(); len(writes) > 0 {
		w.t.Fatalf("sent %s %s %s", writes[0].Method, writes[0].Path, writes[0].Body)
	}
}

// terminal is a program in a pseudo-terminal, and the screen that it has drawn.
type terminal struct {
	t       *testing.T
	command *exec.Cmd
	tty     *os.File
	exited  chan struct{}
	// keys resolves the actions that a journey presses.
	keys *keymap.Map

	mu     sync.Mutex
	screen *vt.Emulator
	stream strings.Builder
}

func (w *world) terminal(width, height int, args ...string) *terminal {
	return inTerminal(w.t, w.command(args...), width, height)
}

// dashboard opens on one pool, and waits for the fleet.
func (w *world) dashboard(pool string) *terminal {
	term := w.terminal(80, 24).sees("4/4 sources")
	if pool != "" {
		term.presses(keymap.Filter).types(pool + enter).sees(" 1 of ")
	}
	return term
}

func inTerminal(t *testing.T, command *exec.Cmd, width, height int) *terminal {
	t.Helper()
	tty, err := pty.StartWithSize(command, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t: t, command: command, tty: tty, screen: vt.NewEmulator(width, height), exited: make(chan struct{})}
	term.keys = keymap.Default()
	go func() { _, _ = io.Copy(term, tty) }()
	go func() {
		// The emulator's answers to queries must be taken even after the terminal has closed.
		_, _ = io.Copy(tty, term.screen)
		_, _ = io.Copy(io.Discard, term.screen)
	}()
	go func() {
		_ = command.Wait()
		close(term.exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-term.exited
		_ = tty.Close()
	})
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.stream.Write(p)
	return term.screen.Write(p)
}

func (term *terminal) text() (screen, stream string) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.String(), term.stream.String()
}

func (term *terminal) until(what string, holds func(screen, stream string) bool) *terminal {
	term.t.Helper()
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(40 * time.Second); !holds(term.text()); <-ticker.C {
		if screen, _ := term.text(); time.Now().After(deadline) {
			term.t.Fatalf("timed out waiting until %s:\n%s", what, screen)
		}
	}
	return term
}

// sees waits until the screen matches every pattern at once.
func (term *terminal) sees(patterns ...string) *terminal {
	term.t.Helper()
	return term.until(fmt.Sprintf("the screen shows %q", patterns), func(screen, _ string) bool {
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).MatchString(screen) {
				return false
			}
		}
		return true
	})
}

func (term *terminal) loses(pattern string) *terminal {
	term.t.Helper()
	return term.until(fmt.Sprintf("%q has gone", pattern), func(screen, _ string) bool { return !regexp.MustCompile(pattern).MatchString(screen) })
}

// receives waits for bytes that draw nothing, such as the bell.
func (term *terminal) receives(sequence string) *terminal {
	term.t.Helper()
	return term.until(fmt.Sprintf("the terminal receives %q", sequence), func(_, stream string) bool { return strings.Contains(stream, sequence) })
}

func (term *terminal) types(keys string) *terminal {
	term.t.Helper()
	if _, err := term.tty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
	return term
}

// checkingPods shows until the pods are judged. A danger that they bring takes back a name typed before.
const checkingPods = "Checking the pods"

// applies waits for the whole confirmation, types what it asks for, and confirms.
func (term *terminal) applies(name string, patterns ...string) *terminal {
	term.t.Helper()
	return term.sees(append(patterns, `\[ Cancel \]`)...).loses(checkingPods).types(name).presses(keymap.NextButton).sees(`\[ Apply \]`).presses(keymap.Choose)
}

func (term *terminal) resize(width, height int) *terminal {
	term.mu.Lock()
	term.screen.Resize(width, height)
	term.mu.Unlock()
	if err := pty.Setsize(term.tty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		term.t.Fatal(err)
	}
	return term
}

func (term *terminal) exits(status int) {
	term.t.Helper()
	term.until("it exits", func(string, string) bool {
		select {
		case <-term.exited:
			return true
		default:
			return false
		}
	})
	if screen, _ := term.text(); term.command.ProcessState.ExitCode() != status {
		term.t.Fatalf("exit status %d, want %d:\n%s", term.command.ProcessState.ExitCode(), status, screen)
	}
}
