package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/model"
)

// withRollouts adds what the cluster's operations say of a pool.
func (in *invocation) withRollouts(ctx context.Context, a *app.App, pool *model.Pool) *model.Pool {
	if a.Hub.Offline {
		return pool
	}
	ctx, cancel := context.WithTimeout(ctx, glanceTime)
	defer cancel()
	operations, err := a.Inventory.Operations(ctx, pool)
	if err != nil {
		in.err.Linef("pooldeck: operations cannot be read, so an unfinished rollout may not show: %v", err)
	}
	return operations.Annotate(pool)
}

func (in *invocation) getCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "get POOL",
		Short:             "Show one pool",
		Args:              exactly("POOL"),
		ValidArgsFunction: in.completePool,
	}
	format := outputFlag(cmd, output.Table, output.Wide, output.JSON, output.YAML, output.CSV, output.RawJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a, err := in.open(cmd.Context())
		if err != nil {
			return err
		}
		finder := &finder{invocation: in, app: a}
		pool, err := finder.toRead(cmd.Context(), args[0])
		switch {
		case err != nil:
			return err
		case format.Format == output.RawJSON && pool.Raw.Empty():
			return errors.New("a snapshot does not hold the API's own JSON; use -o json")
		case format.Format == output.CSV:
			columns, _ := a.Catalog.Fields(output.CSVColumns...)
			in.out.PoolsCSV([]*model.Pool{pool}, columns)
		case format.Format == output.RawJSON:
			in.out.Pool(format.Format, pool)
		default:
			pool = in.withRollouts(cmd.Context(), a, pool)
			in.out.Pool(format.Format, in.poolWithUsage(cmd.Context(), a, pool))
		}
		return finder.completeness()
	}
	return cmd
}
