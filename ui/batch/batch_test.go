package batch_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/ui/uitest"
)

// soaking is another operator's migration, half a minute into its soak.
func soaking() journal.Status {
	now := time.Now()
	return journal.Status{
		ID: uitest.BatchID, Kind: model.MigrateKind, Title: "migrate prod/web to web-2", User: "ops@bastion",
		Started: now.Add(-5 * time.Minute), Detached: true, State: journal.Running,
		SoakEnds: now.Add(90 * time.Second), SoakLength: 2 * time.Minute,
		Items: []journal.Item{
			{ID: "create", Name: "create web-2", State: journal.ItemDone, Text: "done"},
			{ID: "a1", Name: "web-a1", IsCanary: true, State: journal.ItemSoaking, Text: "soaking for 2m"},
			{ID: "b2", Name: "web-b2", State: journal.ItemWaiting},
			{ID: "empty", Name: "scale web down", State: journal.ItemWaiting},
		},
	}
}

func failed() journal.Status {
	status := soaking()
	status.State = journal.Ended
	status.Ended = time.Now()
	status.Result = journal.Partial
	status.Message = "shop/cart did not come back. No node was removed"
	status.Items[1].State = journal.ItemDone
	status.Items[1].Text = "passed its soak"
	status.Items[2].State = journal.ItemFailed
	status.Items[2].Text = "gave up waiting for shop/cart to come back: 3 of 4 ready; cart-7d9f is in CrashLoopBackOff"
	return status
}

func requireOrders(d *uitest.Dashboard, want ...journal.Order) {
	d.T.Helper()
	if !slices.Equal(d.Cloud.Orders, want) {
		d.T.Fatalf("the orders are %v, want %v", d.Cloud.Orders, want)
	}
}

func TestAnotherProcessesBatchShowsInTheHeaderAndTheRollouts(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.ShowBatch).Sees("No batch has run lately.").Wait(time.Minute)
		d.Publish(soaking()).Sees("1/4", "soak 1:30").Golden("header")
		d.Press(keymap.ShowRollouts).Golden("rollouts")
		d.Press(keymap.Open).Sees("1:30 left of 2m").Golden("soaking")
		d.Wait(10 * time.Second).Sees("1:20 left of 2m")
		d.Publish(failed()).Golden("stopped")
		d.Press(keymap.Back, keymap.Back).Lacks("web-2").Press(keymap.ShowBatch).Sees("CrashLoopBackOff")
	})
}

func TestAFinishedBatchComesAfterTheRollouts(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		finished := failed()
		finished.Result = journal.Done
		frame := d.Show(uitest.Fleet()).Publish(finished).Press(keymap.ShowRollouts).Sees("running", finished.Title).Frame()
		if strings.Index(frame, finished.Title) < strings.Index(frame, "running") {
			t.Errorf("the batch leads:\n%s", frame)
		}
	})
}

func TestABatchIsSteeredFromItsScreen(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Publish(soaking()).Press(keymap.ShowBatch, keymap.PauseBatch)
		paused := soaking()
		paused.State = journal.Paused
		paused.PausedAt = time.Now()
		d.Publish(paused).Wait(time.Minute).Sees("1:30 left", "p resume").Press(keymap.PauseBatch)
		requireOrders(d, journal.Pause, journal.Resume)

		d.Publish(soaking()).Press(keymap.SkipSoak).Sees("again to skip").Press(keymap.Down, keymap.SkipSoak)
		requireOrders(d, journal.Pause, journal.Resume)
		d.Press(keymap.SkipSoak, keymap.Undo).Sees("stop it first").Press(keymap.StopBatch)
		requireOrders(d, journal.Pause, journal.Resume, journal.SkipSoak, journal.Stop)

		d.Publish(failed()).Press(keymap.StopBatch).Sees("It has ended.").Press(keymap.PauseBatch).Sees("make the same change again")
		requireOrders(d, journal.Pause, journal.Resume, journal.SkipSoak, journal.Stop)
	})
}

func TestAnotherProcessesMigrationThatStoppedIsTheFirstChoiceAndCanBeContinued(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet, stopped := uitest.Fleet(), failed()
		stopped.From = fleet.Pools[0].Key
		stopped.To = "workers"
		d.Show(fleet).Publish(stopped).Press(keymap.Migrate).Sees("▸ workers  go on with the migration").Press(keymap.Back)
		d.Press(keymap.ShowBatch, keymap.PauseBatch).Rest().Sees("Migrate north/acme/west-1/prod/web to workers?")
	})
}

func TestABatchThatCannotBeginSaysWhyOnItsScreen(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.MarkAll, keymap.Edit).Set("labels", "wave=1\n").Press(keymap.Review).Rest()
		d.Type("4").Press(keymap.Choose).Sees("0 of 4 done")
		d.Cloud.Results <- journal.Entry{Result: journal.Rejected, Message: "the journal cannot be written"}
		d.Settle().Sees("✖ refused", "the journal cannot be written")
	})
}

func TestADetachedBatchLetsTheOperatorQuitAndTellsOfItsEnd(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.MarkAll, keymap.Edit).Set("labels", "wave=1\n").Press(keymap.Review).Rest()
		d.Press(keymap.Detach).Rest().Sees("detach: yes").Type("4").Press(keymap.Choose).Sees("It goes on if you quit")
		if work := <-d.Cloud.Applied; !work.Batch.Detached {
			d.T.Error("the work is not detached")
		}
		d.Press(keymap.Back, keymap.ForceQuit).Lacks("again to quit")

		ended := failed()
		ended.Started = time.Now()
		d.Publish(ended).Sees("did not come back")
	})
}
