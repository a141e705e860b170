package gkeaws

import "pooldeck/model/kubelet"

const readOnlyPortSwitch = "insecureKubeletReadonlyPortEnabled"

// kubeletPlatform leaves kubeReserved and the eviction thresholds unknown, as Google publishes neither.
var kubeletPlatform = &kubelet.Platform{
	Name:     "GKE on AWS",
	Defaults: kubelet.Settings{readOnlyPortSwitch: "false", "podPidsLimit": ""},
	Reserve: func(kubelet.Effective, *kubelet.Resource) (kube, system kubelet.Amount) {
		return kubelet.UnknownAmount(), kubelet.Exactly(0)
	},
	Offers: []string{
		"cpuCFSQuota", "cpuCFSQuotaPeriod", "cpuManagerPolicy", readOnlyPortSwitch, "maxPods", "podPidsLimit",
	},
	ReadOnlyPortSwitch: readOnlyPortSwitch,
	Limits:             func(limits kubelet.Limits) { limits.RequireInteger("podPidsLimit", 1024, 4194303) },

	NetworkSetsMaxPods: true,
	MeetsPrerequisites: true,
}
