package kubelet

import (
	"regexp"
	"strings"
	"sync"
)

func (c *checker) checkImageVerification() {
	const (
		policyKey = "imagePullCredentialsVerificationPolicy"
		listKey   = "preloadedImagesVerificationAllowlist"
		gate      = "KubeletEnsureSecretPulledImages"
		usesList  = "NeverVerifyAllowlistedImages"
	)
	if c.setText(policyKey) != "" {
		c.requireGate(policyKey, gate)
		c.checkChoice(policyKey, "NeverVerifyPreloadedImages", "NeverVerify", usesList, "AlwaysVerify")
	}
	patterns := recordsOf[string](c, listKey)
	if len(patterns) > 0 && c.setText(policyKey) != usesList {
		c.refuse(ruleFieldRequired, listKey, Unset,
			"stops the kubelet unless %s is %s; set that or unset this", policyKey, usesList)
	}
	for _, pattern := range patterns {
		if !isImagePattern(pattern) {
			c.refuse(ruleInvalidValue, listKey, Unset,
				"has %s, which stops the kubelet; give a registry and a full name without tag or digest, or end it in /*",
				quote(pattern))
		}
	}
}

// fullImageName matches a registry and a repository, with no tag or digest.
var fullImageName = sync.OnceValue(func() *regexp.Regexp {
	const (
		label     = `[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?`
		registry  = `(` + label + `(\.` + label + `)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?`
		component = `[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*`
	)
	return regexp.MustCompile(`^` + registry + `(/` + component + `)+$`)
})

func isImagePattern(pattern string) bool {
	prefix, isWildcard := strings.CutSuffix(pattern, "/*")
	if isWildcard {
		return prefix != "" && !strings.Contains(prefix, "*") && pattern == strings.TrimSpace(pattern)
	}
	// The kubelet rejects a name that it would have to complete, such as nginx or docker.io/nginx.
	registry, repository, _ := strings.Cut(pattern, "/")
	namesRegistry := strings.ContainsAny(registry, ".:") ||
		registry == "localhost" || registry != strings.ToLower(registry)
	isShortened := registry == "index.docker.io" || (registry == "docker.io" && !strings.Contains(repository, "/"))
	return namesRegistry && !isShortened && fullImageName().MatchString(pattern)
}
