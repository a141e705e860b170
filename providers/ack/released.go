package ack

import (
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// earlyRows are the rows that the table had while snapshots held nothing else. The list never changes.
var earlyRows = strings.Fields(`
	size autoscaling.enabled autoscaling.min autoscaling.max version machine.type machine.diskSizeGb
	machine.diskType machine.dataDisks machine.imageType machine.image machine.chargeType machine.period
	machine.periodUnit machine.spotStrategy machine.runtime machine.runtimeVersion machine.userData
	machine.preUserData labels taints tags management.enabled management.autoRepair management.autoUpgrade
	management.autoVulnerabilityFix upgrade.maxSurge upgrade.maxUnavailable network.vswitches
	network.securityGroups access.keyPair access.password kubelet.evictionHard kubelet.evictionSoft
	kubelet.evictionSoftGracePeriod kubelet.kubeReserved kubelet.systemReserved kubelet.reservedMemory
	kubelet.maxPods kubelet.podPidsLimit kubelet.cpuManagerPolicy kubelet.cpuCFSQuota
	kubelet.cpuCFSQuotaPeriod kubelet.memoryManagerPolicy kubelet.topologyManagerPolicy
	kubelet.imageGCHighThresholdPercent kubelet.imageGCLowThresholdPercent kubelet.serializeImagePulls
	kubelet.containerLogMaxSize kubelet.containerLogMaxFiles kubelet.containerLogMaxWorkers
	kubelet.containerLogMonitorInterval kubelet.kubeAPIQPS kubelet.kubeAPIBurst kubelet.eventRecordQPS
	kubelet.eventBurst kubelet.registryPullQPS kubelet.registryBurst kubelet.readOnlyPort
	kubelet.allowedUnsafeSysctls kubelet.clusterDNS kubelet.featureGates kubelet.tracing.endpoint
	kubelet.tracing.samplingRatePerMillion kubelet.serverTLSBootstrap`)

// completeSaved gives a pool from a snapshot its name as a key, and the inherited kubelet settings that early ones lack.
func completeSaved(pool *model.Pool) settings.Values {
	values := withInheritedKubelet(pool.Settings, gjson.Get(pool.Saved.Unlisted, "node_components"))
	return values.Merge(settings.Values{{Key: settings.KeyName, Text: pool.Name}})
}
