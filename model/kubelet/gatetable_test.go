package kubelet

import "testing"

func TestGateTableIsConsistent(t *testing.T) {
	table := gates()
	for name, g := range table.byName {
		if g.added.at == 0 || (g.removed.at != 0 && g.removed.at <= max(g.added.at, g.locked.at)) {
			t.Errorf("%s: %+v", name, g)
		}
	}
	for _, need := range table.needs {
		needed, ok := table.byName[need.needs]
		for r := need.since; r <= newestGateRelease; r++ {
			g := table.byName[need.gate]
			if !ok || (g.existsIn(r) && g.onByDefault.reachedBy(r) && !needed.onByDefault.reachedBy(r)) {
				t.Errorf("the defaults of %s break %+v", r, need)
			}
		}
	}
}
