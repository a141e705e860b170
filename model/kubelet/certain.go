package kubelet

import (
	"pooldeck/model/diagnostic"
)

// CertainDefaults is Defaults without the reservations that are only estimates.
// Those may be shown, but must not be written to a node.
func (n Node) CertainDefaults() Settings {
	c := n.config()
	defaults := c.defaults()
	for _, r := range resources {
		kube, system := c.reservations(r)
		if kube.Estimated {
			delete(defaults, r.kubeKey)
		}
		if system.Estimated {
			delete(defaults, r.systemKey)
		}
	}
	return defaults
}

// ReservedMemoryMismatch says why reservedMemory would stop the kubelet under the Static policy, or "".
func (n Node) ReservedMemoryMismatch() string {
	for _, finding := range n.Check() {
		if finding.Rule == ruleStaticMemory && finding.Severity == diagnostic.Refused {
			return finding.Message
		}
	}
	return ""
}
