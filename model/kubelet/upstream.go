package kubelet

// Upstream is the kubelet with a configuration file and no provider.
var Upstream = &Platform{
	Name: "the kubelet",
	EvictionHard: map[string]string{
		MemorySignal: "100Mi", NodefsSignal: "10%", NodefsInodesSignal: "5%",
		ImagefsSignal: "15%", ImagefsInodesSignal: "5%",
	},
	Reserve:         func(Effective, *Resource) (Amount, Amount) { return Exactly(0), Exactly(0) },
	RestartsInPlace: true,
}
