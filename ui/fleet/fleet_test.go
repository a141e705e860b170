package fleet_test

import (
	"testing"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui"
	"pooldeck/ui/uitest"
)

func TestFrames(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Golden("loading")
		d.Show(uitest.Fleet()).Golden("list")
		d.Press(keymap.Mark, keymap.Down, keymap.Mark, keymap.Group, keymap.SortState).Golden("grouped-and-marked")
		d.Press(keymap.Filter).Type("state=EROR").Golden("query-with-a-mistake")
	})
}

func TestFramesOfAFailingSource(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.FailingFleet()).Press(keymap.Problems, keymap.Pane).Golden("stale")
	})
}

func TestFramesInASCII(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Down, keymap.Scale).Golden("ascii")
	}, func(options *ui.Options) { options.ASCII = true })
}

func TestAnOpenPoolThatGoesDoesNotTurnIntoItsNeighbour(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.Fleet()).Press(keymap.Open).Sees("[Overview]")
		without := uitest.Fleet()
		without.Pools = without.Pools[1:]
		d.Show(without).Sees("prod/web is gone.").Lacks("[Overview]")
	})
}

// crowded has long names and builds, as real fleets do.
func crowded() *model.Fleet {
	fleet := uitest.Fleet()
	fleet.Pools[0] = uitest.Pool(uitest.North, "analytics-warehouse", "default-nodepool", 6, "version", "1.33.4-north.1241004")
	return fleet
}

func TestMachineTypeAndRegionAreShownWhenThereIsRoom(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(crowded()).Resize(160, 48).Sees("MACHINE", "LOCATION").Resize(80, 24).Lacks("MACHINE")
		d.Press(keymap.Filter).Type("data\n").Sees("MACHINE")
	})
}

func TestANewColumnIsAlwaysVisible(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(crowded())
		for _, column := range [][2]string{
			{"id", "south/acme/west-1/data/batch"}, {"allocatable.memory", "Gi"}, {"labels.team", "shop"},
			{"kubelet.kubeReserved.memory", "500m"}, {"location", "LOCATION"}, {"version", "1.33.4-north.1241004"},
		} {
			d.Press(keymap.Columns).Type(column[0]+"\n").Sees(column[1], "RUNNING")
		}
		d.Press(keymap.Columns).Sees("✔ labels.team", "there is no room").Golden("columns-on")
		d.Type("version\n").Lacks("VERSION")
	})
}

func TestAnOpenPoolTakesTheWidthItNeedsAndBreaksNoWord(t *testing.T) {
	uitest.Run(t, func(d *uitest.Dashboard) {
		const account = "nodes-of-the-production-cluster@acme-platform.iam.example.com"
		const link = "https://pools.example.com/v1/projects/acme-platform/locations/west-1/clusters/prod/nodePools/web"
		fleet := uitest.Fleet()
		fleet.Pools[0].Raw = uitest.North.Pack(`{"config":{"serviceAccount":"` + account + `"},"selfLink":"` + link + `"}`)
		d.Show(fleet).Press(keymap.YAML).Sees(account, "locations/\n", "nodePools/web").Golden("open")
		d.Resize(160, 48).Sees(account, link, "workers")
	})
}
