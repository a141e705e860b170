package kubelet

import (
	"slices"
	"strings"
)

// wrapper is a place where another format keeps a kubelet configuration.
type wrapper struct {
	// kind is that of the enclosing object; "" is any.
	kind string
	// path is how the keys that lead to it end; "$" is the top of the object.
	path string
	// holds is a field that it must have; "" is none.
	holds string
	// platform is whose defaults lie under it; nil means Upstream.
	platform *Platform
}

// specificWrappers are tried first, then those of the clouds, then genericWrappers.
var specificWrappers = []wrapper{
	// A whole /configz reply has every field that has a default. An excerpt is judged like any other file.
	{path: ".kubeletconfig", holds: "syncFrequency", platform: runningNode},
	{path: ".kubeletconfig"},

	{kind: "KubeletConfig", path: "$.spec.kubeletConfig", platform: openShift},

	// EKS's NodeConfig, eksctl and Karpenter.
	{path: "$.spec.kubelet.config", platform: eks},
	{path: ".kubeletExtraConfig", platform: eks},
	{kind: "EC2NodeClass", path: "$.spec.kubelet", platform: eks},
	{kind: "NodePool", path: "$.spec.template.spec.kubelet", platform: eks},
}

// genericWrappers are those of Talos, k0s, Kubespray, and any other tool that uses the obvious name.
var genericWrappers = []wrapper{
	{path: ".kubelet.extraConfig"},
	{path: ".workerProfiles.values"},
	{path: ".kubelet_config_extra_args"},
	{path: ".kubeletConfiguration"},
	{path: ".kubeletConfig"},
}

// wrappersOf lists every wrapper in the order in which they are tried.
func wrappersOf(platforms []*Platform) []wrapper {
	var ofClouds []wrapper
	for _, platform := range platforms {
		for _, path := range platform.Wrappers {
			ofClouds = append(ofClouds, wrapper{path: path, platform: platform})
		}
	}
	return slices.Concat(specificWrappers, ofClouds, genericWrappers)
}

// hasOwnSchema reports whether the wrapper's fields are a provider's, not the kubelet's.
func (w wrapper) hasOwnSchema() bool { return w.platform != nil && w.platform.Spelling != nil }

func (f *finder) wrapperOf(v value, at place) (wrapper, bool) {
	keys := "$" + at.keys
	for _, w := range f.wrappers {
		kindFits := w.kind == "" || w.kind == at.kind
		bodyFits := w.holds == "" || v.textOf(w.holds) != ""
		if kindFits && bodyFits && strings.HasSuffix(keys, w.path) {
			return w, true
		}
	}
	return wrapper{}, false
}

// usualHardEviction is what the managed services keep of the kubelet's defaults.
// They leave imagefs out, as their nodes have one disk.
var usualHardEviction = map[string]string{MemorySignal: "100Mi", NodefsSignal: "10%", NodefsInodesSignal: "5%"}

// runningNode stands under a /configz reply, which leaves nothing to a default.
var runningNode = &Platform{
	Name:         "the node",
	EvictionHard: usualHardEviction,
	Reserve:      Upstream.Reserve,
}

// eks sizes its kubeReserved by instance type, which a file does not give.
var eks = &Platform{
	Name:         "EKS",
	EvictionHard: usualHardEviction,
	Reserve:      func(Effective, *Resource) (kube, system Amount) { return UnknownAmount(), Exactly(0) },
}

// openShift has a systemReserved that is fixed or sized by node, as the cluster chooses.
var openShift = &Platform{
	Name:         "OpenShift",
	EvictionHard: Upstream.EvictionHard,
	Reserve:      func(Effective, *Resource) (kube, system Amount) { return Exactly(0), UnknownAmount() },
}
