package kubelet

import (
	"math"
	"strings"

	"k8s.io/component-helpers/node/util/sysctl"
)

// checkPodDefaults judges what the kubelet gives to every pod.
func (c *checker) checkPodDefaults() {
	c.checkIDsPerPod()
	c.checkDefaultSysctls()
}

func (c *checker) checkIDsPerPod() {
	const key, block = "userNamespaces.idsPerPod", 1 << 16
	ids, ok := c.setInteger(key)
	if ok && (ids < block || ids%block != 0 || ids > math.MaxUint32) {
		c.refuse(ruleOutOfRange, key, Unset,
			"of %d stops the kubelet; use a multiple of 65536, from 65536 to 4294901760", ids)
	}
}

func (c *checker) checkDefaultSysctls() {
	const name = "defaultPodSysctls"
	if c.release.Before(fields[name].since) {
		return
	}
	seen := map[string]bool{}
	for _, entry := range c.entries(name) {
		key := name + "." + entry
		normalized := sysctl.NormalizeName(entry)
		c.requireGate(name, "DefaultPodSysctls")
		namespace, _, _ := sysctl.GetNamespace(entry)
		switch {
		case len(entry) > longestSysctl || strings.Contains(entry, "*") || !sysctlPattern().MatchString(entry):
			c.refuse(ruleUnsafeSysctl, key, Unset, "is malformed, which stops the kubelet; use one lower-case name without *")
		case namespace == sysctl.UnknownNamespace:
			c.refuse(ruleUnsafeSysctl, key, Unset, "is not namespaced, which stops the kubelet; unset it")
		case seen[normalized]:
			c.refuse(ruleUnsafeSysctl, key, Unset, "repeats %s, which stops the kubelet; give it once", plain(normalized))
		}
		seen[normalized] = true
	}
}
