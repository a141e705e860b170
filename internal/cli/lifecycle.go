package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/apply"
	"pooldeck/internal/output"
	"pooldeck/internal/textfile"
	"pooldeck/model"
	"pooldeck/model/snapshot"
	"pooldeck/providers"
)

func (a *app) createCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "create ADDRESS (--like POOL | -f FILE) [KEY=VALUE...]", Short: "Create a pool from another, or from a file", Args: atLeast("ADDRESS"),
		Long: "Create a pool. ADDRESS is a full address, or CLUSTER/NAME, or with --like just a name, for a pool beside that one.\n" +
			"FILE is in the form that `pooldeck get POOL -o yaml` prints.",
		Example: "  pooldeck create prod-eu/web-2 --like prod-eu/web size=3",
	}
	flags, unset := addWriteFlags(cmd), a.unsetFlag(cmd)
	like, file := cmd.Flags().String("like", "", "copy `POOL`"), cmd.Flags().StringP("file", "f", "", "read the settings from `FILE`")
	cmd.MarkFlagsOneRequired("like", "file")
	cmd.MarkFlagsMutuallyExclusive("like", "file")
	_ = cmd.RegisterFlagCompletionFunc("like", func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return a.completePool(cmd, nil, typed)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		edits, err := parseEdits(args[1:], *unset)
		if err != nil {
			return err
		}
		w, err := a.openToWrite(ctx, flags)
		if err != nil {
			return err
		}
		finder, create := &finder{app: a, world: w}, w.Create
		var template *model.Pool
		if *file == "" {
			if template, err = finder.toWrite(ctx, *like); err != nil {
				return err
			}
			create = w.Clone
		}
		address, err := finder.newAddress(ctx, args[0], template)
		if err == nil && template == nil {
			template, err = readTemplate(*file, a.streams.In, w.Hub.Provider(address.Provider).Schema())
		}
		if err != nil {
			return err
		}
		return a.write(ctx, w, flags, func() (*model.Plan, error) { return create(ctx, address, template, model.Change{Edits: edits}) })
	}
	return cmd
}

func readTemplate(path string, stdin io.Reader, schema *model.Schema) (*model.Pool, error) {
	text, err := textfile.Read(path, stdin, textfile.Small)
	if err != nil {
		return nil, err
	}
	description, err := snapshot.Describe(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", textfile.Name(path), err)
	}
	if description.Provider != "" && !strings.EqualFold(description.Provider, schema.Provider) {
		return nil, fmt.Errorf("%s describes a pool on %s, not on %s", textfile.Name(path), description.Provider, schema.Provider)
	}
	template, plan := providers.Describe(schema, description.Settings)
	if plan.Refused() {
		return nil, fmt.Errorf("%s: %s", textfile.Name(path), plan.Refusals())
	}
	return template, nil
}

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
