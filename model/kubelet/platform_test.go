package kubelet_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pooldeck/internal/app"
	. "pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"
)

// platforms are held to what must be true of any: the kubelet's own, one with nothing but a name, and each cloud's.
var platforms = everyPlatform()

func everyPlatform() []*Platform {
	all := []*Platform{Upstream, {Name: "a bare platform"}}
	for _, schema := range app.BuiltIn.Schemas() {
		if schema.Kubelet != nil {
			all = append(all, schema.Kubelet)
		}
	}
	return all
}

var machines = []Machine{
	{}, kubelettest.Nominal, kubelettest.Seen,
	{CPUMillis: 2 * Core, MemoryBytes: GiB, DiskBytes: 10 * GiB, SharedCore: true, MaxPods: 8},
}

func TestDefaultsSpelledOutRaiseNothing(t *testing.T) {
	for _, platform := range platforms {
		for _, version := range []string{"", "1.11.2-gke.9", "1.20", "1.24", "1.28", "1.34", "1.37"} {
			for _, machine := range machines {
				node := Node{Platform: platform, Version: version, Machine: machine}
				if findings := node.CheckEdit(nil); len(findings) > 0 {
					t.Errorf("%+v: %v", node, findings)
				}
				node.Settings = node.Defaults()
				// GKE has no way to write its default reservation before 1.37.
				maps.DeleteFunc(node.Settings, func(key, _ string) bool {
					return !platform.OffersField(key) || (platform.Name == "GKE" && strings.HasPrefix(key, "kubeReserved."))
				})
				if findings := node.Check(); Verdict(findings) != "ok" {
					t.Errorf("%s %s %+v: %v", platform, version, machine, findings)
				}
			}
		}
	}
}

func TestHostileValues(t *testing.T) {
	keys := append(EveryKey(), "insecureKubeletReadonlyPortEnabled")
	keys = append(keys, "kubeReserved.cpu", "systemReserved.memory", "kubeReserved.pid", "featureGates.\x1b[2J", "featureGates."+strings.Repeat("A", 1<<16))
	values := []string{
		"1e999999999", "1e-999999999", "1E+2147483647", "9e60", "8Ei", "NaN%", "Inf%", "1e999%", "%", "", "-9223372036854775808",
		"0-2147483647", "\x1b[2J\n", strings.Repeat("9", 1<<16), `[{"limits":{"memory":"1e999999999"}}]`, `["\u001b"]`,
	}
	start := time.Now()
	for _, platform := range platforms {
		for _, key := range keys {
			for _, value := range values {
				node := Node{platform, "1.37", kubelettest.Nominal, Settings{key: value}}
				for _, f := range node.CheckEdit(nil) {
					if len(f.Message) > 400 || strings.ContainsFunc(f.Message, unicode.IsControl) || strings.Contains(f.Message, "%!") {
						t.Fatalf("unprintable: %.500q", f.Message)
					}
				}
				if got := node.Allocation(); got.Memory.Allocatable > got.Memory.Capacity || got.CPU.Allocatable > got.CPU.Capacity {
					t.Fatalf("%s=%s overflowed: %+v", key, value, got)
				}
			}
		}
	}
	if elapsed := time.Since(start); elapsed > 30*time.Second {
		t.Errorf("took %s", elapsed)
	}
	for _, value := range values[:9] {
		if got := Verdict(Node{Machine: kubelettest.Seen, Settings: Settings{hardMemory: value}}.Check()); got != "refused" {
			t.Errorf("%s is %s", value, got)
		}
	}
}

func TestManualListsEveryRule(t *testing.T) {
	scan := func(path, open, shut string) (names []string) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range strings.Split(string(text), open)[1:] {
			name, _, _ := strings.Cut(part, shut)
			names = append(names, name)
		}
		return names
	}
	if declared := scan("rules.go", `= "`, `"`); !slices.Equal(declared, Rules()) {
		t.Errorf("Rules gives %v, but these are declared: %v", Rules(), declared)
	}
	listed := scan("../../docs/kubelet.md", "\n| `", "`")
	for _, rule := range Rules() {
		if !slices.Contains(listed, rule) {
			t.Errorf("docs/kubelet.md lacks %s", rule)
		}
	}
}

func TestAMadeUpPlatformIsRecognisedAndApplied(t *testing.T) {
	acme := &Platform{
		Name: "Acme", Wrappers: []string{"$.agent"}, Offers: []string{"maxPods", "openPort"}, ReadOnlyPortSwitch: "openPort",
		Spelling: &Spelling{Renamed: map[string]string{"pods": "maxPods"}},
		Limits:   func(limits Limits) { limits.RequireInteger("maxPods", 10, 30) },
	}
	text := []byte("agent: {pods: 31, openPort: true, kubeAPIQPS: 20}")
	if _, err := ParseAll(text); err == nil {
		t.Error("the wrapper was recognised without its platform")
	}
	found, err := ParseAll(text, nil, acme)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, finding := range found[0].Check(Node{}) {
		got = append(got, finding.Message)
	}
	want := []string{
		"kubeAPIQPS cannot be set on Acme; remove it",
		"maxPods of 31 is rejected by Acme: it must be 10 to 30; use 30",
		"openPort serves pod specs and metrics without authentication; use false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkCheckAndAllocation(b *testing.B) {
	const tuned = "kubeReserved.cpu=200m kubeReserved.memory=1Gi podPidsLimit=4096 " + hardMemory + "=500Mi" + otherHard
	for _, platform := range platforms {
		for name, pairs := range map[string]string{"nothing set": "", "tuned": tuned} {
			node := kubelettest.Node(platform, "1.33.3", kubelettest.Nominal, pairs)
			b.Run(platform.Name+", "+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					node.Check()
					node.Allocation()
				}
			})
		}
	}
}
