package e2e_test

import (
	"strings"
	"testing"
	"time"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
)

func TestARolloutFromOutsideStallsAndFailsHalfway(t *testing.T) {
	const pool = "prod-eu/web"
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard(pool).presses(keymap.Mark)
	id := w.StartRollout(pool, sandbox.Script{Stall: true, Fail: true})
	term.sees("RECONCILING stalled +5/6").receives("\x1b]2;pooldeck: prod-eu/web upgrade nodes 3/6")
	term.presses(keymap.ShowRollouts).sees("1 in flight", "STALLED", "3/6 nodes", "disruption budget", "elapsed")
	w.Release(pool)
	term.sees("FAILED", id, "0 in flight").receives("\a\x1b]9;pooldeck: prod-eu/web: upgrade nodes failed")
	term.presses(keymap.Open, keymap.Back, keymap.PrevTab, keymap.PrevTab).resize(80, 40).sees(`\[Timeline\]`, "state RUNNING → RECONCILING", "upgrade\\s+nodes\\s+failed")
}

func TestPauseAndResumeAcrossARestart(t *testing.T) {
	const pool = "prod-hz/batch"
	w := newWorld(t, sandbox.Options{}, "")
	w.Next(pool, sandbox.Script{Hold: true})
	first := w.dashboard(pool).presses(keymap.Upgrade).sees("1.33.3").types(enter).applies("").sees("RECONCILING 50%")
	w.must(first.command.Process.Kill())

	term := w.dashboard("").presses(keymap.ShowRollouts).sees("prod-hz/batch", "6/12 nodes")
	term.presses(keymap.Steer).types("pause"+enter).applies("", "7 days").sees("paused", ": done")
	term.presses(keymap.Steer).types("resume" + enter).applies("").loses("paused")
	w.Release(pool)
	term.sees("0 in flight", "succeeded")
}

// twenty is one name in twenty clusters.
func twenty(t *testing.T) (w *world, query string, canary string) {
	w = newWorld(t, sandbox.Options{Pools: 600}, "")
	var clusters []string
	for _, address := range w.Addresses() {
		parts := strings.Split(address, "/")
		if parts[0] == "gke" && parts[4] == "cache" && len(clusters) < 20 && !strings.Contains(w.Raw(address), `"RUNNING_WITH_ERROR"`) {
			if clusters = append(clusters, parts[3]); canary == "" || w.Nodes(address) < w.Nodes(canary) || w.Nodes(address) == w.Nodes(canary) && address < canary {
				canary = address
			}
		}
	}
	return w, "name=cache cluster=" + strings.Join(clusters, ","), canary
}

func TestAChangeToTwentyPools(t *testing.T) {
	w, query, canary := twenty(t)
	term := w.terminal(160, 48, "set", "--query", query, "labels.wave=1", "--soak", "200ms").sees(`Type the number of pools \(20\)`).types("20" + enter)
	term.sees(`20\s+of\s+20\s+pools\s+changed`).exits(0)
	if writes := w.Writes(); len(writes) != 20 || writes[0].Pool != canary || writes[1].Time.Sub(writes[0].Time) < 200*time.Millisecond {
		t.Errorf("%d writes, the first to %s; want 20, the first to %s and a soak before the second", len(writes), writes[0].Pool, canary)
	}
}

func markAndLabel(w *world, query string) *terminal {
	term := w.terminal(100, 30, query).sees("600 pools", " 20 of 600", "13/13 sources")
	term.presses(keymap.MarkAll).sees("20 marked").presses(keymap.Edit).sees("Edit 20 marked pools").presses(keymap.FindField).types("labels"+enter+"wave=1").presses(keymap.Review, keymap.Review)
	return term.applies("20", "Apply to 20 pools", "canary", "dropped link")
}

func TestAFailedCanaryLeavesTheOtherNineteenUntouched(t *testing.T) {
	w, query, canary := twenty(t)
	w.Next(canary, sandbox.Script{Fail: true})
	markAndLabel(w, query).sees("0 of 20 pools changed", `Not\s+started\s+\(19\)`)
	if writes := w.Writes(); len(writes) != 1 || writes[0].Pool != canary {
		t.Errorf("sent %d writes", len(writes))
	}
}

func TestQuittingInMidBatchSaysWhatHasNotStarted(t *testing.T) {
	w, query, _ := twenty(t)
	term := markAndLabel(w, query).sees("soaking for 2m\\b").presses(keymap.Quit).loses("Batch").presses(keymap.Quit).sees(`again to quit. Not started \(19\)`).presses(keymap.Quit)
	term.exits(1)
	term.sees(`an\s*interruption`, `\(19\)`)
}

func TestWaitDrawsProgressAndSaysThatTheOperationContinues(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.StartRollout("prod-eu/web", sandbox.Script{Hold: true})
	w.terminal(100, 24, "wait", "prod-eu/web").sees("█+░+ .*3/6 nodes").types("\x03").sees(`operation\s+continues`).exits(1)
}

func TestACancelledRolloutIsAProblemAndCanBeResumedFromTheAudit(t *testing.T) {
	const pool = "prod-us/web"
	w := newWorld(t, sandbox.Options{}, "")
	w.Next(pool, sandbox.Script{Hold: true})
	w.must(w.command("set", pool, "kubelet.podPidsLimit=4096", "--yes").Run())
	w.must(w.command("rollout", "cancel", pool, "--yes", "--wait").Run())

	term := w.dashboard(pool).presses(keymap.Problems).sees("problems only", "RUNNING unfinished")
	term.presses(keymap.ShowAudit).sees("rollout-unfinished").presses(keymap.Fix).applies(pool, "Resume the rollout", "podPidsLimit")
	term.sees(": done").loses("rollout-unfinished")
}

func TestAMixedBatchShowsItsTotalsFirstOnASmallScreen(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.terminal(80, 24, "provider=ack,gke state=RUNNING !cluster=apps-auto,data-us").sees("4/4 sources")
	term.presses(keymap.MarkAll).sees(`\d+ marked`).presses(keymap.Edit, keymap.FindField).types("containerLogMaxFiles" + enter + "7").presses(keymap.Review)
	term.sees(`Replaces \d+ nodes in \d+ pools \(GKE\)`, `Restarts the kubelet on \d+ nodes in \d+ pools \(ACK\)`,
		"this replaces its nodes", `a canary for\s+│?\s*│?\s*each|canary for each`, "Type the number of pools")
	w.nothingSent()
}
