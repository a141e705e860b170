package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/model/journal"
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
		entries, err := a.Writes.History()
		if err != nil {
			return err
		}
		if format.Structured() {
			in.out.Value(format.Format, append([]journal.Entry{}, entries...))
			return nil
		}
		rows := [][]string{{"ENTRY", "TIME", "USER", "TARGET", "OUTCOME", "CHANGE"}}
		for _, entry := range entries {
			for _, row := range append([]journal.Entry{entry}, entry.Pools...) {
				if row.Batch != "" {
					row.ID = "  " + row.ID
				}
				rows = append(rows, []string{
					row.ID, row.Time.Local().Format(time.DateTime), row.User, row.Target, row.Standing(), row.Summary(),
				})
			}
		}
		in.out.Table(rows)
		return nil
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
