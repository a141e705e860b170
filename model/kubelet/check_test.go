package kubelet

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pooldeck/model/diagnostic"
)

const (
	hardMemory  = "evictionHard.memory.available"
	softMemory  = "evictionSoft.memory.available"
	graceMemory = "evictionSoftGracePeriod.memory.available"
)

var (
	medium = Machine{CPUMillis: 4 * core, MemoryBytes: 8 * gib, DiskBytes: 100 * gib}
	seen   = Machine{CPUMillis: 4 * core, MemoryBytes: 8 * gib, DiskBytes: 100 * gib, Exact: true}
)

// settings reads "key=value key=value".
func settings(pairs string) Settings {
	all := Settings{}
	for _, pair := range strings.Fields(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		all[key] = value
	}
	return all
}

// summary gives "severity:rule" for each finding, without repeats.
func summary(findings []diagnostic.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, SeverityWord(f.Severity)+":"+f.Rule)
	}
	return strings.Join(slices.Compact(parts), " ")
}

func assertFixesMend(t *testing.T, node Node) {
	t.Helper()
	for _, finding := range node.Check() {
		if finding.Fix == nil {
			continue
		}
		mended := node
		mended.Settings = maps.Clone(node.Settings)
		for key, value := range finding.Fix {
			if mended.Settings[key] = value; value == "" {
				delete(mended.Settings, key)
			}
		}
		for _, left := range mended.Check() {
			if left.Severity != diagnostic.Unchecked && left.Rule == finding.Rule && left.Key == finding.Key {
				t.Errorf("fix %v of %q leaves %q", finding.Fix, finding.Message, left.Message)
			}
		}
	}
}

type ruleCase struct{ version, settings, want string }

func runRules(t *testing.T, platform *Platform, machine Machine, cases []ruleCase) {
	t.Helper()
	for _, c := range cases {
		node := Node{platform, c.version, machine, settings(c.settings)}
		findings := node.Check()
		if got := summary(findings); got != c.want {
			t.Errorf("%s on %q: got %q, want %q\n%v", c.settings, c.version, got, c.want, findings)
		}
		assertFixesMend(t, node)
	}
}

const (
	otherHard = " evictionHard.nodefs.available=10% evictionHard.nodefs.inodesFree=5% evictionHard.imagefs.available=15%"
	static    = "memoryManagerPolicy=Static "
)

func reserving(bytes int64) string { return " reservedMemory=" + onFirstNUMANode(bytes) }

func TestKubeletRules(t *testing.T) {
	runRules(t, Upstream, seen, []ruleCase{
		{"", "kubeAPIQPS=0", "risky:zero-rate"},
		{"", "registryPullQPS=0", ""},
		{"1.26", "kubeAPIQPS=20", "risky:burst-below-rate"},
		{"1.27", "kubeAPIQPS=20", ""},
		{"", "maxPods=many", "refused:invalid-value"},
		{"", "maxPods=5", "risky:few-pods"},
		{"", "maxPods=250", "unchecked:pod-addresses"},
		{"", "podPidsLimit=100", "risky:low-pid-limit"},
		{"", "fromTheFuture=1", "unchecked:unknown-field"},
		{"1.34", "containerLogMonitorInterval=2999ms", "refused:out-of-range"},
		{"1.29", "containerLogMaxWorkers=0", "risky:field-version"},
		{"", "containerLogMaxSize=1.5Gi", "refused:invalid-value"},
		{"", "containerLogMaxSize=10m", "refused:invalid-value"},
		{"", "containerLogMaxSize=-1", "risky:log-rotation-off"},
		{"", "cpuCFSQuota=false", "risky:cpu-limits-off"},
		{"", "cpuCFSQuotaPeriod=50ms", "unchecked:gate-required"},
		{"1.36", "cpuCFSQuotaPeriod=0s", "refused:out-of-range"},
		{"1.34", "cpuCFSQuotaPeriod=50ms featureGates.AllAlpha=true", "unchecked:gate-required"},
		{"", "imageGCHighThresholdPercent=100", "risky:image-gc-off"},
		{"", "imageGCHighThresholdPercent=90", "risky:image-gc-late"},
		{"", "imageGCHighThresholdPercent=101", "refused:out-of-range"},
		{"1.34", "imageMaximumGCAge=2m", "refused:image-gc-order"},
		{"", "maxParallelImagePulls=2", ""},
		{"", "maxParallelImagePulls=2 serializeImagePulls=true", "refused:serial-pulls"},
		{"", "readOnlyPort=10248", "refused:port-taken"},
		{"", "readOnlyPort=10250 port=10260", "risky:read-only-port"},
		{"", "tracing.endpoint=http://collector:4317", "refused:invalid-value"},
		{"", "tracing.endpoint=unix:///run/otel.sock", ""},
		{"1.26", "tracing.samplingRatePerMillion=1", "refused:gate-required"},
		{"", `clusterDNS=["dns.example","10.0.0.1"]`, "risky:cluster-dns"},
		{"1.36", `allowedUnsafeSysctls=["user.max_user_namespaces"]`, "refused:unsafe-sysctl"},
		{"1.37", `allowedUnsafeSysctls=["user.max_user_namespaces"]`, ""},
		{"", "shutdownGracePeriod=10s shutdownGracePeriodCriticalPods=11s", "refused:shutdown-order"},
		{"", "evictionHard={}", "risky:eviction-dropped"},
		{"1.32", hardMemory + "=1Gi mergeDefaultEvictionSettings=true", "risky:eviction-dropped risky:field-version"},
		{"", hardMemory + "=0%" + otherHard, "risky:eviction-off"},
		{"", hardMemory + "=60%" + otherHard, "risky:eviction-too-eager"},
		{"", hardMemory + "=100.1%" + otherHard, "refused:invalid-value"},
		{"", softMemory + "=0%", ""},
		{"", softMemory + "=1Gi", "refused:soft-grace unchecked:soft-pod-shutdown"},
		{"", softMemory + "=1% " + graceMemory + "=1m evictionMaxPodGracePeriod=30", "risky:soft-below-hard"},
		{"", softMemory + "=300Gi " + graceMemory + "=1m evictionMaxPodGracePeriod=30", "risky:eviction-too-eager"},
		{"", softMemory + "=1Gi " + graceMemory + "=1m evictionMaxPodGracePeriod=0", "risky:soft-pod-shutdown"},
		{"", graceMemory + "=1m", "risky:no-effect"},
		{"", "evictionSoftGracePeriod.nodefs.inodesfree=1m", "refused:eviction-signal"},
		{"", "evictionMinimumReclaim.memory.available=0%", "refused:invalid-value"},
		{"", "kubeReserved.cpu=100", "refused:over-capacity risky:unit-slip"},
		{"", "kubeReserved.cpu=2 systemReserved.cpu=2001m", "refused:over-capacity"},
		{"", "kubeReserved.cpu=3500m", "risky:little-allocatable"},
		{"", "kubeReserved.ephemeral-storage=90Gi", "refused:over-capacity"},
		{"", "systemReserved.pid=1Gi", "risky:unit-slip"},
		{"", "cpuManagerPolicy=static kubeReserved.cpu=3001m", "risky:static-cpu"},
		{"", "cpuManagerPolicy=static reservedSystemCPUs=0", ""},
		{"", "reservedSystemCPUs=4", "refused:out-of-range"},
		{"", "topologyManagerPolicy=restricted", "risky:topology-rejects"},
		{"", static, "refused:static-memory"},
		{"", static + reserving(100*mib), ""},
		{"", static + `reservedMemory=[{"numaNode":1,"limits":{"memory":104857600}}]`, "unchecked:numa-nodes"},
		{"", static + `reservedMemory=[{"limits":{"memory":"100Mi","cpu":"1"}}]`, "refused:reserved-memory"},
	})
}

func TestNominalCapacity(t *testing.T) {
	runRules(t, Upstream, medium, []ruleCase{
		{"", "kubeReserved.memory=8093Mi", "refused:over-capacity"},
		{"", "kubeReserved.memory=8092Mi", "risky:over-capacity"},
		{"", "kubeReserved.memory=7Gi", "risky:little-allocatable"},
		{"", "kubeReserved.memory=2Gi", ""},
		{"", static + hardMemory + "=5%" + otherHard + reserving(400*mib), "risky:static-memory"},
	})
	runRules(t, Upstream, Machine{}, []ruleCase{
		{"", "kubeReserved.memory=800Gi", "unchecked:over-capacity"},
		{"", "kubeReserved.cpu=100", "risky:unit-slip unchecked:over-capacity"},
		{"", "podPidsLimit=4096", ""},
	})
}

func TestFeatureGates(t *testing.T) {
	runRules(t, Upstream, Machine{}, []ruleCase{
		{"1.33", "featureGates.CPUManager=true", "refused:feature-gate"},
		{"1.25", "featureGates.CPUManager=false", ""},
		{"1.26", "featureGates.CPUManager=false", "refused:feature-gate"},
		{"", "featureGates.CPUManager=true", "risky:feature-gate"},
		{"1.30", "featureGates.ImageVolume=true", "refused:feature-gate"},
		{"1.33", "featureGates.KubeletPodResourcesListUseActivePods=true", "risky:feature-gate"},
		{"1.38", "featureGates.MemoryQoS=true", "risky:feature-gate"},
		{"1.34", "featureGates.GracefulNodeShutdown=false", ""},
		{"1.35", "featureGates.GracefulNodeShutdown=false", "refused:gate-required"},
	})
	findings := Node{Settings: settings("featureGates.CPUCFSQuotaPeriod=true")}.Check()
	if got := findings[0].Fix["featureGates.CustomCPUCFSQuotaPeriod"]; got != "true" {
		t.Errorf("no near miss offered: %v", findings)
	}
}

func TestGateTableIsConsistent(t *testing.T) {
	table := gates()
	for name, g := range table.byName {
		if g.added.at == 0 || (g.removed.at != 0 && g.removed.at <= max(g.added.at, g.locked.at)) {
			t.Errorf("%s: %+v", name, g)
		}
	}
	for _, need := range table.needs {
		needed, ok := table.byName[need.needs]
		for r := need.since; r <= newestGateRelease; r++ {
			g := table.byName[need.gate]
			if !ok || (g.existsIn(r) && g.onByDefault.reachedBy(r) && !needed.onByDefault.reachedBy(r)) {
				t.Errorf("the defaults of %s break %+v", r, need)
			}
		}
	}
}

func TestEdits(t *testing.T) {
	const pinned = "cpuManagerPolicy=static kubeReserved.cpu="
	for _, c := range []struct {
		platform            *Platform
		machine             Machine
		before, after, want string
	}{
		{ACK, medium, "", "cpuManagerPolicy=static", "risky:state-file"},
		{ACK, medium, "cpuManagerPolicy=static", "", "risky:state-file"},
		{ACK, medium, "", "cpuManagerPolicy=none", ""},
		{GKE, medium, "", "cpuManagerPolicy=static", ""},
		{ACK, medium, pinned + "500m", pinned + "1500m", "risky:lower-allocatable risky:state-file"},
		{ACK, medium, pinned + "500m", pinned + "400m", ""},
		{Upstream, seen, static + reserving(100*mib), static + `reservedMemory=[{"limits":{"memory":"102400Ki"}}]`, ""},
		{ACK, medium, "kubeReserved.memory=1Gi", "kubeReserved.memory=2Gi", "risky:lower-allocatable"},
		{ACK, medium, "kubeReserved.memory=2Gi", "kubeReserved.memory=1Gi systemReserved.memory=1Gi", ""},
		{ACK, Machine{}, "kubeReserved.memory=1Gi", "kubeReserved.memory=2Gi", "risky:lower-allocatable unchecked:over-capacity"},
		{ACK, Machine{}, "", "kubeReserved.memory=2Gi", "unchecked:lower-allocatable unchecked:over-capacity"},
		{ACK, Machine{MemoryBytes: 32 * gib, MaxPods: 200}, "maxPods=50", "maxPods=100", "risky:lower-allocatable"},
		{Upstream, Machine{}, "", "maxPods=50", "risky:lower-allocatable"},
		{Upstream, Machine{}, "", "evictionHard.nodefs.available=12% mergeDefaultEvictionSettings=true", "risky:lower-allocatable"},
	} {
		findings := Node{c.platform, "1.34", c.machine, settings(c.after)}.CheckEdit(settings(c.before))
		if got := summary(findings); got != c.want {
			t.Errorf("%s, %q to %q: got %q, want %q\n%v", c.platform, c.before, c.after, got, c.want, findings)
		}
	}
}

func TestMendingOneFaultKeepsTheOthersText(t *testing.T) {
	before := Node{Settings: settings(hardMemory + `=5% allowedUnsafeSysctls=["vm.a","vm.b"]`)}.Check()
	after := Node{Settings: settings(hardMemory + `=5% evictionHard.nodefs.available=10% allowedUnsafeSysctls=["vm.b","net.*"]`)}.Check()
	for _, f := range after {
		if !slices.ContainsFunc(before, func(old diagnostic.Finding) bool { return old.Message == f.Message }) {
			t.Errorf("new text: %s", f.Message)
		}
	}
	if len(after) != len(before)-2 {
		t.Errorf("%d findings became %d", len(before), len(after))
	}
}

// Each of these broke another node pool tool.
func TestIncidents(t *testing.T) {
	for _, c := range []struct {
		platform     *Platform
		machine      Machine
		edit         string
		severity     diagnostic.Severity
		messageHolds string
	}{
		{GKE, medium, "cpuCFSQuotaPeriod=100us", diagnostic.Refused, "1ms to 1s"},
		{ACK, Machine{CPUMillis: 8 * core}, "kubeReserved.cpu=9400m", diagnostic.Refused, "the kubelet would exit"},
		{ACK, Machine{DiskBytes: 30 * gib}, "kubeReserved.ephemeral-storage=76Gi", diagnostic.Refused, "more than the node's 30Gi"},
		{GKE, medium, `allowedUnsafeSysctls=["fs.aio-max-nr"]`, diagnostic.Refused, "not namespaced"},
		{ACK, medium, "evictionHard.nodefs.inodesFree=100Mi", diagnostic.Warning, "105 million inodes"},
		{ACK, medium, "cpuManagerPolicy=static", diagnostic.Warning, "an old state file can stop the kubelet"},
		{ACK, medium, static + "kubeReserved.memory=1Gi systemReserved.memory=1Gi" + reserving(2*gib), diagnostic.Refused, "must total 2348Mi, it totals 2048Mi"},
	} {
		findings := Node{c.platform, "1.34", c.machine, settings(c.edit)}.CheckEdit(nil)
		if !slices.ContainsFunc(findings, func(f diagnostic.Finding) bool {
			return f.Severity == c.severity && strings.Contains(f.Message, c.messageHolds)
		}) {
			t.Errorf("%s: want %s with %q, got %v", c.edit, c.severity, c.messageHolds, findings)
		}
	}
}

func BenchmarkCheckAndAllocation(b *testing.B) {
	for name, node := range map[string]Node{
		"nothing set": {ACK, "1.33.3-aliyun.1", medium, nil},
		"GKE as made": {GKE, "1.35.5-gke.1241004", medium, settings("maxParallelImagePulls=2 " + insecurePortKey + "=false")},
		"ACK tuned":   {ACK, "1.33.3-aliyun.1", medium, settings("kubeReserved.cpu=200m kubeReserved.memory=1Gi podPidsLimit=4096 " + hardMemory + "=500Mi" + otherHard)},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				node.Check()
				node.Allocation()
			}
		})
	}
}
