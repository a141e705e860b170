package detail_test

import (
	"testing"
	"time"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Open)
		for _, tab := range []string{"overview", "kubelet", "labels", "nodes", "timeline", "yaml"} {
			d.Rest().Golden(tab).Press(keymap.NextTab)
		}
		d.Press(keymap.YAML, keymap.Filter).Type("token").Golden("search")
	})
}

func TestFramesOfARollout(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.ShowRollouts, keymap.Open).Golden("rollout")
	})
}

func TestALateListOfNodesIsNotShownForTheNextPool(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Resize(160, 48).Press(keymap.NextTab, keymap.NextTab, keymap.NextTab)
		d.Wait(900 * time.Millisecond).Press(keymap.Down)
		d.Wait(500 * time.Millisecond).Sees("Reading…").Lacks("web-a1")
		d.Rest().Sees("workers-a1")
	})
}
