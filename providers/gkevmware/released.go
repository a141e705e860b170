package gkevmware

import "strings"

// earlyRows are the rows that the table had while snapshots held nothing else. The list never changes.
var earlyRows = strings.Fields(`
	size autoscaling.enabled autoscaling.min autoscaling.max version machine.cpus machine.memoryMb
	machine.diskSizeGb machine.imageType machine.image machine.vsphere labels taints annotations displayName
	network.loadBalancer`)
