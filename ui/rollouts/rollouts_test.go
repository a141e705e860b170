package rollouts_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Press(keymap.ShowRollouts).Golden("empty")
		d.Show(uitest.Fleet()).Press(keymap.Down).Golden("operations")
	})
}
