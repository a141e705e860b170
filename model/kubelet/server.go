package kubelet

import (
	"crypto/tls"
	"slices"
)

// checkServer judges how the kubelet serves its API and its metrics.
func (c *checker) checkServer() {
	c.checkChoice("authorization.mode", "Webhook", "AlwaysAllow")
	c.checkChoice("tlsMinVersion", "VersionTLS12", "VersionTLS13", "VersionTLS11", "VersionTLS10")
	c.checkHiddenMetrics()
	const suitesKey = "tlsCipherSuites"
	for _, name := range recordsOf[string](c, suitesKey) {
		if !isCipherSuite(name) {
			c.refuse(ruleInvalidValue, suitesKey, Unset,
				"has %s, which stops the kubelet; use names such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", plain(name))
		}
	}
}

// isCipherSuite takes Go's names, as the kubelet does, and the two older ones that it keeps.
func isCipherSuite(name string) bool {
	if name == "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305" || name == "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305" {
		return true
	}
	suites := slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites())
	return slices.ContainsFunc(suites, func(suite *tls.CipherSuite) bool { return suite.Name == name })
}

func (c *checker) checkHiddenMetrics() {
	const key = "showHiddenMetricsForVersion"
	text := c.setText(key)
	previous := c.release - 1
	switch {
	case text == "":
	case c.release == 0:
		c.skip(ruleInvalidValue, key, "must be the release before the kubelet's own, and the version is unknown")
	case text != previous.String():
		c.refuse(ruleInvalidValue, key, Unset,
			"of %s stops a %s kubelet; use %q, the release before, or unset it", plain(text), c.release, previous)
	}
}
