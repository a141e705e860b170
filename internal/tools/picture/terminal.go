package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// terminal is a program in a pseudo-terminal, and the screen that it has drawn.
type terminal struct {
	program *exec.Cmd
	tty     *os.File

	mu     sync.Mutex
	screen *vt.Emulator
}

func start(program *exec.Cmd) (*terminal, error) {
	tty, err := pty.StartWithSize(program, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return nil, err
	}
	t := &terminal{program: program, tty: tty, screen: vt.NewEmulator(columns, rows)}
	// Both copies end with the program.
	go func() { _, _ = io.Copy(t, tty) }()
	go func() { _, _ = io.Copy(tty, t.screen) }()
	return t, nil
}

func (t *terminal) stop() {
	_ = t.program.Process.Kill() // it may have ended already
	_ = t.program.Wait()
}

// Write takes the program's output.
func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Write(p)
}

func (t *terminal) press(keys string) error {
	_, err := t.tty.WriteString(keys)
	return err
}

func (t *terminal) text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.String()
}

func (t *terminal) await(text string) error {
	const longest, interval = 30 * time.Second, 50 * time.Millisecond
	deadline := time.Now().Add(longest)
	for !strings.Contains(t.text(), text) {
		if time.Now().After(deadline) {
			return fmt.Errorf("the demo never showed %q:\n%s", text, t.text())
		}
		time.Sleep(interval)
	}
	return nil
}

func (t *terminal) draw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return drawScreen(t.screen)
}
