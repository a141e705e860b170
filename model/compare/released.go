package compare

import (
	"slices"
	"strings"

	"pooldeck/model"
)

// lacksUnlisted reports whether a pool comes from a snapshot made before snapshots held unlisted settings.
func lacksUnlisted(pool *model.Pool) bool { return pool.Saved != nil && pool.Saved.Unlisted == "" }

// unrecorded reports whether a pool's snapshot could not have held a key, so that its absence says nothing.
func unrecorded(pool *model.Pool, key string) bool {
	if !lacksUnlisted(pool) || pool.Settings.Get(key).Set {
		return false
	}
	row := pool.Schema.Row(key)
	return row != nil && !slices.Contains(earlyRows[pool.Provider], row.Key)
}

// earlyRows are the rows that the tables had while snapshots held nothing else. The lists never change.
var earlyRows = map[string][]string{
	"ack": strings.Fields(`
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
		kubelet.tracing.samplingRatePerMillion kubelet.serverTLSBootstrap`),
	"gke": strings.Fields(`
		size sizePerZone autoscaling.enabled autoscaling.min autoscaling.max autoscaling.minPerZone
		autoscaling.maxPerZone autoscaling.locationPolicy initialNodeCount zones version machine.type
		machine.diskSizeGb machine.diskType machine.imageType machine.spot machine.preemptible
		machine.accelerators machine.localSsds machine.sandbox machine.shielded machine.sysctls labels taints
		resourceLabels management.autoRepair management.autoUpgrade upgrade.strategy upgrade.maxSurge
		upgrade.maxUnavailable kubelet.maxPods network.private network.tags access.serviceAccount access.scopes
		access.workloadMetadata access.diskKey kubelet.evictionSoft.memory.available
		kubelet.evictionSoft.nodefs.available kubelet.evictionSoft.nodefs.inodesFree
		kubelet.evictionSoft.imagefs.available kubelet.evictionSoft.imagefs.inodesFree
		kubelet.evictionSoft.pid.available kubelet.evictionSoftGracePeriod.memory.available
		kubelet.evictionSoftGracePeriod.nodefs.available kubelet.evictionSoftGracePeriod.nodefs.inodesFree
		kubelet.evictionSoftGracePeriod.imagefs.available kubelet.evictionSoftGracePeriod.imagefs.inodesFree
		kubelet.evictionSoftGracePeriod.pid.available kubelet.evictionMinimumReclaim.memory.available
		kubelet.evictionMinimumReclaim.nodefs.available kubelet.evictionMinimumReclaim.nodefs.inodesFree
		kubelet.evictionMinimumReclaim.imagefs.available kubelet.evictionMinimumReclaim.imagefs.inodesFree
		kubelet.evictionMinimumReclaim.pid.available kubelet.evictionMaxPodGracePeriod kubelet.kubeReserved.cpu
		kubelet.kubeReserved.memory kubelet.reservedSystemCPUs kubelet.cpuManagerPolicy kubelet.cpuCFSQuota
		kubelet.cpuCFSQuotaPeriod kubelet.memoryManagerPolicy kubelet.topologyManagerPolicy
		kubelet.topologyManagerScope kubelet.podPidsLimit kubelet.singleProcessOOMKill
		kubelet.imageGCHighThresholdPercent kubelet.imageGCLowThresholdPercent kubelet.imageMinimumGCAge
		kubelet.imageMaximumGCAge kubelet.maxParallelImagePulls kubelet.containerLogMaxSize
		kubelet.containerLogMaxFiles kubelet.containerLogMaxWorkers kubelet.containerLogMonitorInterval
		kubelet.insecureKubeletReadonlyPortEnabled kubelet.allowedUnsafeSysctls
		kubelet.crashLoopBackOff.maxContainerRestartPeriod kubelet.shutdownGracePeriod
		kubelet.shutdownGracePeriodCriticalPods`),
	"gke-aws": strings.Fields(`
		size autoscaling.enabled autoscaling.min autoscaling.max version machine.type machine.diskSizeGb
		machine.diskType machine.diskIops machine.imageType machine.spotTypes labels taints annotations tags
		management.autoRepair upgrade.maxSurge upgrade.maxUnavailable network.subnet kubelet.maxPods
		network.securityGroups network.proxy access.instanceProfile access.keyPair access.configKey
		access.diskKey kubelet.cpuManagerPolicy kubelet.cpuCFSQuota kubelet.cpuCFSQuotaPeriod
		kubelet.podPidsLimit kubelet.insecureKubeletReadonlyPortEnabled`),
	"gke-vmware": strings.Fields(`
		size autoscaling.enabled autoscaling.min autoscaling.max version machine.cpus machine.memoryMb
		machine.diskSizeGb machine.imageType machine.image machine.vsphere labels taints annotations displayName
		network.loadBalancer`),
}
