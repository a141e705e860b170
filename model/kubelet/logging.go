package kubelet

import (
	"path"
	"strings"
	"unicode"
)

const (
	logFormatKey = "logging.format"

	// loggingGatesSince put the JSON format and its options behind gates.
	loggingGatesSince Release = 25
	// flushDurationSince let the flush period have a unit.
	flushDurationSince Release = 28
)

func (c *checker) checkLogging() {
	c.checkChoice(logFormatKey, "text", "json")
	c.checkLogModules()
	c.checkLogQuery()
	c.checkPodLogsDir()
	c.checkLogFlush()
	if c.release.Before(loggingGatesSince) {
		return
	}
	if c.setText(logFormatKey) == "json" {
		c.requireGate(logFormatKey, "LoggingBetaOptions")
	}
	for _, key := range []string{"logging.options.json.infoBufferSize", "logging.options.text.infoBufferSize"} {
		if !c.has(key) {
			continue
		}
		size, _ := ParseCount(strings.TrimSpace(c.set[key]))
		if size != 0 {
			c.requireGate(key, "LoggingAlphaOptions")
		}
	}
	// Validation demands the same gate of these, but the kubelet's flags have reset them to false by then.
	for _, key := range []string{"logging.options.json.splitStream", "logging.options.text.splitStream"} {
		if c.setText(key) == "true" && c.set[gatePrefix+"LoggingAlphaOptions"] != "true" {
			c.warn(ruleGateRequired, key, Unset,
				"does not work while its gate is off; set %sLoggingAlphaOptions to true", gatePrefix)
		}
	}
}

func (c *checker) checkLogFlush() {
	const key = "logging.flushFrequency"
	text := c.setText(key)
	switch {
	case strings.HasPrefix(text, "-"):
		c.refuse(ruleOutOfRange, key, Unset, "of %s stops the kubelet; use a period above zero", plain(text))
	case text != "" && !int64Kind.accepts(text) && c.release.Before(flushDurationSince):
		c.refuse(ruleInvalidValue, key, Unset,
			"of %s stops the kubelet before Kubernetes %s; use a number of nanoseconds", plain(text), flushDurationSince)
	}
}

func (c *checker) checkLogModules() {
	const key = "logging.vmodule"
	modules := recordsOf[struct{ FilePattern string }](c, key)
	if len(modules) > 0 && c.setText(logFormatKey) == "json" {
		c.refuse(ruleFieldConflict, key, Unset, "stops the kubelet unless %s is text; use that or unset this", logFormatKey)
	}
	for _, module := range modules {
		if module.FilePattern == "" || strings.ContainsAny(module.FilePattern, "=,") {
			c.refuse(ruleInvalidValue, key, Unset,
				"has the filePattern %s, which stops the kubelet; give one pattern, without = or a comma",
				quote(module.FilePattern))
		}
	}
}

func (c *checker) checkLogQuery() {
	const key = "enableSystemLogQuery"
	if c.setText(key) != "true" {
		return
	}
	c.requireGate(key, "NodeLogQuery")
	if c.setText("enableSystemLogHandler") == "false" {
		c.refuse(ruleFieldRequired, key, "false",
			"stops the kubelet while enableSystemLogHandler is false; set that to true")
	}
}

func (c *checker) checkPodLogsDir() {
	const key = "podLogsDir"
	dir := c.setText(key)
	switch {
	case dir == "":
	case strings.ContainsFunc(dir, func(r rune) bool { return r > unicode.MaxASCII }):
		c.refuse(ruleInvalidValue, key, Unset, "of %s stops the kubelet; use only ASCII characters", plain(dir))
	case !path.IsAbs(dir):
		c.refuse(ruleInvalidValue, key, Unset,
			"of %s stops the kubelet in a drop-in file, and otherwise puts logs beside the file; start it with /", plain(dir))
	case path.Clean(dir) != dir:
		c.refuse(ruleInvalidValue, key, path.Clean(dir),
			"of %s stops the kubelet; use %s", plain(dir), plain(path.Clean(dir)))
	}
}
