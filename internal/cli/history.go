package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/model"
)

func (a *app) undoCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "undo [ENTRY]", Short: "Reverse an edit in the journal; by default the latest not yet undone", Args: cobra.MaximumNArgs(1)}
	flags, soak := addWriteFlags(cmd), soakFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, id := cmd.Context(), append(args, "")[0]
		if id == "" && flags.yes && !flags.dryRun {
			return errors.New("with --yes, name the ENTRY: on a shared account the latest may be someone else's. `pooldeck history` lists them")
		}
		w, err := a.openToWrite(ctx, flags)
		if err != nil {
			return err
		}
		entry, err := w.Undoable(id)
		if err != nil {
			return err
		}
		if entry.Kind == model.BatchEntry {
			return a.writeBatch(ctx, w, flags, w.UndoBatch(ctx, entry, *soak))
		}
		return a.write(ctx, w, flags, func() (*model.Plan, error) { return w.Undo(ctx, entry) })
	}
	return cmd
}

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "history", Short: "Show the journal of writes, oldest first", Args: exactly()}
	format := outputFlag(cmd, output.Table, output.JSON, output.YAML)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		w, err := a.open(cmd.Context())
		if err != nil {
			return err
		}
		writes, err := w.History()
		if err != nil {
			return err
		}
		if format.Structured() {
			a.out.Value(format.Format, append([]model.Write{}, writes...))
			return nil
		}
		rows := [][]string{{"ENTRY", "TIME", "USER", "TARGET", "OUTCOME", "CHANGE"}}
		for _, write := range writes {
			for _, row := range append([]model.Write{write}, write.Pools...) {
				if row.Batch != "" {
					row.ID = "  " + row.ID
				}
				rows = append(rows, []string{row.ID, row.Time.Local().Format(time.DateTime), row.User, row.Target, row.Standing(), row.Summary()})
			}
		}
		a.out.Table(rows)
		return nil
	}
	return cmd
}
