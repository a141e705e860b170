package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/model/plan"
)

// writeFlags are shared by every command that changes something.
type writeFlags struct {
	cmd                                 *cobra.Command
	options                             plan.Options
	yes, wait, waitIfBusy, showRequests bool
	timeout, soak                       time.Duration
	format                              *formatFlag
}

func addWriteFlags(cmd *cobra.Command) *writeFlags {
	f := &writeFlags{cmd: cmd, format: outputFlag(cmd, output.Table, output.JSON, output.YAML)}
	flags := cmd.Flags()
	flags.BoolVar(&f.options.DryRun, "dry-run", false, "show the plan and change nothing")
	flags.BoolVar(&f.options.Strict, "strict", false, "refuse a plan that has a danger, or pods that could not be checked")
	flags.BoolVarP(&f.yes, "yes", "y", false,
		"confirm, accept warnings and stand for the typed name; overrides no refusal or policy")
	flags.BoolVar(&f.wait, "wait", false, "follow the operation to its end and read the pool back")
	flags.BoolVar(&f.waitIfBusy, "wait-if-busy", false, "wait for an operation that blocks the write, then plan again")
	flags.BoolVar(&f.showRequests, "show-requests", false, "also print the exact requests, and the equivalent commands")
	flags.DurationVar(&f.timeout, "timeout", 0, "stop waiting after this `DURATION` in all; the operation continues")
	return f
}

// withSoak is for the commands that can run a batch.
func (f *writeFlags) withSoak() *writeFlags {
	f.cmd.Flags().DurationVar(&f.soak, "soak", plan.DefaultSoak,
		"in a batch, watch each canary for this `DURATION` before going on")
	f.cmd.Flags().StringVar(&f.options.Canary, "canary", "",
		"start with the pool, or in a migration the node, called `NAME` (default: the smallest)")
	return f.withDetach()
}

// withDetach is for the commands that can take long.
func (f *writeFlags) withDetach() *writeFlags {
	f.cmd.Flags().BoolVar(&f.options.Detach, "detach", false,
		"run a batch, migration or drain in a background pooldeck that survives a dropped link")
	return f
}

// withReach is for the command that chooses how an edit reaches the nodes.
func (f *writeFlags) withReach() *writeFlags {
	flags := f.cmd.Flags()
	flags.IntVar(&f.options.Parallelism, "max-parallelism", 0,
		"restart `N` kubelets at a time, where the provider restarts them (default: a tenth of the pool)")
	flags.BoolVar(&f.options.NewNodesOnly, "new-nodes-only", false,
		"keep labels and taints off existing nodes, where the provider can")
	return f
}

// parse refuses flags that cannot be honoured, and completes the options.
func (f *writeFlags) parse() error {
	given := f.cmd.Flags().Changed
	switch {
	case given("max-parallelism") && f.options.Parallelism < 1:
		return errors.New("--max-parallelism must be at least 1")
	case f.soak < 0:
		return errors.New("--soak cannot be negative")
	case f.timeout < 0:
		return errNegativeTimeout
	case f.format.Structured() && !f.options.DryRun:
		return errors.New("-o prints the plan, so it needs --dry-run; `pooldeck history -o json` gives a write's result")
	case f.format.Structured() && f.showRequests:
		return errors.New("--show-requests is for people, and is no part of -o " +
			f.format.String() + "; leave out one of them")
	}
	if given("soak") {
		f.options.Soak = &f.soak
	}
	if given("timeout") {
		f.options.Timeout = &f.timeout
	}
	return nil
}

var errNegativeTimeout = errors.New("--timeout cannot be negative; leave it out to wait without limit")
