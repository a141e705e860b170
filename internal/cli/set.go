package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/model"
	"pooldeck/model/like"
	"pooldeck/model/plan"
	"pooldeck/model/query"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

func parseEdits(assignments, unset []string) ([]settings.Edit, error) {
	var edits []settings.Edit
	// Unsetting comes first, so that `--unset labels labels.a=b` replaces the lot.
	for _, key := range unset {
		edits = append(edits, settings.Edit{Key: key})
	}
	for _, assignment := range assignments {
		edit, err := settings.ParseEdit(assignment)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

func (in *invocation) unsetFlag(cmd *cobra.Command) *[]string {
	unset := cmd.Flags().StringArray("unset", nil, "remove `KEY`, so that the provider's default applies (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("unset",
		func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return in.completeKeys(typed, "")
		})
	return unset
}

func (in *invocation) setCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "set (POOL | --query QUERY) KEY=VALUE...",
		Short:             "Change a pool, or every pool that a query matches",
		ValidArgsFunction: in.completeEdit,
		Example: "  pooldeck set prod-eu/web size=9\n  pooldeck set prod-eu/web size=+3\n" +
			"  pooldeck set prod-hz/batch labels.team=data --unset taints.dedicated\n" +
			"  pooldeck set staging-eu/web --like prod-eu/web --only kubelet\n" +
			"  pooldeck set --query 'skew>0' version=cluster\n" +
			"  pooldeck set --query name=web kubelet.podPidsLimit=4096 --soak 5m",
	}
	flags := addWriteFlags(cmd).withSoak().withReach()
	unset := in.unsetFlag(cmd)
	selection := cmd.Flags().String("query", "", "change every pool that `QUERY` matches, starting with a canary")
	source := cmd.Flags().String("like", "", "copy the editable settings of the pool `OTHER`, size and version aside")
	only := cmd.Flags().StringArray("only", nil, "with --like, copy only the keys that start with `PREFIX` (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("like",
		func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return in.completePool(cmd, nil, typed)
		})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		isBatch := cmd.Flags().Changed("query")
		isCopy := cmd.Flags().Changed("like")
		switch {
		case isCopy && isBatch:
			return errors.New("--like changes one pool, as each needs its own edits; name a POOL in place of --query")
		case !isCopy && len(*only) > 0:
			return errors.New("--only chooses what --like copies; add --like OTHER")
		}
		assignments := args
		if !isBatch {
			err := atLeast("POOL")(cmd, args)
			if err != nil {
				return err
			}
			assignments = args[1:]
		}
		edits, err := parseEdits(assignments, *unset)
		if err != nil {
			return err
		}
		if len(edits) == 0 && !isCopy {
			return fmt.Errorf("nothing to change; usage: %s", cmd.UseLine())
		}
		w, err := in.newWriter(ctx, flags)
		if err != nil {
			return err
		}
		if isCopy {
			return w.setLike(ctx, args[0], *source, like.Request{Only: *only, Edits: edits})
		}
		if isBatch {
			return w.setMany(ctx, *selection, plan.Change{Edits: edits})
		}
		pool, err := w.finder().toWrite(ctx, args[0])
		if err != nil {
			return err
		}
		return w.write(ctx, plan.EditIntent{Pool: pool, Change: plan.Change{Edits: edits}})
	}
	return cmd
}

func (w *writer) setMany(ctx context.Context, selection string, change plan.Change) error {
	match, err := w.app.Catalog.Parse(selection)
	if err != nil {
		return err
	}
	if match.Empty() {
		return errors.New("--query is empty; to mean every pool, write --query '*'")
	}
	return w.writeLatest(ctx, func() (plan.Intent, error) { return w.selectPools(ctx, match, change) })
}

// fleetToSelectFrom has the operations too, if the query rests on them.
func (w *writer) fleetToSelectFrom(ctx context.Context, match query.Query) (*model.Fleet, error) {
	if !match.NeedsOperations() {
		return w.fleet(ctx, w.app)
	}
	fleet, err := w.fleetWithRollouts(ctx, w.app, match, app.LongestSilence)
	if err == nil && fleet.OperationsUnread() {
		return nil, errors.New("the query rests on operations that could not be read, so nothing was changed")
	}
	return fleet, err
}

// selectPools resolves a query, unless something that could not be read might change its answer.
func (w *writer) selectPools(ctx context.Context, match query.Query, change plan.Change) (plan.Intent, error) {
	fleet, err := w.fleetToSelectFrom(ctx, match)
	if err != nil {
		return nil, err
	}
	if !fleet.Complete() {
		return nil, errors.New("the query might match pools that could not be listed, so nothing was changed; " +
			"mend the source, or leave it out with " + words.Either(w.sourceFlags()))
	}
	if match.NeedsUsage() {
		fleet = w.withUsage(ctx, w.app, match)
	}
	w.sayHidden(fleet, match)
	intent := plan.BatchIntent{Query: match.Text, Pools: match.Filter(fleet.Pools), Change: change}
	for _, undecided := range match.Undecided(fleet.Pools) {
		if undecided.Unread != "" {
			return nil, fmt.Errorf("cannot tell whether the query matches %s, so nothing was changed: its %s",
				undecided.Pool, undecided.Reason())
		}
		intent.Skipped = append(intent.Skipped, plan.Skip{
			Pool: undecided.Pool.Address, Kind: plan.SkipUndecided, Reason: undecided.Reason(),
		})
	}
	return intent, nil
}
