// Package kubelettest helps to test the kubelet rules and the clouds' platforms.
package kubelettest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
)

// Nominal is a machine as a catalogue describes it, and Seen one of which the OS sees as much.
var (
	Nominal = kubelet.Machine{CPUMillis: 4000, MemoryBytes: 8 << 30, DiskBytes: 100 << 30}
	Seen    = kubelet.Machine{CPUMillis: 4000, MemoryBytes: 8 << 30, DiskBytes: 100 << 30, Exact: true}
)

// Settings reads "key=value key=value".
func Settings(pairs string) kubelet.Settings {
	all := kubelet.Settings{}
	for pair := range strings.FieldsSeq(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		all[key] = value
	}
	return all
}

// Node has the settings that the pairs give.
func Node(platform *kubelet.Platform, version string, machine kubelet.Machine, pairs string) kubelet.Node {
	return kubelet.Node{Platform: platform, Version: version, Machine: machine, Settings: Settings(pairs)}
}

// Reserving is the pair, with a space before it, that puts reservedMemory on the first NUMA node.
func Reserving(bytes int64) string {
	return fmt.Sprintf(` reservedMemory=[{"numaNode":0,"limits":{"memory":"%s"}}]`, kubelet.Memory.Format(bytes))
}

// Summary gives "severity:rule" for each finding, without repeats.
func Summary(findings []diagnostic.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, kubelet.SeverityWord(f.Severity)+":"+f.Rule)
	}
	return strings.Join(slices.Compact(parts), " ")
}

// Case is settings on a version, and the Summary of their findings.
type Case = struct{ Version, Settings, Want string }

// RunRules checks each case, and that the fixes which it is offered work.
func RunRules(t *testing.T, platform *kubelet.Platform, machine kubelet.Machine, cases []Case) {
	t.Helper()
	for _, c := range cases {
		node := Node(platform, c.Version, machine, c.Settings)
		findings := node.Check()
		if got := Summary(findings); got != c.Want {
			t.Errorf("%s on %q: got %q, want %q\n%v", c.Settings, c.Version, got, c.Want, findings)
		}
		AssertFixesMend(t, node)
	}
}

// AssertFixesMend applies the fix of each finding, and fails if that finding stays.
func AssertFixesMend(t *testing.T, node kubelet.Node) {
	t.Helper()
	for _, finding := range node.Check() {
		if finding.Fix == nil {
			continue
		}
		mended := node
		mended.Settings = maps.Clone(node.Settings)
		for key, value := range finding.Fix {
			if value == kubelet.Unset {
				delete(mended.Settings, key)
			} else {
				mended.Settings[key] = value
			}
		}
		for _, left := range mended.Check() {
			if left.Severity != diagnostic.Unchecked && left.Rule == finding.Rule && left.Key == finding.Key {
				t.Errorf("fix %v of %q leaves %q", finding.Fix, finding.Message, left.Message)
			}
		}
	}
}

// AssertDefaults checks some of a node's defaults. "key=" means that it has none.
func AssertDefaults(t *testing.T, node kubelet.Node, pairs string) {
	t.Helper()
	got := node.Defaults()
	for key, want := range Settings(pairs) {
		if got[key] != want {
			t.Errorf("%s is %q, want %q", key, got[key], want)
		}
	}
}

// AssertEdit checks the Summary of what a change from the earlier settings raises.
func AssertEdit(t *testing.T, node kubelet.Node, before, want string) {
	t.Helper()
	findings := node.CheckEdit(Settings(before))
	if got := Summary(findings); got != want {
		t.Errorf("%q to %v: got %q, want %q\n%v", before, node.Settings, got, want, findings)
	}
}

// AssertSays checks that making a node's settings raises a finding with some words.
func AssertSays(t *testing.T, node kubelet.Node, severity diagnostic.Severity, words string) {
	t.Helper()
	findings := node.CheckEdit(nil)
	says := func(f diagnostic.Finding) bool { return f.Severity == severity && strings.Contains(f.Message, words) }
	if !slices.ContainsFunc(findings, says) {
		t.Errorf("%v: want %s with %q, got %v", node.Settings, severity, words, findings)
	}
}
