package confirm_test

import (
	"testing"
	"time"

	"pooldeck/keymap"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/ui/uitest"
)

func TestFramesOfOnePool(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Scale).Type("9").Press(keymap.Review).Golden("planning")
		d.Rest().Golden("one-pool")
		d.Press(keymap.Requests).Golden("requests")
		d.Press(keymap.NextButton, keymap.Choose).Golden("sending")
		d.Cloud.Results <- journal.Entry{Target: "prod/web", Result: journal.Conflict, Message: "someone else changed size"}
		d.Settle().Golden("stopped")
	})
}

func TestFramesOfADanger(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Delete).Rest().Type("prod/w").Golden("danger")
	})
}

func TestFramesOfAMixedBatch(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.MarkAll, keymap.Edit).Set("kubelet.podPidsLimit", "4096")
		d.Press(keymap.Review).Rest().Golden("mixed-batch")
	})
}

func TestFramesOfABusyPool(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Down, keymap.Scale).Type("9").Press(keymap.Review).Rest().Golden("blocked")
		d.Press(keymap.NextButton, keymap.Choose).Golden("waiting")
	})
}

func reviewKubeletRestart(d *uitest.Dashboard) {
	d.Show(uitest.Fleet()).Press(keymap.Filter).Type("batch\n").Press(keymap.Edit).Set("kubelet.podPidsLimit", "4096")
	d.Press(keymap.Review).Rest().Sees("1 at a time")
}

func TestThePlanStaysOnScreenButCannotBeSentWhileItIsMadeAgain(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		reviewKubeletRestart(d)
		d.Press(keymap.NextButton, keymap.MoreAtOnce).Sees("1 at a time").Lacks("Reading").Golden("replanning")
		d.Press(keymap.Choose).Rest().Sees("2 at a time", "[ Cancel ]")
		if len(d.Cloud.Applied) > 0 {
			d.T.Fatal("the plan that was being replaced was sent")
		}
	})
}

func TestAReviewThatWasOvertakenIsDropped(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		reviewKubeletRestart(d)
		d.Cloud.ReviewTime = func(options plan.Options) time.Duration {
			if options.Parallelism == 2 {
				return time.Second
			}
			return 0
		}
		d.Press(keymap.MoreAtOnce, keymap.MoreAtOnce).Rest().Sees("3 at a time").Press(keymap.NextButton, keymap.Choose)
		if sent := (<-d.Cloud.Applied).Plan.Parallelism; sent != 3 {
			d.T.Errorf("sent %d at a time, but showed 3", sent)
		}
	})
}

func TestThePlanWaitsForTheKeyboardToRest(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Scale).Type("9").Press(keymap.Review)
		for range 5 {
			d.Wait(300*time.Millisecond).Press(keymap.NextButton, keymap.Choose).Lacks("Apply")
		}
		d.Rest().Sees("[ Cancel ]")
	})
}
