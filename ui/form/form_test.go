package form_test

import (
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
