package gkeaws

import "strings"

// earlyRows are the rows that the table had while snapshots held nothing else. The list never changes.
var earlyRows = strings.Fields(`
	size autoscaling.enabled autoscaling.min autoscaling.max version machine.type machine.diskSizeGb
	machine.diskType machine.diskIops machine.imageType machine.spotTypes labels taints annotations tags
	management.autoRepair upgrade.maxSurge upgrade.maxUnavailable network.subnet kubelet.maxPods
	network.securityGroups network.proxy access.instanceProfile access.keyPair access.configKey
	access.diskKey kubelet.cpuManagerPolicy kubelet.cpuCFSQuota kubelet.cpuCFSQuotaPeriod
	kubelet.podPidsLimit kubelet.insecureKubeletReadonlyPortEnabled`)
