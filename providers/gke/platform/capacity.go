package platform

import (
	"math"

	"pooldeck/model/kubelet"
)

const localSSDBytes = 375 * gib

// memoryLoss is what the OS does not see of a nominal size. The overheads here and in
// diskLoss are those that the Kubernetes cluster autoscaler measured on Compute Engine.
func memoryLoss(nominal int64, ubuntu bool) int64 {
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

func diskLoss(nominal int64, ubuntu bool) int64 {
	loss := func(share, fixedGiB float64) int64 { return int64(share*float64(nominal) + fixedGiB*float64(gib)) }
	if ubuntu {
		return loss(0.03083, 0.171)
	}
	return loss(0.015635, 4.148)
}

func visible(nominal, loss int64) kubelet.Amount {
	return kubelet.Between(max(nominal-loss-nominal/50, 0), max(nominal-loss, 0), nominal)
}

func visibleMemory(m kubelet.Machine) kubelet.Amount {
	return visible(m.MemoryBytes, memoryLoss(m.MemoryBytes, m.Ubuntu))
}

func visibleDisk(m kubelet.Machine) kubelet.Amount {
	if m.LocalSSDs > 0 {
		return kubelet.Shrunk(int64(m.LocalSSDs)*localSSDBytes, 0.02, 0.10)
	}
	return visible(m.DiskBytes, diskLoss(m.DiskBytes, m.Ubuntu))
}

// nominalSize undoes the loss, since GKE's formulas start from the nominal
// size. A figure that is already round is taken to be nominal.
func nominalSize(m kubelet.Machine, size, step int64, loss func(int64, bool) int64) int64 {
	if !m.Exact || size%step == 0 {
		return size
	}
	// The loss depends on the nominal size, so the two are refined in turn.
	nominal := size
	for range 3 {
		nominal = size + loss(nominal, m.Ubuntu)
	}
	return int64(math.Round(float64(nominal)/float64(step))) * step
}

func nominalMemory(m kubelet.Machine) int64 {
	step := 256 * mib
	if m.MemoryBytes > 60*gib {
		step = gib
	}
	return nominalSize(m, m.MemoryBytes, step, memoryLoss)
}

func nominalDisk(m kubelet.Machine) int64 {
	if m.LocalSSDs > 0 {
		return int64(m.LocalSSDs) * localSSDBytes
	}
	return nominalSize(m, m.DiskBytes, gib, diskLoss)
}
