package rollouts_test

import (
	"strings"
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
		d.Press(keymap.ShowRollouts).Golden("empty")
		d.Show(uitest.Fleet()).Golden("operations")
	})
}

// busyFleet has an operation in each standing, in the reverse of the order in which they matter.
func busyFleet() *model.Fleet {
	fleet := uitest.Fleet()
	done := uitest.Operation("op-3", fleet.Pools[4], model.Succeeded)
	done.Setting = settings.KeySize
	done.Done = done.Total
	cancelled := uitest.Operation("op-5", fleet.Pools[0], model.Cancelled)
	cancelled.Message = "The task was interrupted."
	stalled := uitest.Operation("op-9", fleet.Pools[3], model.InProgress)
	stalled.WaitReason = "waiting on a pod disruption budget"
	fleet.Operations[0].Stage = "ProcessNodes"
	fleet.Operations = append([]model.Operation{done, cancelled}, append(fleet.Operations, stalled)...)
	return fleet
}

func ownWrites() []journal.Entry {
	edit := journal.StepRecord{Result: journal.Accepted, Operation: "op-17", Changes: []settings.Diff{
		{Key: "kubelet.podPidsLimit", New: settings.Is("4096")},
		{Key: "kubelet.kubeReserved.cpu", New: settings.Is("100m"), Note: "the default, carried along"},
	}}
	cancel := journal.StepRecord{Result: journal.Done, Operation: "op-5"}
	return []journal.Entry{
		{ID: "a1", User: "ops@bastion", Kind: model.EditKind, Steps: []journal.StepRecord{edit}},
		{ID: "b2", User: "ops@bastion", Kind: model.SteerKind, Verb: model.Cancel, Steps: []journal.StepRecord{cancel}},
	}
}

func TestStalledAndFailedComeFirstAndOnesOwnCancelIsNoFailure(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Cloud.Entries = ownWrites()
		d.Show(busyFleet()).Press(keymap.ShowRollouts).Golden("standings")
		d.Sees("✖ 1 failed", "podPidsLimit → 4096", "cancelled by ops@bastion").Lacks("ProcessNodes").Lacks("kubeReserved")
		rest := d.Frame()
		for _, standing := range []string{"▲ STALLED", "✖ FAILED", "◐ running", "○ cancelled", "✔ succeeded"} {
			_, after, found := strings.Cut(rest, standing)
			if !found {
				t.Fatalf("%s is missing or out of order:\n%s", standing, d.Frame())
			}
			rest = after
		}
		d.Press(keymap.Filter).Type("podPids\n").Sees("1 of 5 match", "journal entry a1", "ProcessNodes")
	})
}

func TestTheJournalIsNotReadForEverySnapshot(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(busyFleet()).Press(keymap.ShowRollouts).Wait(time.Minute)
		d.Cloud.Entries = ownWrites()
		d.Show(busyFleet()).Wait(time.Minute).Lacks("podPidsLimit")
		fleet := busyFleet()
		fleet.Operations[2].Status = model.Paused
		d.Show(fleet).Sees("podPidsLimit → 4096")
	})
}
