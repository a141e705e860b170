package editor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// tempFiles tracks the files being edited, so that none outlives the dashboard.
type tempFiles struct {
	mu     sync.Mutex
	paths  map[string]bool
	closed bool
}

// create writes a file that only its owner can read, and returns its path.
func (t *tempFiles) create(content string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return "", os.ErrClosed
	}
	file, err := os.CreateTemp("", "pooldeck-*.yaml")
	if err != nil {
		return "", err
	}
	t.paths[file.Name()] = true
	_, err = file.WriteString(content)
	return file.Name(), errors.Join(err, file.Close())
}

func (t *tempFiles) remove(path string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.paths, path)
	_ = os.Remove(path) // the editor may have removed it
}

func (t *tempFiles) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	for path := range t.paths {
		_ = os.Remove(path) // the editor may have removed it
	}
}

// editorCommand runs the operator's editor on a file, and stops it when the context ends.
func editorCommand(ctx context.Context, path string) *exec.Cmd {
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	firstWord, _, _ := strings.Cut(program, " ")
	isSimpleCommand := !strings.ContainsAny(program, ";&|(\n") && !strings.Contains(firstWord, "=")
	if isSimpleCommand && firstWord != "exec" {
		// Otherwise the signal would stop only the shell, and the editor could write the file again.
		program = "exec " + program
	}
	command := exec.CommandContext(ctx, "/bin/sh", "-c", program+` "$1"`, "sh", path)
	// An editor that is asked to stop restores the terminal. One that ignores it is killed.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = time.Second
	return command
}
