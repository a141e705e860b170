package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/model"
	"pooldeck/providers"
)

func (a *app) rolloutCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rollout pause|resume|cancel|rollback|complete POOL", Short: "Steer a pool's rollout", Args: exactly("the verb", "POOL")}
	flags := addWriteFlags(cmd)
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) (verbs []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 {
			return a.completePool(cmd, args[1:], typed)
		}
		for _, verb := range model.Verbs {
			verbs = append(verbs, string(verb))
		}
		return verbs, cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, verb := cmd.Context(), model.Verb(args[0])
		if !slices.Contains(model.Verbs, verb) {
			return fmt.Errorf("cannot %q a rollout; use %s", verb, model.Either(model.Verbs))
		}
		w, err := a.openToWrite(ctx, flags)
		if err != nil {
			return err
		}
		pool, err := (&finder{app: a, world: w}).toWrite(ctx, args[1])
		if err != nil {
			return err
		}
		return a.write(ctx, w, flags, func() (*model.Plan, error) { return w.Steer(ctx, pool, verb) })
	}
	return cmd
}

func (a *app) waitCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "wait POOL", Short: "Wait until a pool is RUNNING with nothing in flight", Args: exactly("POOL"), ValidArgsFunction: a.completePool}
	timeout := cmd.Flags().Duration("timeout", 0, "give up after this `DURATION`; the operation continues")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := a.open(cmd.Context())
		if err != nil {
			return err
		}
		pool, err := (&finder{app: a, world: w}).toRead(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return a.wait(cmd.Context(), w, pool, *timeout, false)
	}
	return cmd
}

func (a *app) wait(ctx context.Context, w *world, pool *model.Pool, timeout time.Duration, untilGone bool) error {
	ctx, cancel := limited(ctx, timeout)
	defer cancel()
	meter := a.meter(false)
	err := w.Wait(ctx, pool, meter.show)
	meter.finish()
	switch {
	case untilGone && providers.KindOf(err) == providers.NotFound:
		a.out.Linef("%s is gone", pool)
	case err != nil:
		return &exit{exitFailed, pool.String() + ": " + err.Error()}
	default:
		a.out.Linef("%s is RUNNING with nothing in flight", pool)
	}
	return nil
}
