package kubelet

import (
	"cmp"
	"strings"
)

const gatePrefix = "featureGates."

func (c *checker) checkGates() {
	names := c.entries("featureGates")
	for _, name := range names {
		if g, known := gates().byName[name]; known {
			c.checkKnownGate(gatePrefix+name, g)
		} else {
			c.checkUnknownGate(name)
		}
	}
	if len(names) > 0 {
		for _, need := range gates().needs {
			c.checkGateNeed(need)
		}
	}
}

func (c *checker) checkKnownGate(key string, g gate) {
	enabled := c.set[key] != "false"
	if c.release == 0 {
		c.checkGateOnAnyRelease(key, g, enabled)
		return
	}
	switch reason, certain := g.fault(c.release, enabled); {
	case certain:
		c.refuse(ruleFeatureGate, key, Unset, "%s, so it stops the kubelet; unset it", reason)
	case reason != "":
		c.warn(ruleFeatureGate, key, Unset,
			"is unchecked: it probably %s, which would stop the kubelet; see kubelet --help, or unset it", reason)
	case c.release < oldestGateRelease || c.release > newestGateRelease:
		c.warn(ruleFeatureGate, key, noFix,
			"is unchecked: gates are known for Kubernetes %s to %s only, and a wrong one stops the kubelet; see kubelet --help",
			oldestGateRelease, newestGateRelease)
	}
}

// checkGateOnAnyRelease passes a gate that works from the reference release to the newest.
func (c *checker) checkGateOnAnyRelease(key string, g gate, enabled bool) {
	for _, r := range []Release{newestGateRelease, referenceRelease} {
		if reason, _ := g.fault(r, enabled); reason != "" {
			c.warn(ruleFeatureGate, key, noFix,
				"is unchecked because the version is unknown: it %s, and then stops the kubelet; give the version or unset it",
				reason)
			return
		}
	}
	if g.added.at > oldestGateRelease {
		c.skip(ruleFeatureGate, key, "needs Kubernetes %s or later, and the version is unknown", g.added.at)
	}
}

func (c *checker) checkUnknownGate(name string) {
	const unknown = "is unchecked: it is no gate that these rules know, " +
		"and an unknown gate stops the kubelet even when false"
	key := gatePrefix + name
	meant := nearest(name, gates().names)
	switch {
	case meant == "":
		c.warn(ruleFeatureGate, key, Unset, "%s; see kubelet --help", unknown)
		return
	case strings.EqualFold(meant, name):
		c.refuse(ruleFeatureGate, key, Unset, "has the wrong letter case, which stops the kubelet; use %s", meant)
	default:
		c.warn(ruleFeatureGate, key, Unset, "%s; did you mean %s?", unknown, meant)
	}
	c.alsoFix(gatePrefix+meant, c.set[key])
}

// betaWhileOff gives the release from which AllBeta, not AllAlpha, switches on a gate that is off by default.
var betaWhileOff = map[string]Release{"NodeLogQuery": 30, "NodeSwap": 28}

// gateState is not known where AllAlpha or AllBeta may override the default.
func (c *config) gateState(name string, r Release) (enabled, known bool) {
	if value, ok := c.set[gatePrefix+name]; ok {
		return value != "false", true
	}
	g := gates().byName[name]
	enabled = g.onByDefault.reachedBy(r)
	betaSince, becomesBeta := betaWhileOff[name]
	switch {
	case g.locked.reachedBy(r):
		return enabled, true
	case enabled && c.set[gatePrefix+"AllBeta"] == "false":
		// Up to the reference release, every such gate that a rule reads is in beta.
		if r <= referenceRelease {
			return false, true
		}
		return true, false
	case enabled:
		return true, true
	case becomesBeta && r >= betaSince:
		return c.set[gatePrefix+"AllBeta"] == "true", true
	}
	return false, c.set[gatePrefix+"AllAlpha"] != "true"
}

func (c *checker) checkGateNeed(need gateNeed) {
	gateKey := gatePrefix + need.gate
	neededKey := gatePrefix + need.needs
	r := cmp.Or(c.release, newestGateRelease)
	if r < need.since || (!c.has(gateKey) && !c.has(neededKey)) ||
		!gates().byName[need.gate].existsIn(r) || !gates().byName[need.needs].existsIn(r) {
		return
	}
	enabled, known := c.gateState(need.gate, r)
	met, metKnown := c.gateState(need.needs, r)
	switch {
	case !enabled || met:
	case c.release == 0 || !known || !metKnown:
		c.skip(ruleGateRequired, neededKey,
			"must be on while %s is, from Kubernetes %s, and whether that holds is unknown", need.gate, need.since)
	case c.has(neededKey):
		c.refuse(ruleGateRequired, gateKey, "false",
			"is on, which stops the kubelet while %s is false; use false", need.needs)
	default:
		c.refuse(ruleGateRequired, neededKey, "true", "is off, which stops the kubelet while %s is on; use true", need.gate)
	}
}

// requireGate judges a setting that works only while a gate is on.
func (c *checker) requireGate(key, name string) {
	if c.platform.MeetsPrerequisites {
		return
	}
	gateKey := gatePrefix + name
	since := gates().byName[name].onByDefault.at
	switch enabled, known := c.gateState(name, cmp.Or(c.release, newestGateRelease)); {
	case !known:
		c.skip(ruleGateRequired, key, "needs %s, which AllAlpha or AllBeta may switch; set that gate itself", gateKey)
	case enabled:
		if c.release == 0 && since >= recentRelease && !c.has(gateKey) {
			c.skip(ruleGateRequired, key,
				"stops the kubelet before Kubernetes %s unless %s is true, and the version is unknown", since, gateKey)
		}
	case key == memoryPolicyKey && !c.platform.RejectsNewFields:
		// The memory manager alone is skipped rather than fatal without its gate.
		c.warn(ruleGateRequired, key, noFix, "is ignored while its gate is off; set %s to true", gateKey)
		c.alsoFix(gateKey, "true")
	default:
		c.refuse(ruleGateRequired, key, noFix, "stops the kubelet while its gate is off; set %s to true", gateKey)
		c.alsoFix(gateKey, "true")
	}
}
