package platform

import (
	"encoding/json"
	"os"
	"testing"

	"pooldeck/internal/testkit/shared"
	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"
)

const (
	hardMemory = "evictionHard.memory.available"
	static     = "memoryManagerPolicy=Static "
)

func TestLimits(t *testing.T) {
	machine := kubelettest.Nominal
	machine.MaxPods = 48
	kubelettest.RunRules(t, ACK, machine, []kubelettest.Case{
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
		{"1.33", static + kubelettest.Reserving(1082*kubelet.MiB), ""},
		{"1.33", static + kubelettest.Reserving(1082*kubelet.MiB) + " maxPods=40", "refused:static-memory"},
		{"1.33", static + kubelettest.Reserving(1082*kubelet.MiB) + " kubeReserved.cpu=100m", "unchecked:static-memory"},
		{"1.26", static + kubelettest.Reserving(2*kubelet.GiB), "risky:static-memory"},
		{"1.26", static + kubelettest.Reserving(kubelet.GiB), "refused:static-memory"},
	})
}

func TestEdits(t *testing.T) {
	const pinned = "cpuManagerPolicy=static kubeReserved.cpu="
	for _, c := range []struct {
		machine             kubelet.Machine
		before, after, want string
	}{
		{kubelettest.Nominal, "", "cpuManagerPolicy=static", "risky:state-file"},
		{kubelettest.Nominal, "cpuManagerPolicy=static", "", "risky:state-file"},
		{kubelettest.Nominal, "", "cpuManagerPolicy=none", ""},
		{kubelettest.Nominal, pinned + "500m", pinned + "1500m", "risky:lower-allocatable risky:state-file"},
		{kubelettest.Nominal, pinned + "500m", pinned + "400m", ""},
		{kubelettest.Nominal, "kubeReserved.memory=1Gi", "kubeReserved.memory=2Gi", "risky:lower-allocatable"},
		{kubelettest.Nominal, "kubeReserved.memory=2Gi", "kubeReserved.memory=1Gi systemReserved.memory=1Gi", ""},
		{
			kubelet.Machine{}, "kubeReserved.memory=1Gi", "kubeReserved.memory=2Gi",
			"risky:lower-allocatable unchecked:over-capacity",
		},
		{kubelet.Machine{}, "", "kubeReserved.memory=2Gi", "unchecked:lower-allocatable unchecked:over-capacity"},
		{
			kubelet.Machine{MemoryBytes: 32 * kubelet.GiB, MaxPods: 200}, "maxPods=50", "maxPods=100", "risky:lower-allocatable",
		},
	} {
		kubelettest.AssertEdit(t, kubelettest.Node(ACK, "1.34", c.machine, c.after), c.before, c.want)
	}
}

// Each of these broke another node pool tool.
func TestIncidents(t *testing.T) {
	for _, c := range []struct {
		machine  kubelet.Machine
		edit     string
		severity diagnostic.Severity
		says     string
	}{
		{kubelet.Machine{CPUMillis: 8000}, "kubeReserved.cpu=9400m", diagnostic.Refused, "the kubelet would exit"},
		{
			kubelet.Machine{DiskBytes: 30 << 30}, "kubeReserved.ephemeral-storage=76Gi",
			diagnostic.Refused, "more than the node's 30Gi",
		},
		{kubelettest.Nominal, "evictionHard.nodefs.inodesFree=100Mi", diagnostic.Warning, "105 million inodes"},
		{kubelettest.Nominal, "cpuManagerPolicy=static", diagnostic.Warning, "an old state file can stop the kubelet"},
		{kubelettest.Nominal, static + "kubeReserved.memory=1Gi systemReserved.memory=1Gi" + kubelettest.Reserving(2<<30),
			diagnostic.Refused, "must total 2348Mi, it totals 2048Mi"},
	} {
		kubelettest.AssertSays(t, kubelettest.Node(ACK, "1.34", c.machine, c.edit), c.severity, c.says)
	}
}

func TestDefaults(t *testing.T) {
	kubelettest.AssertDefaults(t, kubelet.Node{Platform: ACK, Version: "1.24.6-aliyun.1"},
		"readOnlyPort=10255 kubeReserved.pid=1000 kubeReserved.memory= maxPods=")
	kubelettest.AssertDefaults(t, kubelettest.Node(ACK, "1.33", kubelettest.Nominal, ""),
		"systemReserved.memory=732Mi readOnlyPort=0")
	kubelettest.AssertDefaults(t, kubelettest.Node(ACK, "1.33", kubelettest.Nominal, "maxPods=48"),
		"kubeReserved.memory=391Mi kubeReserved.cpu=40m")
}

func TestAllocatableMemory(t *testing.T) {
	for name, c := range map[string]struct {
		maxPods   int
		settings  string
		leftMiB   int64
		estimated bool
	}{
		"assumed pods":    {0, "", 6428, true},
		"known pods":      {48, "", 7110, false},
		"partial reserve": {48, "kubeReserved.cpu=1", 7110, true},
	} {
		machine := kubelettest.Seen
		machine.MaxPods = c.maxPods
		got := kubelettest.Node(ACK, "1.33", machine, c.settings).Allocation().Memory
		if !got.Known || got.Allocatable != c.leftMiB<<20 || got.Estimated != c.estimated {
			t.Errorf("%s: got %+v, want %dMi, estimated %t", name, got, c.leftMiB, c.estimated)
		}
	}
}

func TestPublishedTable(t *testing.T) {
	text, err := os.ReadFile(shared.Path(t, "samples/ack/default_reservations.json"))
	if err != nil {
		t.Fatal(err)
	}
	var rows []map[string]int64
	if err := json.Unmarshal(text, &rows); err != nil || len(rows) == 0 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for _, row := range rows {
		// The table starts from nominal memory, as if the OS saw all of it.
		capacity := kubelet.Exactly(row["memory_gib"] << 30)
		for suffix, old := range map[string]bool{"1_28_plus": false, "1_20_to_1_27": true} {
			cpu := totalCPUMillis(row["cpu_cores"]*kubelet.Core, old)
			memory := totalMemoryMiB(capacity, kubelet.Exactly(row["max_pods"]), old).Value
			if cpu != row["reserved_cpu_m_"+suffix] || memory != row["reserved_memory_mib_"+suffix] {
				t.Errorf("%s: got %dm and %dMi for %v", suffix, cpu, memory, row)
			}
		}
	}
}
