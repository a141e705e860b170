package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"pooldeck/internal/apply"
	"pooldeck/model"
)

func (a *app) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete POOL", Short: "Delete a pool and its nodes", Args: exactly("POOL"), ValidArgsFunction: a.completePool}
	flags := addWriteFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		w, err := a.openToWrite(ctx, flags)
		if err != nil {
			return err
		}
		pool, err := (&finder{app: a, world: w}).toWrite(ctx, args[0])
		missing, isMissing := errors.AsType[*apply.Missing](err)
		if _, full := fullAddress(args[0]); full && isMissing && len(missing.Candidates) == 0 {
			a.out.Linef("no change: %v", err)
			return nil
		} else if err != nil {
			return err
		}
		return a.write(ctx, w, flags, func() (*model.Plan, error) { return w.Delete(ctx, pool) })
	}
	return cmd
}
