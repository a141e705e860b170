package kubelet

import (
	"slices"
	"strconv"
	"strings"
)

const (
	enforceKey      = "enforceNodeAllocatable"
	kubeCgroupKey   = "kubeReservedCgroup"
	systemCgroupKey = "systemReservedCgroup"

	// compressibleSince brought the enforcement of a reservation's CPU alone.
	compressibleSince Release = 32
	// strictEnforcementSince made a repeated enforcement fatal, and let none stand without QoS cgroups.
	strictEnforcementSince Release = 31
	// noSwapSince replaced UnlimitedSwap with NoSwap.
	noSwapSince Release = 30
)

// enforcedCgroups names the cgroup on which each reservation is enforced.
var enforcedCgroups = map[string]string{"kube-reserved": kubeCgroupKey, "system-reserved": systemCgroupKey}

func (c *checker) checkCgroups() {
	if c.setText("systemCgroups") != "" && c.setText("cgroupRoot") == "" {
		c.refuse(ruleFieldRequired, "systemCgroups", noFix, "without cgroupRoot stops the kubelet; set cgroupRoot to /")
		c.alsoFix("cgroupRoot", "/")
	}
	for _, key := range []string{kubeCgroupKey, systemCgroupKey} {
		if c.setText(key) != "" && c.setText("reservedSystemCPUs") != "" {
			c.refuse(ruleFieldConflict, key, Unset, "together with reservedSystemCPUs stops the kubelet; keep one of them")
		}
	}

	enforced := recordsOf[string](c, enforceKey)
	c.checkEnforcements(enforced)
	enforcesByDefault := !c.has(enforceKey)
	saysNone := slices.Equal(enforced, []string{"none"}) && !c.release.Before(strictEnforcementSince)
	enforcesNothing := len(enforced) == 0 || saysNone
	if c.setText("cgroupsPerQOS") == "false" && (enforcesByDefault || !enforcesNothing) {
		c.refuse(ruleFieldConflict, "cgroupsPerQOS", "true",
			"of false stops the kubelet while %s lists anything, as it does by default; use true, or set that to []",
			enforceKey)
	}
}

func (c *checker) checkEnforcements(enforced []string) {
	if len(enforced) == 0 {
		return
	}
	choices := []string{"pods", "system-reserved", "kube-reserved", "none"}
	if !c.release.Before(compressibleSince) {
		choices = append(choices, "system-reserved-compressible", "kube-reserved-compressible")
	}
	counts := map[string]int{}
	for _, entry := range enforced {
		counts[entry]++
	}
	for entry, count := range counts {
		reservation, compressible := strings.CutSuffix(entry, "-compressible")
		cgroupKey, needsCgroup := enforcedCgroups[reservation]
		switch {
		case !slices.Contains(choices, entry):
			c.refuse(ruleInvalidValue, enforceKey, Unset,
				"has %s, which stops the kubelet; choose from %s", plain(entry), strings.Join(choices, ", "))
		case entry == "none" && len(enforced) > 1:
			c.refuse(ruleFieldConflict, enforceKey, Unset,
				"has none beside other entries, which stops the kubelet; remove it")
		case count > 1 && !c.release.Before(strictEnforcementSince):
			c.refuse(ruleInvalidValue, enforceKey, Unset, "repeats %s, which stops the kubelet; list it once", entry)
		case compressible && counts[reservation] > 0:
			c.refuse(ruleFieldConflict, enforceKey, Unset,
				"has both %s and %s, which stops the kubelet; keep one of them", reservation, entry)
		case needsCgroup && c.setText(cgroupKey) == "":
			c.refuse(ruleFieldRequired, enforceKey, Unset,
				"has %s, which stops the kubelet unless %s names a cgroup; set that or remove the entry", entry, cgroupKey)
		}
	}
}

func (c *checker) checkSwap() {
	const key = "memorySwap.swapBehavior"
	if c.setText(key) == "" {
		return
	}
	c.requireGate(key, "NodeSwap")
	if c.release.Before(noSwapSince) {
		c.checkChoice(key, "LimitedSwap", "UnlimitedSwap")
	} else {
		c.checkChoice(key, "NoSwap", "LimitedSwap")
	}
}

func (c *checker) checkMemoryQoS() {
	const factorKey, policyKey = "memoryThrottlingFactor", "memoryReservationPolicy"
	if c.has(factorKey) {
		factor, err := strconv.ParseFloat(c.set[factorKey], 64)
		if err == nil && (factor <= 0 || factor > 1) {
			c.refuse(ruleOutOfRange, factorKey, Unset,
				"of %s stops the kubelet; use more than 0 and at most 1", plain(c.set[factorKey]))
		}
	}
	c.checkChoice(policyKey, "None", "TieredReservation")
	if c.setText(policyKey) == "TieredReservation" {
		c.requireGate(policyKey, "MemoryQoS")
	}
}
