package audit_test

import (
	"fmt"
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.ShowAudit).Golden("findings")
		d.Press(keymap.Filter).Type("provider=south").Golden("filtered")
	})
}

func TestEveryReasonCanBeReadAt80Columns(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet := uitest.Fleet()
		for i := range 30 {
			name := fmt.Sprintf("slip-%02d", i)
			fleet.Pools = append(fleet.Pools, uitest.Pool(uitest.South, "edge", name, 1, "kubelet.kubeReserved.memory", "500m"))
		}
		d.Show(fleet).Press(keymap.ShowAudit, keymap.Down)
		for i := range 30 {
			row := fmt.Sprintf("▸ ▲ warning   unit-slip             edge/slip-%02d\n", i)
			reason := "    kubeReserved.memory of 500m is 500 thousandths of a byte, so in effect\n    nothing is reserved; use 500Mi"
			d.Press(keymap.Down).Sees(row + reason)
		}
		d.Click("edge/slip-27").Sees("south/acme/west-1/edge/slip-27").Press(keymap.Top).Sees("▸ ✖ critical")
	})
}
