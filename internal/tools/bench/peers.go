package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// runsBesideK9s alternate between the two programs, so that a slow minute of the machine's falls on both.
const runsBesideK9s = 3

func (b bench) besideK9s() error {
	_, err := output(exec.Command("go", "build", "-C", filepath.Join(b.peers, "ttyprobe"), "-o", b.program("ttyprobe"), "."))
	if err != nil {
		return err
	}
	ours := make([]figures, runsBesideK9s)
	theirs := make([]figures, runsBesideK9s)
	for run := range runsBesideK9s {
		k9s := exec.Command(filepath.Join(b.peers, "peers", "k9s.sh"), strconv.Itoa(b.pools), "-idle", b.idle.String())
		err := readFigures(k9s, &theirs[run])
		if err == nil {
			err = b.withSandbox(fleetOf(b.pools), func(env []string) error {
				return readFigures(b.underPeersProbe(env), &ours[run])
			})
		}
		if err != nil {
			return err
		}
	}
	printShares(thousands(b.pools), ours, theirs)
	return nil
}

// underPeersProbe measures pooldeck with the very probe that measures k9s.
func (b bench) underPeersProbe(env []string) *exec.Cmd {
	command := exec.Command(b.program("ttyprobe"),
		"-ready", allRows(b.pools), "-idle", b.idle.String(), "--", b.program("pooldeck"))
	command.Env = env
	return command
}

func readFigures(probe *exec.Cmd, into *figures) error {
	out, err := output(probe)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

func printShares(rows string, ours, theirs []figures) {
	printHeading("At "+rows+" rows", "pooldeck", "k9s", "Share", "In the three runs", "Target")
	for _, row := range dashboardRows {
		var shares []float64
		for run := range ours {
			shares = append(shares, row.of(ours[run])/row.of(theirs[run]))
		}
		target := fmt.Sprint(row.target)
		if median(shares) > row.target {
			target += ", missed"
		}
		printRow(row.title,
			fmt.Sprintf(row.format, medianOf(ours, row.of)), fmt.Sprintf(row.format, medianOf(theirs, row.of)),
			fmt.Sprintf("%.3f", median(shares)), fmt.Sprintf("%.3f-%.3f", slices.Min(shares), slices.Max(shares)), target)
	}
}
