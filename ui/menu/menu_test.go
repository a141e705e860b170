package menu_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Columns).Type("labels.team").Golden("columns")
		d.Type("\n").Press(keymap.Down, keymap.Steer).Type("cancel").Golden("steer")
	})
}
