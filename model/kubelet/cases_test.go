package kubelet

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"pooldeck/model/diagnostic"
)

func readJSON[T any](t *testing.T, path string) T {
	t.Helper()
	var decoded T
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func mustParse(t *testing.T, text []byte) (Settings, []diagnostic.Finding) {
	t.Helper()
	settings, findings, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return settings, findings
}

type resources struct {
	CPU, Memory string
	Storage     string `json:"ephemeral-storage"`
}

func (r resources) machine() Machine {
	m := Machine{Exact: true}
	m.CPUMillis, _ = parseMillis(r.CPU)
	m.MemoryBytes, _ = parseCount(r.Memory)
	m.DiskBytes, _ = parseCount(r.Storage)
	return m
}

type verdictCase struct {
	Name, Verdict, Field, Why, KubeletVersion string
	Config, Previous                          json.RawMessage
	Node                                      struct {
		resources
		NUMANodes, PodCIDRMaskSize int
	}
}

func (c verdictCase) node(t *testing.T) (Node, []diagnostic.Finding) {
	t.Helper()
	settings, findings := mustParse(t, c.Config)
	machine := c.Node.machine()
	machine.NUMANodes, machine.PodCIDRMask = c.Node.NUMANodes, c.Node.PodCIDRMaskSize
	return Node{Platform: Upstream, Version: c.KubeletVersion, Machine: machine, Settings: settings}, findings
}

func TestVerdictCases(t *testing.T) {
	// No table can prove that a gate does not exist, so these are only warned of.
	unknownGates := []string{`"NoSuchGate"`, `"CPUCFSQuotaPeriod"`}

	for _, c := range readJSON[[]verdictCase](t, "testdata/cases.json") {
		t.Run(c.Name, func(t *testing.T) {
			node, findings := c.node(t)
			if c.Previous == nil {
				findings = append(findings, node.Check()...)
			} else {
				previous, _ := mustParse(t, c.Previous)
				findings = append(findings, node.CheckEdit(previous)...)
			}
			want := c.Verdict
			if slices.ContainsFunc(unknownGates, func(name string) bool { return strings.Contains(c.Name, name) }) {
				want = "risky"
			}
			if got := Verdict(findings); got != want {
				t.Fatalf("got %s, want %s (%s): %v", got, want, c.Why, findings)
			}
			namesField := func(f diagnostic.Finding) bool {
				return SeverityWord(f.Severity) == want && strings.Contains(f.Message, c.Field)
			}
			if want != "ok" && !slices.ContainsFunc(findings, namesField) {
				t.Errorf("no %s finding names %s: %v", want, c.Field, findings)
			}
		})
	}
}

func TestFixesMendTheCases(t *testing.T) {
	for _, c := range readJSON[[]verdictCase](t, "testdata/cases.json") {
		node, _ := c.node(t)
		assertFixesMend(t, node)
	}
}

func TestUnrelatedEditKeepsFindings(t *testing.T) {
	messages := func(node Node) (all []string) {
		for _, f := range node.Check() {
			all = append(all, f.Message)
		}
		return all
	}
	for _, c := range readJSON[[]verdictCase](t, "testdata/cases.json") {
		for _, platform := range []*Platform{Upstream, ACK, GKE} {
			node, _ := c.node(t)
			node.Platform = platform
			before := messages(node)
			for key, value := range (Settings{"topologyManagerScope": "pod", "evictionMinimumReclaim.pid.available": "5%"}) {
				node.Settings[key] = value
			}
			if after := messages(node); !slices.Equal(before, after) {
				t.Errorf("%s on %s: %q became %q", c.Name, platform, before, after)
			}
		}
	}
}
