package upgrade_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Upgrade).Golden("versions")
		d.Press(keymap.Back, keymap.MarkAll, keymap.Upgrade).Golden("marked")
		d.Type("\n").Rest().Sees("Apply to 4 pools", "1.33.4 → 1.34.1")
	})
}
