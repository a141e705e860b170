package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers/saved"
)

var errFound = &exit{status: exitFound}

// verdict is the ending of a command that looks for something. An incomplete answer outranks a finding.
func verdict(incomplete error, found bool) error {
	if incomplete == nil && found {
		return errFound
	}
	return incomplete
}

func (in *invocation) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff (A B... | --since SNAPSHOT [QUERY])",
		Short: "Compare pools, two clusters' same-named pools, or the fleet with a snapshot",
		Example: "  pooldeck diff staging-eu/web prod-eu/web\n" +
			"  pooldeck diff staging-eu prod-eu\n" +
			"  pooldeck diff --since yesterday.json",
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return in.completePool(cmd, nil, typed)
		},
	}
	format := outputFlag(cmd, output.Table, output.JSON, output.YAML, output.CSV)
	since := cmd.Flags().String("since", "", "compare the fleet with `SNAPSHOT`, or any other file that --from opens")
	all := cmd.Flags().Bool("all", false, "show equal settings too")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := atLeast("A", "B")(cmd, args); err != nil && *since == "" {
			return err
		}
		if *all && *since != "" {
			return errors.New("--all is for comparing pools with each other; --since shows only what changed")
		}
		a, err := in.open(cmd.Context())
		if err != nil {
			return err
		}
		if *since != "" {
			return in.diffSince(cmd.Context(), a, *since, args, format.Format)
		}
		finder := &finder{invocation: in, app: a}
		sets, ofClusters, err := finder.toCompare(cmd.Context(), args)
		if err != nil {
			return err
		}
		differs := in.printComparisons(sets, ofClusters, *all, format.Format)
		return verdict(finder.completeness(), differs)
	}
	return cmd
}

// toCompare returns the named pools as one set, or for clusters one set for each pool name.
func (f *finder) toCompare(ctx context.Context, names []string) (sets [][]*model.Pool, ofClusters bool, err error) {
	var pools []*model.Pool
	for _, name := range names {
		pool, err := f.toRead(ctx, name)
		if len(pools) == 0 && matchesNoPool(err) && f.isCluster(name) {
			sets, err = f.namesakes(names)
			return sets, true, err
		}
		if err != nil {
			return nil, false, err
		}
		pools = append(pools, pool)
	}
	return [][]*model.Pool{f.successiveReadings(pools)}, false, nil
}

func (f *finder) isCluster(name string) bool {
	return f.listed != nil && len(clustersCalled(name, f.listed.Pools)) > 0
}

// successiveReadings lets a pool that is named twice stand for its first and last reading in the saved files.
func (f *finder) successiveReadings(pools []*model.Pool) []*model.Pool {
	if len(pools) != 2 || pools[0].Key != pools[1].Key {
		return pools
	}
	readings := saved.Readings(f.app.Hub.Provider(pools[0].Provider), pools[0])
	if len(readings) > 1 {
		return []*model.Pool{readings[0], readings[len(readings)-1]}
	}
	return pools
}

type comparison struct {
	Pools    []string          `json:"pools"`
	Settings []comparedSetting `json:"settings"`
}

type comparedSetting struct {
	Key      string           `json:"key"`
	Differs  bool             `json:"differs"`
	Values   []settings.Value `json:"values"`
	Defaults []bool           `json:"defaults"`
	// Unknown lists the positions of the pools whose snapshot did not record the setting.
	Unknown []int `json:"unknown,omitempty"`
}

func newComparison(pools []*model.Pool, rows []compare.Row) comparison {
	result := comparison{Settings: []comparedSetting{}}
	for _, pool := range pools {
		result.Pools = append(result.Pools, pool.String())
	}
	for _, row := range rows {
		setting := comparedSetting{Key: row.Key, Differs: row.Differs}
		for position, cell := range row.Cells {
			if cell.Unknown {
				setting.Unknown = append(setting.Unknown, position)
			}
			setting.Values = append(setting.Values, cell.Value)
			setting.Defaults = append(setting.Defaults, cell.Default)
		}
		result.Settings = append(result.Settings, setting)
	}
	return result
}

// printComparisons reports whether anything differs.
func (in *invocation) printComparisons(sets [][]*model.Pool, ofClusters, all bool, format output.Format) (differs bool) {
	comparisons := []comparison{}
	for i, set := range sets {
		pools := compare.Present(set)
		if caveat := compare.Caveat(pools); caveat != "" && len(pools) > 1 {
			in.err.Linef("pooldeck: %s", caveat)
		}
		rows := compare.Pools(pools, all && len(pools) > 1)
		if len(pools) < len(set) || slices.ContainsFunc(rows, func(row compare.Row) bool { return row.Differs }) {
			differs = true
		}
		if format == output.CSV {
			continue
		}
		if format.Structured() {
			comparisons = append(comparisons, newComparison(pools, rows))
			continue
		}
		if i > 0 {
			in.out.Raw("\n")
		}
		in.printComparison(pools, rows)
	}
	if format.Structured() {
		in.out.Value(format, comparisons)
	}
	if format == output.CSV {
		in.out.CSV(comparisonCSV(sets, ofClusters, all))
	}
	return differs
}

func (in *invocation) printComparison(pools []*model.Pool, rows []compare.Row) {
	if len(pools) == 1 {
		in.out.Linef("%s is only in %s", pools[0].Name, pools[0].Cluster)
		return
	}
	var names []string
	for _, pool := range pools {
		names = append(names, pool.Short())
	}
	if len(rows) == 0 {
		in.out.Linef("%s: no differences", strings.Join(names, " and "))
		return
	}
	table := [][]string{append([]string{"SETTING"}, names...)}
	for _, row := range rows {
		line := []string{row.Key}
		for _, cell := range row.Cells {
			line = append(line, cell.String())
		}
		table = append(table, line)
	}
	in.out.Table(table)
}

// namesakes has a set for each pool name, with an empty place for each cluster that lacks it.
func (f *finder) namesakes(clusters []string) ([][]*model.Pool, error) {
	var keys []model.ClusterKey
	for _, cluster := range clusters {
		homes := clustersCalled(cluster, f.listed.Pools)
		if len(homes) != 1 {
			return nil, fmt.Errorf("%q names %s; name each by a longer part of its address, such as LOCATION/CLUSTER",
				cluster, words.Plural(len(homes), "cluster"))
		}
		keys = append(keys, homes[0].ClusterKey())
	}
	return compare.Namesakes(f.listed.Pools, keys...), nil
}
