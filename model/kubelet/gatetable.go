package kubelet

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
)

// The releases that gates.txt covers.
const (
	oldestGateRelease Release = 20
	newestGateRelease Release = 37
	// gateNeedsSince is when a gate began to be fatal without those that it builds on.
	gateNeedsSince Release = 35
)

//go:embed gates.txt
var gateData string

// milestone is a release in a gate's life; the zero one has not come.
type milestone struct {
	at      Release
	certain bool
}

func parseMilestone(text string) milestone {
	text, uncertain := strings.CutPrefix(text, "~")
	return milestone{ParseRelease(text), !uncertain}
}

func (m milestone) reachedBy(r Release) bool { return m.at != 0 && r >= m.at }

type gate struct {
	added, locked, removed, onByDefault milestone
	lockedTo                            bool
}

// gateNeed says that from a release on, one gate is fatal without another.
type gateNeed struct {
	gate, needs string
	since       Release
}

type gateTable struct {
	byName map[string]gate
	names  []string
	needs  []gateNeed
}

// gates is read on first use, since few pools set one.
var gates = sync.OnceValue(func() gateTable {
	table := gateTable{byName: map[string]gate{}}
	for line := range strings.Lines(gateData) {
		var columns [6]string
		if copy(columns[:], strings.Fields(line)) == 0 || columns[0] == "#" {
			continue
		}
		name := columns[0]
		locked, value, _ := strings.Cut(columns[2], "=")
		table.names = append(table.names, name)
		table.byName[name] = gate{
			added: parseMilestone(columns[1]), locked: parseMilestone(locked), lockedTo: value == "true",
			removed: parseMilestone(columns[3]), onByDefault: parseMilestone(columns[4]),
		}
		for need := range strings.FieldsFuncSeq(columns[5], func(r rune) bool { return r == ',' }) {
			needed, since, _ := strings.Cut(need, "@")
			table.needs = append(table.needs, gateNeed{name, needed, max(ParseRelease(since), gateNeedsSince)})
		}
	}
	return table
})

func (g gate) existsIn(r Release) bool { return g.added.reachedBy(r) && !g.removed.reachedBy(r) }

// fault says why a kubelet of this release exits on the gate, or is empty.
func (g gate) fault(r Release, enabled bool) (reason string, certain bool) {
	switch {
	case !g.added.reachedBy(r):
		return fmt.Sprintf("does not exist before Kubernetes %s", g.added.at), g.added.certain
	case g.removed.reachedBy(r):
		return fmt.Sprintf("was removed in Kubernetes %s", g.removed.at), g.removed.certain
	case g.locked.reachedBy(r) && enabled != g.lockedTo:
		return fmt.Sprintf("is locked to %t from Kubernetes %s", g.lockedTo, g.locked.at), g.locked.certain
	}
	return "", false
}
