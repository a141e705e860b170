package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/query"
	"pooldeck/model/settings"
	"pooldeck/model/snapshot"
	"pooldeck/model/words"
)

// viewChoice is the flags that shape a list.
type viewChoice struct {
	name string
	spec query.ViewSpec
}

func viewFlags(cmd *cobra.Command) *viewChoice {
	choice := &viewChoice{}
	flags := cmd.Flags()
	flags.StringVar(&choice.name, "view", "", "start from the view with this `NAME` in the configuration")
	flags.StringSliceVar(&choice.spec.Columns, "columns", nil, "show this `LIST` of fields and setting keys")
	flags.StringVar(&choice.spec.Sort, "sort", "", "sort by `FIELD`; -FIELD is descending")
	flags.StringVar(&choice.spec.Group, "group", "", "group by `FIELD`, with totals: "+words.Either(query.Groupings))
	return choice
}

// resolve lays the flags and the query over the named view. Columns are used when neither names any.
func (c *viewChoice) resolve(w *world, terms, columns []string) (query.View, error) {
	base, ok := w.config.Views[c.name]
	if !ok && c.name != "" {
		return base, fmt.Errorf("there is no view %q%s", c.name, words.Suggest(c.name, slices.Sorted(maps.Keys(w.config.Views)), "`pooldeck config` shows how to name one"))
	}
	spec := c.spec
	spec.Query, spec.Group = strings.Join(append([]string{base.Query.Text}, terms...), " "), cmp.Or(spec.Group, base.Group)
	if len(spec.Columns) == 0 {
		spec.Columns = columns
	}
	view, err := w.catalog.View(spec)
	if ok && len(c.spec.Columns) == 0 {
		view.Columns = base.Columns
	}
	if spec.Sort == "" {
		view.Sort, view.Descending = base.Sort, base.Descending
	}
	// A row must say whose it is, whichever columns were asked for.
	if !slices.ContainsFunc(view.Columns, func(f query.Field) bool { return f.Key == "name" || f.Key == "id" }) {
		identity, _ := w.catalog.Fields("name", "cluster")
		view.Columns = append(identity, slices.DeleteFunc(slices.Clone(view.Columns), func(f query.Field) bool { return f.Key == "cluster" })...)
	}
	return view, err
}

// refuseUnused refuses the flags that a form of output has no place for.
func (c *viewChoice) refuseUnused(format output.Format, watch bool) error {
	isTable := format == output.Table || format == output.Wide
	switch {
	case watch && format != output.Table && format != output.JSON:
		return errors.New("--watch prints a line for each change; use -o table or -o json")
	case watch && (c.spec.Group != "" || c.spec.Sort != "" || len(c.spec.Columns) > 0):
		return errors.New("--watch prints a line for each change, as it comes; leave out --columns, --sort and --group")
	case c.spec.Group != "" && !isTable:
		return fmt.Errorf("-o %s has no groups; leave out --group, or use --sort %s", format, c.spec.Group)
	case len(c.spec.Columns) > 0 && format.Structured():
		return fmt.Errorf("-o %s prints whole records; leave out --columns, or use -o csv", format)
	}
	return nil
}

func defaultColumns(format output.Format) []string {
	return map[output.Format][]string{output.Wide: query.WideColumns, output.CSV: output.CSVColumns}[format]
}

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [QUERY]", Aliases: []string{"ls"}, Short: "List pools", ValidArgsFunction: a.completeQuery}
	choice, format := viewFlags(cmd), outputFlag(cmd, output.Table, output.Wide, output.JSON, output.YAML, output.CSV)
	watch := cmd.Flags().BoolP("watch", "w", false, "keep running, and print one line for each change")
	cmd.RunE = func(cmd *cobra.Command, terms []string) error {
		w, err := a.open(cmd.Context())
		if err != nil {
			return err
		}
		view, err := choice.resolve(w, terms, defaultColumns(format.Format))
		if err != nil {
			return err
		}
		err = choice.refuseUnused(format.Format, *watch)
		if err != nil {
			return err
		}
		if *watch {
			return a.watch(cmd.Context(), w, view.Query, format.Format)
		}
		fleet, err := a.fleetWithRollouts(cmd.Context(), w, view.Query, glanceTime)
		if err != nil {
			return err
		}
		pools := view.Query.Filter(fleet.Pools)
		view.Order(pools)
		a.out.Pools(format.Format, pools, view)
		return a.reportLeftOut(fleet, view.Query)
	}
	return cmd
}

// watchEvent is a pool's record with what happened to it.
type watchEvent struct {
	Time  time.Time `json:"time"`
	Event string    `json:"event"`
	snapshot.Record
	Changes []settings.Diff `json:"changes,omitempty"`
}

func (a *app) watch(ctx context.Context, w *world, match query.Query, format output.Format) error {
	ctx, cancel := context.WithCancel(ctx)
	var polling sync.WaitGroup
	defer polling.Wait()
	defer cancel()
	polling.Go(func() { w.poller.Poll(ctx) })
	var before []*model.Pool
	problems := map[model.SourceID]string{}
	for fleet := w.poller.Next(ctx); fleet != nil && a.out.Err == nil; fleet = w.poller.Next(ctx) {
		if fleet.Advice != "" {
			return errors.New(fleet.Advice)
		}
		for _, source := range fleet.Sources {
			if source.Problem != problems[source.ID] {
				problems[source.ID] = source.Problem
				a.err.Linef("pooldeck: %s: %s", source.ID, cmp.Or(source.Problem, "can be read again"))
			}
		}
		for _, change := range compare.Since(before, fleet) {
			// The change that takes a pool out of the query is news too.
			if match.Matches(change.Pool) || change.Was != nil && match.Matches(change.Was) {
				a.printEvent(change, format)
			}
		}
		before = fleet.Pools
	}
	return nil
}

func (a *app) printEvent(change compare.Change, format output.Format) {
	if format == output.JSON {
		a.out.Value(output.JSONLine, watchEvent{time.Now().UTC(), change.What, snapshot.Of(change.Pool), change.Diff})
		return
	}
	parts := []string{string(change.Pool.Phase())}
	for _, diff := range change.Diff {
		parts = append(parts, change.Pool.Schema.ShowDiff(diff))
	}
	a.out.Linef("%s  %-7s  %s  %s", time.Now().Format(time.TimeOnly), change.What, change.Pool, strings.Join(parts, ", "))
}

// withRollouts adds what the cluster's operations say of a pool.
func (a *app) withRollouts(ctx context.Context, w *world, pool *model.Pool) *model.Pool {
	if w.Hub.Offline {
		return pool
	}
	ctx, cancel := context.WithTimeout(ctx, glanceTime)
	defer cancel()
	operations, err := w.Inventory.Operations(ctx, pool)
	if err != nil {
		a.err.Linef("pooldeck: operations cannot be read, so an unfinished rollout may not show: %v", err)
	}
	return operations.Annotate(pool)
}

func (a *app) getCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "get POOL", Short: "Show one pool", Args: exactly("POOL"), ValidArgsFunction: a.completePool}
	format := outputFlag(cmd, output.Table, output.Wide, output.JSON, output.YAML, output.CSV, output.RawJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := a.open(cmd.Context())
		if err != nil {
			return err
		}
		finder := &finder{app: a, world: w}
		pool, err := finder.toRead(cmd.Context(), args[0])
		switch {
		case err != nil:
			return err
		case format.Format == output.RawJSON && pool.Raw.Empty():
			return errors.New("a snapshot does not hold the API's own JSON; use -o json")
		case format.Format == output.CSV:
			columns, _ := w.catalog.Fields(output.CSVColumns...)
			a.out.PoolsCSV([]*model.Pool{pool}, columns)
		default:
			a.out.Pool(format.Format, a.withRollouts(cmd.Context(), w, pool))
		}
		return finder.completeness()
	}
	return cmd
}
