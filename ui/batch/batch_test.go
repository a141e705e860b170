package batch_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet := uitest.Fleet()
		d.Show(fleet).Press(keymap.MarkAll, keymap.Edit).Set("labels", "wave=1\n").Press(keymap.Review).Rest()
		d.Type("4").Press(keymap.Choose)

		canary := fleet.Pools[0]
		d.Cloud.Progress <- plan.Progress{Pool: canary, Finished: &journal.Entry{Result: journal.Done}}
		d.Cloud.Progress <- plan.Progress{Pool: canary, Text: "soaking for 2m"}
		d.Settle().Golden("soaking")

		failure := &journal.Entry{Result: journal.Failed, Message: "a node did not start"}
		d.Cloud.Progress <- plan.Progress{Pool: fleet.Pools[3], Finished: failure}
		d.Cloud.Results <- journal.Entry{Result: journal.Partial, Message: "1 of 4 pools changed"}
		d.Settle().Golden("stopped")
	})
}
