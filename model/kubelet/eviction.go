package kubelet

import (
	"slices"
	"strings"
)

// The eviction signals that platforms have defaults or limits for.
const (
	MemorySignal        = "memory.available"
	NodefsSignal        = "nodefs.available"
	NodefsInodesSignal  = "nodefs.inodesFree"
	ImagefsSignal       = "imagefs.available"
	ImagefsInodesSignal = "imagefs.inodesFree"
	PIDSignal           = "pid.available"
)

const (
	usualGrace = "90s"

	containerfsSince Release = 29
)

var (
	signals = []string{
		MemorySignal, NodefsSignal, NodefsInodesSignal, ImagefsSignal, ImagefsInodesSignal, PIDSignal,
		"allocatableMemory.available", "containerfs.available", "containerfs.inodesFree",
	}
	signalMaps = []string{"evictionHard", "evictionSoft", "evictionSoftGracePeriod", "evictionMinimumReclaim"}
)

// CutSignal splits a key into its eviction map and signal, if the kubelet knows both.
func CutSignal(key string) (name, signal string, ok bool) {
	name, signal, _ = strings.Cut(key, ".")
	return name, signal, slices.Contains(signalMaps, name) && slices.Contains(signals, signal)
}

func (c *checker) checkEviction() {
	for _, key := range c.keys {
		name, signal, nested := strings.Cut(key, ".")
		if !nested || !slices.Contains(signalMaps, name) || !c.checkSignal(key, name, signal) {
			continue
		}
		switch name {
		case "evictionHard":
			c.checkThreshold(key, signal, c.platform.EvictionHard[signal] != "")
		case "evictionSoft":
			c.checkThreshold(key, signal, false)
			c.checkSoft(key, signal)
		case "evictionSoftGracePeriod":
			c.checkGrace(key, signal)
		default:
			c.checkReclaim(key)
		}
	}
	c.checkDroppedSignals()
}

// checkSignal reports whether the kubelet knows the signal.
func (c *checker) checkSignal(key, name, signal string) bool {
	if !slices.Contains(signals, signal) {
		if meant := nearest(signal, signals); meant != "" {
			c.refuse(ruleEvictionSignal, key, Unset, "is not a signal, which stops the kubelet; use %s", meant)
			if !c.has(name + "." + meant) {
				c.alsoFix(name+"."+meant, c.set[key])
			}
		} else {
			c.refuse(ruleEvictionSignal, key, Unset,
				"is not a signal, which stops the kubelet; use one of %s", strings.Join(signals[:6], ", "))
		}
		return false
	}
	if !strings.HasPrefix(signal, "containerfs.") {
		return true
	}
	if c.release.Before(containerfsSince) {
		c.refuse(ruleEvictionSignal, key, Unset,
			"is not a signal before Kubernetes %s, which stops the kubelet; use nodefs or imagefs", containerfsSince)
		return false
	}
	c.warn(ruleNoEffect, key, Unset, "is overwritten by the nodefs or imagefs value; set that instead")
	return true
}

func countsBytes(signal string) bool {
	return signal != PIDSignal && !strings.HasSuffix(signal, ".inodesFree")
}

// resourceOf names the capacity that a signal is a share of, or nil.
func resourceOf(signal string) *Resource {
	switch signal {
	case MemorySignal:
		return Memory
	case NodefsSignal, ImagefsSignal:
		return Storage
	}
	return nil
}

// usualThreshold is a sound value to suggest; a soft one lies above the hard default.
func (c *checker) usualThreshold(key, signal string) string {
	if strings.HasPrefix(key, "evictionSoft.") {
		if resourceOf(signal) == Memory {
			return "500Mi"
		}
		return "20%"
	}
	if usual := c.platform.EvictionHard[signal]; usual != "" {
		return usual
	}
	return "5%"
}

func (c *checker) checkThreshold(key, signal string, onByDefault bool) {
	text := c.set[key]
	usual := c.usualThreshold(key, signal)
	value, ok := parseThreshold(text)
	switch {
	case !ok:
		if countsBytes(signal) {
			usual = respell(text, usual)
		}
		c.refuse(ruleInvalidValue, key, usual,
			"of %s is neither a quantity above zero nor 0%% to 100%%, which stops the kubelet; use %s", plain(text), usual)
	case !value.active():
		if onByDefault || text != "0%" {
			c.warn(ruleEvictionOff, key, usual,
				"of %s switches the signal off, so the node can run out unprotected; use %s", text, usual)
		}
	case value.percent > 50:
		if free := int64(100 - value.percent); free > 0 {
			usual = formatInt(free) + "%"
		}
		c.warn(ruleEvictionTooEager, key, usual,
			"of %s is the free share, so pods are evicted at %.4g%% used; use %s", text, 100-value.percent, usual)
	case !value.relative:
		c.checkAbsoluteThreshold(key, signal, value.count)
	}
}

func (c *checker) checkAbsoluteThreshold(key, signal string, count int64) {
	// A bare number up to this is more likely a percentage without its sign.
	const likelyPercent = 50
	text := c.set[key]
	fix := c.usualThreshold(key, signal)
	r := resourceOf(signal)
	if count <= likelyPercent && text == formatInt(count) {
		fix = text + "%"
	} else if r == Memory && count < MiB {
		fix = respell(text, fix)
	}

	switch {
	case countsBytes(signal) && count < MiB:
		c.warn(ruleUnitSlip, key, fix, "of %s is %s, so eviction comes too late to help; use %s", text, tinySize(text), fix)
	case !countsBytes(signal) && count <= likelyPercent:
		c.warn(ruleUnitSlip, key, fix,
			"of %s is a count of %d, not a share, so eviction comes too late to help; use %s", text, count, fix)
	case !countsBytes(signal) && (count > mostPIDs || strings.HasSuffix(text, "Mi")):
		things := "inodes"
		if signal == PIDSignal {
			things = "process IDs"
		}
		c.warn(ruleUnitSlip, key, fix,
			"of %s is %d million %s, not a size, and can keep the node under pressure for good; use %s",
			text, (count+500000)/1000000, things, fix)
	case r != nil && key != "evictionHard."+r.signal:
		// The thresholds that lower allocatable are judged with the reservations.
		if capacity := c.capacity(r); capacity.Known && count > capacity.Most/2 {
			c.warn(ruleEvictionTooEager, key, fix,
				"of %s is over half of the node's %s, so pods are evicted from a half-empty node; use %s", text, r.noun, fix)
		}
	}
}

func (c *checker) checkSoft(key, signal string) {
	soft, _ := parseThreshold(c.set[key])
	if switchesOff(c.set[key]) {
		return
	}
	if graceKey := "evictionSoftGracePeriod." + signal; !c.has(graceKey) {
		c.refuse(ruleSoftGrace, graceKey, usualGrace,
			"is missing, and a soft threshold without it stops the kubelet; use %s", usualGrace)
	}
	if !soft.active() {
		return
	}
	c.checkPodShutdown()

	hardText := c.hardText(signal)
	hard, _ := parseThreshold(hardText)
	if !hard.active() {
		return
	}
	// Two shares compare alike on any capacity.
	capacity := Exactly(GiB)
	if soft.relative != hard.relative {
		capacity = UnknownAmount()
		if r := resourceOf(signal); r != nil {
			capacity = c.capacity(r)
		}
	}
	if !capacity.Known {
		c.skip(ruleSoftBelowHard, key,
			"cannot be compared with the hard threshold, because one is a share of an unknown capacity")
	} else if soft.of(capacity.Value) <= hard.of(capacity.Value) {
		fix := formatBytes(2 * hard.count)
		if hard.relative {
			fix = formatInt(min(int64(hard.percent)+5, 99)) + "%"
		}
		c.warn(ruleSoftBelowHard, key, fix,
			"of %s never gives its grace period, because the hard threshold of %s fires first; use %s",
			c.set[key], hardText, fix)
	}
}

func (c *checker) checkPodShutdown() {
	const key = "evictionMaxPodGracePeriod"
	if seconds, ok := c.setInteger(key); ok && seconds == 0 {
		c.warn(ruleSoftPodShutdown, key, "30", "of 0 gives pods no time to shut down in a soft eviction; use 30")
	} else if !c.has(key) {
		// Nearly every soft threshold leaves this alone, and only the pods know whether it matters.
		c.skip(ruleSoftPodShutdown, key,
			"defaults to 0, so a soft eviction gives pods no time to shut down; whether they need any is unknown")
	}
}

func (c *checker) checkGrace(key, signal string) {
	grace, ok := c.setDuration(key)
	softText, hasSoft := c.set["evictionSoft."+signal]
	switch {
	case !ok || grace < 0:
		c.refuse(ruleInvalidValue, key, usualGrace,
			"of %s stops the kubelet; use a duration with a unit, such as %s", plain(c.set[key]), usualGrace)
	case !hasSoft || switchesOff(softText):
		c.warn(ruleNoEffect, key, Unset, "does nothing without evictionSoft.%s; set that or unset this", signal)
	case grace == 0:
		c.warn(ruleSoftGrace, key, usualGrace, "of %s makes the soft threshold a hard one; use %s", c.set[key], usualGrace)
	}
}

func (c *checker) checkReclaim(key string) {
	text := c.set[key]
	percent, _ := ParsePercent(text)
	if count, ok := ParseCount(text); percent <= 0 && (!ok || count < 0) {
		c.refuse(ruleInvalidValue, key, "5%",
			"of %s is neither a quantity nor a percentage above 0%%, which stops the kubelet; use 5%%", plain(text))
	}
}

// checkDroppedSignals raises one finding a signal, so that restoring one
// leaves the others' text as it was.
func (c *checker) checkDroppedSignals() {
	if !c.replacesHardEviction() {
		return
	}
	consequence := "a set evictionHard replaces all the defaults, so this signal is off"
	if c.platform.MayMergeMaps {
		consequence = c.platform.Name +
			" may replace all its defaults with a set evictionHard, which would switch this signal off"
	}
	for signal, usual := range c.platform.EvictionHard {
		// Providers ship without imagefs.inodesFree; on one disk, nodefs.inodesFree covers it.
		if key := "evictionHard." + signal; signal != ImagefsInodesSignal && !c.has(key) {
			c.warn(ruleEvictionDropped, key, usual, "is missing: %s; use %s", consequence, usual)
		}
	}
}
