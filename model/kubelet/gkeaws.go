package kubelet

// GKEOnAWS publishes neither its reservations nor its eviction thresholds.
var GKEOnAWS = &Platform{
	name:          "GKE on AWS",
	defaults:      Settings{insecurePortKey: "false", "podPidsLimit": ""},
	visibleMemory: typicalMemory,
	visibleDisk:   typicalDisk,
	reserve:       func(*config, *resourceKind) (amount, amount) { return unknownAmount, exactly(0) },
	offers:        []string{"cpuCFSQuota", "cpuCFSQuotaPeriod", "cpuManagerPolicy", insecurePortKey, "maxPods", "podPidsLimit"},
	limits:        func(c *checker) { c.limitInteger("podPidsLimit", 1024, 4194303) },

	networkSetsMaxPods: true,
	meetsPrerequisites: true,
}
