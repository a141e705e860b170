package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// webPool is in every sandbox fleet.
const webPool = "gke/acme-platform/europe-west4/prod-eu/web"

// growth runs each command once with a small input and once with a large one.
func (b bench) growth() error {
	printHeading("Command", "Input", "Small", "Large")
	for _, rows := range []func() error{b.journalRows, b.fleetRows, b.labelRows} {
		err := rows()
		if err != nil {
			return err
		}
	}
	return nil
}

type growthRow struct {
	title string
	args  []string
}

// setting prepares an input of some size, and gives run the environment to use it in.
type setting func(size int, run func(env []string) error) error

func (b bench) printGrowth(noun string, small, large int, within setting, rows ...growthRow) error {
	costs := make([][]string, len(rows))
	for _, size := range []int{small, large} {
		err := within(size, func(env []string) error {
			for i, row := range rows {
				took, err := runOnce(b.pooldeck(env, row.args...))
				if err != nil {
					return err
				}
				costs[i] = append(costs[i], took.String())
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for i, row := range rows {
		printRow(row.title, thousands(small)+" and "+thousands(large)+" "+noun, costs[i][0], costs[i][1])
	}
	return nil
}

func (b bench) journalRows() error {
	edit := []string{"set", webPool, "labels.bench=1", "--yes", "--wait", "--no-kubernetes"}
	undo := []string{"undo", "--dry-run", "--no-kubernetes"}
	return b.withSandbox(nil, func(env []string) error {
		journal := filepath.Join(b.folder, "state", "pooldeck", "journal.jsonl")
		env = append(env, "XDG_STATE_HOME="+filepath.Join(b.folder, "state"))
		_, err := runOnce(b.pooldeck(env, edit...))
		if err != nil {
			return err
		}
		entry, err := os.ReadFile(journal)
		if err != nil {
			return err
		}
		withJournal := func(entries int, run func([]string) error) error {
			err := writeJournal(journal, string(entry), entries)
			if err != nil {
				return err
			}
			return run(env)
		}
		return b.printGrowth("entries", b.pools/10, 20*b.pools, withJournal,
			growthRow{title: "`undo --dry-run`, which has to build the index", args: undo},
			growthRow{title: "`undo --dry-run`", args: undo},
			growthRow{title: "`set` with no change", args: edit},
			growthRow{title: "`history`, all of it", args: []string{"history"}},
		)
	})
}

// writeJournal repeats the lines of one real entry under new IDs, and leaves the journal with no index.
func writeJournal(path, entry string, copies int) error {
	id := gjson.Get(entry, "id").Str
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	lines := bufio.NewWriter(file)
	for n := range copies {
		own := strings.ReplaceAll(entry, id, fmt.Sprintf("%08x", n))
		_, _ = lines.WriteString(strings.ReplaceAll(own, "operation-", fmt.Sprint(n, "-"))) // Flush reports a failure
	}
	index := filepath.Join(filepath.Dir(path), "journal.index")
	return errors.Join(lines.Flush(), file.Close(), os.RemoveAll(index))
}

func (b bench) fleetRows() error {
	withFleet := func(pools int, run func([]string) error) error { return b.withSandbox(fleetOf(pools), run) }
	var rows []growthRow
	for _, format := range []string{"table", "csv", "json", "yaml"} {
		// With ACK, these rows would measure its rate limit.
		args := []string{"list", "-o", format, "--provider", "gke"}
		rows = append(rows, growthRow{title: "`list -o " + format + "` of GKE's 80%", args: args})
	}
	return b.printGrowth("pools", b.pools/10, b.pools, withFleet, rows...)
}

func (b bench) labelRows() error {
	// The other clouds refuse so many labels.
	const pool = "gke-vmware/acme-platform/us-east1/plant-02/many"
	path := filepath.Join(b.folder, "pool.yaml")
	withFile := func(labels int, run func([]string) error) error {
		var file strings.Builder
		file.WriteString("settings:\n  size: 3\n  machine.imageType: ubuntu_cgv2\n")
		for n := range labels {
			fmt.Fprintf(&file, "  labels.l%d: v\n", n)
		}
		err := os.WriteFile(path, []byte(file.String()), 0o600)
		if err != nil {
			return err
		}
		return b.withSandbox(nil, run)
	}
	args := []string{"create", pool, "-f", path, "--dry-run"}
	return b.printGrowth("labels", b.pools/10, b.pools, withFile, growthRow{title: "`create -f --dry-run`", args: args})
}
