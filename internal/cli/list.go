package cli

import (
	"github.com/spf13/cobra"

	"pooldeck/internal/app"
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
		patience := glanceTime
		if view.NeedsOperations() {
			patience = app.LongestSilence
		}
		fleet, err := in.fleetWithRollouts(cmd.Context(), a, view.Query, patience)
		if err != nil {
			return err
		}
		if view.NeedsUsage() {
			fleet = in.withUsage(cmd.Context(), a, view.Query)
		}
		pools := view.Query.Filter(fleet.Pools)
		view.Order(pools)
		// A named view's CSV keeps its columns unless --group itself is given.
		if format.Format == output.CSV && choice.spec.Group != "" {
			in.out.GroupsCSV(view.Groups(pools), view.Columns)
		} else {
			in.out.Pools(format.Format, pools, view)
		}
		ending := in.reportLeftOut(fleet, view.Query)
		if view.NeedsOperations() && fleet.OperationsUnread() {
			return errIncomplete
		}
		return ending
	}
	return cmd
}
