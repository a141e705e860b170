package cli

import (
	"github.com/spf13/cobra"

	"pooldeck/internal/output"
)

func (in *invocation) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "list [QUERY]",
		Aliases:           []string{"ls"},
		Short:             "List pools",
		ValidArgsFunction: in.completeQuery,
	}
	choice := viewFlags(cmd)
	format := outputFlag(cmd, output.Table, output.Wide, output.JSON, output.YAML, output.CSV)
	watch := cmd.Flags().BoolP("watch", "w", false, "keep running, and print one line for each change")
	cmd.RunE = func(cmd *cobra.Command, terms []string) error {
		a, err := in.open(cmd.Context())
		if err != nil {
			return err
		}
		view, err := choice.resolve(a, terms, defaultColumns(format.Format))
		if err != nil {
			return err
		}
		err = choice.refuseUnused(format.Format, *watch)
		if err != nil {
			return err
		}
		if *watch {
			return in.watch(cmd.Context(), a, view.Query, format.Format)
		}
		fleet, err := in.fleetWithRollouts(cmd.Context(), a, view.Query, glanceTime)
		if err != nil {
			return err
		}
		if view.NeedsUsage() {
			fleet = in.withUsage(cmd.Context(), a, view.Query)
		}
		pools := view.Query.Filter(fleet.Pools)
		view.Order(pools)
		in.out.Pools(format.Format, pools, view)
		return in.reportLeftOut(fleet, view.Query)
	}
	return cmd
}
