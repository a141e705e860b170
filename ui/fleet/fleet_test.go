package fleet_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Golden("loading")
		d.Show(uitest.Fleet()).Golden("list")
		d.Press(keymap.Mark, keymap.Down, keymap.Mark, keymap.Group, keymap.SortState).Golden("grouped-and-marked")
		d.Press(keymap.Filter).Type("state=EROR").Golden("query-with-a-mistake")
	})
}

func TestFramesOfAFailingSource(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.FailingFleet()).Press(keymap.Problems).Golden("stale")
	})
}

func TestFramesInASCII(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Down, keymap.Scale).Golden("ascii")
	}, func(options *ui.Options) { options.ASCII = true })
}

func TestAnOpenPoolThatGoesDoesNotTurnIntoItsNeighbour(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Open).Sees("[Overview]")
		without := uitest.Fleet()
		without.Pools = without.Pools[1:]
		d.Show(without).Sees("prod/web is gone.").Lacks("[Overview]")
	})
}
