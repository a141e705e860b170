package detail_test

import (
	"strings"
	"testing"
	"time"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Open)
		for _, tab := range []string{"overview", "kubelet", "labels", "nodes", "unread", "timeline", "yaml"} {
			d.Rest().Golden(tab).Press(keymap.NextTab)
		}
		d.Press(keymap.YAML, keymap.Filter).Type("token").Golden("search")
	})
}

func TestFramesOfARollout(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.ShowRollouts, keymap.Down, keymap.Open).Golden("rollout")
	})
}

func TestALateListOfNodesIsNotShownForTheNextPool(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Resize(160, 48).Press(keymap.NextTab, keymap.NextTab, keymap.NextTab)
		d.Wait(900 * time.Millisecond).Press(keymap.Down)
		d.Wait(500 * time.Millisecond).Sees("Reading…").Lacks("web-a1")
		d.Rest().Sees("workers-a1")
	})
}

func TestFramesOfAPoolWhoseClusterWasRead(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.WithUsage(uitest.Fleet())).Press(keymap.Open).Sees("1 ready of 6").Lacks("~").Golden("requested")
		d.Press(keymap.PrevTab, keymap.PrevTab, keymap.PrevTab).Golden("workloads")
		d.Press(keymap.RunningKubelet).Rest().Golden("running")
		d.Press(keymap.RunningKubelet).Sees("Eviction").Lacks("web-a1")
	})
}

func TestAClusterThatCannotBeReadIsSaid(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		fleet := uitest.Fleet()
		fleet.Pools[0] = fleet.Pools[0].WithUsage(&model.ClusterUsage{Problem: "no context leads there", CanIssue: true})
		d.Show(fleet).Press(keymap.Open).Sees("6 ready of 6", "Pods not checked: no context leads there", "T asks North")
		d.Press(keymap.IssueCredential)
		if d.Cloud.Pods == nil {
			t.Error("no credential was asked for")
		}
	})
}

func TestANodeIsOpenedFromItsList(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.WithUsage(uitest.Fleet())).Press(keymap.Open, keymap.NextTab, keymap.NextTab, keymap.NextTab)
		d.Rest().Press(keymap.Down).Golden("joined")
		d.Press(keymap.Open).Sees("web-a1").Lacks("web-b2").Golden("node")
		d.Press(keymap.Back, keymap.Up, keymap.Open).Sees("web-b2", "The kubelet stopped posting.").Lacks("web-a1")
	})
}

func TestANodesNameInTheFilterFindsItsPool(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.WithUsage(uitest.Fleet())).Press(keymap.Filter).Type("web-b2").Sees("look for a node")
		d.Press(keymap.Open).Sees("node=web-b2").Lacks("No pool").Lacks("workers")
	})
}

func TestTheKubeletTabHasEachHeadingOnce(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		frame := d.Show(uitest.ZonedFleet()).Resize(100, 60).Press(keymap.Open, keymap.NextTab).Sees("evictionMaxPodGracePeriod").Frame()
		for _, heading := range []string{"Eviction", "Reserved resources"} {
			if count := strings.Count(frame, heading); count != 1 {
				d.T.Errorf("%s is there %d times:\n%s", heading, count, frame)
			}
		}
	})
}

func TestSearchingFiltersATabThatIsAList(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.WithUsage(uitest.Fleet())).Press(keymap.Open).Click("Workloads")
		d.Press(keymap.Filter).Type("daemon\n").Sees("kube-proxy").Lacks("checkout").Press(keymap.Back).Sees("checkout")
		d.Press(keymap.NextTab).Rest().Sees("was created", "3 → 6").Press(keymap.Filter).Type("created\n").Lacks("size 3 → 6")
		d.Press(keymap.Back).Click("Nodes").Rest().Click("web-a1").Press(keymap.Open).Sees("Zone", "web-a1").Press(keymap.Back)
		d.Press(keymap.Filter).Type("stopped posting\n").Sees("2 nodes", "web-b2", "drain").Lacks("web-a1")
	})
}
