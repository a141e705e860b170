package e2e_test

import (
	"fmt"
	"testing"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
)

// click is what a terminal sends for a press and a release. It counts columns and rows from 1.
func click(column, row int) string {
	return fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", column, row)
}

func TestTheMouseIsTakenFreedAndGivenBack(t *testing.T) {
	const taken, freed, wheelUp = "\x1b[?1002h", "\x1b[?1002l", "\x1b[<64;10;10M"
	w := newWorld(t, sandbox.Options{}, "")
	term := w.terminal(80, 24, "cluster=prod-eu").sees("4/4 sources", "▸ +default-pool")
	term.receives(taken).types(click(10, 5)).sees("▸ +web").types(wheelUp).sees("▸ +default-pool")
	term.types(click(5, 2)).sees("POOL↑").presses(keymap.Mouse).sees("free for selecting").receives(freed)
	term.presses(keymap.Quit).exits(0)

	term = w.dashboard("").receives(taken)
	term.presses(keymap.Quit).exits(0)
	term.receives(freed)
}

func TestTheDefaultViewOpensAtStart(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "defaultView: limits\n"+
		"views: {limits: {query: kubelet.cpuCFSQuota=false, columns: [name, kubelet.cpuCFSQuota]}, gpus: {query: gpu}}")
	w.terminal(80, 24).sees(" 2 of 50", "hive +false")
	w.terminal(80, 24, "prod-eu/web").sees(" 1 of 50", `web +true\*`)
	w.terminal(80, 24, "--view", "gpus").sees("gpu-a100 +ml-us")
}

func TestTheSteerPickerGivesTheProvidersReasons(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.StartRollout("prod-eu/web", sandbox.Script{Hold: true})
	w.dashboard("prod-eu/web").sees(`RECONCILING \d+%`).presses(keymap.Steer).
		sees("▸ cancel", "complete +· only a blue-green upgrade", "pause +· not on GKE")
}

func TestTheScaleDialogShowsTheZoneStep(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-eu/web").presses(keymap.Scale).sees("3 zones, so sizes move in steps of 3")
	term.types("+3").sees(`\+3 +→ 9`).presses(keymap.Review).applies("", "Adds 3 nodes").sees(": done")
}
