package ui_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFiltersAreRememberedForEachScreen(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Filter).Type("staging\n").Press(keymap.Filter).Type("data\n")
		d.Press(keymap.Filter, keymap.EarlierFilter).Sees("/ staging", "▸  gpu").Golden("earlier-filter")
		d.Press(keymap.EarlierFilter).Sees("/ staging").Press(keymap.LaterFilter).Sees("/ data").Type("\n")

		// Once something is typed, the arrows move the cursor.
		d.Press(keymap.Filter).Type("prod").Press(keymap.LaterFilter).Sees("▸  workers")
		d.Press(keymap.EarlierFilter).Sees("▸  web", "/ prod").Send(uitest.Key("esc"))

		d.Press(keymap.Help, keymap.Filter).Type("clone\n").Press(keymap.Quit)
		d.Press(keymap.Help, keymap.Filter, keymap.EarlierFilter, keymap.EarlierFilter).Sees("/ clone", "Create a pool like")
	})
}

func TestThePaletteJumpsToAClusterOrAPool(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet := uitest.Fleet()
		fleet.Pools = append(fleet.Pools, uitest.Pool(uitest.South, "prod", "twin", 1))
		d.Show(fleet).Press(keymap.ShowHistory, keymap.Palette).Type("prod").Golden("jump")
		d.Type("\n").Sees("/ cluster=prod provider=north", "2 of 6")
		d.Press(keymap.Palette).Type("workers\n").Sees("▸  workers", "2 of 6")
		d.Press(keymap.Palette).Type("south batch\n").Sees("▸  batch").Lacks("of 6")
	})
}

func TestThePaletteHasEveryActionAndReachesThoseOfOtherScreens(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.ShowSources)
		for _, action := range keymap.Actions() {
			d.Press(keymap.Palette).Send(tea.PasteMsg{Content: action}).Sees("▸ " + action + " ").Send(uitest.Key("esc"))
		}
		d.Press(keymap.Palette).Type("sort-name\n").Sees("POOL↑")
		d.Press(keymap.Palette).Type("next-tab\n").Sees("[Kubelet]")
		d.Press(keymap.Palette).Type("mouse\n").Sees("free for selecting")
		// A screen that has its own use for one of the list's actions keeps it.
		d.Press(keymap.Problems, keymap.Palette).Type("mark-all\n").Press(keymap.Pane).Sees("1 marked")
	})
}

func TestActionsThatCannotApplySayWhyBeforeTheyAreChosen(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet := uitest.Fleet()
		fleet.Pools[0].ReadOnly = "a policy protects it"
		d.Show(fleet).Press(keymap.Help).Sees("): Read-only: a policy protects it.").Golden("help-reasons")
		d.Press(keymap.Back, keymap.Palette).Type("pool").Sees("· Read-only: a policy protects it.").Golden("palette-reasons")
		d.Send(uitest.Key("esc")).Press(keymap.Down, keymap.Steer).Sees("▸ pause", "it is running, not paused", "not on North")
		d.Send(uitest.Key("esc")).Press(keymap.Down, keymap.Steer).Sees("no rollout has been seen in flight")
		d.Send(uitest.Key("esc")).Press(keymap.ShowAudit, keymap.Palette).Type("cordon").Sees("It works on nodes")
		d.Send(uitest.Key("esc")).Press(keymap.Palette).Type("skip-soak").Sees("No batch has run")
	})
}

func TestAKeyThatComesBeforeThePlanSaysThatItWasDropped(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Scale).Type("9").Press(keymap.Review, keymap.NextButton, keymap.Choose)
		d.Rest().Sees("What you typed was ignored", "[ Cancel ]")
	})
}

func hasQuit(d *uitest.Dashboard) bool { return slices.Contains(d.Seen, tea.Msg(tea.QuitMsg{})) }

func TestForcingQuitDuringABatchAsksAndThenAlwaysQuits(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.MarkAll, keymap.Edit).Set("labels", "wave=1\n").Press(keymap.Review).Rest()
		d.Type("4").Press(keymap.Choose).Sees("0 of 4 done").Press(keymap.ForceQuit).Sees("Press ctrl+c again to quit", "prod/web")
		if hasQuit(d) {
			d.T.Fatal("the first press quit")
		}
		if !hasQuit(d.Wait(time.Hour).Press(keymap.ForceQuit)) {
			d.T.Error("the second press did not quit")
		}
	})
}

// pasteCost is the bytes allocated for a paste that is not bracketed, which arrives in blocks, and for ctrl+c after it.
func pasteCost(t *testing.T, opens []keymap.Action, paste string) (cost uint64) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(opens...)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for block := range slices.Chunk([]byte(paste), 100) {
			d.Type(string(block)).Wait(10 * time.Millisecond)
		}
		d.Press(keymap.ForceQuit)
		runtime.ReadMemStats(&after)
		cost = after.TotalAlloc - before.TotalAlloc
		if !hasQuit(d) {
			d.T.Error("ctrl+c did not quit")
		}
	})
	return cost
}

func TestAPasteThatIsNotBracketedCostsInProportionToItsLength(t *testing.T) {
	for name, test := range map[string]struct {
		opens []keymap.Action
		piece string
	}{
		"filter":           {[]keymap.Action{keymap.Filter}, "prod "},
		"filter, blanks":   {[]keymap.Action{keymap.Filter}, "     "},
		"help":             {[]keymap.Action{keymap.Help, keymap.Filter}, "prod "},
		"search":           {[]keymap.Action{keymap.Open, keymap.Filter}, "prod "},
		"palette":          {[]keymap.Action{keymap.Palette}, "prod "},
		"form":             {[]keymap.Action{keymap.Edit}, "prod "},
		"nothing takes it": {nil, "%%%%%"},
	} {
		t.Run(name, func(t *testing.T) {
			const bytesACharacter = 1000 // drawing a frame takes some 50,000
			short := pasteCost(t, test.opens, strings.Repeat(test.piece, 1000))
			long := pasteCost(t, test.opens, strings.Repeat(test.piece, 4000))
			if long > 4*short || long > short+15_000*bytesACharacter {
				t.Errorf("5,000 characters allocate %d bytes, and 20,000 allocate %d", short, long)
			}
		})
	}
}
