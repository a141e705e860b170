package editor_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	uitest.Run(t, func(d *uitest.Dashboard) {
		// Keys meant for the editor run nothing.
		d.Show(uitest.Fleet()).Press(keymap.EditYAML).Type("Dq").Golden("waiting")
	})
}
