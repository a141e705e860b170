package compare_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.MarkAll, keymap.ComparePool).Golden("differences")
		d.Press(keymap.ShowAll, keymap.NextTab).Golden("all")
	})
}
