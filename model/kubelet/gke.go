package kubelet

import (
	"math"
	"slices"
	"strings"
	"time"
)

// GKE is Google Kubernetes Engine.
var GKE = &Platform{
	name:     "GKE",
	defaults: Settings{insecurePortKey: "false", "serializeImagePulls": "false", "podPidsLimit": ""},
	evictionHard: map[string]string{
		memorySignal: "100Mi", nodefsSignal: "10%", nodefsInodesSignal: "5%", pidSignal: "10%",
	},
	visibleMemory: gkeVisibleMemory,
	visibleDisk:   gkeVisibleDisk,
	reserve:       gkeReserve,
	offers: []string{
		"allowedUnsafeSysctls", "containerLogMaxFiles", "containerLogMaxSize", "containerLogMaxWorkers",
		"containerLogMonitorInterval", "cpuCFSQuota", "cpuCFSQuotaPeriod", "cpuManagerPolicy", "crashLoopBackOff",
		"evictionMaxPodGracePeriod", "evictionMinimumReclaim", "evictionSoft", "evictionSoftGracePeriod",
		gcHighKey, gcLowKey, "imageMaximumGCAge", "imageMinimumGCAge", insecurePortKey,
		"kubeReserved.cpu", "kubeReserved.memory", "maxParallelImagePulls", "maxPods", "memoryManagerPolicy",
		"podPidsLimit", "reservedSystemCPUs", "shutdownGracePeriod", criticalShutdownKey, "singleProcessOOMKill",
		"topologyManagerPolicy", "topologyManagerScope",
	},
	limits: gkeLimits,

	networkSetsMaxPods: true,
	meetsPrerequisites: true,
	foldsMemoryPolicy:  true,
}

const (
	gkeShutdownSince    release = 35
	gkeReservationSince release = 37

	gkeSharedCoreMillis = 1060
	gkeLocalSSDBytes    = 375 * gib
)

// The documentation puts these steps at whole GiB; real nodes fit only round thousands.
var gkeMemory = []tier{{4000, 2500}, {8000, 2000}, {16000, 1000}, {128000, 600}, {unbounded, 200}}

// The overheads here and in gkeDiskLoss are those that the Kubernetes cluster
// autoscaler measured on Compute Engine.
func gkeMemoryLoss(nominal int64, ubuntu bool) int64 {
	loss := nominal/64 + 16*mib + min(nominal/100000*175, 248*mib)
	if nominal > 3*gib {
		loss += 64 * mib
	}
	if nominal <= 8*gib {
		loss += 8 * mib
	}
	if ubuntu {
		loss += 4 * mib
	}
	return loss
}

func gkeDiskLoss(nominal int64, ubuntu bool) int64 {
	share, fixedGiB := 0.015635, 4.148
	if ubuntu {
		share, fixedGiB = 0.03083, 0.171
	}
	return int64(share*float64(nominal) + fixedGiB*float64(gib))
}

func gkeVisible(nominal, loss int64) amount {
	return between(max(nominal-loss-nominal/50, 0), max(nominal-loss, 0), nominal)
}

func gkeVisibleMemory(m Machine) amount {
	return gkeVisible(m.MemoryBytes, gkeMemoryLoss(m.MemoryBytes, m.Ubuntu))
}

func gkeVisibleDisk(m Machine) amount {
	if m.LocalSSDs > 0 {
		return shrunk(int64(m.LocalSSDs)*gkeLocalSSDBytes, 0.02, 0.10)
	}
	return gkeVisible(m.DiskBytes, gkeDiskLoss(m.DiskBytes, m.Ubuntu))
}

// gkeNominal undoes the loss, since GKE's formulas start from the nominal
// size. A figure that is already round is taken to be nominal.
func gkeNominal(m Machine, size, step int64, loss func(int64, bool) int64) int64 {
	if !m.Exact || size%step == 0 {
		return size
	}
	nominal := size
	for range 3 {
		nominal = size + loss(nominal, m.Ubuntu)
	}
	return int64(math.Round(float64(nominal)/float64(step))) * step
}

func gkeNominalMemory(m Machine) int64 {
	step := 256 * mib
	if m.MemoryBytes > 60*gib {
		step = gib
	}
	return gkeNominal(m, m.MemoryBytes, step, gkeMemoryLoss)
}

func gkeNominalDisk(m Machine) int64 {
	if m.LocalSSDs > 0 {
		return int64(m.LocalSSDs) * gkeLocalSSDBytes
	}
	return gkeNominal(m, m.DiskBytes, gib, gkeDiskLoss)
}

func gkeReserve(c *config, r *resourceKind) (kube, system amount) {
	// Once a reservation is set, the reported figure echoes it and is no default.
	if reported := gkeReported(c.machine, r); reported > 0 && !c.has(r.kubeKey) {
		return exactly(reported), exactly(0)
	}
	return gkeFormula(c, r), exactly(0)
}

func gkeReported(m Machine, r *resourceKind) int64 {
	switch r {
	case cpu:
		return m.ReservedCPUMillis
	case memory:
		return m.ReservedMemoryBytes
	}
	return 0
}

func gkeFormula(c *config, r *resourceKind) amount {
	m := c.machine
	if !c.capacity(r).known || (m.Windows && r != cpu) {
		return unknownAmount
	}
	var old, lean int64
	switch r {
	case cpu:
		old, lean = gkeCPU(m)
	case memory:
		old, lean = gkeMemoryBytes(m, c.maxPods().value)
	default:
		old = gkeStorage(m)
		lean = old
	}

	var result amount
	switch created := parseRelease(m.CreatedOn); {
	case created >= gkeReservationSince:
		result = exactly(lean)
	case created != 0 || c.release.before(gkeReservationSince):
		result = exactly(old)
	default:
		// An upgraded pool keeps the old rule, so promise pods the lesser share.
		result = between(lean, old, old)
	}
	result.estimated = result.estimated || m.Windows || (r != cpu && m.Exact)
	return result
}

func gkeCPU(m Machine) (old, lean int64) {
	if m.SharedCore {
		return gkeSharedCoreMillis, gkeSharedCoreMillis
	}
	old = marginal(m.CPUMillis, taperedCPU)
	return old, min(old, core)
}

func gkeMemoryBytes(m Machine, maxPods int64) (old, lean int64) {
	nominal := gkeNominalMemory(m)
	if nominal < gib {
		return 255 * mib, 255 * mib
	}
	old = marginal(nominal/mib, gkeMemory)
	lean = 15*maxPods + 500
	if m.Ubuntu {
		lean += 200
	}
	lean = min(lean, old)
	var streaming int64
	if m.ImageStreaming {
		streaming = old * 4 / 100
	}
	return (old + streaming) * mib, (lean + streaming) * mib
}

func gkeStorage(m Machine) int64 {
	if m.LocalSSDs > 0 {
		return int64(25+25*min(m.LocalSSDs, 3)) * gib
	}
	disk := gkeNominalDisk(m) / mib
	return min(disk/2*mib, disk*35/100*mib+6*gib, 100*gib)
}

func gkeLimits(c *checker) {
	c.limitInteger("podPidsLimit", 1024, 4194303)
	c.limitInteger(gcLowKey, 10, 85)
	c.limitInteger(gcHighKey, 10, 85)
	c.limitInteger("containerLogMaxFiles", 2, 10)
	c.limitInteger("containerLogMaxWorkers", 1, 10)
	c.limitInteger("maxParallelImagePulls", 2, 5)
	c.limitInteger("evictionMaxPodGracePeriod", 0, 300)
	c.limitDuration("containerLogMonitorInterval", 3*time.Second, 5*time.Minute)
	c.limitVersion(restartPeriodKey, gkeShutdownSince)
	if age, ok := c.setDuration("imageMinimumGCAge"); ok && (age <= 0 || age > 2*time.Minute) {
		c.outsideLimit("imageMinimumGCAge", "above 0s and at most 2m", "2m")
	}
	gkeLogSize(c)
	gkeShutdown(c)
	gkeEviction(c)
	gkeReservation(c, cpu)
	gkeReservation(c, memory)
}

func gkeLogSize(c *checker) {
	const sizeKey, filesKey = "containerLogMaxSize", "containerLogMaxFiles"
	if !c.has(sizeKey) && !c.has(filesKey) {
		return
	}
	text := c.text(sizeKey)
	size, ok := parseCount(text)
	if !ok {
		return
	}
	if size < 10*mib || size > 500*mib || !strings.HasSuffix(text, "i") {
		c.outsideLimit(sizeKey, "10Mi to 500Mi, written in Ki, Mi or Gi", roughBytes(min(max(size, 10*mib), 500*mib)))
		return
	}
	files, ok := c.integer(filesKey)
	if !ok || files < 2 || files > 10 || size*files <= 50*mib {
		return
	}
	if !c.capacity(storage).known {
		c.skip(ruleProviderLimit, sizeKey, "times %s must be at most 1%% of the disk on GKE, and the disk size is unknown", filesKey)
		return
	}
	if allowed := gkeNominalDisk(c.machine) / 100; size*files > allowed {
		fix := roughBytes(max(allowed/files, 10*mib))
		c.refuse(ruleProviderLimit, sizeKey, fix, "of %s times %d files is over 1%% of the disk (%s), which GKE rejects; use %s or fewer files",
			text, files, roughBytes(allowed), fix)
	}
}

func gkeShutdown(c *checker) {
	const totalKey = "shutdownGracePeriod"
	total, _ := c.setDuration(totalKey)
	critical, _ := c.setDuration(criticalShutdownKey)
	for _, key := range []string{totalKey, criticalShutdownKey} {
		if period, _ := c.setDuration(key); period == 0 {
			continue
		}
		c.limitVersion(key, gkeShutdownSince)
		if c.spotUnknown {
			c.skip(ruleProviderLimit, key, "is for Spot pools only on GKE, and whether this is one is unknown")
		} else if !c.machine.Spot {
			c.refuse(ruleProviderLimit, key, unset, "is for Spot pools only, so GKE rejects it; unset it")
		}
	}
	if total != 0 && total != 30*time.Second && total != 2*time.Minute {
		c.outsideLimit(totalKey, "0s, 30s or 120s", "30s")
	}
	if critical < 0 || critical%time.Second != 0 || (critical > 0 && critical >= total) {
		c.outsideLimit(criticalShutdownKey, "whole seconds, fewer than "+totalKey, "0s")
	}
}

// gkeSoftFloor is the least percentage of each signal but memory, which takes a quantity.
var gkeSoftFloor = map[string]int64{
	nodefsSignal: 10, pidSignal: 10, imagefsSignal: 15, nodefsInodesSignal: 5, imagefsInodesSignal: 5,
}

func gkeEviction(c *checker) {
	for _, key := range c.keys {
		name, signal, _ := strings.Cut(key, ".")
		if name == "evictionHard" || !slices.Contains(signalMaps, name) || !slices.Contains(signals, signal) {
			continue
		}
		floor, isShare := gkeSoftFloor[signal]
		percent, isPercent := parsePercent(c.set[key])
		switch {
		case !isShare && signal != memorySignal:
			c.refuse(ruleProviderLimit, key, unset, "is not a signal that GKE accepts; unset it")
		case name == "evictionSoftGracePeriod":
			if grace, ok := c.setDuration(key); ok && (grace <= 0 || grace >= 5*time.Minute) {
				c.outsideLimit(key, "above 0s and under 5m", usualGrace)
			}
		case name == "evictionMinimumReclaim":
			if !isPercent || percent <= 0 || percent > 10 {
				c.outsideLimit(key, "a percentage above 0% and at most 10%", "5%")
			}
		case !isShare:
			gkeSoftMemory(c, key)
		case !isPercent || percent < float32(floor) || percent > 50:
			c.outsideLimit(key, "a percentage from "+formatInt(floor)+"% to 50%", formatInt(floor+5)+"%")
		}
	}
}

func gkeSoftMemory(c *checker, key string) {
	bytes, ok := parseCount(c.set[key])
	switch half := gkeNominalMemory(c.machine) / 2; {
	case !ok || bytes < 100*mib:
		c.outsideLimit(key, "a quantity from 100Mi to half of the node's memory", "200Mi")
	case half <= 0:
		c.skip(ruleProviderLimit, key, "must be at most half of the node's memory on GKE, and that is unknown")
	case bytes > half:
		c.outsideLimit(key, "100Mi to "+roughBytes(half)+", half of the node's memory", "200Mi")
	}
}

func gkeReservation(c *checker, r *resourceKind) {
	key := r.kubeKey
	c.limitVersion(key, gkeReservationSince)
	value, ok := r.parse(c.set[key])
	// What GKE reports as effective it has accepted, whatever the formula says.
	if !ok || value < 0 || (value > 0 && value == gkeReported(c.machine, r)) {
		return
	}
	if r == memory && value%mib != 0 {
		c.outsideLimit(key, "a whole number of Mi", formatBytes((value/mib+1)*mib))
	}
	size := c.machine.CPUMillis
	if r == memory {
		size = gkeNominalMemory(c.machine)
	}
	switch floor := gkeFormula(&c.config, r); {
	case !floor.known:
		c.skip(ruleProviderLimit, key, "must be at least GKE's default and under half of the node, and these are unknown")
	case value < floor.least:
		c.outsideLimit(key, "at least the default reservation", r.format(floor.most))
	case value < floor.most:
		c.warn(ruleProviderLimit, key, r.format(floor.most),
			"of %s is under GKE's minimum if the pool was created before %s; use %s", c.set[key], gkeReservationSince, r.format(floor.most))
	case value*2 >= size && value > floor.most:
		c.outsideLimit(key, "under "+r.rough(size/2)+", half of the node", r.format(floor.most))
	}
}
