package history_test

import (
	"testing"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/settings"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.ShowHistory).Golden("empty")
		resize := journal.StepRecord{
			Title: "resize", Result: journal.Done, Operation: "op-9",
			Changes: []settings.Diff{{Key: settings.KeySize, Old: settings.Is("3"), New: settings.Is("6")}},
		}
		d.Cloud.Entries = []journal.Entry{
			{
				ID: "a1", Time: time.Now().Add(-3 * time.Hour), User: "ops@bastion", Kind: model.DeleteKind,
				Target: "north/acme/west-1/staging/gpu", Result: journal.Rejected, Message: "permission denied",
			},
			{
				ID: "b2", Time: time.Now().Add(-time.Hour), User: "ops@bastion", Kind: model.EditKind,
				Target: "north/acme/west-1/prod/web", Result: journal.Done, Steps: []journal.StepRecord{resize},
			},
		}
		d.Show(uitest.Fleet()).Golden("entries")
	})
}
