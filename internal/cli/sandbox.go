package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"pooldeck/internal/sandbox"
)

const mostSandboxPools = 100_000

func (a *app) sandboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "sandbox [--pools N] [--latency D] [-- COMMAND...]", Short: "Serve stand-ins for the four APIs on loopback",
		Long: "Serve stand-ins for the four APIs on a free loopback port. With a COMMAND, run it with fake keys and an environment\n" +
			"that points pooldeck and gcloud there and nowhere else, and exit with its status. Without one, print export lines and keep serving.",
		Example: "  pooldeck sandbox --pools 10000 -- pooldeck\n  pooldeck sandbox -- sh",
	}
	var options sandbox.Options
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().IntVar(&options.Pools, "pools", 0, "serve `N` pools (default: the demo fleet)")
	cmd.Flags().DurationVar(&options.Latency, "latency", 0, "delay every reply by `D`")
	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		if cmd.Flags().Changed("pools") && (options.Pools < 1 || options.Pools > mostSandboxPools) || options.Latency < 0 {
			return fmt.Errorf("--pools takes 1-%d, and --latency cannot be negative", mostSandboxPools)
		}
		server, err := sandbox.Start(options)
		if err != nil {
			return err
		}
		defer server.Close()
		folder, err := a.tempFolder()
		if err != nil {
			return err
		}
		variables, err := SandboxEnv(server, folder)
		if err != nil {
			return err
		}
		if len(command) > 0 {
			return a.runInside(cmd.Context(), command, variables)
		}
		a.printExports(variables)
		<-cmd.Context().Done()
		return nil
	}
	return cmd
}

// SandboxEnv writes a configuration under folder, and returns the variables that confine pooldeck and gcloud to a sandbox.
func SandboxEnv(server *sandbox.Server, folder string) ([]string, error) {
	configuration := filepath.Join(folder, "config", "pooldeck", "config.yaml")
	text := "# The sandbox's configuration.\n"
	if projects := server.Projects(); len(projects) > 1 {
		text += "sources:\n  google:\n    projects: [" + strings.Join(projects, ", ") + "]\n"
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(configuration), 0o700), os.WriteFile(configuration, []byte(text), 0o600)); err != nil {
		return nil, err
	}
	address, err := url.Parse(server.URL())
	if err != nil {
		return nil, err
	}
	return append(server.Env(),
		"POOLDECK_CONFIG="+configuration, "XDG_CONFIG_HOME="+filepath.Join(folder, "config"), "XDG_STATE_HOME="+filepath.Join(folder, "state"),
		"ALIBABA_CLOUD_CONFIG_FILE="+filepath.Join(folder, "aliyun.json"), "ALIBABA_CLOUD_CREDENTIALS_FILE="+filepath.Join(folder, "aliyun.ini"),
		"ALIBABA_CLOUD_ECS_METADATA_DISABLED=true", "CLOUDSDK_CONFIG="+filepath.Join(folder, "gcloud"), "CLOUDSDK_CORE_CHECK_GCE_METADATA=false",
		"CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true", "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true",
		// A gcloud call to any other API ends at the sandbox too.
		"CLOUDSDK_PROXY_TYPE=http", "CLOUDSDK_PROXY_ADDRESS="+address.Hostname(), "CLOUDSDK_PROXY_PORT="+address.Port(),
	), nil
}

// isCloudVariable matches whatever could lead to a real account.
func isCloudVariable(variable string) bool {
	return slices.ContainsFunc([]string{"ALIBABA_CLOUD_", "ALIBABACLOUD_", "ALICLOUD_", "CLOUDSDK_", "GOOGLE_", "GCE_METADATA_"},
		func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
}

func (a *app) printExports(variables []string) {
	var lines []string
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if isCloudVariable(name) && !slices.ContainsFunc(variables, func(ours string) bool { return strings.HasPrefix(ours, name+"=") }) {
			lines = append(lines, "export "+shellescape.Quote(name)+"=")
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		lines = append(lines, "export "+name+"="+shellescape.Quote(value))
	}
	a.out.Raw(strings.Join(lines, "\n") + "\n")
}

func (a *app) runInside(ctx context.Context, command, variables []string) error {
	const cannotRun, signalled = 127, 128
	if _, err := exec.LookPath(command[0]); err != nil && command[0] == "pooldeck" {
		command[0], _ = os.Executable() // under `go run` it is not on the PATH
	}
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Env = append(slices.DeleteFunc(os.Environ(), isCloudVariable), variables...)
	child.Stdin, child.Stdout, child.Stderr = a.streams.In, a.streams.Out, a.streams.Err
	child.Cancel, child.WaitDelay = func() error { return child.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	err := child.Run()
	if child.ProcessState == nil {
		return &exit{cannotRun, fmt.Sprintf("cannot run %s: %v", command[0], err)}
	}
	if status, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return &exit{status: signalled + int(status.Signal())}
	}
	return &exit{status: child.ProcessState.ExitCode()}
}
