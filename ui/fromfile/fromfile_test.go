package fromfile_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Palette).Type("create\n").Golden("path")
		d.Type("pool.yam\n").Golden("missing")
		d.Type("l\n").Sees("New pool in prod", "Name of the new pool")
	})
}
