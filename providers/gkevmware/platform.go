package gkevmware

import "pooldeck/model/kubelet"

// kubeletPlatform has no settings to offer, only a reservation.
var kubeletPlatform = &kubelet.Platform{
	Name:         "GKE on VMware",
	EvictionHard: map[string]string{kubelet.MemorySignal: "100Mi"},
	Reserve:      kubeletReservation,
	Offers:       []string{},

	NetworkSetsMaxPods: true,
	MeetsPrerequisites: true,
}

func kubeletReservation(node kubelet.Effective, r *kubelet.Resource) (kube, system kubelet.Amount) {
	capacity := node.Capacity(r)
	if !capacity.Known || r == kubelet.Storage || node.Machine().Windows {
		return kubelet.UnknownAmount(), kubelet.Exactly(0)
	}
	if r == kubelet.CPU {
		kube = kubelet.Exactly(80 + capacity.Value/100)
	} else {
		kube = capacity.Through(func(bytes int64) int64 { return (330 + bytes/kubelet.MiB/20) * kubelet.MiB })
	}
	// The formula is documented, but no real node confirms it.
	kube.Estimated = true
	return kube, kubelet.Exactly(0)
}
