package confirm_test

import (
	"slices"
	"testing"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/ui/uitest"
)

func TestAMigrationIsSentWithTheSoakCanaryAndDeleteThatWereChosen(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Migrate).Sees("web-2", "workers").Golden("migrate-to")
		d.Press(keymap.Open).Sees("Migrate prod/web").Press(keymap.Review).Rest().Golden("migrate")

		d.Press(keymap.ChooseSoak).Type("soon").Sees("Write it like 90s").Press(keymap.Back)
		d.Press(keymap.ChooseSoak, keymap.Open).Rest().Sees("soak 2m")
		d.Press(keymap.ChooseSoak).Type("45s").Press(keymap.Open).Rest().Sees("soak 45s")
		d.Press(keymap.ChooseCanary).Type("c3").Press(keymap.Open).Rest()
		d.Press(keymap.DeleteOldPool).Rest().Sees("delete: yes")
		d.Type("prod/web").Press(keymap.Choose)

		m := (<-d.Cloud.Applied).Plan.Migration
		if m.Soak != 45*time.Second || m.Canary != "web-c3" || m.Delete == nil || m.To.Name != "web-2" {
			d.T.Errorf("sent soak %v, canary %s, delete %v, to %s", m.Soak, m.Canary, m.Delete != nil, m.To.Name)
		}
	})
}

func TestADeleteCanBecomeAMigration(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Cloud.Pods = uitest.Harm()
		d.Cloud.Offers = []plan.Offer{{Kind: model.MigrateKind, Text: "move its pods to another pool"}}
		d.Show(uitest.Fleet()).Press(keymap.Delete).Wait(uitest.PodsTime).Rest().Sees("ctrl+t migrate instead").Golden("migrate-instead")
		d.Press(keymap.MigrateInstead, keymap.Open, keymap.Review).Wait(uitest.PodsTime).Rest().Sees("Migrate", "delete: yes")
		if len(d.Cloud.Applied) > 0 {
			d.T.Error("something was sent")
		}
	})
}

func TestAShrinkCanTakeTheEmptiestNodes(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Cloud.Pods = &plan.Pods{Checked: true}
		d.Cloud.Offers = []plan.Offer{{Kind: model.RemoveKind, Nodes: []string{"web-b2"}, Text: "remove the emptiest"}}
		d.Show(uitest.Fleet()).Press(keymap.Scale).Type("5").Press(keymap.Review).Wait(uitest.PodsTime).Rest()
		d.Sees("ctrl+e remove the emptiest instead").Press(keymap.EmptiestNodes).Wait(uitest.PodsTime).Rest().Sees("Remove web-b2")
		d.Golden("emptiest").Press(keymap.NextButton, keymap.Choose)
		if sent := (<-d.Cloud.Applied).Plan; sent.Kind != model.RemoveKind || !slices.Equal(sent.NodeNames, []string{"web-b2"}) {
			d.T.Errorf("sent %s of %v", sent.Kind, sent.NodeNames)
		}
	})
}
