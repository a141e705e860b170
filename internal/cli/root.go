// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// The exit statuses.
const (
	exitFailed     = 1
	exitUnchanged  = 2
	exitIncomplete = 3
	exitFound      = 4
)

// version is set by the release build.
var version = ""

// exit ends a command with a status. Its message, if any, has not been printed yet.
type exit struct {
	status  int
	message string
}

func (e *exit) Error() string { return e.message }

// Streams are a process's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// invocation is one run of the command line.
type invocation struct {
	clouds      app.Clouds
	streams     Streams
	args        []string
	out, err    *output.Printer
	globals     app.Options
	globalFlags *pflag.FlagSet
	// scopes holds the values of each vendor's own flag.
	scopes   map[*providers.Vendor]*[]string
	cleanups []func()
	// readingLimit bounds each reading of the clouds by a command that also waits. Zero is no limit.
	readingLimit time.Duration
}

// Main runs the process's command line and returns its exit status.
func Main() int {
	tuneCollector()
	// SIGHUP is a dropped SSH link.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return Run(ctx, app.BuiltIn, os.Args[1:], Streams{os.Stdin, os.Stdout, os.Stderr})
}

// Run runs a command line and returns its exit status.
func Run(ctx context.Context, clouds app.Clouds, args []string, streams Streams) int {
	ascii := converterFor(args)
	in := &invocation{
		clouds:  clouds,
		streams: streams,
		args:    args,
		out:     &output.Printer{To: streams.Out, ASCII: ascii},
		// Standard error carries no JSON, YAML or CSV, so all of it is converted, prompts included.
		err: &output.Printer{To: ascii.Writer(streams.Err), ASCII: ascii},
	}
	defer func() {
		for _, cleanup := range slices.Backward(in.cleanups) {
			cleanup()
		}
	}()
	root := in.command()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(streams.In)
	root.SetOut(ascii.Writer(streams.Out))
	root.SetErr(ascii.Writer(streams.Err))
	err := root.ExecuteContext(ctx)
	if in.out.Err != nil {
		err = &exit{exitFailed, "cannot write the output: " + in.out.Err.Error()}
	}
	if err == nil {
		return 0
	}
	if err.Error() != "" {
		in.err.Lines("pooldeck: " + err.Error())
	}
	if ended, ok := errors.AsType[*exit](err); ok {
		return ended.status
	}
	return exitUnchanged
}

func (in *invocation) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "pooldeck [QUERY]",
		Short: "Browse, watch and edit Kubernetes node pools on " + in.cloudTitles(),
		Example: "  pooldeck --demo\n  pooldeck cluster=prod-eu\n  pooldeck list 'kubelet.cpuCFSQuota=false'\n" +
			"  pooldeck set prod-hz/batch kubelet.kubeReserved.memory=2Gi --dry-run",
		Args: cobra.ArbitraryArgs, SilenceErrors: true, SilenceUsage: true, Version: buildVersion(),
		SuggestionsMinimumDistance: 2, ValidArgsFunction: in.completeQuery,
	}
	view := viewFlags(root)
	root.RunE = func(cmd *cobra.Command, args []string) error { return in.dashboard(cmd, args, view) }
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		in.out.DataTables = slices.Contains([]string{"get", "list", "nodes"}, cmd.Name())
		return in.applyTimeout(cmd)
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	in.addGlobalFlags(root)

	root.AddCommand(
		in.listCommand(), in.getCommand(), in.nodesCommand(), in.diffCommand(), in.auditCommand(),
		in.historyCommand(), in.waitCommand(),
		in.setCommand(), in.createCommand(), in.deleteCommand(), in.undoCommand(), in.rolloutCommand(),
		in.nodeCommand(), in.migrateCommand(), in.batchCommand(),
		in.checkCommand(), in.doctorCommand(), in.configCommand(), in.sandboxCommand(), in.versionCommand(),
	)
	addReadingTimeouts(root)
	refuseRepeatedFlags(root)
	return root
}

func (in *invocation) cloudTitles() string {
	var titles []string
	for _, cloud := range in.clouds {
		titles = append(titles, cloud.Schema.Title)
	}
	return words.All(titles)
}

func (in *invocation) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  exactly(),
		Run:   func(*cobra.Command, []string) { in.out.Linef("pooldeck %s", buildVersion()) },
	}
}

func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	buildHasVersion := ok && info.Main.Version != "" && info.Main.Version != "(devel)"
	if version == "" && buildHasVersion {
		return info.Main.Version
	}
	if version == "" {
		return "devel"
	}
	return version
}

// terminal returns a stream as a terminal, or nil.
func terminal(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}
