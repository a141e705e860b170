package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/words"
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
			return fmt.Errorf("cannot %q a rollout; use %s", verb, words.Either(model.Verbs))
		}
		w, err := a.newWriter(ctx, flags)
		if err != nil {
			return err
		}
		pool, err := w.finder().toWrite(ctx, args[1])
		if err != nil {
			return err
		}
		return w.write(ctx, plan.SteerIntent{Pool: pool, Verb: verb})
	}
	return cmd
}

func (a *app) waitCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "wait POOL", Short: "Wait until a pool is RUNNING, with no rollout in flight or unfinished", Args: exactly("POOL"), ValidArgsFunction: a.completePool}
	timeout := cmd.Flags().Duration("timeout", 0, "give up after this `DURATION`; the operation continues")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *timeout < 0 {
			return errNegativeTimeout
		}
		ctx := cmd.Context()
		w, err := a.open(ctx)
		if err != nil {
			return err
		}
		pool, err := (&finder{app: a, world: w}).toRead(ctx, args[0])
		if err != nil {
			return err
		}
		if *timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, *timeout)
			defer cancel()
		}
		meter := a.meter(false)
		err = w.Wait(ctx, pool, meter.show)
		meter.finish()
		return a.reportWait(pool, err)
	}
	return cmd
}

func (a *app) reportWait(pool *model.Pool, err error) error {
	if err != nil {
		return &exit{exitFailed, pool.String() + ": " + err.Error()}
	}
	a.out.Linef("%s is RUNNING with nothing in flight", pool)
	return nil
}
