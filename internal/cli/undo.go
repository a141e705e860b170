package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"pooldeck/model/plan"
)

func (in *invocation) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [ENTRY]",
		Short: "Reverse an edit in the journal; by default the latest not yet undone",
		Args:  cobra.MaximumNArgs(1),
	}
	flags := addWriteFlags(cmd).withSoak()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var intent plan.UndoIntent
		if len(args) > 0 {
			intent.Entry = args[0]
		}
		if intent.Entry == "" && flags.yes && !flags.options.DryRun {
			return errors.New(
				"with --yes, name the ENTRY: on a shared account the latest may be someone else's. `pooldeck history` lists them")
		}
		w, err := in.newWriter(cmd.Context(), flags)
		if err != nil {
			return err
		}
		return w.write(cmd.Context(), intent)
	}
	return cmd
}
