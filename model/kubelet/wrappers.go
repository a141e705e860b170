package kubelet

import "strings"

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
	// gkeNames says that its fields are spelt as in GKE's API.
	gkeNames bool
}

// wrappers are tried in order.
var wrappers = []wrapper{
	// A whole /configz reply has every field that has a default. An excerpt is judged like any other file.
	{path: ".kubeletconfig", holds: "syncFrequency", platform: runningNode},
	{path: ".kubeletconfig"},

	{kind: "KubeletConfig", path: "$.spec.kubeletConfig", platform: openShift},

	// GKE's node system configuration, node pool, cluster, and ComputeClass.
	{path: "$.kubeletConfig", platform: GKE, gkeNames: true},
	{path: ".config.kubeletConfig", platform: GKE, gkeNames: true},
	{path: ".nodeConfig.kubeletConfig", platform: GKE, gkeNames: true},
	{path: ".nodeKubeletConfig", platform: GKE, gkeNames: true},
	{path: ".nodeSystemConfig.kubeletConfig", platform: GKE, gkeNames: true},

	// ACK's requests and node pools.
	{path: ".kubelet_config", platform: ACK},
	{path: ".kubelet_configuration", platform: ACK},

	// EKS's NodeConfig, eksctl and Karpenter.
	{path: "$.spec.kubelet.config", platform: eks},
	{path: ".kubeletExtraConfig", platform: eks},
	{kind: "EC2NodeClass", path: "$.spec.kubelet", platform: eks},
	{kind: "NodePool", path: "$.spec.template.spec.kubelet", platform: eks},

	// Talos, k0s, Kubespray, and any other tool that uses the obvious name.
	{path: ".kubelet.extraConfig"},
	{path: ".workerProfiles.values"},
	{path: ".kubelet_config_extra_args"},
	{path: ".kubeletConfiguration"},
	{path: ".kubeletConfig"},
}

func wrapperOf(v value, at place) (wrapper, bool) {
	keys := "$" + at.keys
	for _, w := range wrappers {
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
var usualHardEviction = map[string]string{memorySignal: "100Mi", nodefsSignal: "10%", nodefsInodesSignal: "5%"}

// runningNode stands under a /configz reply, which leaves nothing to a default.
var runningNode = &Platform{
	name:         "the node",
	evictionHard: usualHardEviction,
	reserve:      Upstream.reserve,

	visibleMemory: typicalMemory,
	visibleDisk:   typicalDisk,
}

// eks sizes its kubeReserved by instance type, which a file does not give.
var eks = &Platform{
	name:         "EKS",
	evictionHard: usualHardEviction,
	reserve:      func(*config, *resourceKind) (kube, system amount) { return unknownAmount, exactly(0) },

	visibleMemory: typicalMemory,
	visibleDisk:   typicalDisk,
}

// openShift has a systemReserved that is fixed or sized by node, as the cluster chooses.
var openShift = &Platform{
	name:         "OpenShift",
	evictionHard: Upstream.evictionHard,
	reserve:      func(*config, *resourceKind) (kube, system amount) { return exactly(0), unknownAmount },

	visibleMemory: typicalMemory,
	visibleDisk:   typicalDisk,
}
