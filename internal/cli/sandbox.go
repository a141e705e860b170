package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"pooldeck/internal/sandbox"
)

const mostSandboxPools = 100_000

func (in *invocation) sandboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "sandbox [--pools N] [--latency D] [-- COMMAND...]", Short: "Serve stand-ins for the clouds' APIs on loopback",
		Long: "Serve stand-ins for the clouds' APIs on a free loopback port. With a COMMAND, " +
			"run it with fake keys and an environment\n" +
			"that points pooldeck and the vendors' tools there and nowhere else, and exit with its status. Without one, " +
			"print export lines and keep serving.",
		Example: "  pooldeck sandbox --pools 10000 -- pooldeck\n  pooldeck sandbox -- sh",
	}
	var options sandbox.Options
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().IntVar(&options.Pools, "pools", 0, "serve `N` pools (default: the demo fleet)")
	cmd.Flags().DurationVar(&options.Latency, "latency", 0, "delay every reply by `D`")
	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		badCount := cmd.Flags().Changed("pools") && (options.Pools < 1 || options.Pools > mostSandboxPools)
		if badCount || options.Latency < 0 {
			return fmt.Errorf("--pools takes 1-%d, and --latency cannot be negative", mostSandboxPools)
		}
		server, err := sandbox.Start(options)
		if err != nil {
			return err
		}
		defer server.Close()
		folder, err := os.MkdirTemp("", "pooldeck-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		variables, err := server.Confine(folder)
		if err != nil {
			return err
		}
		if len(command) > 0 {
			return in.runInside(cmd.Context(), command, variables)
		}
		in.printExports(variables)
		<-cmd.Context().Done()
		return nil
	}
	return cmd
}

// isCloudVariable matches whatever could lead to a real account.
func (in *invocation) isCloudVariable(variable string) bool {
	for _, vendor := range in.clouds.Vendors() {
		for _, prefix := range vendor.Environment {
			if strings.HasPrefix(variable, prefix) {
				return true
			}
		}
	}
	return false
}

func (in *invocation) printExports(variables []string) {
	var lines []string
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		isReplaced := slices.ContainsFunc(variables, func(ours string) bool { return strings.HasPrefix(ours, name+"=") })
		if in.isCloudVariable(name) && !isReplaced {
			lines = append(lines, "export "+shellescape.Quote(name)+"=")
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		lines = append(lines, "export "+name+"="+shellescape.Quote(value))
	}
	in.out.Raw(strings.Join(lines, "\n") + "\n")
}

func (in *invocation) runInside(ctx context.Context, command, variables []string) error {
	const cannotRun, signalled = 127, 128
	if _, err := exec.LookPath(command[0]); err != nil && command[0] == "pooldeck" {
		command[0], _ = os.Executable() // under `go run` it is not on the PATH
	}
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Env = append(slices.DeleteFunc(os.Environ(), in.isCloudVariable), variables...)
	child.Stdin = in.streams.In
	child.Stdout = in.streams.Out
	child.Stderr = in.streams.Err
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGTERM) }
	child.WaitDelay = 5 * time.Second
	err := child.Run()
	if child.ProcessState == nil {
		return &exit{cannotRun, fmt.Sprintf("cannot run %s: %v", command[0], err)}
	}
	if status, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return &exit{status: signalled + int(status.Signal())}
	}
	return &exit{status: child.ProcessState.ExitCode()}
}
