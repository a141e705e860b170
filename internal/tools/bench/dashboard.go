package main

import (
	"errors"
	"fmt"
	"time"
)

// figures are what a dashboard costs. The names are those that ttyprobe prints.
type figures struct {
	StartMillis   float64 `json:"ready_ms"`
	KeyMillis     float64 `json:"key_p50_ms"`
	KeyBytes      float64 `json:"key_bytes_p50"`
	IdlePercent   float64 `json:"idle_cpu_pct"`
	PeakMegabytes float64 `json:"peak_rss_mb"`
}

// dashboardRows are the figures in the order of their table, with their targets as shares of k9s's.
var dashboardRows = []struct {
	title, format string
	of            func(figures) float64
	target        float64
}{
	{"Start until all rows are there", "%.0f ms", func(f figures) float64 { return f.StartMillis }, 0.15},
	{"Key to finished frame, median", "%.1f ms", func(f figures) float64 { return f.KeyMillis }, 0.4},
	{"Bytes sent for a cursor move, median", "%.0f", func(f figures) float64 { return f.KeyBytes }, 0.7},
	{"CPU while untouched, polling included", "%.2f%%", func(f figures) float64 { return f.IdlePercent }, 0.06},
	{"Peak memory", "%.0f MB", func(f figures) float64 { return f.PeakMegabytes }, 0.45},
}

func medianOf(runs []figures, of func(figures) float64) float64 {
	var values []float64
	for _, run := range runs {
		values = append(values, of(run))
	}
	return median(values)
}

func allRows(pools int) string { return fmt.Sprintf(" %d pools", pools) }

// probe says how to measure one run of the dashboard.
type probe struct {
	pools int
	// ready is the text that ends the start.
	ready  string
	isMute bool
	// use, if set, goes on once the dashboard is ready.
	use func(*terminal, *figures) error
}

// measure runs the dashboard on a new sandbox, whose caches are as cold as a cloud's.
func (b bench) measure(p probe) (measured figures, err error) {
	err = b.withSandbox(fleetOf(p.pools), func(env []string) error {
		t, err := openTerminal(b.pooldeck(env), p.isMute)
		if err != nil {
			return err
		}
		defer t.close()
		took, err := t.timeUntil(p.ready)
		measured.StartMillis = millis(took)
		if err == nil && p.use != nil {
			err = p.use(t, &measured)
		}
		if err == nil {
			measured.PeakMegabytes, err = t.peakMegabytes()
		}
		return err
	})
	return measured, err
}

func (b bench) moveThenRest(t *terminal, measured *figures) error {
	const presses = 100
	t.watch(time.Second)
	var times, sizes []float64
	for range min(presses, b.pools-1) {
		took, bytes, err := t.press("j")
		if err != nil {
			return err
		}
		times = append(times, millis(took))
		sizes = append(sizes, float64(bytes))
	}
	measured.KeyMillis = median(times)
	measured.KeyBytes = median(sizes)
	before, beforeErr := t.cpuTime()
	t.watch(b.idle)
	after, afterErr := t.cpuTime()
	measured.IdlePercent = 100 * (after - before).Seconds() / b.idle.Seconds()
	return errors.Join(beforeErr, afterErr)
}

func (b bench) dashboardAlone() error {
	measured, err := b.measure(probe{pools: b.pools, ready: allRows(b.pools), use: b.moveThenRest})
	if err != nil {
		return err
	}
	printHeading("At "+thousands(b.pools)+" rows", "pooldeck")
	for _, row := range dashboardRows {
		printRow(row.title, fmt.Sprintf(row.format, row.of(measured)))
	}
	return nil
}

func (b bench) starts() error {
	const repeats = 5
	small := b.pools / 10
	printHeading("Start", "Time", "Peak memory by then")
	for _, row := range []struct {
		title string
		probe probe
	}{
		{"First frame, on a terminal that answers no queries", probe{pools: b.pools, ready: "pooldeck", isMute: true}},
		{"All of " + thousands(small) + " pools", probe{pools: small, ready: allRows(small)}},
		{"All of " + thousands(b.pools) + " pools", probe{pools: b.pools, ready: allRows(b.pools)}},
	} {
		var times, peaks []float64
		for range repeats {
			measured, err := b.measure(row.probe)
			if err != nil {
				return err
			}
			times = append(times, measured.StartMillis)
			peaks = append(peaks, measured.PeakMegabytes)
		}
		printRow(row.title, fmt.Sprintf("%.0f ms", median(times)), fmt.Sprintf("%.0f MB", median(peaks)))
	}
	return nil
}
