package kubelet

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/component-helpers/node/util/sysctl"
	netutils "k8s.io/utils/net"
)

func (c *checker) checkNetwork() {
	c.checkReadOnlyPort()
	c.checkPodAddresses()
	c.checkClusterDNS()
	c.checkTracing()
	c.checkChoice("hairpinMode", "promiscuous-bridge", "hairpin-veth", "none")
	if c.set["serverTLSBootstrap"] == "true" {
		c.requireGate("serverTLSBootstrap", "RotateKubeletServerCertificate")
	}
}

func (c *checker) checkReadOnlyPort() {
	const key, exposure = "readOnlyPort", "serves pod specs and metrics without authentication"
	for _, name := range c.fields.portSwitches {
		if c.set[name] == "true" {
			c.warn(ruleReadOnlyPort, name, "false", "%s; use false", exposure)
		}
	}
	port, _ := c.setInteger(key)
	if port <= 0 || port > integerRanges[key].most {
		return
	}
	for _, other := range []string{"port", "healthzPort"} {
		if taken, _ := c.integer(other); port == taken {
			c.refuse(rulePortTaken, key, "0",
				"of %d is already the kubelet's %s, and the kubelet exits when it cannot listen; use 0", port, other)
			return
		}
	}
	if c.set[key] != c.defaultOf(key) {
		c.warn(ruleReadOnlyPort, key, "0", "of %d %s; use 0", port, exposure)
	}
}

func (c *checker) checkPodAddresses() {
	const key = "maxPods"
	if !c.has(key) {
		return
	}
	pods, ok := c.integer(key)
	given := int64(c.machine.MaxPods)
	mask := c.machine.PodCIDRMask
	if !ok || pods <= given {
		return
	}
	if mask > 0 && mask <= 30 {
		addresses := int64(1) << (32 - mask)
		if safe := max(addresses/2, given); pods > addresses {
			c.warn(rulePodAddresses, key, formatInt(safe),
				"of %d exceeds the %d addresses of a /%d, so the surplus pods hang without a network; use %d or less",
				pods, addresses, mask, safe)
		} else if pods > safe {
			c.warn(rulePodAddresses, key, formatInt(safe),
				"of %d leaves under two addresses a pod on a /%d, so new pods can wait for one; use %d or less", pods, mask, safe)
		}
		return
	}
	if given > 0 {
		c.warn(rulePodAddresses, key, formatInt(given),
			"of %d adds no addresses, so pods beyond the network's %d can hang without one; use %d or less", pods, given, given)
	} else if pods > 110 || c.platform.NetworkSetsMaxPods {
		c.skip(rulePodAddresses, key, "was not compared with the node's pod addresses, which are unknown")
	}
}

func (c *checker) checkClusterDNS() {
	const key, mostServers = "clusterDNS", 3
	if !c.has(key) {
		return
	}
	entries, _ := parseList(c.set[key])
	var servers, dropped, meant []string
	for _, entry := range entries {
		if !isIP(entry) {
			dropped = append(dropped, entry)
		} else if len(servers) <= mostServers && !slices.Contains(servers, entry) {
			servers = append(servers, entry)
		}
		for _, part := range strings.Fields(strings.ReplaceAll(entry, ",", " ")) {
			if len(meant) < mostServers && isIP(part) && !slices.Contains(meant, part) {
				meant = append(meant, part)
			}
		}
	}
	consequence := ""
	if len(servers) == 0 {
		consequence = ", and with no entry left pods use the node's resolver"
	}
	for _, entry := range dropped {
		c.warn(ruleClusterDNS, key, formatList(meant),
			"drops %s%s; give each entry one IP address", quote(entry), consequence)
	}
	if len(servers) > mostServers {
		c.warn(ruleClusterDNS, key, formatList(meant), "has servers that pods never see; list at most %d", mostServers)
	}
}

// isIP allows leading zeros, as the kubelet does and the standard library does not.
func isIP(text string) bool { return netutils.ParseIPSloppy(text) != nil }

func (c *checker) checkTracing() {
	const key = "tracing.endpoint"
	for _, member := range []string{key, samplingRateKey, "tracing"} {
		if c.has(member) && (member != "tracing" || !c.platform.MayMergeMaps) {
			c.requireGate("tracing", "KubeletTracing")
		}
	}
	endpoint, ok := c.lookup(key)
	if !ok {
		return
	}
	target := endpoint
	if !strings.Contains(target, "//") {
		target = "dns://" + target
	}
	parsed, err := url.Parse(target)
	if err != nil || !slices.Contains([]string{"dns", "unix", "unix-abstract"}, parsed.Scheme) {
		c.refuse(ruleInvalidValue, key, noFix,
			"of %s stops the kubelet; use a host and port such as localhost:4317, or a dns, unix or unix-abstract URL",
			quote(endpoint))
	}
}

const longestSysctl = 253

var sysctlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*([a-z0-9][-_a-z0-9]*)?[a-z0-9*]$`)
})

// moreNamespacesSince brought user.* and kernel.domainname.
const moreNamespacesSince Release = 37

func (c *checker) checkSysctls() {
	const key = "allowedUnsafeSysctls"
	if !c.has(key) {
		return
	}
	entries, _ := parseList(c.set[key])
	var kept, faults []string
	for _, entry := range entries {
		if fault := c.sysctlFault(entry); fault != "" {
			faults = append(faults, quote(entry)+", "+fault)
		} else {
			kept = append(kept, entry)
		}
	}
	fix := formatList(kept)
	for _, fault := range faults {
		c.refuse(ruleUnsafeSysctl, key, fix, "has %s", fault)
	}
}

func (c *checker) sysctlFault(entry string) string {
	if len(entry) > longestSysctl || !sysctlPattern().MatchString(entry) {
		return "which is malformed and stops the kubelet; " +
			"use at most 253 lower-case characters with * only last, such as net.core.*"
	}
	namespace, _, _ := sysctl.GetNamespace(entry)
	if namespace == sysctl.IPCNamespace || namespace == sysctl.NetNamespace {
		return ""
	}
	if namespace != sysctl.UnknownNamespace && c.release >= moreNamespacesSince && !c.platform.MeetsPrerequisites {
		return ""
	}
	return "which is not namespaced and stops the kubelet; " +
		"use names within net.*, fs.mqueue.*, kernel.shm*, kernel.msg* or kernel.sem"
}
