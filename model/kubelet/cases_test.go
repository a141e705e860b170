package kubelet_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	. "pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"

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

type quantities struct {
	CPU, Memory string
	Storage     string `json:"ephemeral-storage"`
}

func (r quantities) machine() Machine {
	m := Machine{Exact: true}
	m.CPUMillis, _ = CPU.Parse(r.CPU)
	m.MemoryBytes, _ = ParseCount(r.Memory)
	m.DiskBytes, _ = ParseCount(r.Storage)
	return m
}

type verdictCase struct {
	Name, Verdict, Field, Why, KubeletVersion string
	Config, Previous                          json.RawMessage
	Node                                      struct {
		quantities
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
		kubelettest.AssertFixesMend(t, node)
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
		for _, platform := range platforms {
			node, _ := c.node(t)
			node.Platform = platform
			if !platform.OffersField("topologyManagerScope") {
				continue
			}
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
