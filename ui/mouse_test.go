package ui_test

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui"
	"pooldeck/ui/uitest"
)

func TestTheMouseSelectsSortsAndOpensInTheFleetList(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Resize(160, 48).Click("gpu").Sees("▸  gpu", "staging/gpu")
		d.Click("NODES").Sees("NODES↑", "▸  gpu").Click("NODES").Sees("NODES↓")
		d.Wheel("POOL", -2).Sees("▸  batch").Wheel("POOL", 1).Lacks("▸  batch")
		d.Click("Labels").Sees("[Labels]", "space mark")
		d.Resize(80, 24).DoubleClick("workers").Sees("prod/workers", "[Labels]").Click("Kubelet").Sees("[Kubelet]", "Eviction")
		d.Wheel("Eviction", 2).Lacks("Eviction")
	})
}

func TestAClickOnAGroupsHeadingOrBelowTheRowsSelectsNothing(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Group).Click("workers").Click("staging  north/acme").ClickAt(5, 20).Sees("▸  workers")
	})
}

func TestAClickInTheMidstOfAPasteMeetsTheListAsThePasteLeftIt(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Filter).Type(strings.Repeat(" ", 100)+"gpu").ClickAt(5, 5).Sees("▸  gpu")
	})
}

func TestEveryListTakesTheMouse(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.ShowSources).Click("south/acme").Sees("▸ south/acme")
		d.Wheel("south/acme", -1).Sees("▸ north/acme")
		d.Press(keymap.ShowAudit).DoubleClick("data/batch").Sees("data/batch", "[Overview]").Click("Labels").Sees("[Labels]")
		d.Press(keymap.Help).Wheel("On a pool", 1).Lacks("On a pool")
		d.Press(keymap.Palette).Wheel("Actions", 1).Lacks("▸ all").DoubleClick("audit").Sees("Audit", "findings")
	})
}

func TestNoClickGetsRoundAConfirmation(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Draws = false
		clickEverywhere := func() {
			// Every fifth cell is enough to hit each button, and the list around the dialog.
			for cell := 0; cell < 120*20; cell += 5 {
				x, y := cell%120, cell/120
				d.ClickAt(x, y).ClickAt(x, y)
			}
			d.Rest().Sees("Cancel", "A confirmation takes only keys")
			if len(d.Cloud.Applied) > 0 {
				d.T.Fatal("a click sent a write")
			}
		}
		d.Show(uitest.Fleet()).Resize(120, 20).Press(keymap.Delete).Rest().Type("prod/web")
		clickEverywhere()
		d.Press(keymap.Dismiss).Sees("▸  web").Press(keymap.Scale).Type("9").Press(keymap.Review).Rest().Press(keymap.NextButton)
		clickEverywhere()
	})
}

func TestOneKeyFreesTheMouse(t *testing.T) {
	expect := func(d *uitest.Dashboard, want tea.MouseMode) {
		d.T.Helper()
		if got := d.Root.View().MouseMode; got != want {
			d.T.Errorf("the mouse mode is %v, want %v", got, want)
		}
	}
	uitest.Run(t, func(d *uitest.Dashboard) {
		expect(d.Show(uitest.Fleet()), tea.MouseModeCellMotion)
		expect(d.Press(keymap.Edit, keymap.Mouse).Sees("free for selecting"), tea.MouseModeNone)
		expect(d.Press(keymap.Mouse), tea.MouseModeCellMotion)
	})
	uitest.Run(t, func(d *uitest.Dashboard) {
		expect(d.Show(uitest.Fleet()).Click("gpu").Sees("▸  web"), tea.MouseModeNone)
	}, func(options *ui.Options) { options.Mouse = false })
}

func TestADragDrawsNothing(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet())
		allocations := testing.AllocsPerRun(100, func() {
			d.Root.Update(tea.MouseMotionMsg{X: 3, Y: 3, Button: tea.MouseLeft})
			d.Root.View()
		})
		if allocations > 2 {
			d.T.Errorf("each movement makes %v allocations", allocations)
		}
	})
}
