package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const screenWidth, screenHeight = 160, 48

// terminal runs a program in a pseudo-terminal.
type terminal struct {
	command *exec.Cmd
	tty     *os.File
	screen  *vt.Emulator
	started time.Time
	// chunks are stamped as they arrive, so that the emulator's own time is in no figure.
	chunks chan chunk
}

type chunk struct {
	bytes   []byte
	arrived time.Time
}

// openTerminal starts a program. A mute terminal answers none of its queries.
func openTerminal(command *exec.Cmd, isMute bool) (*terminal, error) {
	command.Env = append(command.Env, "TERM=xterm-256color")
	t := &terminal{command: command, screen: vt.NewEmulator(screenWidth, screenHeight), chunks: make(chan chunk, 4096)}
	t.started = time.Now()
	var err error
	t.tty, err = pty.StartWithSize(command, &pty.Winsize{Cols: screenWidth, Rows: screenHeight})
	if err != nil {
		return nil, err
	}
	answers := io.Writer(t.tty)
	if isMute {
		answers = io.Discard
	}
	go func() { _, _ = io.Copy(answers, t.screen) }()
	go t.receive()
	return t, nil
}

func (t *terminal) receive() {
	defer close(t.chunks)
	for {
		buffer := make([]byte, 32<<10)
		n, err := t.tty.Read(buffer)
		if err != nil {
			return
		}
		t.chunks <- chunk{buffer[:n], time.Now()}
	}
}

func (t *terminal) close() {
	_ = t.command.Process.Kill()
	_ = t.command.Wait()
	_ = t.tty.Close()
	_ = t.screen.Close()
}

// next draws the next output. It reports false if none comes in time.
func (t *terminal) next(within time.Duration) (chunk, bool) {
	select {
	case received, isOpen := <-t.chunks:
		_, _ = t.screen.Write(received.bytes) // the emulator takes anything
		return received, isOpen
	case <-time.After(within):
		return chunk{}, false
	}
}

// timeUntil is how long after its start the program showed some text.
func (t *terminal) timeUntil(text string) (time.Duration, error) {
	for deadline := t.started.Add(time.Minute); ; {
		received, ok := t.next(time.Until(deadline))
		if !ok {
			return 0, fmt.Errorf("the screen never showed %q:\n%s", text, t.screen.String())
		}
		if strings.Contains(t.screen.String(), text) {
			return received.arrived.Sub(t.started), nil
		}
	}
}

// watch draws whatever comes for a while.
func (t *terminal) watch(length time.Duration) {
	deadline := time.Now().Add(length)
	for more := true; more; {
		_, more = t.next(time.Until(deadline))
	}
}

// press returns the time from a key to the last byte before the next pause, and the number of bytes.
func (t *terminal) press(key string) (took time.Duration, bytes int, err error) {
	const pause = 40 * time.Millisecond
	pressed := time.Now()
	_, err = t.tty.WriteString(key)
	received, more := t.next(5 * time.Second)
	if err != nil || !more {
		return 0, 0, errors.Join(errors.New("a key drew nothing"), err)
	}
	for ; more; received, more = t.next(pause) {
		took = received.arrived.Sub(pressed)
		bytes += len(received.bytes)
	}
	return took, bytes, nil
}

func (t *terminal) procFile(name string) (string, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", t.command.Process.Pid, name))
	return string(text), err
}

// cpuTime is user and system time together.
func (t *terminal) cpuTime() (time.Duration, error) {
	const tick = 10 * time.Millisecond
	stat, err := t.procFile("stat")
	if err != nil {
		return 0, err
	}
	afterName := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	user, userErr := strconv.Atoi(afterName[11])
	system, systemErr := strconv.Atoi(afterName[12])
	return time.Duration(user+system) * tick, errors.Join(userErr, systemErr)
}

func (t *terminal) peakMegabytes() (float64, error) {
	status, err := t.procFile("status")
	if err != nil {
		return 0, err
	}
	_, figure, _ := strings.Cut(status, "VmHWM:")
	var kilobytes float64
	_, err = fmt.Sscan(figure, &kilobytes)
	return kilobytes / 1024, err
}
