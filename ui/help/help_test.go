package help_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Help).Golden("keys")
		d.Press(keymap.Filter).Type("copy\n").Sees("Copy it as a northctl command").Golden("filtered")
	})
}
