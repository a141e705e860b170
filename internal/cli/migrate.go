package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/providers"
)

// errAlreadyDeleted ends the rerun of a migration that has deleted its pool.
var errAlreadyDeleted = errors.New("the migration has deleted its pool")

func (in *invocation) migrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate POOL --to NAME [KEY=VALUE...]",
		Short: "Move a pool's pods to another pool, node by node, and scale it to zero",
		Long: "Move a pool's pods to another pool, node by node, and scale it to zero.\n\n" +
			"NAME is a pool of the same cluster, or is created like POOL with the edits. Running it again resumes it.",
		Example:           "  pooldeck migrate staging-eu/web --to web-2 machine.type=n2-standard-8 --soak 5m --detach",
		Args:              atLeast("POOL"),
		ValidArgsFunction: in.completeEdit,
	}
	flags := addWriteFlags(cmd).withSoak()
	unset := in.unsetFlag(cmd)
	to := cmd.Flags().String("to", "", "move the pods to the pool `NAME`")
	deletes := cmd.Flags().Bool("delete", false, "delete the old pool at the end, which undo cannot reverse")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if strings.TrimSpace(*to) == "" {
			return fmt.Errorf("--to is missing; usage: %s", cmd.UseLine())
		}
		edits, err := parseEdits(args[1:], *unset)
		if err != nil {
			return err
		}
		w, err := in.newWriter(ctx, flags)
		if err != nil {
			return err
		}
		intent := plan.MigrateIntent{To: strings.TrimSpace(*to), Change: plan.Change{Edits: edits}, Delete: *deletes}
		complete := func() (plan.Intent, error) { return w.completeMigration(ctx, args[0], intent) }
		err = w.writeLatest(ctx, complete)
		if intent.Delete && providers.KindOf(err) == providers.NotFound {
			err = w.writeLatest(ctx, complete) // an earlier run's delete ended between the listing and the read
		}
		if errors.Is(err, errAlreadyDeleted) {
			return nil
		}
		return err
	}
	return cmd
}

// completeMigration finds the pool anew after each wait, which may have been for its delete.
func (w *writer) completeMigration(ctx context.Context, text string, intent plan.MigrateIntent) (plan.Intent, error) {
	slash := strings.LastIndexByte(intent.To, '/')
	cluster := intent.To[:slash+1]
	intent.To = intent.To[slash+1:]
	pool, err := w.finder().toWrite(ctx, text)
	switch {
	case matchesNoPool(err) && intent.Delete:
		return nil, w.settleDeleted(text, intent.To, err)
	case err != nil:
		return nil, err
	case cluster != "" && !pool.MatchesAddress(cluster+pool.Name):
		return nil, fmt.Errorf("pods cannot move to another cluster; write --to %s for a pool of %s", intent.To, pool.Cluster)
	}
	intent.Pool = pool
	return intent, nil
}

// settleDeleted calls a rerun "no change" if the journal shows that the same migration deleted the pool.
func (w *writer) settleDeleted(text, to string, missing error) error {
	entry, err := w.app.Writes.SettleDeletedMigration(text, to, w.options)
	switch {
	case err != nil:
		return err
	case entry == nil:
		return missing
	}
	address, _ := model.ParseAddress(entry.Target)
	planned := &plan.Plan{Kind: model.MigrateKind, Pool: &model.Pool{Address: address}}
	planned.Add(diagnostic.Note, "", "migration %s moved its pods to %s, and deleted it", entry.ID, to)
	w.show(plan.ReviewOf(planned))
	return errAlreadyDeleted
}
