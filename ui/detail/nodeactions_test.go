package detail_test

import (
	"slices"
	"testing"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/uitest"
)

func openNodes(d *uitest.Dashboard, fleet *model.Fleet) *uitest.Dashboard {
	return d.Show(uitest.WithUsage(fleet)).Press(keymap.Open, keymap.NextTab, keymap.NextTab, keymap.NextTab).Rest()
}

func requireSent(d *uitest.Dashboard, kind model.WriteKind, nodes ...string) {
	d.T.Helper()
	d.Rest().Press(keymap.NextButton, keymap.Choose)
	sent := (<-d.Cloud.Applied).Plan
	if sent.Kind != kind || !slices.Equal(sent.NodeNames, nodes) {
		d.T.Errorf("sent %s of %v, want %s of %v", sent.Kind, sent.NodeNames, kind, nodes)
	}
}

func TestAnActionTakesTheMarkedNodesAndClearsTheMarks(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		openNodes(d, uitest.Fleet()).Press(keymap.Mark, keymap.Mark).Sees("2 marked").Golden("marked")
		d.Press(keymap.Cordon).Rest().Press(keymap.Back).Sees("2 marked").Press(keymap.Cordon)
		requireSent(d, model.CordonKind, "web-b2", "web-a1")
		d.Lacks("marked")
	})
}

func TestAnOpenNodeIsTheOnlyTargetWhateverIsMarked(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		openNodes(d, uitest.Fleet()).Press(keymap.Mark, keymap.Open, keymap.Drain)
		requireSent(d, model.DrainKind, "web-a1")
	})
}

func TestTheFilterNarrowsTheNodesThatAreMarkedTogether(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		openNodes(d, uitest.Fleet()).Press(keymap.Filter).Type("A1").Press(keymap.Open).Lacks("web-b2")
		d.Press(keymap.MarkAll, keymap.Cordon)
		requireSent(d, model.CordonKind, "web-a1")
	})
}

func TestANodeActionThatCannotApplySaysWhy(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet := uitest.Fleet()
		fleet.Pools[0].ReadOnly = "a policy protects it"
		d.Show(fleet).Press(keymap.Drain).Sees("go to its Nodes tab").Rest()
		openNodes(d, fleet).Press(keymap.Drain).Sees("Read-only: a policy protects it.")
	})
}
