package gke

import "strings"

// earlyRows are the rows that the table had while snapshots held nothing else. The list never changes.
var earlyRows = strings.Fields(`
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
	kubelet.shutdownGracePeriodCriticalPods`)
