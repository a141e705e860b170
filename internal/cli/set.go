package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/model"
)

func parseEdits(assignments, unset []string) ([]model.Edit, error) {
	var edits []model.Edit
	// Unsetting comes first, so that `--unset labels labels.a=b` replaces the lot.
	for _, key := range unset {
		edits = append(edits, model.Edit{Key: key})
	}
	for _, assignment := range assignments {
		edit, err := model.ParseEdit(assignment)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

func (a *app) unsetFlag(cmd *cobra.Command) *[]string {
	unset := cmd.Flags().StringArray("unset", nil, "remove `KEY`, so that the provider's default applies (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("unset", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completeKeys(typed, "")
	})
	return unset
}

func soakFlag(cmd *cobra.Command) *time.Duration {
	return cmd.Flags().Duration("soak", model.DefaultSoak, "in a batch, watch the first pool for this `DURATION` before starting the rest")
}

func (a *app) setCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "set (POOL | --query QUERY) KEY=VALUE...", Short: "Change a pool, or every pool that a query matches", ValidArgsFunction: a.completeEdit,
		Example: "  pooldeck set prod-eu/web size=9\n  pooldeck set prod-hz/batch labels.team=data --unset taints.dedicated\n" +
			"  pooldeck set --query name=web kubelet.podPidsLimit=4096 --soak 5m",
	}
	flags, unset, soak := addWriteFlags(cmd), a.unsetFlag(cmd), soakFlag(cmd)
	var change model.Change
	selection := cmd.Flags().String("query", "", "change every pool that `QUERY` matches, starting with a canary")
	cmd.Flags().IntVar(&change.Parallelism, "max-parallelism", 0, "on ACK, restart `N` kubelets at a time, 1-10 (default: a tenth of the pool)")
	cmd.Flags().BoolVar(&change.NewNodesOnly, "new-nodes-only", false, "on ACK, keep labels and taints off existing nodes")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, many, assignments := cmd.Context(), cmd.Flags().Changed("query"), args
		if !many {
			if err := atLeast("POOL")(cmd, args); err != nil {
				return err
			}
			assignments = args[1:]
		}
		switch change.Edits, err = parseEdits(assignments, *unset); {
		case err != nil:
			return err
		case len(change.Edits) == 0:
			return fmt.Errorf("nothing to change; usage: %s", cmd.UseLine())
		case cmd.Flags().Changed("max-parallelism") && change.Parallelism < 1:
			return errors.New("--max-parallelism must be at least 1")
		case *soak < 0:
			return errors.New("--soak cannot be negative")
		}
		w, err := a.openToWrite(ctx, flags)
		if err != nil {
			return err
		}
		if many {
			return a.setMany(ctx, w, flags, *selection, change, *soak)
		}
		pool, err := (&finder{app: a, world: w}).toWrite(ctx, args[0])
		if err != nil {
			return err
		}
		return a.write(ctx, w, flags, func() (*model.Plan, error) { return w.Edit(ctx, pool, change) })
	}
	return cmd
}

func (a *app) setMany(ctx context.Context, w *world, flags *writeFlags, selection string, change model.Change, soak time.Duration) error {
	match, err := w.catalog.Parse(selection)
	if err != nil {
		return err
	}
	if match.Empty() {
		return errors.New("--query is empty; to mean every pool, write --query '*'")
	}
	meter := a.meter(true)
	defer meter.finish()
	if !flags.dryRun {
		if err := w.Resume(ctx, match.Text, change, meter.show); err != nil {
			return err
		}
	}
	fleet, err := a.fleet(ctx, w)
	if err == nil && flags.waitIfBusy && !flags.dryRun {
		for _, pool := range match.Filter(fleet.Pools) {
			if err := w.AwaitIdle(ctx, pool, meter.show); err != nil {
				return err
			}
		}
		fleet, err = a.fleet(ctx, w)
	}
	if meter.finish(); err != nil {
		return err
	}
	if !fleet.Complete() {
		return errors.New("the query might match pools that could not be listed, so nothing was changed; " +
			"mend the source, or leave it out with --provider, --project or --profile")
	}
	pools := match.Filter(fleet.Pools)
	// A rerun of a query on the very setting that it changes finds nothing left to do.
	if len(pools) == 0 {
		if history, _ := w.History(); slices.ContainsFunc(history, func(write model.Write) bool { return write.Repeats(match.Text, change) }) {
			a.out.Linef("no pool matches %q any more: no change", match.Text)
			return nil
		}
		return fmt.Errorf("no pool matches %q; `pooldeck list` shows what there is", match.Text)
	}
	batch, err := w.Batch(ctx, match.Text, pools, change, soak)
	if err != nil {
		return err
	}
	return a.writeBatch(ctx, w, flags, batch)
}
