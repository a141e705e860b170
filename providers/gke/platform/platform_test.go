package platform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/testkit/shared"
	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"
)

const (
	softMemory  = "evictionSoft.memory.available"
	graceMemory = "evictionSoftGracePeriod.memory.available"
)

var machines = []kubelet.Machine{
	{}, kubelettest.Nominal, kubelettest.Seen,
	{CPUMillis: 2000, MemoryBytes: gib, DiskBytes: 10 * gib, SharedCore: true, MaxPods: 8},
	{CPUMillis: 1000, MemoryBytes: 614 * mib, DiskBytes: 10 * gib, SharedCore: true},
}

func TestLimits(t *testing.T) {
	const limit, soft = "refused:provider-limit", " evictionMaxPodGracePeriod=30 evictionSoftGracePeriod."
	var cases []kubelettest.Case
	for key, values := range map[string][4]string{
		"podPidsLimit":                         {"1023", "1024", "4194303", "4194304"},
		"containerLogMaxFiles":                 {"1", "2", "10", "11"},
		"containerLogMaxWorkers":               {"0", "1", "10", "11"},
		"containerLogMonitorInterval":          {"2s", "3s", "300s", "301s"},
		"containerLogMaxSize":                  {"9Mi", "10Mi", "204Mi", "205Mi"},
		"maxParallelImagePulls":                {"1", "2", "5", "6"},
		"evictionMaxPodGracePeriod":            {"-1", "0", "300", "301"},
		"imageMinimumGCAge":                    {"0s", "1s", "2m", "121s"},
		"evictionMinimumReclaim.pid.available": {"100", "1%", "10%", "11%"},
		"kubeReserved.cpu":                     {"79m", "80m", "1999m", "2"},
		"kubeReserved.memory":                  {"1199Mi", "1819Mi", "4095Mi", "4Gi"},
		"imageGCLowThresholdPercent=10 imageGCHighThresholdPercent":          {"", "11", "85", "86"},
		soft + "memory.available=1m " + softMemory:                           {"10%", "101Mi", "4Gi", "4097Mi"},
		soft + "imagefs.available=1m evictionSoft.imagefs.available":         {"14%", "15%", "50%", "1Gi"},
		"evictionMaxPodGracePeriod=30 " + softMemory + "=1Gi " + graceMemory: {"", "1s", "299s", "5m"},
	} {
		for i, want := range []string{limit, "", "", limit} {
			if values[i] != "" {
				cases = append(cases, kubelettest.Case{"1.37", key + "=" + values[i], want})
			}
		}
	}
	kubelettest.RunRules(t, GKE, kubelettest.Nominal, append(cases, []kubelettest.Case{
		{"1.34", "cpuCFSQuotaPeriod=50ms cpuManagerPolicy=static memoryManagerPolicy=Static maxParallelImagePulls=3", ""},
		{"1.34", "memoryManagerPolicy=static", ""},
		{"1.34", "containerLogMaxSize=20M", limit},
		{"1.34", "imageGCLowThresholdPercent=9", limit},
		{"1.34", "insecureKubeletReadonlyPortEnabled=true", "risky:read-only-port"},
		{"1.34", "crashLoopBackOff.maxContainerRestartPeriod=30s", "refused:field-version"},
		{"1.35", "crashLoopBackOff.maxContainerRestartPeriod=301s", "refused:out-of-range"},
		{"1.35", "shutdownGracePeriod=30s", limit},
		{"1.34", "shutdownGracePeriod=0s", ""},
		{"1.36", "kubeReserved.cpu=200m", "refused:field-version"},
		{"", "kubeReserved.cpu=200m", "unchecked:field-version"},
		{"1.37", `allowedUnsafeSysctls=["user.*"]`, "refused:unsafe-sysctl"},
		{"1.34", "kubeAPIQPS=20", "unchecked:unknown-field"},
	}...))
	spot := kubelet.Machine{Spot: true, MemoryBytes: 64 * gib, MaxPods: 110}
	kubelettest.RunRules(t, GKE, spot, []kubelettest.Case{
		{"1.35", "shutdownGracePeriod=120s shutdownGracePeriodCriticalPods=119s", ""},
		{"1.35", "shutdownGracePeriod=30s shutdownGracePeriodCriticalPods=30s", limit},
		{"1.35", "shutdownGracePeriod=60s", limit},
		{"1.34", "shutdownGracePeriod=30s", "refused:field-version"},
		{"1.37", "kubeReserved.memory=3Gi", "risky:provider-limit"},
		{"1.35", "containerLogMaxSize=100Mi", "unchecked:provider-limit"},
	})
}

func TestRecordedPoolsAreHealthy(t *testing.T) {
	paths, _ := filepath.Glob(shared.Path(t, "samples/gke") + "/*.json")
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
		set := kubelet.Settings{}
		for key, value := range pool.Get("config.kubeletConfig").Map() {
			set[upstreamName.Replace(key)] = value.String()
		}
		for _, machine := range machines {
			for _, version := range []string{pool.Get("version").String(), "", "1.11.2-gke.9"} {
				node := kubelet.Node{Platform: GKE, Version: version, Machine: machine, Settings: set}
				if findings := node.Check(); len(findings) > 0 {
					t.Errorf("%v on %q: %v", set, version, findings)
				}
			}
		}
	}
}

func TestAnEditReplacesNodesSoNoStateFileIsLeft(t *testing.T) {
	kubelettest.AssertEdit(t, kubelettest.Node(GKE, "1.34", kubelettest.Nominal, "cpuManagerPolicy=static"), "", "")
}

// Each of these broke another node pool tool.
func TestIncidents(t *testing.T) {
	for edit, says := range map[string]string{
		"cpuCFSQuotaPeriod=100us":                "1ms to 1s",
		`allowedUnsafeSysctls=["fs.aio-max-nr"]`: "not namespaced",
	} {
		kubelettest.AssertSays(t, kubelettest.Node(GKE, "1.34", kubelettest.Nominal, edit), diagnostic.Refused, says)
	}
}

func TestDefaults(t *testing.T) {
	const lean = "1.37.1-gke.100"
	big := kubelet.Machine{CPUMillis: 416000, MemoryBytes: 64 * gib, MaxPods: 32}
	created := big
	created.CreatedOn = lean
	ubuntu := created
	ubuntu.Ubuntu = true
	for name, c := range map[string]struct {
		version string
		machine kubelet.Machine
		want    string
	}{
		"shared core": {
			"1.34", kubelet.Machine{CPUMillis: 2000, MemoryBytes: 614 * mib, SharedCore: true},
			"kubeReserved.cpu=1060m kubeReserved.memory=255Mi",
		},
		"maybe upgraded":  {lean, big, "kubeReserved.cpu=1110m kubeReserved.memory=5572Mi maxPods=32"},
		"created on 1.37": {lean, created, "kubeReserved.cpu=1 kubeReserved.memory=980Mi"},
		"Ubuntu on 1.37":  {lean, ubuntu, "kubeReserved.memory=1180Mi"},
		"reported": {
			lean, kubelet.Machine{ReservedCPUMillis: 70, ReservedMemoryBytes: gib},
			"kubeReserved.cpu=70m kubeReserved.memory=1Gi",
		},
		"local SSDs": {"", kubelet.Machine{DiskBytes: 100 * gib, LocalSSDs: 2}, "kubeReserved.ephemeral-storage=75Gi"},
	} {
		t.Run(name, func(t *testing.T) {
			kubelettest.AssertDefaults(t, kubelettest.Node(GKE, c.version, c.machine, ""), c.want)
		})
	}
}

func TestNothingIsAllocatableOnAnUnknownMachine(t *testing.T) {
	got := kubelet.Node{Platform: GKE}.Allocation().Memory
	if got.Known || got.Estimated || got.Allocatable != 0 {
		t.Errorf("got %+v", got)
	}
}
