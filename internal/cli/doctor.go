package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"pooldeck/internal/config"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/policy"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/providers/parallel"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{Use: "doctor", Short: "Show who each source is read as, and what is missing", Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), readingTime)
			defer cancel()
			fleet := w.poller.Load(ctx)
			if fleet.Advice != "" {
				return errors.New(fleet.Advice)
			}
			sources := slices.Clone(fleet.Sources)
			parallel.Each(sources, func(i int, source model.SourceStatus) {
				if first := slices.IndexFunc(fleet.Pools, func(pool *model.Pool) bool { return pool.Source() == source.ID }); first >= 0 {
					if _, err := w.Inventory.Operations(ctx, fleet.Pools[first]); err != nil {
						sources[i].Caveat = cmp.Or(source.Caveat, "operations cannot be read: "+err.Error())
					}
				}
			})
			for _, source := range sources {
				a.printSource(source, w.Hub.Provider(source.ID.Provider).Schema())
			}
			for _, provider := range w.Hub.Providers {
				if name := provider.Schema().Provider; !slices.ContainsFunc(sources, func(s model.SourceStatus) bool { return s.ID.Provider == name }) {
					a.out.Linef("%s: not signed in", name)
				}
			}
			a.printPolicies(w.Policies, fleet)
			a.out.Linef("journal: %s", w.Journal.Path())
			if !fleet.Complete() {
				return &exit{status: exitIncomplete}
			}
			return nil
		}}
}

func (a *app) printPolicies(policies []policy.Policy, fleet *model.Fleet) {
	for _, rule := range policies {
		matched := map[model.Key]bool{}
		for _, pool := range rule.Match.Filter(slices.Concat(fleet.Pools, fleet.Hidden, fleet.Duplicates)) {
			matched[pool.Key] = true
		}
		a.out.Linef("policy %q: matches %s", rule.Match.Text, words.Plural(len(matched), "pool"))
	}
	for _, problem := range policy.Misspelt(policies, fleet) {
		a.out.Linef("warning: %s", problem)
	}
	if len(fleet.Hidden) > 0 {
		a.out.Linef("%d hidden after ABANDON, and still running; `pooldeck get POOL` says how to show one again:", len(fleet.Hidden))
	}
	for _, pool := range fleet.Hidden {
		a.out.Linef("  %s", pool)
	}
}

func (a *app) printSource(source model.SourceStatus, schema *model.Schema) {
	a.out.Linef("%s: %s, %s", source.ID, describe.Health(source), words.Plural(source.Pools, "pool"))
	var rows [][]string
	for _, fact := range describe.Facts(source, schema) {
		rows = append(rows, []string{"  " + fact.Key, fact.Text})
	}
	a.out.Table(rows)
}

func (a *app) configCommand() *cobra.Command {
	return &cobra.Command{Use: "config", Short: "Print the configuration's path and a commented example, and check the file", Args: exactly(),
		RunE: func(*cobra.Command, []string) error {
			a.out.Linef("## %s", config.Path(a.flags.config))
			a.out.Raw(config.Example)
			_, err := config.Load(a.flags.config, query.NewCatalog(Schemas()))
			return err
		}}
}
