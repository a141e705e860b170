package compare_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.MarkAll, keymap.ComparePool).Golden("differences")
		d.Press(keymap.Filter).Type("reserved\n").Sees("500m", "data/batch").Lacks("size").Press(keymap.Back)
		d.Press(keymap.ShowAll, keymap.NextTab, keymap.NextTab).Golden("all")
	})
}

// twins has a staging cluster that has drifted from production.
func twins(prodPids string) *model.Fleet {
	fleet := uitest.Fleet()
	fleet.Operations, fleet.Active = nil, nil
	fleet.Pools = []*model.Pool{
		uitest.Pool(uitest.North, "staging", "web", 2, "labels.debug", "true", "management.autoRepair", "false"),
		uitest.Pool(uitest.North, "staging", "workers", 4, "machine.type", "standard-2"),
		uitest.Pool(uitest.North, "prod", "gpu", 3),
		uitest.Pool(uitest.North, "prod", "web", 6, "kubelet.podPidsLimit", prodPids, "taints.dedicated", "web:NoSchedule"),
		uitest.Pool(uitest.North, "prod", "workers", 4),
	}
	return fleet
}

func TestOnlyPickedDifferencesReachTheConfirmation(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(twins("4096")).Press(keymap.ComparePool).Golden("choose").Type("\n")
		d.Press(keymap.PickDifference).Sees("size cannot be copied")
		d.Press(keymap.Open).Sees("Pick differences with space first.")
		d.Press(keymap.Down, keymap.PickDifference, keymap.Bottom, keymap.Up, keymap.PickDifference).Golden("pair")
		d.Press(keymap.Open).Rest().Sees("staging/web", "true → unset", "-1 (default) → 4096").Lacks("dedicated")
	})
}

func TestAPickIsDroppedWhenItsSourceOrDirectionChanges(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(twins("4096")).Press(keymap.ComparePool).Type("\n").Press(keymap.PickAll).Sees("4 picked")
		d.Show(twins("2048")).Sees("3 picked")
		d.Press(keymap.NextTab).Sees("picks change prod/web").Lacks("picked")
	})
}

func TestTwoClustersAreComparedPoolByPool(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(twins("4096")).Press(keymap.ComparePool).Type("prod\n").Press(keymap.PickAll).Golden("clusters")
		d.Sees("gpu  only in prod", "reviews 4 changes for staging/web; 1 more")
		d.Press(keymap.Bottom, keymap.Up, keymap.Open).Rest().Sees("staging/workers", "standard-2 → standard-4").Lacks("4096")
	})
}
