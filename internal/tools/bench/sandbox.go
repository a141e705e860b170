package main

import (
	"bufio"
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"github.com/kballard/go-shellquote"
)

// withSandbox serves a fleet from a process of its own, and passes on an environment that leads only there.
func (b bench) withSandbox(flags []string, work func(env []string) error) error {
	const lastVariable = "CLOUDSDK_PROXY_PORT="
	env := []string{"HOME=" + b.folder, "PATH=" + b.folder, "LANG=C.UTF-8"}
	server := b.pooldeck(env, append([]string{"sandbox"}, flags...)...)
	exports, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	}()
	for lines := bufio.NewScanner(exports); lines.Scan(); {
		words, err := shellquote.Split(strings.TrimPrefix(lines.Text(), "export "))
		if err != nil {
			return err
		}
		env = append(env, words...)
		if strings.HasPrefix(env[len(env)-1], lastVariable) {
			return work(env)
		}
	}
	return errors.New("the sandbox did not start")
}

func fleetOf(pools int) []string { return []string{"--pools", strconv.Itoa(pools)} }

func (b bench) pooldeck(env []string, args ...string) *exec.Cmd {
	command := exec.Command(b.program("pooldeck"), args...)
	command.Env = env
	return command
}
