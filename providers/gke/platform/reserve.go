package platform

import "pooldeck/model/kubelet"

const (
	// leanReservationSince is the release from which new pools reserve less, and reservations can be set.
	leanReservationSince kubelet.Release = 37

	sharedCoreMillis = 1060
)

// The documentation puts these steps at whole GiB; real nodes fit only round thousands.
var memoryTiersMiB = []kubelet.Tier{
	{UpTo: 4000, BasisPoints: 2500},
	{UpTo: 8000, BasisPoints: 2000},
	{UpTo: 16000, BasisPoints: 1000},
	{UpTo: 128000, BasisPoints: 600},
	{UpTo: kubelet.Unbounded, BasisPoints: 200},
}

func reserve(node kubelet.Effective, r *kubelet.Resource) (kube, system kubelet.Amount) {
	// Once a reservation is set, the reported figure echoes it and is no default.
	reported := reportedReservation(node.Machine(), r)
	if reported > 0 && !node.IsSet(r.KubeReservedKey()) {
		return kubelet.Exactly(reported), kubelet.Exactly(0)
	}
	return defaultReservation(node, r), kubelet.Exactly(0)
}

func reportedReservation(m kubelet.Machine, r *kubelet.Resource) int64 {
	switch r {
	case kubelet.CPU:
		return m.ReservedCPUMillis
	case kubelet.Memory:
		return m.ReservedMemoryBytes
	}
	return 0
}

func defaultReservation(node kubelet.Effective, r *kubelet.Resource) kubelet.Amount {
	m := node.Machine()
	if !node.Capacity(r).Known || (m.Windows && r != kubelet.CPU) {
		return kubelet.UnknownAmount()
	}
	var old, lean int64
	switch r {
	case kubelet.CPU:
		old, lean = reservedCPUMillis(m)
	case kubelet.Memory:
		old, lean = reservedMemoryBytes(m, node.MaxPods().Value)
	default:
		old = reservedStorageBytes(m)
		lean = old
	}

	var result kubelet.Amount
	switch created := kubelet.ParseRelease(m.CreatedOn); {
	case created >= leanReservationSince:
		result = kubelet.Exactly(lean)
	case created != 0 || node.Release().Before(leanReservationSince):
		result = kubelet.Exactly(old)
	default:
		// An upgraded pool keeps the old rule, so promise pods the lesser share.
		result = kubelet.Between(lean, old, old)
	}
	nominalIsInferred := r != kubelet.CPU && m.Exact
	result.Estimated = result.Estimated || m.Windows || nominalIsInferred
	return result
}

func reservedCPUMillis(m kubelet.Machine) (old, lean int64) {
	if m.SharedCore {
		return sharedCoreMillis, sharedCoreMillis
	}
	old = kubelet.TaperedCPU(m.CPUMillis)
	return old, min(old, kubelet.Core)
}

func reservedMemoryBytes(m kubelet.Machine, maxPods int64) (old, lean int64) {
	nominal := nominalMemory(m)
	if nominal < gib {
		return 255 * mib, 255 * mib
	}
	oldMiB := kubelet.Marginal(nominal/mib, memoryTiersMiB)
	leanMiB := 15*maxPods + 500
	if m.Ubuntu {
		leanMiB += 200
	}
	leanMiB = min(leanMiB, oldMiB)
	var streamingMiB int64
	if m.ImageStreaming {
		streamingMiB = oldMiB * 4 / 100
	}
	return (oldMiB + streamingMiB) * mib, (leanMiB + streamingMiB) * mib
}

func reservedStorageBytes(m kubelet.Machine) int64 {
	if m.LocalSSDs > 0 {
		return int64(25+25*min(m.LocalSSDs, 3)) * gib
	}
	diskMiB := nominalDisk(m) / mib
	return min(diskMiB/2*mib, diskMiB*35/100*mib+6*gib, 100*gib)
}
