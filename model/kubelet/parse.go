package kubelet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model/diagnostic"
)

const (
	configKind       = "KubeletConfiguration"
	configAPIVersion = "kubelet.config.k8s.io/v1beta1"
)

// Configuration is one kubelet configuration that a file holds.
type Configuration struct {
	// Source says where in the file it is. It is empty when it is the whole file.
	Source string

	wrapper wrapper
	decoded flattener
}

// ParseAll finds every kubelet configuration in YAML or JSON, bare or inside
// its usual wrappers, and reads each as the kubelet would. It gives at least
// one, or an error; a configuration with no known field is an error too.
// The platforms, of which any may be nil, add their own wrappers and spellings.
func ParseAll(text []byte, platforms ...*Platform) ([]Configuration, error) {
	platforms = slices.DeleteFunc(slices.Clone(platforms), func(platform *Platform) bool { return platform == nil })
	found, err := findConfigurations(string(text), platforms)
	if err != nil {
		return nil, err
	}
	configurations := make([]Configuration, len(found))
	for i, candidate := range found {
		configurations[i], err = decode(candidate, fieldSetOf(platforms...))
		if err != nil {
			return nil, err
		}
	}
	if len(found) == 1 && found[0].place.path == "" {
		configurations[0].Source = ""
	}
	return configurations, nil
}

// Parse is ParseAll for text that holds one configuration. Values of the wrong
// type and fields outside the rules become findings and are left out of the settings.
func Parse(text []byte, platforms ...*Platform) (Settings, []diagnostic.Finding, error) {
	all, err := ParseAll(text, platforms...)
	if err != nil {
		return nil, nil, err
	}
	if len(all) > 1 {
		return nil, nil, fmt.Errorf("%s: a second KubeletConfiguration follows the one at %s; put each in its own file",
			all[1].Source, all[0].Source)
	}
	return all[0].decoded.settings, Sort(all[0].decoded.findings()), nil
}

func decode(found candidate, fields fieldSet) (Configuration, error) {
	f := flattener{fields: fields, settings: Settings{}}
	members := found.body.children
	if found.wrapper.hasOwnSchema() {
		var err error
		members, err = f.respell(found.wrapper.platform, members)
		if err != nil {
			return Configuration{}, err
		}
	}
	for _, member := range members {
		f.topLevel(member)
	}
	source := found.place.describe(found.body.line)
	if f.recognised == 0 {
		err := f.whyNothingIsKnown()
		if err != nil {
			return Configuration{}, fmt.Errorf("%s: %w", source, err)
		}
	}
	return Configuration{Source: source, wrapper: found.wrapper, decoded: f}, nil
}

// whyNothingIsKnown is nil for a configuration with no fields at all, which stands for the defaults.
func (f *flattener) whyNothingIsKnown() error {
	const cause = "no field here is the kubelet's, so nothing can be judged"
	for _, fault := range f.faults {
		if fault.Rule == ruleUnknownField {
			return fmt.Errorf("%s: %s", cause, fault.Message)
		}
	}
	if len(f.strangers) > 0 {
		return fmt.Errorf("%s; check that this is the right file, and the name and indentation of %s",
			cause, plain(f.strangers[0].Key))
	}
	return nil
}

func (f *flattener) findings() []diagnostic.Finding {
	typeOnly := summarize(f.typeOnly, "outside these rules, and only the type was checked")
	return slices.Concat(f.faults, f.strangers, typeOnly)
}

// On puts the configuration on a node. The wrapper supplies the platform unless the node names one.
func (c Configuration) On(node Node) Node {
	node.Settings = c.decoded.settings
	// A running node reports what its provider set too, so neither the provider's
	// defaults nor its limits on requests apply. Nor does the reply give its version.
	if c.wrapper.platform == runningNode {
		node.Platform = runningNode
		return node
	}
	node.Platform = cmp.Or(node.Platform, c.wrapper.platform, Upstream)
	node.Version = cmp.Or(node.Version, ReferenceVersion)
	return node
}

// Check judges the configuration on a node, worst finding first.
func (c Configuration) Check(node Node) []diagnostic.Finding {
	node = c.On(node)
	if node.Platform == runningNode {
		return Sort(c.checkRunning(node))
	}
	findings := c.decoded.findings()
	var notOffered []string
	for _, finding := range c.applyRules(node) {
		if finding.Rule == ruleUnknownField {
			notOffered = append(notOffered, finding.Key)
		} else {
			findings = append(findings, finding)
		}
	}
	// A provider's own schema has no room for the kubelet's other fields.
	if c.wrapper.hasOwnSchema() && node.Platform == c.wrapper.platform {
		for _, key := range slices.Concat(notOffered, c.decoded.typeOnly) {
			findings = append(findings, newFinding(diagnostic.Refused, ruleProviderLimit, key, Unset,
				"cannot be set on %s; remove it", node.Platform))
		}
	} else if len(notOffered) > 0 {
		reason := "not offered by " + node.Platform.Name + ", so only the kubelet's own rules were applied"
		findings = append(findings, summarize(notOffered, reason)...)
	}
	return Sort(findings)
}

// applyRules is Node.Check for settings that come from a file.
func (c Configuration) applyRules(node Node) []diagnostic.Finding {
	rules := node.checker()
	rules.fields = c.decoded.fields
	rules.spotUnknown = true
	rules.checkAll()
	return rules.sorted()
}

// checkRunning counts all that is unchecked in one finding, since a /configz reply lists every field.
func (c Configuration) checkRunning(node Node) []diagnostic.Finding {
	findings := slices.Clone(c.decoded.faults)
	unchecked := slices.Clone(c.decoded.typeOnly)
	for _, finding := range slices.Concat(c.decoded.strangers, c.applyRules(node)) {
		if finding.Severity == diagnostic.Unchecked {
			unchecked = append(unchecked, finding.Key)
		} else {
			findings = append(findings, finding)
		}
	}
	const reason = "outside these rules, or cannot be judged without the node's capacity or version"
	return append(findings, summarize(unchecked, reason)...)
}

// summarize gives one unchecked finding for all the keys, or none for no keys.
func summarize(keys []string, reason string) []diagnostic.Finding {
	const mostNamed = 5
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	switch len(keys) {
	case 0:
		return nil
	case 1:
		return []diagnostic.Finding{newFinding(diagnostic.Unchecked, ruleUnknownField, keys[0], noFix, "is %s", reason)}
	}
	var named []string
	for _, key := range keys[:min(len(keys), mostNamed)] {
		named = append(named, plain(key))
	}
	message := fmt.Sprintf("%d fields are %s: %s", len(keys), reason, strings.Join(named, ", "))
	if len(keys) > mostNamed {
		message += fmt.Sprintf(" and %d more", len(keys)-mostNamed)
	}
	return []diagnostic.Finding{{Severity: diagnostic.Unchecked, Rule: ruleUnknownField, Message: message, Covers: keys}}
}
