package e2e_test

import (
	"encoding/base64"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/keymap"
)

// sshd starts the real daemon on loopback, and returns the command that logs in to a shell in the world.
func (w *world) sshd(daemon string) func(command ...string) *exec.Cmd {
	file := func(name string) string { return filepath.Join(w.folder, name) }
	for _, key := range []string{"host", "user"} {
		w.must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file(key)).Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	address := listener.Addr().String()
	w.must(listener.Close())
	w.must(os.WriteFile(file("sshd_config"), fmt.Appendf(nil, "ListenAddress %s\nHostKey %s\nAuthorizedKeysFile %s\nPidFile none\nStrictModes no\nPasswordAuthentication no\n",
		address, file("host"), file("user.pub")), 0o600))
	server := exec.CommandContext(w.t.Context(), daemon, "-D", "-f", file("sshd_config"))
	w.must(server.Start())
	w.t.Cleanup(func() { _ = server.Wait() })
	testkit.Eventually(w.t, "sshd listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return func(command ...string) *exec.Cmd {
		remote := shellescape.QuoteCommand(append(append([]string{"/usr/bin/env", "-i", "PS1=ready$ ", "HISTFILE=/dev/null", "SHELL=/bin/sh"}, w.env...), command...))
		client := exec.Command("ssh", "-tt", "-F", "none", "-i", file("user"), "-o", "IdentitiesOnly=yes", "-o", "StrictHostKeyChecking=no",
			"-o", "UserKnownHostsFile="+file("known"), "ssh://"+address, "exec "+remote)
		client.Env = []string{"TERM=xterm-256color"}
		return client
	}
}

func TestOverSSH(t *testing.T) {
	daemon := os.Getenv("POOLDECK_TEST_SSHD")
	if daemon == "" {
		t.Skip("set POOLDECK_TEST_SSHD to the path of sshd; ssh, ssh-keygen, bash and tmux must be installed too")
	}
	for _, inTmux := range []bool{false, true} {
		t.Run(fmt.Sprint("in tmux: ", inTmux), func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			shell := []string{"/bin/bash", "--norc"}
			if inTmux {
				tmux, err := exec.LookPath("tmux")
				w.must(err)
				socket := filepath.Join(w.folder, "s")
				t.Cleanup(func() { _ = exec.Command(tmux, "-S", socket, "kill-server").Run() })
				shell = append([]string{tmux, "-u", "-S", socket, "-f", "/dev/null", "set", "-g", "set-clipboard", "on", ";", "new-session"}, shell...)
			}
			term := inTerminal(t, w.sshd(daemon)(shell...), 80, 25).sees(`ready\$`).types("pooldeck prod-eu/web"+enter).sees("4/4 sources", " 1 of 50")
			term.presses(keymap.Scale).types("9").presses(keymap.Review).applies("").sees(": done")
			term.resize(160, 48).sees(`\[Overview\]`, "9 ready of 9")
			term.presses(keymap.Copy).receives(base64.StdEncoding.EncodeToString([]byte("gke/acme-platform/europe-west4/prod-eu/web")))
			term.presses(keymap.Suspend).sees("Stopped").types("echo pid=$(jobs -p)" + enter).sees(`pid=\d+`)
			screen, _ := term.text()
			process := "/proc/" + regexp.MustCompile(`pid=(\d+)`).FindStringSubmatch(screen)[1] + "/stat"
			term.types("fg"+enter).sees("50 pools", "9 ready of 9")
			if inTmux {
				term.presses(keymap.Quit).sees(`ready\$`).types("echo ech''oes" + enter).sees("echoes")
				return
			}
			w.must(term.command.Process.Kill())
			dropped := time.Now()
			testkit.Eventually(t, "pooldeck exits", func() bool {
				stat, err := os.ReadFile(process)
				return err != nil || strings.Contains(string(stat), ") Z ")
			})
			t.Logf("pooldeck exited %v after the link was killed", time.Since(dropped))
		})
	}
}
