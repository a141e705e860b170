// Bench measures the built binary from outside, beside k9s and gcloud, and prints the tables of
// docs/performance.md. Run it from the repository's root on an idle Linux machine:
//
//	go run ./internal/tools/bench -peers DIR
//
// DIR holds ttyprobe/, which times a terminal program, and peers/k9s.sh and peers/gcloud.sh.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	largeFleet = 10_000
	starts     = 5
	latency    = 200 * time.Millisecond
	// longestChain is ACK's: clusters, then their pools, then a failed pool's cause beside the instance types.
	longestChain = 3
)

var (
	peers = flag.String("peers", "../shared", "folder that holds ttyprobe/ and peers/")
	idle  = flag.Duration("idle", time.Minute, "how long to watch each untouched program")
)

// report is what ttyprobe prints.
type report map[string]float64

type bench struct {
	folder string
}

func main() {
	flag.Parse()
	folder, err := os.MkdirTemp("", "pooldeck-bench-")
	if err == nil {
		err = errors.Join(bench{folder}.run(), os.RemoveAll(folder))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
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

func (b bench) run() error {
	for _, build := range [][]string{{"build", "-o", b.program("pooldeck"), "."}, {"build", "-C", filepath.Join(*peers, "ttyprobe"), "-o", b.program("ttyprobe"), "."}} {
		if _, err := output(exec.Command("go", build...)); err != nil {
			return err
		}
	}
	for _, table := range []func() error{b.besideK9s, b.growth, b.commands, frames} {
		if err := table(); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}

// withSandbox serves a fleet from a process of its own, and passes on an environment that leads only there.
func (b bench) withSandbox(work func(env []string) error, flags ...string) error {
	server := exec.Command(b.program("pooldeck"), append([]string{"sandbox"}, flags...)...)
	env := []string{"HOME=" + b.folder, "PATH=" + b.folder, "LANG=C.UTF-8"}
	server.Env = env
	exports, err := server.StdoutPipe()
	if err = errors.Join(err, server.Start()); err != nil {
		return err
	}
	defer func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	}()
	for lines := bufio.NewScanner(exports); lines.Scan(); {
		if env = append(env, strings.TrimPrefix(lines.Text(), "export ")); strings.Contains(lines.Text(), "CLOUDSDK_PROXY_PORT") {
			return work(env)
		}
	}
	return errors.New("the sandbox did not start")
}

func parse(command *exec.Cmd) (measured report, err error) {
	out, err := output(command)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(out, &measured)
	return measured, err
}

// probe runs the dashboard on a new sandbox, whose caches are as cold as a cloud's.
func (b bench) probe(pools int, ready string, flags ...string) (measured report, err error) {
	err = b.withSandbox(func(env []string) (err error) {
		command := exec.Command(b.program("ttyprobe"), slices.Concat([]string{"-ready", ready}, flags, []string{"--", b.program("pooldeck")})...)
		command.Env = env
		measured, err = parse(command)
		return err
	}, "--pools", strconv.Itoa(pools))
	return measured, err
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// start is the median time and peak memory until every row is there.
func (b bench) start(pools int, ready string, flags ...string) (millis, megabytes float64, err error) {
	var times, peaks []float64
	for range starts {
		measured, err := b.probe(pools, ready, append(flags, "-presses", "0", "-idle", "0")...)
		if err != nil {
			return 0, 0, err
		}
		times, peaks = append(times, measured["ready_ms"]), append(peaks, measured["peak_rss_mb"])
	}
	return median(times), median(peaks), nil
}

func allRows(pools int) string { return fmt.Sprintf(" %d pools", pools) }

func (b bench) besideK9s() error {
	theirs, err := parse(exec.Command(filepath.Join(*peers, "peers", "k9s.sh"), strconv.Itoa(largeFleet), "-idle", idle.String()))
	if err != nil {
		return err
	}
	ours, err := b.probe(largeFleet, allRows(largeFleet), "-idle", idle.String())
	if err != nil {
		return err
	}
	if ours["ready_ms"], _, err = b.start(largeFleet, allRows(largeFleet)); err != nil {
		return err
	}
	fmt.Println("| At 10,000 rows | pooldeck | k9s | Share | Target |\n|---|---|---|---|---|")
	for _, row := range []struct {
		title, key, format string
		target             float64
	}{
		{"Start until all rows are there", "ready_ms", "%.0f ms", 0.2}, {"Key to finished frame, median", "key_p50_ms", "%.1f ms", 0.5},
		{"Bytes sent for a cursor move, median", "key_bytes_p50", "%.0f", 1}, {"CPU while untouched, polling included", "idle_cpu_pct", "%.1f%%", 0.1},
		{"Peak memory", "peak_rss_mb", "%.0f MB", 0.5},
	} {
		fmt.Printf("| %s | "+row.format+" | "+row.format+" | %.2f | %.1f |\n", row.title, ours[row.key], theirs[row.key], ours[row.key]/theirs[row.key], row.target)
	}
	return nil
}

func (b bench) growth() error {
	fmt.Println("| Start | Time | Peak memory |\n|---|---|---|")
	for _, row := range []struct {
		title string
		pools int
		ready string
		flags []string
	}{
		{"First frame, on a terminal that answers no queries", largeFleet, "pooldeck", []string{"-mute"}},
		{"All of 1,000 pools", 1000, allRows(1000), nil}, {"All of 10,000 pools", largeFleet, allRows(largeFleet), nil},
	} {
		millis, megabytes, err := b.start(row.pools, row.ready, row.flags...)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f ms | %.0f MB |\n", row.title, millis, megabytes)
	}
	return nil
}

func timed(env []string, args ...string) (millis float64, err error) {
	var times []float64
	for range starts + 1 {
		command, start := exec.Command(args[0], args[1:]...), time.Now()
		if command.Env = env; err == nil {
			_, err = output(command)
		}
		times = append(times, float64(time.Since(start).Microseconds())/1000)
	}
	return median(times[1:]), err // the first run warms the file cache
}

func (b bench) commands() error {
	var list, gcloud, slow float64
	err := b.withSandbox(func(env []string) (err error) {
		if list, err = timed(env, b.program("pooldeck"), "list"); err == nil {
			gcloud, err = timed(append(env, "PATH="+os.Getenv("PATH")), filepath.Join(*peers, "peers", "gcloud.sh"), "container", "clusters", "list")
		}
		return err
	})
	err = errors.Join(err, b.withSandbox(func(env []string) (err error) {
		slow, err = timed(env, b.program("pooldeck"), "list")
		return err
	}, "--latency", latency.String()))
	chain := float64((longestChain * latency).Milliseconds())
	fmt.Printf("| Default sandbox fleet | Time | Against | Target |\n|---|---|---|---|\n"+
		"| `pooldeck list` | %.0f ms | %.0f times faster than `gcloud container clusters list`, %.0f ms | 20 times |\n"+
		"| The same with `--latency %v` | %.0f ms | %.2f times its longest chain of %d requests | 1.5 times |\n",
		list, gcloud/list, gcloud, latency, slow, slow/chain, longestChain)
	return err
}

// frames runs this package's Go benchmarks, which time what happens inside the process.
func frames() error {
	out, err := output(exec.Command("go", "test", "-run", "^$", "-bench", ".", "./internal/tools/bench"))
	fmt.Println("| Inside the process | Time |\n|---|---|")
	for line := range strings.Lines(string(out)) {
		if fields := strings.Fields(line); len(fields) > 3 && fields[3] == "ns/op" {
			nanos, _ := strconv.ParseFloat(fields[2], 64)
			name := fields[0][len("Benchmark"):strings.LastIndexByte(fields[0], '-')]
			fmt.Printf("| `%s` | %.1f ms |\n", name, nanos/1e6)
		}
	}
	return err
}
