package problems_test

import (
	"testing"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/settings"
	"pooldeck/ui/uitest"
)

// badNight has a problem of most kinds, and the worst is not first by address.
func badNight() *model.Fleet {
	fleet := uitest.Fleet()
	web, workers, gpu, batch := fleet.Pools[0], fleet.Pools[1], fleet.Pools[2], fleet.Pools[3]
	web.Unfinished = new(uitest.Operation("op-5", web, model.Cancelled))
	web.Unfinished.Message = "The task was interrupted."
	stalled := fleet.Active[workers.Key]
	stalled.WaitReason = "waiting on a pod disruption budget"
	stalled.Delay = 6 * time.Minute
	fleet.Active[workers.Key] = stalled
	gpu.Unfinished = &fleet.Operations[1]
	gpu.Unfinished.Ended = time.Now().Add(-47 * time.Minute)
	batch.Nodes = settings.Counted(10)
	batch.Failed = settings.Counted(2)
	return fleet
}

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		cancel := journal.StepRecord{Result: journal.Done, Operation: "op-5"}
		d.Cloud.Entries = []journal.Entry{
			{ID: "b2", User: "ops@bastion", Kind: model.SteerKind, Verb: model.Cancel, Steps: []journal.StepRecord{cancel}},
		}
		d.Show(badNight()).Sees("▲ RUNNING 2 failed").Wait(3 * time.Minute).Press(keymap.Problems).Golden("problems")
		d.Sees("▸ ✖ error", "The quota for GPUs", "50m ago, when operation op-12 failed", "≥3m", "cancelled by ops@bastion")
		d.Lacks("The task was interrupted").Lacks("数据")

		healthy := uitest.Fleet()
		healthy.Pools = healthy.Pools[:2]
		d.Show(healthy).Golden("none")
		d.Show(uitest.FailingFleet()).Golden("source-unread")
	})
}

func TestEachProblemOffersItsNextAction(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(badNight()).Press(keymap.Problems)
		d.Press(keymap.Fix).Sees("[Nodes]", "staging/gpu").Press(keymap.Back)
		d.Press(keymap.Down, keymap.Fix).Sees("Steer prod/workers").Press(keymap.Back)
		d.Press(keymap.Bottom, keymap.Fix).Sees("Resume the rollout of prod/web")
	})
}

func TestItKeepsTheListsFilterMarksAndWayBack(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(badNight()).Press(keymap.Filter).Type("provider=north\n").Press(keymap.Problems).Sees("3 of 3 pools").Lacks("batch")
		d.Press(keymap.Filter).Type("prod\n").Press(keymap.MarkAll, keymap.Edit).Sees("2 marked pools")
		d.Press(keymap.CloseForm, keymap.Problems).Sees("POOL").Lacks("worst first")
		d.Press(keymap.Back, keymap.Back, keymap.Problems, keymap.SortName).Sees("POOL↑", "problems only").Lacks("数据")
		d.Press(keymap.Problems).Sees("数据")
	})
}

func TestAnUnreadSourceIsNeverTakenForHealthy(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet := uitest.Fleet()
		fleet.Pools = fleet.Pools[:1]
		fleet.Sources[1].Problem = "the token has expired"
		d.Show(fleet).Press(keymap.Problems).Sees("There may be more: 1 source not read").Lacks("No pool has a problem")
	})
}
