package platform

import (
	"fmt"
	"time"

	"pooldeck/model/kubelet"
)

// leastSoftPercent has each signal that GKE accepts but memory, which takes a quantity.
var leastSoftPercent = map[string]int64{
	kubelet.NodefsSignal: 10, kubelet.PIDSignal: 10, kubelet.ImagefsSignal: 15,
	kubelet.NodefsInodesSignal: 5, kubelet.ImagefsInodesSignal: 5,
}

func checkEviction(limits kubelet.Limits) {
	for key, text := range limits.Settings() {
		name, signal, isEviction := kubelet.CutSignal(key)
		if !isEviction || name == "evictionHard" {
			continue
		}
		least, takesPercent := leastSoftPercent[signal]
		percent, isPercent := kubelet.ParsePercent(text)
		switch {
		case !takesPercent && signal != kubelet.MemorySignal:
			limits.Refuse(key, kubelet.Unset, "is not a signal that GKE accepts; unset it")
		case name == "evictionSoftGracePeriod":
			if grace, ok := limits.GivenDuration(key); ok && (grace <= 0 || grace >= 5*time.Minute) {
				limits.RefuseOutside(key, "above 0s and under 5m", "90s")
			}
		case name == "evictionMinimumReclaim":
			if !isPercent || percent <= 0 || percent > 10 {
				limits.RefuseOutside(key, "a percentage above 0% and at most 10%", "5%")
			}
		case signal == kubelet.MemorySignal:
			checkSoftMemory(limits, key, text)
		case !isPercent || percent < float32(least) || percent > 50:
			limits.RefuseOutside(key, fmt.Sprintf("a percentage from %d%% to 50%%", least), fmt.Sprintf("%d%%", least+5))
		}
	}
}

func checkSoftMemory(limits kubelet.Limits, key, text string) {
	bytes, ok := kubelet.ParseCount(text)
	switch half := nominalMemory(limits.Machine()) / 2; {
	case !ok || bytes < 100*mib:
		limits.RefuseOutside(key, "a quantity from 100Mi to half of the node's memory", "200Mi")
	case half <= 0:
		limits.Skip(key, "must be at most half of the node's memory on GKE, and that is unknown")
	case bytes > half:
		limits.RefuseOutside(key, "100Mi to "+kubelet.RoughBytes(half)+", half of the node's memory", "200Mi")
	}
}
