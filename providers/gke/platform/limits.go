package platform

import (
	"strconv"
	"strings"
	"time"

	"pooldeck/model/kubelet"
)

// shutdownSince is the release from which the shutdown and restart periods can be set.
const shutdownSince kubelet.Release = 35

func checkLimits(limits kubelet.Limits) {
	limits.RequireInteger("podPidsLimit", 1024, 4194303)
	limits.RequireInteger(gcLowKey, 10, 85)
	limits.RequireInteger(gcHighKey, 10, 85)
	limits.RequireInteger("containerLogMaxFiles", 2, 10)
	limits.RequireInteger("containerLogMaxWorkers", 1, 10)
	limits.RequireInteger("maxParallelImagePulls", 2, 5)
	limits.RequireInteger("evictionMaxPodGracePeriod", 0, 300)
	limits.RequireDuration("containerLogMonitorInterval", 3*time.Second, 5*time.Minute)
	limits.RequireRelease("crashLoopBackOff.maxContainerRestartPeriod", shutdownSince)
	if age, ok := limits.GivenDuration("imageMinimumGCAge"); ok && (age <= 0 || age > 2*time.Minute) {
		limits.RefuseOutside("imageMinimumGCAge", "above 0s and at most 2m", "2m")
	}
	checkLogSize(limits)
	checkShutdown(limits)
	checkEviction(limits)
	checkReservation(limits, kubelet.CPU)
	checkReservation(limits, kubelet.Memory)
}

func checkLogSize(limits kubelet.Limits) {
	const sizeKey, filesKey = "containerLogMaxSize", "containerLogMaxFiles"
	if !limits.IsSet(sizeKey) && !limits.IsSet(filesKey) {
		return
	}
	text := limits.Text(sizeKey)
	size, ok := kubelet.ParseCount(text)
	if !ok {
		return
	}
	if size < 10*mib || size > 500*mib || !strings.HasSuffix(text, "i") {
		fix := kubelet.RoughBytes(min(max(size, 10*mib), 500*mib))
		limits.RefuseOutside(sizeKey, "10Mi to 500Mi, written in Ki, Mi or Gi", fix)
		return
	}
	files, err := strconv.ParseInt(limits.Text(filesKey), 10, 64)
	if err != nil || files < 2 || files > 10 || size*files <= 50*mib {
		return
	}
	if !limits.Capacity(kubelet.Storage).Known {
		limits.Skip(sizeKey, "times %s must be at most 1%% of the disk on GKE, and the disk size is unknown", filesKey)
		return
	}
	if allowed := nominalDisk(limits.Machine()) / 100; size*files > allowed {
		fix := kubelet.RoughBytes(max(allowed/files, 10*mib))
		limits.Refuse(sizeKey, fix,
			"of %s times %d files is over 1%% of the disk (%s), which GKE rejects; use %s or fewer files",
			text, files, kubelet.RoughBytes(allowed), fix)
	}
}

func checkShutdown(limits kubelet.Limits) {
	for _, key := range []string{shutdownKey, criticalShutdownKey} {
		if period, _ := limits.GivenDuration(key); period == 0 {
			continue
		}
		limits.RequireRelease(key, shutdownSince)
		if !limits.SpotKnown() {
			limits.Skip(key, "is for Spot pools only on GKE, and whether this is one is unknown")
		} else if !limits.Machine().Spot {
			limits.Refuse(key, kubelet.Unset, "is for Spot pools only, so GKE rejects it; unset it")
		}
	}
	total, _ := limits.GivenDuration(shutdownKey)
	if total != 0 && total != 30*time.Second && total != 2*time.Minute {
		limits.RefuseOutside(shutdownKey, "0s, 30s or 120s", "30s")
	}
	critical, _ := limits.GivenDuration(criticalShutdownKey)
	if critical < 0 || critical%time.Second != 0 || (critical > 0 && critical >= total) {
		limits.RefuseOutside(criticalShutdownKey, "whole seconds, fewer than "+shutdownKey, "0s")
	}
}

func checkReservation(limits kubelet.Limits, r *kubelet.Resource) {
	key := r.KubeReservedKey()
	limits.RequireRelease(key, leanReservationSince)
	text := limits.Settings()[key]
	value, ok := r.Parse(text)
	// What GKE reports as effective it has accepted, whatever the formula says.
	isAccepted := value > 0 && value == reportedReservation(limits.Machine(), r)
	if !ok || value < 0 || isAccepted {
		return
	}
	size := limits.Machine().CPUMillis
	if r == kubelet.Memory {
		size = nominalMemory(limits.Machine())
		if value%mib != 0 {
			limits.RefuseOutside(key, "a whole number of Mi", r.Format((value/mib+1)*mib))
		}
	}
	switch floor := defaultReservation(limits.Effective, r); {
	case !floor.Known:
		limits.Skip(key, "must be at least GKE's default and under half of the node, and these are unknown")
	case value < floor.Least:
		limits.RefuseOutside(key, "at least the default reservation", r.Format(floor.Most))
	case value < floor.Most:
		fix := r.Format(floor.Most)
		limits.Warn(key, fix, "of %s is under GKE's minimum if the pool was created before %s; use %s",
			text, leanReservationSince, fix)
	case value*2 >= size && value > floor.Most:
		limits.RefuseOutside(key, "under "+r.Rough(size/2)+", half of the node", r.Format(floor.Most))
	}
}
