package ui_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestClustersAreReadOnlyWhileAScreenNeedsTheirPods(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet := uitest.Fleet()
		expect := func(when string, want int) {
			t.Helper()
			wanted := 0
			for _, pool := range fleet.Pools {
				if d.Cloud.Wanted != nil && d.Cloud.Wanted(pool) {
					wanted++
				}
			}
			if wanted != want {
				t.Errorf("%s the pods of %d pools are wanted, not %d", when, wanted, want)
			}
		}
		d.Show(fleet)
		expect("at first", 0)
		d.Press(keymap.ShowAudit)
		expect("in the audit", len(fleet.Pools))
		d.Press(keymap.Back)
		expect("after it", 0)
		d.Press(keymap.Filter).Type("cluster=data requested.cpu>50\n")
		expect("under a filter", 2)
	})
}
