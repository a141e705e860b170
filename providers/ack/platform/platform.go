// Package platform describes how ACK configures the kubelet: its defaults, reservations and limits.
package platform

import (
	"time"

	"pooldeck/model/kubelet"
)

// ACK is Alibaba Cloud's Container Service for Kubernetes.
var ACK = &kubelet.Platform{
	Name: "ACK",
	Defaults: kubelet.Settings{
		"containerLogMaxFiles": "10", "containerLogMaxSize": "100Mi",
		"eventRecordQPS": "5", "eventBurst": "10", "kubeAPIQPS": "5", "kubeAPIBurst": "10",
		"podPidsLimit": "16384", "serializeImagePulls": "false",
		"kubeReserved.pid": "1000", "systemReserved.pid": "1000",
	},
	OldDefaults:      kubelet.Settings{"readOnlyPort": "10255"},
	OldDefaultsUntil: 26,
	EvictionHard: map[string]string{
		kubelet.MemorySignal: "300Mi", kubelet.NodefsSignal: "10%",
		kubelet.NodefsInodesSignal: "5%", kubelet.ImagefsSignal: "15%",
	},
	// Real nodes show 5.5% to 8.7% less memory than their instance type.
	VisibleMemory: func(m kubelet.Machine) kubelet.Amount { return kubelet.Shrunk(m.MemoryBytes, 0.07, 0.12) },
	Reserve:       reserve,
	Limits:        checkLimits,
	// A request, and a node pool.
	Wrappers: []string{".kubelet_config", ".kubelet_configuration"},

	NetworkSetsMaxPods: true,
	RestartsInPlace:    true,
	MayMergeMaps:       true,
	RejectsNewFields:   true,
}

const configurableSince kubelet.Release = 20

func checkLimits(limits kubelet.Limits) {
	checkConfigurable(limits)
	checkRates(limits)
	limits.AdviseInteger("containerLogMaxFiles", 2, 10)
	limits.AdviseInteger("containerLogMaxWorkers", 1, 20)
	limits.AdviseDuration("containerLogMonitorInterval", 3*time.Second, time.Minute)
	limits.AdviseInteger("imageGCHighThresholdPercent", 60, 95)
	limits.AdviseInteger("imageGCLowThresholdPercent", 30, 90)
}

// checkConfigurable refuses all but the defaults on a release that takes no kubelet settings.
func checkConfigurable(limits kubelet.Limits) {
	if !limits.Release().Before(configurableSince) {
		return
	}
	defaults := limits.Defaults()
	for key, value := range limits.Settings() {
		if value != defaults[key] && value != "{}" {
			limits.RequireRelease(key, configurableSince)
		}
	}
}

func checkRates(limits kubelet.Limits) {
	for _, key := range []string{"eventRecordQPS", "kubeAPIQPS", "registryPullQPS"} {
		limits.RequireInteger(key, 0, 50)
	}
	for _, key := range []string{"eventBurst", "kubeAPIBurst", "registryBurst"} {
		limits.RequireInteger(key, 0, 100)
		if burst, ok := limits.GivenInteger(key); ok && burst == 0 {
			usual := limits.Defaults()[key]
			limits.Advise(key, usual, "of 0 becomes the kubelet's own %s, and ACK recommends 1 to 100; use %s",
				limits.KubeletDefault(key), usual)
		}
	}
	if rate, ok := limits.GivenInteger("registryPullQPS"); ok && rate == 0 {
		limits.Advise("registryPullQPS", "5", "of 0 lifts the limit on image pulls, and ACK recommends 1 to 50; use 5")
	}
}
