package kubelet

// Configuration files silence rules by these names, so they never change.
const (
	ruleInvalidValue      = "invalid-value"
	ruleOutOfRange        = "out-of-range"
	ruleUnknownField      = "unknown-field"
	ruleFieldVersion      = "field-version"
	ruleProviderLimit     = "provider-limit"
	ruleProviderAdvice    = "provider-advice"
	ruleUnitSlip          = "unit-slip"
	ruleFeatureGate       = "feature-gate"
	ruleGateRequired      = "gate-required"
	ruleZeroRate          = "zero-rate"
	ruleBurstBelowRate    = "burst-below-rate"
	ruleSerialPulls       = "serial-pulls"
	ruleLogRotationOff    = "log-rotation-off"
	ruleImageGCOrder      = "image-gc-order"
	ruleImageGCLate       = "image-gc-late"
	ruleImageGCOff        = "image-gc-off"
	ruleCPULimitsOff      = "cpu-limits-off"
	ruleLowPIDLimit       = "low-pid-limit"
	ruleFewPods           = "few-pods"
	rulePodAddresses      = "pod-addresses"
	ruleReadOnlyPort      = "read-only-port"
	rulePortTaken         = "port-taken"
	ruleClusterDNS        = "cluster-dns"
	ruleUnsafeSysctl      = "unsafe-sysctl"
	ruleShutdownOrder     = "shutdown-order"
	ruleEvictionSignal    = "eviction-signal"
	ruleEvictionDropped   = "eviction-dropped"
	ruleEvictionOff       = "eviction-off"
	ruleEvictionTooEager  = "eviction-too-eager"
	ruleSoftGrace         = "soft-grace"
	ruleSoftBelowHard     = "soft-below-hard"
	ruleSoftPodShutdown   = "soft-pod-shutdown"
	ruleNoEffect          = "no-effect"
	ruleOverCapacity      = "over-capacity"
	ruleLittleAllocatable = "little-allocatable"
	ruleStaticCPU         = "static-cpu"
	ruleStaticMemory      = "static-memory"
	ruleReservedMemory    = "reserved-memory"
	ruleNUMANodes         = "numa-nodes"
	ruleTopologyRejects   = "topology-rejects"
	ruleStateFile         = "state-file"
	ruleLowerAllocatable  = "lower-allocatable"
	ruleFieldConflict     = "field-conflict"
	ruleFieldRequired     = "field-required"
)

// Rules lists every name that Finding.Rule can hold.
func Rules() []string {
	return []string{
		ruleInvalidValue, ruleOutOfRange, ruleUnknownField, ruleFieldVersion,
		ruleProviderLimit, ruleProviderAdvice, ruleUnitSlip, ruleFeatureGate, ruleGateRequired,
		ruleZeroRate, ruleBurstBelowRate, ruleSerialPulls, ruleLogRotationOff,
		ruleImageGCOrder, ruleImageGCLate, ruleImageGCOff,
		ruleCPULimitsOff, ruleLowPIDLimit, ruleFewPods, rulePodAddresses,
		ruleReadOnlyPort, rulePortTaken, ruleClusterDNS, ruleUnsafeSysctl, ruleShutdownOrder,
		ruleEvictionSignal, ruleEvictionDropped, ruleEvictionOff, ruleEvictionTooEager,
		ruleSoftGrace, ruleSoftBelowHard, ruleSoftPodShutdown, ruleNoEffect,
		ruleOverCapacity, ruleLittleAllocatable,
		ruleStaticCPU, ruleStaticMemory, ruleReservedMemory, ruleNUMANodes, ruleTopologyRejects,
		ruleStateFile, ruleLowerAllocatable, ruleFieldConflict, ruleFieldRequired,
	}
}
