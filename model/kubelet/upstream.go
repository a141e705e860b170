package kubelet

// Upstream is the kubelet with a configuration file and no provider.
var Upstream = &Platform{
	name: "the kubelet",
	evictionHard: map[string]string{
		memorySignal: "100Mi", nodefsSignal: "10%", nodefsInodesSignal: "5%",
		imagefsSignal: "15%", imagefsInodesSignal: "5%",
	},
	visibleMemory:   typicalMemory,
	visibleDisk:     typicalDisk,
	reserve:         func(*config, *resourceKind) (amount, amount) { return exactly(0), exactly(0) },
	restartsInPlace: true,
}
