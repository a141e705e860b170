// Package kubetool hands the terminal over to k9s or kubectl, on the context that is known to lead to a pool's cluster.
package kubetool

import (
	"context"
	"os/exec"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Locator knows the ways to clusters.
type Locator interface {
	KubeContext(ctx context.Context, pool *model.Pool) (model.KubeContext, error)
}

// Target is what to look at: a pool's nodes, or one of them.
type Target struct {
	Pool *model.Pool
	Node string
	// ReadOnly is set where pooldeck would refuse a write, so that k9s does too.
	ReadOnly bool
}

// FoundMsg is the answer to Find.
type FoundMsg struct {
	target Target
	// command is kubectl's when neither program is installed.
	command     []string
	isInstalled bool
	err         error
}

// ExitedMsg says that the other program has ended.
type ExitedMsg struct {
	program string
	err     error
}

// Find looks for the context and the program.
func Find(ctx context.Context, locator Locator, target Target) screen.Reply {
	return screen.Run(func() tea.Msg {
		kubeContext, err := locator.KubeContext(ctx, target.Pool)
		if err != nil {
			return FoundMsg{target: target, err: err}
		}
		kubectl := kubectlCommand(kubeContext, target)
		for _, command := range [][]string{k9sCommand(kubeContext, target), kubectl} {
			_, err := exec.LookPath(command[0])
			if err == nil {
				return FoundMsg{target: target, command: command, isInstalled: true}
			}
		}
		return FoundMsg{target: target, command: kubectl}
	})
}

func onContext(program string, kubeContext model.KubeContext) []string {
	command := []string{program, "--context=" + kubeContext.Name}
	if kubeContext.File != "" {
		command = append(command, "--kubeconfig="+kubeContext.File)
	}
	return command
}

func selectorOf(pool *model.Pool) string { return pool.Schema.PoolLabel + "=" + pool.Place.Pool }

func k9sCommand(kubeContext model.KubeContext, target Target) []string {
	view := "nodes " + selectorOf(target.Pool)
	if target.Node != "" {
		view = "nodes /" + target.Node
	}
	command := append(onContext("k9s", kubeContext), "--command="+view)
	if target.ReadOnly {
		command = append(command, "--readonly")
	}
	return command
}

func kubectlCommand(kubeContext model.KubeContext, target Target) []string {
	command := onContext("kubectl", kubeContext)
	if target.Node != "" {
		return append(command, "describe", "node/"+target.Node)
	}
	return append(command, "get", "nodes", "--output=wide", "--selector="+selectorOf(target.Pool))
}

// holdOutput runs its arguments, and keeps what they print on screen.
const holdOutput = `"$@"; printf '\nPress enter to go back to pooldeck. '; read -r _`

// Open runs the program that was found, or else copies the command.
func Open(ctx context.Context, found FoundMsg) screen.Reply {
	switch {
	case found.err != nil:
		return screen.Say(text.Warn, "k9s and kubectl cannot be pointed at "+found.target.Pool.Cluster+": "+found.err.Error())
	case !found.isInstalled:
		return screen.Ask(screen.CopyMsg{What: "kubectl command", Content: safetext.ShellCommand(found.command...)})
	}
	program, args := found.command[0], found.command
	if program == "kubectl" {
		args = append([]string{"/bin/sh", "-c", holdOutput, "sh"}, args...)
	}
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	// A program that is asked to stop restores the terminal. One that ignores it is killed.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = time.Second
	return screen.Run(tea.ExecProcess(command, func(err error) tea.Msg { return ExitedMsg{program, err} }))
}

// Exited says so if the program failed.
func Exited(msg ExitedMsg) screen.Reply {
	if msg.err == nil {
		return screen.Reply{}
	}
	return screen.Say(text.Warn, msg.program+" failed: "+msg.err.Error())
}
