package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// cost is what one command took.
type cost struct {
	millis, megabytes float64
}

func (c cost) String() string { return fmt.Sprintf("%.0f ms, %.0f MB", c.millis, c.megabytes) }

// runOnce discards the command's output.
func runOnce(command *exec.Cmd) (cost, error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	err := forgetOwnPeak()
	if err != nil {
		return cost{}, err
	}
	start := time.Now()
	err = command.Run()
	took := time.Since(start)
	if err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", command, err, &complaints)
	}
	kilobytes := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return cost{millis(took), float64(kilobytes) / 1024}, nil
}

// forgetOwnPeak is needed because Linux starts a child's peak memory at its parent's.
func forgetOwnPeak() error {
	const resetPeak = "5"
	debug.FreeOSMemory()
	return os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0)
}

// medianMillis leaves out a first run, which warms the file cache.
func medianMillis(command func() *exec.Cmd) (float64, error) {
	const repeats = 5
	var times []float64
	for range 1 + repeats {
		took, err := runOnce(command())
		if err != nil {
			return 0, err
		}
		times = append(times, took.millis)
	}
	return median(times[1:]), nil
}

func (b bench) gcloudList(env []string) *exec.Cmd {
	command := exec.Command(filepath.Join(b.peers, "peers", "gcloud.sh"), "container", "clusters", "list")
	command.Env = slices.Concat(env, []string{"PATH=" + os.Getenv("PATH")})
	return command
}

func (b bench) listing() error {
	const (
		latency = 200 * time.Millisecond
		// longestChain is ACK's: clusters, their pools, a failed pool's cause, the tasks, and a failed task's cause.
		longestChain = 5
	)
	printHeading("Default sandbox fleet", "Time", "Against", "Target")
	err := b.withSandbox(nil, func(env []string) error {
		ours, err := medianMillis(func() *exec.Cmd { return b.pooldeck(env, "list") })
		against := "gcloud was not run"
		if err == nil && b.peers != "" {
			var theirs float64
			theirs, err = medianMillis(func() *exec.Cmd { return b.gcloudList(env) })
			against = fmt.Sprintf("%.0f times faster than `gcloud container clusters list`, %.0f ms", theirs/ours, theirs)
		}
		if err == nil {
			printRow("`pooldeck list`", fmt.Sprintf("%.0f ms", ours), against, "20 times")
		}
		return err
	})
	if err != nil {
		return err
	}
	return b.withSandbox([]string{"--latency", latency.String()}, func(env []string) error {
		slow, err := medianMillis(func() *exec.Cmd { return b.pooldeck(env, "list") })
		if err != nil {
			return err
		}
		against := fmt.Sprintf("%.2f times its longest chain of %d requests", slow/millis(longestChain*latency), longestChain)
		printRow("The same with `--latency "+latency.String()+"`", fmt.Sprintf("%.0f ms", slow), against, "1.5 times")
		return nil
	})
}

// insideTheProcess runs this package's Go benchmarks.
func insideTheProcess() error {
	out, err := output(exec.Command("go", "test", "-run", "^$", "-bench", ".", "-benchtime", "300ms", "./internal/tools/bench"))
	printHeading("Inside the process", "Time")
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) < 4 || fields[3] != "ns/op" {
			continue
		}
		nanos, _ := strconv.ParseFloat(fields[2], 64) // go test printed it
		name := strings.TrimSuffix(strings.TrimPrefix(fields[0], "Benchmark"), fmt.Sprint("-", runtime.GOMAXPROCS(0)))
		printRow("`"+name+"`", fmt.Sprintf("%.1f ms", nanos/1e6))
	}
	return err
}
