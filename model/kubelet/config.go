package kubelet

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
)

// config is the effective configuration. It looks defaults up on demand,
// because building them for every pool would cost more than the rules do.
type config struct {
	platform *Platform
	release  Release
	machine  Machine
	set      Settings
}

func (n Node) config() config {
	platform := n.Platform
	if platform == nil {
		platform = Upstream
	}
	return config{platform, ParseRelease(n.Version), n.Machine, n.Settings}
}

// slowRates are the kubelet's defaults before fastRatesSince.
var slowRates = Settings{"eventRecordQPS": "5", "eventBurst": "10", "kubeAPIQPS": "5", "kubeAPIBurst": "10"}

const fastRatesSince Release = 27

func (c *config) kubeletDefault(key string) string {
	if slow, ok := slowRates[key]; ok && c.release.Before(fastRatesSince) {
		return slow
	}
	if key == "serializeImagePulls" {
		if parallel, ok := c.integer("maxParallelImagePulls"); ok && parallel > 1 {
			return "false"
		}
	}
	return fields[key].fallback
}

func (c *config) defaultOf(key string) string {
	p := c.platform
	if old, ok := p.OldDefaults[key]; ok && c.release.Before(p.OldDefaultsUntil) {
		return old
	}
	if value, ok := p.Defaults[key]; ok {
		return value
	}
	if key == "maxPods" && c.machine.MaxPods > 0 {
		return strconv.Itoa(c.machine.MaxPods)
	}
	if key == "maxPods" && p.NetworkSetsMaxPods {
		return ""
	}
	return c.kubeletDefault(key)
}

// lookup gives a set value, unless this kubelet is too old to read it.
func (c *config) lookup(key string) (string, bool) {
	value, ok := c.set[key]
	if !ok || (c.release.Before(fields[key].since) && !c.platform.MeetsPrerequisites) {
		return "", false
	}
	return value, true
}

func (c *config) has(key string) bool {
	_, ok := c.lookup(key)
	return ok
}

// text gives the value that applies to a field that is not a map.
func (c *config) text(key string) string {
	value, ok := c.lookup(key)
	if !ok || value == "" {
		return c.defaultOf(key)
	}
	if fields[key].zeroIsUnset && isZero(value) {
		return c.kubeletDefault(key)
	}
	return value
}

func isZero(numberOrDuration string) bool {
	duration, err := time.ParseDuration(numberOrDuration)
	return err == nil && duration == 0
}

func (c *config) integer(key string) (int64, bool) {
	value, err := strconv.ParseInt(c.text(key), 10, 64)
	return value, err == nil
}

func (c *config) duration(key string) (time.Duration, bool) {
	value, err := time.ParseDuration(c.text(key))
	return value, err == nil
}

// setInteger gives a number as it was set, with no default behind it.
func (c *config) setInteger(key string) (int64, bool) {
	text, ok := c.lookup(key)
	if !ok {
		return 0, false
	}
	value, err := strconv.ParseInt(text, 10, 64)
	return value, err == nil
}

// setDuration gives a duration as it was set, with no default behind it.
func (c *config) setDuration(key string) (time.Duration, bool) {
	text, ok := c.lookup(key)
	if !ok {
		return 0, false
	}
	value, err := time.ParseDuration(text)
	return value, err == nil
}

// setText gives a value as it was set, or "".
func (c *config) setText(key string) string {
	text, _ := c.lookup(key)
	return text
}

// recordsOf decodes a list that is set. One that cannot be read is empty here, and checkFields refuses it.
func recordsOf[T any](c *checker, key string) []T {
	text := c.setText(key)
	if text == "" {
		return nil
	}
	var records []T
	if json.Unmarshal([]byte(text), &records) != nil {
		return nil
	}
	return records
}

// entries lists the keys that are set inside a map, in order.
func (c *config) entries(name string) []string {
	var found []string
	for key := range c.set {
		if rest, ok := strings.CutPrefix(key, name); ok && strings.HasPrefix(rest, ".") {
			found = append(found, rest[1:])
		}
	}
	slices.Sort(found)
	return found
}

// replacesHardEviction reports whether a set map stands in for all the defaults.
func (c *config) replacesHardEviction() bool {
	present := len(c.entries("evictionHard")) > 0 || (c.has("evictionHard") && !c.platform.MayMergeMaps)
	return present && c.text(mergeEvictionKey) != "true"
}

// hardText gives the hard threshold that applies to a signal, or "". Where a
// partial map may or may not keep the default, it assumes that it does.
func (c *config) hardText(signal string) string {
	if value, ok := c.set["evictionHard."+signal]; ok {
		return value
	}
	if !c.platform.MayMergeMaps && c.replacesHardEviction() {
		return ""
	}
	return c.platform.EvictionHard[signal]
}

// maxPods falls back on the kubelet's 110 where the network's figure is unknown.
func (c *config) maxPods() Amount {
	if pods, ok := c.integer("maxPods"); ok && pods > 0 {
		return Exactly(min(pods, 1<<31))
	}
	return Between(1, 110, 1<<31)
}

// Defaults gives what applies to keys that are unset, on this platform,
// version and machine. What cannot be known is left out.
func (n Node) Defaults() Settings {
	c := n.config()
	return c.defaults()
}

func (c *config) defaults() Settings {
	defaults := make(Settings, len(fields))
	add := func(key string) {
		if value := c.defaultOf(key); value != "" && !c.release.Before(fields[key].since) {
			defaults[key] = value
		}
	}
	for key := range fields {
		add(key)
	}
	for key := range c.platform.Defaults {
		add(key)
	}
	for signal, value := range c.platform.EvictionHard {
		defaults["evictionHard."+signal] = value
	}
	for _, r := range resources {
		kube, system := c.reservations(r)
		if kube.Known && kube.Value > 0 {
			defaults[r.kubeKey] = r.format(kube.Value)
		}
		if system.Known && system.Value > 0 {
			defaults[r.systemKey] = r.format(system.Value)
		}
	}
	return defaults
}
