package kubelet_test

import (
	"slices"
	"testing"

	. "pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"

	"pooldeck/model/diagnostic"
)

const (
	hardMemory  = "evictionHard.memory.available"
	softMemory  = "evictionSoft.memory.available"
	graceMemory = "evictionSoftGracePeriod.memory.available"
)

const (
	otherHard = " evictionHard.nodefs.available=10% evictionHard.nodefs.inodesFree=5% evictionHard.imagefs.available=15%"
	static    = "memoryManagerPolicy=Static "
)

func TestKubeletRules(t *testing.T) {
	kubelettest.RunRules(t, Upstream, kubelettest.Seen, []kubelettest.Case{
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
		{"", static + kubelettest.Reserving(100*MiB), ""},
		{"", static + `reservedMemory=[{"numaNode":1,"limits":{"memory":104857600}}]`, "unchecked:numa-nodes"},
		{"", static + `reservedMemory=[{"limits":{"memory":"100Mi","cpu":"1"}}]`, "refused:reserved-memory"},
	})
}

func TestNominalCapacity(t *testing.T) {
	kubelettest.RunRules(t, Upstream, kubelettest.Nominal, []kubelettest.Case{
		{"", "kubeReserved.memory=8093Mi", "refused:over-capacity"},
		{"", "kubeReserved.memory=8092Mi", "risky:over-capacity"},
		{"", "kubeReserved.memory=7Gi", "risky:little-allocatable"},
		{"", "kubeReserved.memory=2Gi", ""},
		{"", static + hardMemory + "=5%" + otherHard + kubelettest.Reserving(400*MiB), "risky:static-memory"},
	})
	kubelettest.RunRules(t, Upstream, Machine{}, []kubelettest.Case{
		{"", "kubeReserved.memory=800Gi", "unchecked:over-capacity"},
		{"", "kubeReserved.cpu=100", "risky:unit-slip unchecked:over-capacity"},
		{"", "podPidsLimit=4096", ""},
	})
}

func TestFeatureGates(t *testing.T) {
	kubelettest.RunRules(t, Upstream, Machine{}, []kubelettest.Case{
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
	findings := Node{Settings: kubelettest.Settings("featureGates.CPUCFSQuotaPeriod=true")}.Check()
	if got := findings[0].Fix["featureGates.CustomCPUCFSQuotaPeriod"]; got != "true" {
		t.Errorf("no near miss offered: %v", findings)
	}
}

func TestMendingOneFaultKeepsTheOthersText(t *testing.T) {
	before := Node{Settings: kubelettest.Settings(hardMemory + `=5% allowedUnsafeSysctls=["vm.a","vm.b"]`)}.Check()
	after := Node{Settings: kubelettest.Settings(hardMemory + `=5% evictionHard.nodefs.available=10% allowedUnsafeSysctls=["vm.b","net.*"]`)}.Check()
	for _, f := range after {
		if !slices.ContainsFunc(before, func(old diagnostic.Finding) bool { return old.Message == f.Message }) {
			t.Errorf("new text: %s", f.Message)
		}
	}
	if len(after) != len(before)-2 {
		t.Errorf("%d findings became %d", len(before), len(after))
	}
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		machine             Machine
		before, after, want string
	}{
		{kubelettest.Seen, static + kubelettest.Reserving(100*MiB), static + `reservedMemory=[{"limits":{"memory":"102400Ki"}}]`, ""},
		{Machine{}, "", "maxPods=50", "risky:lower-allocatable"},
		{Machine{}, "", "evictionHard.nodefs.available=12% mergeDefaultEvictionSettings=true", "risky:lower-allocatable"},
	} {
		kubelettest.AssertEdit(t, kubelettest.Node(Upstream, "1.34", c.machine, c.after), c.before, c.want)
	}
}
