package kubelet

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

var platforms = []*Platform{Upstream, ACK, GKE, GKEOnAWS, GKEOnVMware}

func TestACKLimits(t *testing.T) {
	machine := medium
	machine.MaxPods = 48
	runRules(t, ACK, machine, []ruleCase{
		{"1.33", "kubeAPIQPS=50 kubeAPIBurst=100", ""},
		{"1.33", "kubeAPIQPS=51 kubeAPIBurst=100", "refused:provider-limit"},
		{"1.33", "registryBurst=101", "refused:provider-limit"},
		{"1.33", "eventBurst=-1", "refused:provider-limit"},
		{"1.33", "eventBurst=0", "risky:provider-advice"},
		{"1.33", "registryPullQPS=0", "risky:provider-advice"},
		{"1.33", "kubeAPIQPS=20", "risky:burst-below-rate"},
		{"1.33", "containerLogMaxFiles=15", "risky:provider-advice"},
		{"1.33", "containerLogMaxFiles=1", "refused:out-of-range"},
		{"1.33", "containerLogMonitorInterval=61s", "risky:provider-advice"},
		{"1.33", "imageGCLowThresholdPercent=15", "risky:provider-advice"},
		{"1.28", "containerLogMaxWorkers=2", "refused:field-version"},
		{"", "containerLogMaxWorkers=2", "unchecked:field-version"},
		{"1.18", "podPidsLimit=4096", "refused:field-version"},
		{"1.24", "readOnlyPort=10255", ""},
		{"1.26", "readOnlyPort=10255", "risky:read-only-port"},
		{"1.33", "maxPods=49", "risky:pod-addresses"},
		{"1.22", "evictionHard={} tracing={} featureGates={} reservedMemory=[] clusterDNS=[]", ""},
		{"1.33", hardMemory + "=500Mi", "risky:eviction-dropped"},
		{"1.33", "cpuManagerPolicy=static kubeReserved.memory=1Gi", ""},
		{"1.33", static + reserving(1082*mib), ""},
		{"1.33", static + reserving(1082*mib) + " maxPods=40", "refused:static-memory"},
		{"1.33", static + reserving(1082*mib) + " kubeReserved.cpu=100m", "unchecked:static-memory"},
		{"1.26", static + reserving(2*gib), "risky:static-memory"},
		{"1.26", static + reserving(gib), "refused:static-memory"},
	})
}

func TestGKELimits(t *testing.T) {
	const limit, soft = "refused:provider-limit", " evictionMaxPodGracePeriod=30 evictionSoftGracePeriod."
	var cases []ruleCase
	for key, values := range map[string][4]string{
		"podPidsLimit":                                               {"1023", "1024", "4194303", "4194304"},
		"containerLogMaxFiles":                                       {"1", "2", "10", "11"},
		"containerLogMaxWorkers":                                     {"0", "1", "10", "11"},
		"containerLogMonitorInterval":                                {"2s", "3s", "300s", "301s"},
		"containerLogMaxSize":                                        {"9Mi", "10Mi", "204Mi", "205Mi"},
		"maxParallelImagePulls":                                      {"1", "2", "5", "6"},
		"evictionMaxPodGracePeriod":                                  {"-1", "0", "300", "301"},
		"imageMinimumGCAge":                                          {"0s", "1s", "2m", "121s"},
		"evictionMinimumReclaim.pid.available":                       {"100", "1%", "10%", "11%"},
		"kubeReserved.cpu":                                           {"79m", "80m", "1999m", "2"},
		"kubeReserved.memory":                                        {"1199Mi", "1819Mi", "4095Mi", "4Gi"},
		"imageGCLowThresholdPercent=10 " + gcHighKey:                 {"", "11", "85", "86"},
		soft + "memory.available=1m " + softMemory:                   {"10%", "101Mi", "4Gi", "4097Mi"},
		soft + "imagefs.available=1m evictionSoft.imagefs.available": {"14%", "15%", "50%", "1Gi"},
		"evictionMaxPodGracePeriod=30 " + softMemory + "=1Gi " + graceMemory: {"", "1s", "299s", "5m"},
	} {
		for i, want := range []string{limit, "", "", limit} {
			if values[i] != "" {
				cases = append(cases, ruleCase{"1.37", key + "=" + values[i], want})
			}
		}
	}
	runRules(t, GKE, medium, append(cases, []ruleCase{
		{"1.34", "cpuCFSQuotaPeriod=50ms cpuManagerPolicy=static memoryManagerPolicy=Static maxParallelImagePulls=3", ""},
		{"1.34", "memoryManagerPolicy=static", ""},
		{"1.34", "containerLogMaxSize=20M", limit},
		{"1.34", "imageGCLowThresholdPercent=9", limit},
		{"1.34", insecurePortKey + "=true", "risky:read-only-port"},
		{"1.34", restartPeriodKey + "=30s", "refused:field-version"},
		{"1.35", restartPeriodKey + "=301s", "refused:out-of-range"},
		{"1.35", "shutdownGracePeriod=30s", limit},
		{"1.34", "shutdownGracePeriod=0s", ""},
		{"1.36", "kubeReserved.cpu=200m", "refused:field-version"},
		{"", "kubeReserved.cpu=200m", "unchecked:field-version"},
		{"1.37", `allowedUnsafeSysctls=["user.*"]`, "refused:unsafe-sysctl"},
		{"1.34", "kubeAPIQPS=20", "unchecked:unknown-field"},
	}...))
	runRules(t, GKE, Machine{Spot: true, MemoryBytes: 64 * gib, MaxPods: 110}, []ruleCase{
		{"1.35", "shutdownGracePeriod=120s shutdownGracePeriodCriticalPods=119s", ""},
		{"1.35", "shutdownGracePeriod=30s shutdownGracePeriodCriticalPods=30s", limit},
		{"1.35", "shutdownGracePeriod=60s", limit},
		{"1.34", "shutdownGracePeriod=30s", "refused:field-version"},
		{"1.37", "kubeReserved.memory=3Gi", "risky:provider-limit"},
		{"1.35", "containerLogMaxSize=100Mi", "unchecked:provider-limit"},
	})
	runRules(t, GKEOnAWS, Machine{}, []ruleCase{
		{"1.30", "cpuManagerPolicy=static cpuCFSQuotaPeriod=50ms podPidsLimit=1024", ""},
		{"1.30", "podPidsLimit=1023", limit},
	})
}

var machines = []Machine{
	{}, medium, seen,
	{CPUMillis: 2 * core, MemoryBytes: gib, DiskBytes: 10 * gib, SharedCore: true, MaxPods: 8},
	{CPUMillis: core, MemoryBytes: 614 * mib, DiskBytes: 10 * gib, SharedCore: true},
}

func TestDefaultsSpelledOutRaiseNothing(t *testing.T) {
	for _, platform := range platforms {
		for _, version := range []string{"", "1.11.2-gke.9", "1.20", "1.24", "1.28", "1.34", "1.37"} {
			for _, machine := range machines[:4] {
				node := Node{Platform: platform, Version: version, Machine: machine}
				if findings := node.CheckEdit(nil); len(findings) > 0 {
					t.Errorf("%+v: %v", node, findings)
				}
				node.Settings = node.Defaults()
				// GKE has no way to write its default reservation before 1.37.
				maps.DeleteFunc(node.Settings, func(key, _ string) bool {
					return !platform.offersField(key) || (platform == GKE && strings.HasPrefix(key, "kubeReserved."))
				})
				if findings := node.Check(); Verdict(findings) != "ok" {
					t.Errorf("%s %s %+v: %v", platform, version, machine, findings)
				}
			}
		}
	}
}

func TestRecordedGKEPoolsAreHealthy(t *testing.T) {
	paths, _ := filepath.Glob(skipWithout(t, "gke") + "/*.json")
	var pools []gjson.Result
	var collect func(gjson.Result)
	collect = func(value gjson.Result) {
		if value.Get("config.machineType").Exists() {
			pools = append(pools, value)
		} else if value.IsObject() || value.IsArray() {
			value.ForEach(func(_, child gjson.Result) bool { collect(child); return true })
		}
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		collect(gjson.ParseBytes(text))
	}
	if len(pools) == 0 {
		t.Fatal("the samples hold no pool")
	}
	t.Logf("%d pools", len(pools))

	upstreamName := strings.NewReplacer("Cfs", "CFS", "Gc", "GC")
	for _, pool := range pools {
		set := Settings{}
		for key, value := range pool.Get("config.kubeletConfig").Map() {
			set[upstreamName.Replace(key)] = value.String()
		}
		for _, machine := range machines {
			for _, version := range []string{pool.Get("version").String(), "", "1.11.2-gke.9"} {
				if findings := (Node{GKE, version, machine, set}).Check(); len(findings) > 0 {
					t.Errorf("%v on %q: %v", set, version, findings)
				}
			}
		}
	}
}

func TestHostileValues(t *testing.T) {
	keys := slices.Collect(maps.Keys(fields))
	for _, name := range signalMaps {
		keys = append(keys, name+"."+memorySignal, name+"."+nodefsInodesSignal, name+"."+imagefsSignal)
	}
	keys = append(keys, cpu.kubeKey, memory.systemKey, "kubeReserved.pid", gatePrefix+"\x1b[2J", gatePrefix+strings.Repeat("A", 1<<16))
	values := []string{
		"1e999999999", "1e-999999999", "1E+2147483647", "9e60", "8Ei", "NaN%", "Inf%", "1e999%", "%", "", "-9223372036854775808",
		"0-2147483647", "\x1b[2J\n", strings.Repeat("9", 1<<16), `[{"limits":{"memory":"1e999999999"}}]`, `["\u001b"]`,
	}
	start := time.Now()
	for _, platform := range platforms {
		for _, key := range keys {
			for _, value := range values {
				node := Node{platform, "1.37", medium, Settings{key: value}}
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
		if got := Verdict(Node{Machine: seen, Settings: Settings{hardMemory: value}}.Check()); got != "refused" {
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
