package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/internal/config"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/policy"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/providers/parallel"
)

func (in *invocation) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show who each source is read as, and what is missing",
		Args:  exactly(),
		RunE:  func(cmd *cobra.Command, _ []string) error { return in.doctor(cmd.Context()) },
	}
}

func (in *invocation) doctor(ctx context.Context) error {
	a, err := in.open(ctx)
	if err != nil {
		return err
	}
	reading, done := in.reading(ctx)
	fleet := a.Poller.Load(reading)
	sources := probeOperations(reading, a, fleet)
	done()
	if fleet.Advice != "" {
		return errors.New(fleet.Advice)
	}
	for _, source := range sources {
		in.printSource(source, a.Hub.Provider(source.ID.Provider).Schema())
	}
	for _, provider := range a.Hub.Providers {
		name := provider.Schema().Provider
		hasSource := slices.ContainsFunc(sources, func(s model.SourceStatus) bool { return s.ID.Provider == name })
		if !hasSource {
			in.out.Linef("%s: not signed in", name)
		}
	}
	in.printRoutes(ctx, a, fleet)
	in.printPolicies(a.Writes.Policies, fleet)
	in.out.Linef("journal: %s", a.Journal.Path())
	if !fleet.Complete() {
		return &exit{status: exitIncomplete}
	}
	return nil
}

// probeOperations gives a caveat to each source whose operations cannot be read. It tries every location,
// because a listing of operations can lack single ones.
func probeOperations(ctx context.Context, a *app.App, fleet *model.Fleet) []model.SourceStatus {
	sources := slices.Clone(fleet.Sources)
	parallel.Each(sources, func(i int, source model.SourceStatus) {
		tried := map[string]bool{}
		for _, pool := range fleet.Pools {
			if pool.Source() != source.ID || tried[pool.Location] {
				continue
			}
			tried[pool.Location] = true
			_, err := a.Inventory.Operations(ctx, pool)
			if err != nil {
				sources[i].Caveat = cmp.Or(source.Caveat, "operations cannot be read: "+err.Error())
				return
			}
		}
	})
	return sources
}

func (in *invocation) printPolicies(policies []policy.Policy, fleet *model.Fleet) {
	for _, rule := range policies {
		matched := map[model.Key]bool{}
		for _, pool := range rule.Match.Filter(slices.Concat(fleet.Pools, fleet.Hidden, fleet.Duplicates)) {
			matched[pool.Key] = true
		}
		in.out.Linef("policy %q: matches %s", rule.Match.Text, words.Plural(len(matched), "pool"))
	}
	for _, problem := range policy.Misspelt(policies, fleet) {
		in.out.Linef("warning: %s", problem)
	}
	if len(fleet.Hidden) > 0 {
		in.out.Linef("%d hidden after ABANDON, and still running; `pooldeck get POOL` says how to show one again:",
			len(fleet.Hidden))
	}
	for _, pool := range fleet.Hidden {
		in.out.Linef("  %s", pool)
	}
}

func (in *invocation) printSource(source model.SourceStatus, schema *model.Schema) {
	in.out.Linef("%s: %s, %s", source.ID, describe.Health(source), words.Plural(source.Pools, "pool"))
	var rows [][]string
	for _, fact := range describe.Facts(source, schema) {
		rows = append(rows, []string{"  " + fact.Key, fact.Text})
	}
	in.out.Table(rows)
}

func (in *invocation) configCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "config",
		Short: "Print the configuration's path and a commented example, and check the file",
		Args:  exactly(),
		RunE: func(*cobra.Command, []string) error {
			in.out.Linef("## %s", config.Path(in.globals.ConfigFile))
			in.out.Raw(config.Example(in.clouds.Names(), in.clouds.Vendors()))
			_, err := config.Load(in.globals.ConfigFile, query.NewCatalog(in.clouds.Schemas()), in.clouds.Vendors())
			return err
		},
	}
}
