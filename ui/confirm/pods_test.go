package confirm_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/model/plan"
	"pooldeck/ui/uitest"
)

func reviewShrink(d *uitest.Dashboard, pods *plan.Pods) *uitest.Dashboard {
	d.Cloud.Pods = pods
	return d.Show(uitest.Fleet()).Press(keymap.Scale).Type("4").Press(keymap.Review).Rest().Sees("Removes 2 nodes", "Checking the pods")
}

func sent(d *uitest.Dashboard, want int) {
	d.T.Helper()
	if got := len(d.Cloud.Applied); got != want {
		d.T.Fatalf("%d writes were sent, not %d:\n%s", got, want, d.Frame())
	}
}

func TestThePodsFillInWhileTheNameIsTyped(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Cloud.Pods = uitest.Harm()
		d.Show(uitest.Fleet()).Press(keymap.Delete).Rest().Type("prod/w").Golden("pods-pending")
		d.Wait(uitest.PodsTime).Golden("pods").Type("eb").Press(keymap.Choose)
		sent(d, 1)
	})
}

func TestApplyWaitsForThePods(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		reviewShrink(d, &plan.Pods{Unchecked: []string{"the cluster did not answer"}}).Press(keymap.NextButton, keymap.Choose)
		sent(d.Sees("once the pods are checked"), 0)
		sent(d.Wait(uitest.PodsTime), 1)
	})
}

func TestAnotherKeyTakesAWaitingApplyBack(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		reviewShrink(d, &plan.Pods{Checked: true}).Press(keymap.NextButton, keymap.Choose, keymap.NextButton)
		sent(d.Wait(uitest.PodsTime).Sees("[ Cancel ]"), 0)
	})
}

func TestADangerThatComesLateNeedsConsentOfItsOwn(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		reviewShrink(d, uitest.Harm()).Press(keymap.NextButton, keymap.Choose)
		sent(d.Wait(uitest.PodsTime).Sees("Nothing was sent", "Type prod/web", "[ Cancel ]"), 0)
	})
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Cloud.Pods = uitest.Harm()
		d.Show(uitest.Fleet()).Press(keymap.Delete).Rest().Type("prod/web").Press(keymap.Choose)
		sent(d.Wait(uitest.PodsTime).Sees("shop/checkout", "[ Cancel ]").Lacks("> prod/web"), 0)
	})
}

func TestTheOperatorCanAskForATemporaryCredential(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		reviewShrink(d, &plan.Pods{Unchecked: []string{"no context leads there"}, CanIssue: true})
		d.Wait(uitest.PodsTime).Sees("pods not checked", "ctrl+k asks North for a temporary credential")
		d.Press(keymap.CheckPods).Rest().Wait(uitest.PodsTime).Sees("[ Cancel ]").Lacks("pods not checked")
	})
}
