// Package cli is the command line, and the only package that wires the others together.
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
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"pooldeck/internal/output"
	"pooldeck/model/words"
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

// app is one invocation.
type app struct {
	streams  Streams
	args     []string
	out, err *output.Printer
	flags    globalFlags
	cleanups []func()
}

type globalFlags struct {
	demo, readOnly, instanceCredentials, debug   bool
	config                                       string
	from, providers, projects, profiles, regions []string
}

// Main runs the process's command line and returns its exit status.
func Main() int {
	// The default would let a large fleet take twice the memory that it needs, on bastions that have little.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	// SIGHUP is a dropped SSH link.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return Run(ctx, os.Args[1:], Streams{os.Stdin, os.Stdout, os.Stderr})
}

// Run runs a command line and returns its exit status.
func Run(ctx context.Context, args []string, streams Streams) int {
	ascii := converterFor(args)
	a := &app{
		streams: streams,
		args:    args,
		out:     &output.Printer{To: streams.Out, ASCII: ascii},
		// Standard error carries no JSON, YAML or CSV, so all of it is converted, prompts included.
		err: &output.Printer{To: ascii.Writer(streams.Err), ASCII: ascii},
	}
	defer func() {
		for _, cleanup := range slices.Backward(a.cleanups) {
			cleanup()
		}
	}()
	root := a.command()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(streams.In)
	root.SetOut(ascii.Writer(streams.Out))
	root.SetErr(ascii.Writer(streams.Err))
	err := root.ExecuteContext(ctx)
	if a.out.Err != nil {
		err = &exit{exitFailed, "cannot write the output: " + a.out.Err.Error()}
	}
	if err == nil {
		return 0
	}
	if err.Error() != "" {
		a.err.Lines("pooldeck: " + err.Error())
	}
	if ended, ok := errors.AsType[*exit](err); ok {
		return ended.status
	}
	return exitUnchanged
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "pooldeck [QUERY]",
		Short: "Browse, watch and edit Kubernetes node pools on ACK, GKE, GKE on AWS and GKE on VMware",
		Example: "  pooldeck --demo\n  pooldeck cluster=prod-eu\n  pooldeck list 'kubelet.cpuCFSQuota=false'\n" +
			"  pooldeck set prod-hz/batch kubelet.kubeReserved.memory=2Gi --dry-run",
		Args: cobra.ArbitraryArgs, SilenceErrors: true, SilenceUsage: true, Version: buildVersion(),
		SuggestionsMinimumDistance: 2, ValidArgsFunction: a.completeQuery,
	}
	view := viewFlags(root)
	root.RunE = func(cmd *cobra.Command, args []string) error { return a.dashboard(cmd, args, view) }
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		a.out.DataTables = cmd.Name() == "get" || cmd.Name() == "list"
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.BoolVar(&a.flags.demo, "demo", false, "use a made-up fleet; touches no credentials, network or journal")
	flags.StringArrayVar(&a.flags.from, "from", nil, "open saved JSON from `FILE`, read-only (repeatable; - is standard input)")
	flags.BoolVar(&a.flags.readOnly, "read-only", false, "refuse every write")
	flags.StringVar(&a.flags.config, "config", "", "read the configuration from `FILE`")
	flags.StringSliceVar(&a.flags.providers, "provider", nil, "read only this `LIST` of providers: "+strings.Join(providerNames(), ", "))
	flags.StringSliceVar(&a.flags.projects, "project", nil, "read Google project `P` (repeatable; '*' is all)")
	flags.StringSliceVar(&a.flags.profiles, "profile", nil, "read Alibaba profile `P` (repeatable)")
	flags.StringSliceVar(&a.flags.regions, "region", nil, "read only region `R` (repeatable)")
	flags.BoolVar(&a.flags.instanceCredentials, "instance-credentials", false, "sign in as this machine's ECS role or Compute service account")
	flags.BoolVar(&a.flags.debug, "debug", false, "log each request, without secrets, to pooldeck.log in the state folder")
	_ = root.RegisterFlagCompletionFunc("provider", cobra.FixedCompletions(providerNames(), cobra.ShellCompDirectiveNoFileComp))

	root.AddCommand(a.listCommand(), a.getCommand(), a.setCommand(), a.createCommand(), a.deleteCommand(), a.undoCommand(),
		a.waitCommand(), a.rolloutCommand(), a.diffCommand(), a.historyCommand(), a.auditCommand(), a.checkCommand(),
		a.doctorCommand(), a.configCommand(), a.sandboxCommand(),
		&cobra.Command{Use: "version", Short: "Print the version", Args: exactly(), Run: func(*cobra.Command, []string) {
			a.out.Linef("pooldeck %s", buildVersion())
		}})
	refuseRepeatedFlags(root)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	if version == "" {
		return "devel"
	}
	return version
}

// exactly requires one argument for each name.
func exactly(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > len(names) {
			return fmt.Errorf("unexpected %q; usage: %s", args[len(names)], cmd.UseLine())
		}
		return atLeast(names...)(cmd, args)
	}
}

func atLeast(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing; usage: %s", names[len(args)], cmd.UseLine())
		}
		return nil
	}
}

// formatFlag is -o, limited to what a command can print.
type formatFlag struct {
	output.Format
	allowed []output.Format
}

func outputFlag(cmd *cobra.Command, allowed ...output.Format) *formatFlag {
	flag := &formatFlag{allowed[0], allowed}
	cmd.Flags().VarP(flag, "output", "o", "print as "+words.Either(allowed))
	var names []string
	for _, format := range allowed {
		names = append(names, string(format))
	}
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return flag
}

func (f *formatFlag) String() string { return string(f.Format) }
func (*formatFlag) Type() string     { return "FORMAT" }

func (f *formatFlag) Set(text string) error {
	if f.Format = output.Format(strings.ToLower(text)); !slices.Contains(f.allowed, f.Format) {
		return fmt.Errorf("use %s", words.Either(f.allowed))
	}
	return nil
}

// terminal returns a stream as a terminal, or nil.
func terminal(stream any) *os.File {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}
