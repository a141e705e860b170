package workload_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func TestBudgetsInADrain(t *testing.T) {
	type budget = policyv1.PodDisruptionBudget
	stale := func(spec policyv1.PodDisruptionBudgetSpec) *budget {
		b := newBudget("b", "app", 0, 9, 9)
		spec.Selector = b.Spec.Selector
		b.Generation, b.Spec = 2, spec
		return b
	}
	selectingWith := func(selector *metav1.LabelSelector) *budget {
		b := newBudget("b", "app", 3, 3, 3)
		b.Spec.Selector = selector
		return b
	}
	for name, c := range map[string]struct {
		budgets    []*budget
		want, says string
	}{
		"one at a time":    {[]*budget{newBudget("b", "app", 2, 3, 3)}, ", b slows", "3 pods leave 1 at a time"},
		"generous":         {[]*budget{newBudget("b", "app", 0, 3, 3)}, "", ""},
		"none":             {[]*budget{newBudget("b", "app", 3, 3, 3)}, ", b blocks", "after 1h on a node"},
		"another app's":    {[]*budget{newBudget("b", "other", 3, 3, 3)}, "", ""},
		"two on a pod":     {[]*budget{newBudget("b", "app", 0, 3, 3), newBudget("c", "app", 0, 3, 3)}, ", b blocks, c blocks", "more than one"},
		"whole namespace":  {[]*budget{selectingWith(&metav1.LabelSelector{})}, ", b blocks", ""},
		"no selector":      {[]*budget{selectingWith(nil)}, "", ""},
		"stale, 67% of 3":  {[]*budget{stale(policyv1.PodDisruptionBudgetSpec{MinAvailable: new(intstr.FromString("67%"))})}, ", b blocks", "out of date"},
		"stale, 1% may go": {[]*budget{stale(policyv1.PodDisruptionBudgetSpec{MaxUnavailable: new(intstr.FromString("1%"))})}, ", b slows", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := twoPools(t)
			f.run("app", 100, "old-1 old-1 old-2")
			for _, b := range c.budgets {
				f.AddBudget(b)
			}
			f.expect("app moves"+c.want, f.replace("old")).says(c.says)
		})
	}
}

func TestABudgetBlocksWhenReplacementsCannotStart(t *testing.T) {
	f := twoPools(t)
	f.run("app", 100, "old-1 old-1 old-2", selecting("tier", "web"))
	f.AddBudget(newBudget("b", "app", 2, 3, 3))
	f.expect("app stranded, b blocks", f.resize("old", 0)).says("3 of its pods cannot start again", "without limit")
}

func TestADrainedNodeStillCountsAsADomain(t *testing.T) {
	f := twoPools(t)
	f.run("app", 100, "new-1 new-2 old-2 old-2", spreadOver(zoneLabel, 1))
	change := f.edit("old")
	change.Remove = []string{"old-2"}
	f.expect("app moves", change).says("Pending until the drained node is deleted")
	f.AddBudget(newBudget("b", "app", 3, 4, 4))
	f.expect("app moves, b blocks", change)
}

func TestPodsThatServeNothing(t *testing.T) {
	f := twoPools(t)
	f.run("app", 100, "new-1")
	f.run("app", 100, "old-1", unready)
	f.run("starting", 100, "old-1", unready, func(p *corev1.Pod) { p.Status.Phase = corev1.PodPending })
	f.AddBudget(newBudget("met", "app", 1, 1, 2))
	f.AddBudget(newBudget("unmet", "starting", 1, 0, 1))
	f.expect("app moves, starting moves", f.replace("old"))
}

func TestAnIgnoredBudgetIsBrokenOnlyBeyondWhatItAllows(t *testing.T) {
	f := twoPools(t)
	f.run("app", 100, "old-1 old-2 new-1")
	f.AddBudget(newBudget("b", "app", 2, 3, 3))
	change := deletion("old")
	if r := f.expect("app moves, b ignored", change); !r.Budgets[0].Broken {
		t.Error("two stop together where one may")
	}
	change.Removal.AtOnce = 1
	if r := f.expect("app moves, b ignored", change); r.Budgets[0].Broken {
		t.Error("one stops at a time, and one may")
	}
}
