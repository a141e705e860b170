package kubelet

import (
	"strings"
	"time"
)

const (
	gcHighKey = "imageGCHighThresholdPercent"
	gcLowKey  = "imageGCLowThresholdPercent"

	// fewestPods leaves room for a workload beside the usual DaemonSets.
	fewestPods = 10
	// fewestPIDs is enough for the thread pools of common language runtimes.
	fewestPIDs = 1000
)

var ratePairs = []struct {
	rate, burst string
	// viaClientGo rates pass through a client that reads zero as its own default.
	viaClientGo bool
}{
	{"eventRecordQPS", "eventBurst", true},
	{"kubeAPIQPS", "kubeAPIBurst", true},
	{"registryPullQPS", "registryBurst", false},
}

func (c *checker) checkRates() {
	for _, pair := range ratePairs {
		if !c.has(pair.rate) && !c.has(pair.burst) {
			continue
		}
		rate, rateOK := c.integer(pair.rate)
		burst, burstOK := c.integer(pair.burst)
		if rateOK && rate == 0 && pair.viaClientGo {
			usual := c.defaultOf(pair.rate)
			c.warn(ruleZeroRate, pair.rate, usual,
				"of 0 is not unlimited: it becomes 5 a second; use the rate you want, such as %s", usual)
		}
		if rateOK && burstOK && burst > 0 && burst < rate {
			c.warn(ruleBurstBelowRate, pair.burst, formatInt(rate),
				"of %d is under %s, so bursts are throttled below the steady rate; use %d or more", burst, pair.rate, rate)
		}
	}
}

func (c *checker) checkImages() {
	if parallel, _ := c.setInteger("maxParallelImagePulls"); parallel > 1 && c.set["serializeImagePulls"] == "true" {
		c.refuse(ruleSerialPulls, "serializeImagePulls", "false",
			"with maxParallelImagePulls over 1 stops the kubelet; use false")
	}
	if oldest, ok := c.setDuration("imageMaximumGCAge"); ok && oldest > 0 {
		if youngest, ok := c.duration("imageMinimumGCAge"); ok && oldest <= youngest {
			c.refuse(ruleImageGCOrder, "imageMaximumGCAge", Unset,
				"of %s stops the kubelet; use more than imageMinimumGCAge (%s), or 0s for no limit",
				c.set["imageMaximumGCAge"], c.text("imageMinimumGCAge"))
		}
		c.requireGate("imageMaximumGCAge", "ImageMaximumGCAge")
	}
	if c.has(gcHighKey) || c.has(gcLowKey) || c.has("evictionHard."+ImagefsSignal) {
		c.checkImageGC()
	}
}

func (c *checker) checkImageGC() {
	high, highOK := c.integer(gcHighKey)
	low, lowOK := c.integer(gcLowKey)
	if !highOK || high < 0 || high > 100 {
		return
	}
	if lowOK && low <= 100 && low >= high {
		if high == 0 {
			c.refuse(ruleImageGCOrder, gcHighKey, "85", "of 0 cannot be above %s, which stops the kubelet; use 85", gcLowKey)
		} else {
			c.refuse(ruleImageGCOrder, gcLowKey, formatInt(max(high-5, 0)),
				"of %d is not under %s (%d), which stops the kubelet; use %d or less", low, gcHighKey, high, high-1)
		}
	}
	if high == 100 {
		c.warn(ruleImageGCOff, gcHighKey, "85",
			"of 100 switches image collection off, so images pile up until pods are evicted; use 85")
		return
	}

	text := c.hardText(ImagefsSignal)
	hard, _ := parseThreshold(text)
	free := float64(hard.percent)
	if disk := c.capacity(Storage); hard.count > 0 && disk.Value > 0 {
		free = 100 * float64(hard.count) / float64(disk.Value)
	} else if hard.count > 0 {
		c.skip(ruleImageGCLate, gcHighKey,
			"cannot be compared with evictionHard.%s, because the disk size is unknown", ImagefsSignal)
	}
	if latest := int64(100 - free); high > latest && latest > 0 {
		c.warn(ruleImageGCLate, gcHighKey, formatInt(latest),
			"of %d lets disk pressure (%s under %s) come before routine image collection; use %d or less",
			high, ImagefsSignal, text, latest)
		if low >= latest {
			c.alsoFix(gcLowKey, formatInt(max(latest-5, 0)))
		}
	}
}

func (c *checker) checkLogSize() {
	const key = "containerLogMaxSize"
	text := c.set[key]
	if text == "" {
		return
	}
	quantity, ok := parseQuantity(text)
	bytes, whole := quantity.AsInt64()
	switch {
	case !ok || !whole:
		fix := respell(text, c.defaultOf(key))
		if rounded, ok := ParseCount(text); ok && rounded >= MiB && rounded < Unbounded {
			fix = RoughBytes(rounded)
		}
		c.refuse(ruleInvalidValue, key, fix,
			"of %s is not a whole number with a size suffix, which stops the kubelet; use %s", plain(text), fix)
	case bytes < 0:
		c.warn(ruleLogRotationOff, key, Unset,
			"of %s switches log rotation off, so logs can fill the disk; use %s", text, c.defaultOf(key))
	case bytes < MiB/16:
		fix := respell(text, c.defaultOf(key))
		c.warn(ruleUnitSlip, key, fix,
			"of %s is %s, so logs rotate at nearly every check and history is lost; use %s", text, tinySize(text), fix)
	}
}

func (c *checker) checkPodLimits() {
	if c.set["cpuCFSQuota"] == "false" {
		c.warn(ruleCPULimitsOff, "cpuCFSQuota", "true",
			"of false ends CPU limits, so one pod can starve the others; use true")
	}
	if period, ok := c.setDuration("cpuCFSQuotaPeriod"); ok && period != 100*time.Millisecond {
		c.requireGate("cpuCFSQuotaPeriod", "CustomCPUCFSQuotaPeriod")
	}
	if c.has(restartPeriodKey) {
		c.requireGate(restartPeriodKey, "KubeletCrashLoopBackOffMax")
	}
	if pids, _ := c.setInteger("podPidsLimit"); pids > 0 && pids < fewestPIDs {
		c.warn(ruleLowPIDLimit, "podPidsLimit", "1024",
			"of %d counts threads too, so ordinary programs fail to start; use 1024 or more", pids)
	}
	if pods, _ := c.setInteger("maxPods"); pods > 0 && pods < fewestPods && pods != int64(c.machine.MaxPods) {
		c.warn(ruleFewPods, "maxPods", Unset,
			"of %d leaves little or no room beside DaemonSets; use %d or more", pods, fewestPods)
	}
}

func (c *checker) checkShutdown() {
	const totalKey = "shutdownGracePeriod"
	for _, key := range []string{totalKey, criticalShutdownKey} {
		period, _ := c.setDuration(key)
		if period != 0 && period < time.Second {
			c.refuse(ruleOutOfRange, key, Unset, "of %s stops the kubelet; use 0s, or 1s or more", c.set[key])
		}
		if period > 0 {
			c.requireGate(key, "GracefulNodeShutdown")
		}
	}
	c.checkShutdownByPriority()
	if critical, _ := c.setDuration(criticalShutdownKey); critical > 0 {
		if total, ok := c.duration(totalKey); ok && critical > total {
			c.refuse(ruleShutdownOrder, criticalShutdownKey, Unset,
				"of %s exceeds %s, of which it is a part, and stops the kubelet; use %s or less",
				c.set[criticalShutdownKey], totalKey, c.text(totalKey))
		}
	}
}

func (c *checker) checkShutdownByPriority() {
	const key = "shutdownGracePeriodByPodPriority"
	if len(recordsOf[struct{}](c, key)) == 0 {
		return
	}
	c.requireGate(key, "GracefulNodeShutdownBasedOnPodPriority")
	for _, other := range []string{"shutdownGracePeriod", criticalShutdownKey} {
		period, _ := c.setDuration(other)
		if period > 0 {
			c.refuse(ruleFieldConflict, key, Unset, "together with %s stops the kubelet; keep one of them", other)
		}
	}
}

// respell guesses the size that was meant by 500, 500m, 500MB or "2 gb".
func respell(text, otherwise string) string {
	text = strings.TrimLeft(text, "<> ")
	unit := strings.TrimLeft(text, "0123456789")
	number := strings.TrimSuffix(text, unit)
	if strings.Trim(number, "0") == "" || len(number) > 4 {
		return otherwise
	}
	switch strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(unit)), "b"), "i") {
	case "", "m":
		return number + "Mi"
	case "g":
		return number + "Gi"
	}
	return otherwise
}

func tinySize(text string) string {
	if millis, _ := parseMillis(text); millis%1000 != 0 {
		return formatInt(millis) + " thousandths of a byte"
	}
	bytes, _ := ParseCount(text)
	return "only " + formatInt(bytes) + " bytes"
}
