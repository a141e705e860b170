// Bench measures the built binary from outside, and prints the tables of docs/performance.md.
// Run it from the repository's root on an idle Linux machine:
//
//	go run ./internal/tools/bench
//
// With -peers DIR it also measures k9s and gcloud. DIR holds peers/k9s.sh, peers/gcloud.sh and ttyprobe/,
// the terminal probe that k9s.sh uses, and that then measures pooldeck too.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const largeFleet = 10_000

// bench is one run of all the measurements.
type bench struct {
	// folder holds the binaries, and is the programs' home.
	folder string
	peers  string
	pools  int
	idle   time.Duration
}

func main() {
	var b bench
	flag.StringVar(&b.peers, "peers", "", "also measure k9s and gcloud, with the tools in `DIR`")
	flag.IntVar(&b.pools, "pools", largeFleet, "size of the large fleet; the other inputs grow with it")
	flag.DurationVar(&b.idle, "idle", time.Minute, "how long to watch each untouched program")
	flag.Parse()
	var err error
	b.folder, err = os.MkdirTemp("", "pooldeck-bench-")
	if err == nil {
		err = errors.Join(b.run(), os.RemoveAll(b.folder))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b bench) run() error {
	_, err := output(exec.Command("go", "build", "-o", b.program("pooldeck"), "."))
	if err != nil {
		return err
	}
	dashboard := b.dashboardAlone
	if b.peers != "" {
		dashboard = b.besideK9s
	}
	for _, table := range []func() error{dashboard, b.starts, b.listing, b.growth, insideTheProcess} {
		err := table()
		if err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

func (b bench) program(name string) string { return filepath.Join(b.folder, name) }

func output(command *exec.Cmd) ([]byte, error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", command, err, complaints.String())
	}
	return out, err
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func millis(length time.Duration) float64 { return float64(length.Microseconds()) / 1000 }

// thousands writes a count as the docs do.
func thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}

func printHeading(titles ...string) {
	printRow(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
