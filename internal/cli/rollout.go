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

func (in *invocation) rolloutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollout pause|resume|cancel|rollback|complete POOL",
		Short: "Steer a pool's rollout",
		Args:  exactly("the verb", "POOL"),
	}
	flags := addWriteFlags(cmd)
	cmd.ValidArgsFunction = func(
		cmd *cobra.Command, args []string, typed string,
	) (verbs []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 {
			return in.completePool(cmd, args[1:], typed)
		}
		for _, verb := range model.Verbs {
			verbs = append(verbs, string(verb))
		}
		return verbs, cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		verb := model.Verb(args[0])
		if !slices.Contains(model.Verbs, verb) {
			return fmt.Errorf("cannot %q a rollout; use %s", verb, words.Either(model.Verbs))
		}
		w, err := in.newWriter(ctx, flags)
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

func (in *invocation) waitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "wait POOL",
		Short:             "Wait until a pool is RUNNING, with no rollout in flight or unfinished",
		Args:              exactly("POOL"),
		ValidArgsFunction: in.completePool,
	}
	timeout := cmd.Flags().Duration("timeout", 0, "give up after this `DURATION`; the operation continues")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *timeout < 0 {
			return errNegativeTimeout
		}
		ctx := cmd.Context()
		a, err := in.open(ctx)
		if err != nil {
			return err
		}
		pool, err := (&finder{invocation: in, app: a}).toRead(ctx, args[0])
		if err != nil {
			return err
		}
		if *timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, *timeout)
			defer cancel()
		}
		meter := in.meter(false)
		err = a.Writes.Wait(ctx, pool, meter.show)
		meter.finish()
		return in.reportWait(pool, err)
	}
	return cmd
}

func (in *invocation) reportWait(pool *model.Pool, err error) error {
	if err != nil {
		return &exit{exitFailed, pool.String() + ": " + err.Error()}
	}
	in.out.Linef("%s is RUNNING with nothing in flight", pool)
	return nil
}
