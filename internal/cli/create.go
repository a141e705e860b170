package cli

import (
	"context"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/model/plan"
)

func (in *invocation) createCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create ADDRESS (--like POOL | -f FILE) [KEY=VALUE...]",
		Short: "Create a pool from another, or from a file",
		Args:  atLeast("ADDRESS"),
		Long: "Create a pool. ADDRESS is a full address, or CLUSTER/NAME, or with --like just a name, " +
			"for a pool beside that one.\n" +
			"FILE is in the form that `pooldeck get POOL -o yaml` prints.",
		Example: "  pooldeck create prod-eu/web-2 --like prod-eu/web size=3",
	}
	flags := addWriteFlags(cmd)
	unset := in.unsetFlag(cmd)
	like := cmd.Flags().String("like", "", "copy `POOL`")
	file := cmd.Flags().StringP("file", "f", "", "read the settings from `FILE`")
	cmd.MarkFlagsOneRequired("like", "file")
	cmd.MarkFlagsMutuallyExclusive("like", "file")
	_ = cmd.RegisterFlagCompletionFunc("like",
		func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return in.completePool(cmd, nil, typed)
		})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		edits, err := parseEdits(args[1:], *unset)
		if err != nil {
			return err
		}
		w, err := in.newWriter(ctx, flags)
		if err != nil {
			return err
		}
		intent, err := w.createIntent(ctx, args[0], *like, *file)
		if err != nil {
			return err
		}
		intent.Change = plan.Change{Edits: edits}
		return w.write(ctx, intent)
	}
	return cmd
}

// createIntent finds where the new pool goes and what it starts from: a file, or else another pool.
func (w *writer) createIntent(ctx context.Context, name, like, file string) (plan.CreateIntent, error) {
	finder := w.finder()
	if file == "" {
		template, err := finder.toWrite(ctx, like)
		if err != nil {
			return plan.CreateIntent{}, err
		}
		address, err := finder.newAddress(ctx, name, template)
		return plan.CreateIntent{Address: address, Template: template}, err
	}
	address, err := finder.newAddress(ctx, name, nil)
	if err != nil {
		return plan.CreateIntent{}, err
	}
	cloud, _ := w.clouds.Find(address.Provider) // the address names one
	template, err := app.ReadTemplate(file, w.streams.In, cloud.Schema)
	return plan.CreateIntent{Address: address, Template: template}, err
}
