package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/model/plan"
)

func (in *invocation) historyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "history", Short: "Show the journal of writes, oldest first", Args: exactly()}
	format := outputFlag(cmd, output.Table, output.JSON, output.YAML)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a, err := in.open(cmd.Context())
		if err != nil {
			return err
		}
		return in.out.History(format.Format, a.Journal.Since(time.Time{}))
	}
	return cmd
}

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
