package form_test

import (
	"strings"
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Edit).Golden("edit")
		d.Set("kubelet.kubeReserved.memory", "2Gi").Golden("changed")
		d.Set("size", "many").Golden("refused")
		d.Press(keymap.CloseForm).Golden("closing")
		d.Press(keymap.CloseForm, keymap.Scale).Type("9").Golden("scale")
		d.Press(keymap.CloseForm, keymap.Clone).Type("web-2").Golden("create")
		d.Press(keymap.CloseForm, keymap.CloseForm, keymap.MarkAll, keymap.Edit).Set("labels", "wave=1\n").Golden("batch")
	})
}

func TestAMachineTypeIsPickedFromThoseOnOffer(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Edit).Set("machine.type", "").Press(keymap.Cycle).Golden("machines")
		d.Type("arm\n").Sees("not offered in west-1-c")
		d.Send(uitest.Key("esc")).Press(keymap.Cycle).Type("16\n")
		d.Sees("standard-16  was standard-4")
	})
}

func TestScaleOffersNodesNowOnAnAutoscaledPool(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Bottom, keymap.Scale, keymap.PrevField).Type("+6").Golden("nodes-now")
		d.Press(keymap.Review).Rest().Sees("1 → 8", "5 → 8", "Adds 6 nodes")
	})
}

// sent is the edits of the write that was sent, as they would be typed.
func sent(d *uitest.Dashboard) string {
	d.T.Helper()
	if len(d.Cloud.Applied) == 0 {
		d.T.Fatalf("nothing was sent:\n%s", d.Frame())
	}
	var args []string
	for _, edit := range (<-d.Cloud.Applied).Plan.Change.Edits {
		args = append(args, edit.Args()...)
	}
	return strings.Join(args, " ")
}

func TestAQuickResizeTakesFourKeys(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.ZonedFleet()).Press(keymap.Scale).Type("+3").Sees("steps of 3", "+3  → 9").Golden("zone-step")
		d.Press(keymap.Review).Rest().Sees("6 → 9").Press(keymap.NextButton, keymap.Choose)
		if edits := sent(d); edits != "size=+3" || d.Presses > 4 {
			d.T.Errorf("sent %s in %d keys", edits, d.Presses)
		}
	})
}

func TestRaisingAReservationTakesAtMostTenKeys(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.ZonedFleet()).Press(keymap.Open, keymap.NextTab, keymap.Edit).Sees("- Eviction")
		d.Press(keymap.NextGroup, keymap.FieldBelow).Type("2Gi").Sees("[2Gi]").Golden("grid")
		d.Press(keymap.Review).Rest().Sees("1Gi → 2Gi").Press(keymap.NextButton, keymap.Choose)
		if edits := sent(d); edits != "kubelet.kubeReserved.memory=2Gi" || d.Presses > 10 {
			d.T.Errorf("sent %s in %d keys", edits, d.Presses)
		}
	})
}

func TestTheScaleDialogHasTheFieldThatItsAdviceNames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Bottom, keymap.Scale, keymap.PrevField).Type("0")
		d.Press(keymap.PrevField).Sees("▸  autoscaling.enabled").Type(" ").Press(keymap.Review).Rest().Sees("true → false", "2 → 0")
	})
}

func TestTheFormOpensOnWhatWasBeingLookedAt(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.ZonedFleet()).Press(keymap.Open, keymap.NextTab, keymap.NextTab, keymap.Edit).Sees("▸  labels.team")
		d.Press(keymap.CloseForm, keymap.PrevTab, keymap.Bottom, keymap.Edit).Sees("- Reserved resources")
		d.Press(keymap.CloseForm, keymap.Back, keymap.Edit).Sees("▸  size")
	})
}

func TestFoldingHidesNoChangeAndPutsSetValuesFirst(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.ZonedFleet()).Press(keymap.Edit).Type("9").Press(keymap.NextGroup).Sees("+ Size", "• size").Lacks("autoscaling.min")
		d.Press(keymap.NextField, keymap.NextField).Sees("▸  machine.diskType").Golden("folded")
		d.Press(keymap.Fold, keymap.PrevGroup, keymap.PrevGroup).Sees("- Size", "- Machine", "machine.image")
	})
}

func TestAGridIsCrossedByArrowsAndClicks(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.ZonedFleet()).Press(keymap.Edit).Click("Reserved resources").Sees("▸  kubeReserved.cpu")
		d.Send(uitest.Key("right")).Press(keymap.FieldBelow).Sees("▸  systemReserved.memory")
		// Within typed text the arrows move the cursor.
		d.Type("5Mi").Send(uitest.Key("left")).Send(uitest.Key("left")).Type("12").Sees("[512Mi]")
		d.Click("1Gi").Sees("▸  kubeReserved.memory").Press(keymap.FieldBelow).Sees("▸  kubeReserved + add")
		d.Type("hugepages=1Gi\n").Sees("   hugepages  ")
		d.Wheel("hugepages", -30).Sees("▸  size")
	})
}

func TestAFieldIsFoundByAnyWordsOfItsNameOrHelp(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.ZonedFleet()).Press(keymap.Edit).Set("memory operating", "").Sees("▸  systemReserved.memory")
		d.Set("NODEFS hard", "").Sees("▸  evictionHard.nodefs.available")
	})
}

func TestValuesThatAreKnownArePicked(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.ZonedFleet()).Press(keymap.Edit)
		d.Set("machine.image", "").Press(keymap.Pick).Sees("usual  the default").Golden("choices").Type("gpu\n")
		d.Set("version", "").Press(keymap.Pick).Sees("✔ 1.33.4", "the control plane's").Type("1.34\n")
		d.Set("diskType", "").Press(keymap.Pick).Sees("✔ balanced  1 pool").Type("fast\n")
		d.Set("labels", "").Press(keymap.Pick).Sees("team=shop    2 pools").Type("tier\n")
		d.Press(keymap.Review).Rest().Sees("gpu", "1.33.4 → 1.34.1", "balanced → fast", "labels.tier")
	})
}
