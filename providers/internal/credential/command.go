package credential

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

const (
	commandTimeout = 30 * time.Second
	// pipeGrace bounds the wait for a background child that keeps the pipes open.
	pipeGrace = 500 * time.Millisecond
	maxOutput = 1 << 20
)

// Output is what a command printed. Either stream may hold secrets.
type Output struct {
	Stdout, Stderr []byte
}

// Run runs a credential command with env added to our environment. The command
// has no input and no controlling terminal, so a prompt fails at once, and it is
// killed with all its children when time is up. Errors name only the program,
// because arguments can be secret.
func Run(ctx context.Context, argv []string, env ...string) (Output, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()

	var stdout, stderr cappedBuffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.SysProcAttr = detached()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipeGrace

	// Linux sends the parent-death signal when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Run()

	output := Output{Stdout: stdout.kept.Bytes(), Stderr: stderr.kept.Bytes()}
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return output, nil
	case ctx.Err() != nil:
		return output, fmt.Errorf("`%s` did not finish in time and was stopped", argv[0])
	case errors.Is(err, exec.ErrNotFound):
		return output, fmt.Errorf("`%s` is not on the PATH", argv[0])
	default:
		return output, fmt.Errorf("`%s` failed (%w)", argv[0], err)
	}
}

// cappedBuffer drops what a runaway command prints beyond maxOutput.
type cappedBuffer struct {
	kept bytes.Buffer
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	b.kept.Write(p[:min(len(p), maxOutput-b.kept.Len())])
	return len(p), nil
}
