package kubelet

import "time"

// ACK is Alibaba Cloud's Container Service for Kubernetes.
var ACK = &Platform{
	name: "ACK",
	defaults: Settings{
		"containerLogMaxFiles": "10", "containerLogMaxSize": "100Mi",
		"eventRecordQPS": "5", "eventBurst": "10", "kubeAPIQPS": "5", "kubeAPIBurst": "10",
		"podPidsLimit": "16384", "serializeImagePulls": "false",
		"kubeReserved.pid": "1000", "systemReserved.pid": "1000",
	},
	oldDefaults:      Settings{"readOnlyPort": "10255"},
	oldDefaultsUntil: 26,
	evictionHard: map[string]string{
		memorySignal: "300Mi", nodefsSignal: "10%", nodefsInodesSignal: "5%", imagefsSignal: "15%",
	},
	// Real nodes show 5.5% to 8.7% less memory than their instance type.
	visibleMemory: func(m Machine) amount { return shrunk(m.MemoryBytes, 0.07, 0.12) },
	visibleDisk:   typicalDisk,
	reserve:       ackReserve,
	limits:        ackLimits,

	networkSetsMaxPods: true,
	restartsInPlace:    true,
	mayMergeMaps:       true,
	rejectsNewFields:   true,
}

const (
	ackConfigurableSince release = 20
	ackLeanPolicySince   release = 28
)

var ackOldMemory = []tier{{4 << 10, 2500}, {8 << 10, 2000}, {16 << 10, 1000}, {128 << 10, 600}, {unbounded, 200}}

// ackOldCPU follows a flat 100m; its last two steps are fitted to the published table.
var ackOldCPU = []tier{{4 * core, 0}, {64 * core, 250}, {128 * core, 125}, {unbounded, 50}}

// ackReserve splits one total evenly between the two reservations.
func ackReserve(c *config, r *resourceKind) (kube, system amount) {
	if r == storage {
		return exactly(0), exactly(0)
	}
	if c.machine.Windows {
		return unknownAmount, unknownAmount
	}
	half := func(old bool) amount {
		if r == cpu {
			return ackCPU(c, old).through(func(millis int64) int64 { return millis / 2 })
		}
		return ackMemoryMiB(c, old).through(func(total int64) int64 { return total / 2 * mib })
	}
	share := half(c.release.before(ackLeanPolicySince))
	if !share.known {
		return unknownAmount, unknownAmount
	}
	if c.release == 0 {
		old := half(true)
		share = between(min(share.least, old.least), share.value, max(share.most, old.most))
	}
	return share, share
}

func ackCPU(c *config, old bool) amount {
	capacity := c.capacity(cpu)
	switch {
	case !capacity.known:
		return unknownAmount
	case old:
		return exactly(100 + marginal(capacity.value, ackOldCPU))
	}
	return exactly(marginal(capacity.value, taperedCPU))
}

func ackMemoryMiB(c *config, old bool) amount {
	capacity := c.capacity(memory)
	if !capacity.known {
		return unknownAmount
	}
	if old {
		return capacity.through(func(bytes int64) int64 { return marginal(bytes/mib, ackOldMemory) })
	}
	pods := c.maxPods()
	total := func(pods, bytes int64) int64 { return min(11*pods+255, bytes/mib/4) }
	return between(total(pods.least, capacity.least), total(pods.value, capacity.value), total(pods.most, capacity.most))
}

func ackLimits(c *checker) {
	if c.release.before(ackConfigurableSince) {
		defaults := c.defaults()
		for _, key := range c.keys {
			if c.set[key] != defaults[key] && c.set[key] != emptyMap {
				c.limitVersion(key, ackConfigurableSince)
			}
		}
	}
	for _, pair := range ratePairs {
		c.limitInteger(pair.rate, 0, 50)
		c.limitInteger(pair.burst, 0, 100)
		if burst, ok := c.setInteger(pair.burst); ok && burst == 0 {
			usual := c.defaultOf(pair.burst)
			c.warn(ruleProviderAdvice, pair.burst, usual,
				"of 0 becomes the kubelet's own %s, and ACK recommends 1 to 100; use %s", c.kubeletDefault(pair.burst), usual)
		}
	}
	if rate, ok := c.setInteger("registryPullQPS"); ok && rate == 0 {
		c.warn(ruleProviderAdvice, "registryPullQPS", "5", "of 0 lifts the limit on image pulls, and ACK recommends 1 to 50; use 5")
	}
	c.adviseInteger("containerLogMaxFiles", 2, 10)
	c.adviseInteger("containerLogMaxWorkers", 1, 20)
	c.adviseDuration("containerLogMonitorInterval", 3*time.Second, time.Minute)
	c.adviseInteger(gcHighKey, 60, 95)
	c.adviseInteger(gcLowKey, 30, 90)
}
