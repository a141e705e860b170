package kubelet

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// The releases that gates.txt covers.
const (
	oldestGateRelease release = 20
	newestGateRelease release = 37
)

//go:embed gates.txt
var gateData string

// gate is the life of a feature gate. A zero release is one that has not come.
type gate struct {
	added, locked, removed release
	lockedTo               bool
}

type gateTable struct {
	byName map[string]gate
	names  []string
}

// gates is read on first use, since few pools set one.
var gates = sync.OnceValue(func() gateTable {
	table := gateTable{byName: map[string]gate{}}
	for line := range strings.Lines(gateData) {
		columns := strings.Fields(line)
		if len(columns) != 4 || strings.HasPrefix(line, "#") {
			continue
		}
		locked, value, _ := strings.Cut(columns[2], "=")
		table.names = append(table.names, columns[0])
		table.byName[columns[0]] = gate{
			added: parseRelease(columns[1]), locked: parseRelease(locked), removed: parseRelease(columns[3]),
			lockedTo: value == "true",
		}
	}
	return table
})

// onByDefaultSince covers the gates that other settings depend on.
var onByDefaultSince = map[string]release{
	"CustomCPUCFSQuotaPeriod":        36,
	"GracefulNodeShutdown":           21,
	"ImageMaximumGCAge":              30,
	"KubeletCrashLoopBackOffMax":     35,
	"KubeletTracing":                 27,
	"MemoryManager":                  22,
	"RotateKubeletServerCertificate": 12,
}

// fault says why a kubelet of this release exits on the gate, or is empty.
func (g gate) fault(at release, enabled bool) (reason, fix string) {
	switch {
	case at < g.added:
		return fmt.Sprintf("does not exist before Kubernetes %s", g.added), unset
	case g.removed != 0 && at >= g.removed:
		return fmt.Sprintf("was removed in Kubernetes %s", g.removed), unset
	case g.locked != 0 && at >= g.locked && enabled != g.lockedTo:
		return fmt.Sprintf("is locked to %t from Kubernetes %s", g.lockedTo, g.locked), unset
	}
	return "", noFix
}

func (c *checker) checkGates() {
	for _, name := range c.entries("featureGates") {
		key := "featureGates." + name
		if g, known := gates().byName[name]; known {
			c.checkKnownGate(key, g)
		} else {
			c.checkUnknownGate(key, name)
		}
	}
}

func (c *checker) checkKnownGate(key string, g gate) {
	enabled := c.set[key] != "false"
	if c.release != 0 {
		reason, _ := g.fault(c.release, enabled)
		switch {
		case reason != "":
			c.refuse(ruleFeatureGate, key, unset, "%s, so it stops the kubelet; unset it", reason)
		case c.release < oldestGateRelease || c.release > newestGateRelease:
			c.warn(ruleFeatureGate, key, noFix, "is unchecked: gates are known for Kubernetes %s to %s only, and a wrong one stops the kubelet; see kubelet --help",
				oldestGateRelease, newestGateRelease)
		}
		return
	}

	for _, at := range []release{newestGateRelease, referenceRelease} {
		if reason, _ := g.fault(at, enabled); reason != "" {
			c.warn(ruleFeatureGate, key, noFix, "is unchecked because the version is unknown: it %s, and then stops the kubelet; give the version or unset it", reason)
			return
		}
	}
	if g.added > oldestGateRelease {
		c.skip(ruleFeatureGate, key, "needs Kubernetes %s or later, and the version is unknown", g.added)
	}
}

func (c *checker) checkUnknownGate(key, name string) {
	meant := nearest(name, gates().names)
	switch {
	case meant == "":
		c.warn(ruleFeatureGate, key, unset, "is unchecked: it is no gate that these rules know, and an unknown gate stops the kubelet even when false; see kubelet --help")
		return
	case strings.EqualFold(meant, name):
		c.refuse(ruleFeatureGate, key, unset, "has the wrong letter case, which stops the kubelet; use %s", meant)
	default:
		c.warn(ruleFeatureGate, key, unset, "is unchecked: it is no gate that these rules know, and an unknown gate stops the kubelet even when false; did you mean %s?", meant)
	}
	c.alsoFix("featureGates."+meant, c.set[key])
}

// requireGate judges a setting that works only while a gate is on.
func (c *checker) requireGate(key, name string) {
	if c.platform.meetsPrerequisites {
		return
	}
	gateKey, since := "featureGates."+name, onByDefaultSince[name]
	enabled, err := strconv.ParseBool(c.set[gateKey])
	if err != nil {
		enabled = !c.release.before(since)
		for _, group := range []string{"featureGates.AllAlpha", "featureGates.AllBeta"} {
			if c.has(group) && enabled != (c.set[group] == "true") {
				c.skip(ruleGateRequired, key, "needs the gate %s, which %s may switch; set that gate itself", name, group)
				return
			}
		}
		if c.release == 0 && since >= recentRelease {
			c.skip(ruleGateRequired, key, "stops the kubelet before Kubernetes %s unless %s is true, and the version is unknown", since, gateKey)
		}
	}
	if enabled {
		return
	}
	// The memory manager alone is skipped rather than fatal without its gate.
	if key == memoryPolicyKey && !c.platform.rejectsNewFields {
		c.warn(ruleGateRequired, key, noFix, "is ignored while its gate is off; set %s to true", gateKey)
	} else {
		c.refuse(ruleGateRequired, key, noFix, "cannot be used while its gate is off, and stops the kubelet; set %s to true", gateKey)
	}
	c.alsoFix(gateKey, "true")
}
