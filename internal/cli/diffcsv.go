package cli

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/settings"
)

// comparisonCSV has a row for each setting, and a column for each pool or cluster.
// Between clusters, each row starts with the name of its pools.
func comparisonCSV(sets [][]*model.Pool, ofClusters, all bool) [][]string {
	heading := []string{"setting"}
	for place := range sets[0] {
		i := slices.IndexFunc(sets, func(set []*model.Pool) bool { return set[place] != nil })
		pool := sets[i][place]
		if ofClusters {
			heading = append(heading, pool.Source().String()+"/"+pool.Location+"/"+pool.Cluster)
		} else {
			heading = append(heading, pool.String())
		}
	}
	if !ofClusters {
		return append([][]string{heading}, settingsCSV(sets[0], all)...)
	}
	rows := [][]string{slices.Insert(heading, 0, "pool")}
	for _, set := range sets {
		name := compare.Present(set)[0].Name
		for _, row := range slices.Concat(presenceCSV(set), settingsCSV(set, all)) {
			rows = append(rows, slices.Insert(row, 0, name))
		}
	}
	return rows
}

// presenceCSV is a row for a pool that some cluster lacks, or none.
func presenceCSV(set []*model.Pool) [][]string {
	if !slices.Contains(set, nil) {
		return nil
	}
	row := []string{"pool"}
	for _, pool := range set {
		if pool == nil {
			row = append(row, "absent")
		} else {
			row = append(row, "present")
		}
	}
	return [][]string{row}
}

func settingsCSV(set []*model.Pool, all bool) [][]string {
	present := compare.Present(set)
	var rows [][]string
	for _, compared := range compare.Pools(present, all && len(present) > 1) {
		row := []string{compared.Key}
		cells := compared.Cells
		for _, pool := range set {
			if pool == nil {
				row = append(row, "")
				continue
			}
			row = append(row, cells[0].String())
			cells = cells[1:]
		}
		rows = append(rows, row)
	}
	return rows
}

// changesCSV has a row for each changed setting, and one for each pool that was added or removed.
func changesCSV(changes []compare.Change) [][]string {
	rows := [][]string{{"id", "event", "setting", "old", "new"}}
	for _, change := range changes {
		id, event := change.Pool.String(), string(change.What)
		if len(change.Diff) == 0 {
			rows = append(rows, []string{id, event, "", "", ""})
		}
		for _, diff := range change.Diff {
			show := func(value settings.Value) string { return change.Pool.Schema.Show(diff.Key, value) }
			rows = append(rows, []string{id, event, diff.Key, show(diff.Old), show(diff.New)})
		}
	}
	return rows
}
