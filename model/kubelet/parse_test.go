package kubelet_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"unicode"

	. "pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"

	"pooldeck/model/diagnostic"
)

func TestParse(t *testing.T) {
	const header = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	for text, want := range map[string]string{
		header:                      "",
		"\uFEFF\t{\"maxPods\": 50}": "maxPods=50",
		`{"kubeletconfig":{"tracing":{"endpoint":"dns:\/\/a"}}}`:           "tracing.endpoint=dns://a",
		"cpuCFSQuota: no\nfeatureGates: {MemoryQoS: on, NodeSwap: ~}":      "cpuCFSQuota=false featureGates.MemoryQoS=true featureGates.NodeSwap=false",
		"maxPods: 0x10\neventBurst: 1_0\nkubeAPIQPS: 20.0\nport: 010":      "maxPods=16 eventBurst=10 kubeAPIQPS=20 port=8",
		"maxPods:\nevictionHard: null\nevictionSoft: {}":                   "evictionSoft={}",
		"kubeReserved:\n  cpu:":                                            "kubeReserved.cpu=",
		"podPidsLimit: 4294967296\ncpuManagerPolicy: 'off'":                "podPidsLimit=4294967296 cpuManagerPolicy=off",
		"clusterDNS:\n- 10.0.0.1\n- fd00::a":                               `clusterDNS=["10.0.0.1","fd00::a"]`,
		"reservedMemory:\n- limits: {memory: 1024}":                        `reservedMemory=[{"numaNode":0,"limits":{"memory":"1024"}}]`,
		"kubeReserved: &r {cpu: 1m}\nsystemReserved: {<<: *r, pid: '1'}":   "kubeReserved.cpu=1m systemReserved.cpu=1m systemReserved.pid=1",
		"---\nkind: InitConfiguration\n---\n" + header + "maxPods: 9\n---": "maxPods=9",
	} {
		got, findings, err := Parse([]byte(text))
		if err != nil || len(findings) > 0 || !maps.Equal(got, kubelettest.Settings(want)) {
			t.Errorf("%q: got %v, %v, %v; want %s", text, got, findings, err, want)
		}
	}
}

func TestParseFindings(t *testing.T) {
	for _, c := range []struct {
		text     string
		severity diagnostic.Severity
		holds    string
	}{
		{`maxPods: "110"`, diagnostic.Refused, "remove the quotes"},
		{"\nmaxPods: 2147483648", diagnostic.Refused, "line 2"},
		{"maxPods: 1.5", diagnostic.Refused, "whole number"},
		{"maxPods: .nan", diagnostic.Refused, "whole number"},
		{`{"maxPods": 110.0}`, diagnostic.Refused, "whole number"},
		{"kubeReserved: {cpu: 1}", diagnostic.Refused, "put it in quotes"},
		{"cpuManagerPolicy: off", diagnostic.Refused, "a boolean"},
		{`cpuCFSQuota: "yes"`, diagnostic.Refused, "true or false"},
		{"containerLogMonitorInterval: 10", diagnostic.Refused, "a unit"},
		{"clusterDNS: 10.0.0.1", diagnostic.Refused, "a list"},
		{"clusterDNS: [1]", diagnostic.Refused, "a list of strings"},
		{"evictionHard: memory.available<1Gi", diagnostic.Refused, "a map"},
		{`reservedMemory: [{numaNode: "0"}]`, diagnostic.Refused, "numaNode"},
		{"reservedMemory: [{limits: {memory: 1GB}}]", diagnostic.Refused, "1GB"},
		{"apiVersion: v1\nkind: KubeletConfiguration", diagnostic.Refused, "v1beta1"},
		{"cgroupDriver: systemd", diagnostic.Unchecked, "outside these rules"},
		{"maxPods:\nkubeApiQps: 5", diagnostic.Unchecked, "case-sensitive; use kubeAPIQPS"},
		{"port:\nmaxPod: 5", diagnostic.Unchecked, "did you mean maxPods?"},
		{"port:\ntracing.endpoint: a", diagnostic.Unchecked, "nest"},
	} {
		got, findings, err := Parse([]byte(c.text))
		if err != nil || len(got) > 0 || len(findings) != 1 || findings[0].Severity != c.severity || !strings.Contains(findings[0].Message, c.holds) {
			t.Errorf("%q: got %v, %v, %v; want %s with %q", c.text, got, findings, err, c.severity, c.holds)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("kubeletConfig: {topologyManager: {policy: a}, evictionSoft: {memoryAvailable: 1Gi}, logging: {vmodule: [{}]}}")
	f.Add("kind: ConfigMap\ndata: {kubelet: 'registerWithTaints: [{key: a}]'}")
	f.Add("maxPods: 5\nevictionHard: &e {memory.available: 5%}\nevictionSoft: {<<: *e}\nfeatureGates: {A: on}")
	f.Add(`{"memoryManagerPolicy":"Static","reservedMemory":[{"numaNode":0,"limits":{"memory":"1Gi"}}],"kubeReserved":{"cpu":"1"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, findings, _ := Parse([]byte(text), platforms...)
		for _, platform := range platforms {
			findings = append(findings, Node{platform, "1.35", kubelettest.Nominal, parsed}.CheckEdit(nil)...)
		}
		for _, finding := range findings {
			if strings.ContainsFunc(finding.Message, unicode.IsControl) {
				t.Errorf("unprintable: %q", finding.Message)
			}
		}
	})
}

func TestParseErrors(t *testing.T) {
	bomb := "a0: &a0 [x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for text, holds := range map[string]string{
		"":                                    "empty",
		"# nothing\n---\n":                    "empty",
		"- maxPods: 1":                        "line 1: this is a list",
		"hello":                               "this is a string",
		"apiVersion: v1\nkind: Pod":           "line 2: the kind is Pod",
		`{"name": "left-pad"}`:                "no field here is the kubelet's",
		"kind: Pod\n---\nkind: Job":           "none of the 2 documents",
		"maxPods: 1\n---\nmaxPods: 2":         "line 3: a second KubeletConfiguration",
		"maxPods: 1\nmaxPods: 2":              "line 2: maxPods is already set on line 1",
		"{\"maxPods\": 1,\n\n\"maxPods\": 2}": "line 3: maxPods is already set on line 1",
		"maxPods: 1\nport: 2\n\tx: [":         "line",
		"maxPods: {{ .Values.pods }}":         "render it first",
		"a: &a [*a]":                          "contains itself",
		bomb:                                  "expands to over",
		strings.Repeat("[", 99) + strings.Repeat("]", 99): "nested over",
		strings.Repeat("#", 2<<20):                        "over 1Mi",
	} {
		if _, _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), holds) {
			t.Errorf("%.60q: got %v, want %q", text, err, holds)
		}
	}
}
