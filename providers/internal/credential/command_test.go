package credential

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

func shell(script string, arguments ...string) []string {
	return append([]string{"/bin/sh", "-c", script, "sh"}, arguments...)
}

func TestAHangingCommandIsKilledWithItsChildren(t *testing.T) {
	// The child holds a FIFO open, so reading ends only when the child does.
	fifo := filepath.Join(t.TempDir(), "alive")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	childGone := make(chan struct{})
	go func() {
		defer close(childGone)
		alive, err := os.Open(fifo)
		cancel()
		if err == nil {
			_, _ = io.Copy(io.Discard, alive)
			_ = alive.Close()
		}
	}()

	_, err := Run(ctx, shell(`/bin/sleep 20 >"$1" & wait`, fifo))
	if err == nil || !strings.Contains(err.Error(), "did not finish in time") {
		t.Errorf("Run = %v", err)
	}
	select {
	case <-childGone:
	case <-time.After(10 * time.Second):
		t.Error("the command's child outlived it")
	}
}

func TestACommandCannotReachTheTerminal(t *testing.T) {
	const inner = "CREDENTIAL_TEST_IN_TERMINAL"
	if os.Getenv(inner) != "" {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		output, err := Run(ctx, shell(`(echo Password: >/dev/tty); read answer || echo no input`))
		if err != nil || string(output.Stdout) != "no input\n" {
			t.Errorf("Run = %q, %v", output.Stdout, err)
		}
		return
	}

	self := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	self.Env = append(os.Environ(), inner+"=1", "GORACE=atexit_sleep_ms=0")
	terminal, err := pty.Start(self)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	screen, _ := io.ReadAll(terminal) // Linux ends it with an error
	if err := self.Wait(); err != nil || strings.Contains(string(screen), "Password") {
		t.Errorf("exit: %v; screen: %s", err, screen)
	}
}

func TestAnAgentLeftRunningDoesNotHoldUpTheAnswer(t *testing.T) {
	start := time.Now()
	output, err := Run(t.Context(), shell(`/bin/sleep 5 & echo "$ANSWER"`), "ANSWER=keys")
	if err != nil || string(output.Stdout) != "keys\n" || time.Since(start) >= 5*time.Second {
		t.Errorf("Run = %q, %v after %v", output.Stdout, err, time.Since(start))
	}
}

func TestOutputIsCapped(t *testing.T) {
	output, err := Run(t.Context(), shell(`printf '%3000000s' x`))
	if err != nil || len(output.Stdout) != maxOutput {
		t.Errorf("Run kept %d bytes: %v", len(output.Stdout), err)
	}
}
