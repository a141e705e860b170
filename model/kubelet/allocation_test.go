package kubelet

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

type vector struct {
	Name, Provider, ReservationFrom                                 string
	NominalMemoryMiB, BootDiskGiB, ToleranceBytes, ReservationBytes int64
	MaxPods                                                         int
	Capacity, Allocatable                                           resources
	Config                                                          json.RawMessage
}

type vectorFile struct{ Vectors, Refused, CapacityOnly []vector }

func vectors(t *testing.T) vectorFile {
	t.Helper()
	return readJSON[vectorFile](t, "testdata/allocatable.json")
}

// pool is the vector as its provider's API describes it: nominal, with nothing set.
func (v vector) pool() Node {
	node := Node{Version: "1.34", Platform: map[string]*Platform{"gke": GKE, "ack": ACK}[v.Provider]}
	if strings.Contains(v.Name, "before 1.28") {
		node.Version = "1.26.15-aliyun.1"
	}
	node.Machine = Machine{
		CPUMillis: v.Capacity.machine().CPUMillis, MemoryBytes: v.NominalMemoryMiB * mib, DiskBytes: v.BootDiskGiB * gib,
		MaxPods: v.MaxPods, ImageStreaming: strings.Contains(v.ReservationFrom, "image streaming"),
	}
	return node
}

func distance(a, b int64) int64 { return max(a-b, b-a) }

func TestRealNodesMatch(t *testing.T) {
	for _, v := range vectors(t).Vectors {
		settings, _ := mustParse(t, v.Config)
		got, want := Node{Machine: v.Capacity.machine(), Settings: settings}.Allocation(), v.Allocatable.machine()
		if got.CPU.Allocatable != want.CPUMillis || got.Storage.Allocatable != want.DiskBytes ||
			distance(got.Memory.Allocatable, want.MemoryBytes) > v.ToleranceBytes || got.Memory.Estimated {
			t.Errorf("%s: got %+v, want %+v", v.Name, got, v.Allocatable)
		}
	}
}

func TestReservationBeyondARealDisk(t *testing.T) {
	v := vectors(t).Refused[0]
	settings, _ := mustParse(t, v.Config)
	node := Node{Machine: v.Capacity.machine(), Settings: settings}
	if got := node.Allocation().Storage; got.Kube+got.Eviction != v.ReservationBytes || got.Allocatable != 0 {
		t.Errorf("got %+v, want %d held back and nothing left", got, v.ReservationBytes)
	}
	if got := Verdict(node.Check()); got != "refused" {
		t.Errorf("verdict %s", got)
	}
}

func TestDefaultsReproduceRealReservations(t *testing.T) {
	for _, v := range vectors(t).Vectors {
		nominal := v.pool()
		if nominal.Platform == nil {
			continue
		}
		exact, actual := nominal, v.Capacity.machine()
		exact.Machine.Exact, exact.Machine.MemoryBytes, exact.Machine.DiskBytes = true, actual.MemoryBytes, actual.DiskBytes
		nodes := []Node{exact}
		// ACK's formula starts from what the OS sees, GKE's from the nominal size.
		if nominal.Platform == GKE {
			nodes = append(nodes, nominal)
		}
		want, _ := mustParse(t, v.Config)
		for _, node := range nodes {
			got := node.Defaults()
			for key, value := range want {
				if got[key] != value {
					t.Errorf("%s, exact %t: %s is %s, want %s", v.Name, node.Machine.Exact, key, got[key], value)
				}
			}
		}
	}
}

// The bounds are those that docs/kubelet.md states; -v prints each error.
func TestEstimatesFromNominalSize(t *testing.T) {
	for _, v := range vectors(t).Vectors {
		node := v.pool()
		if node.Platform == nil {
			continue
		}
		got, want := node.Allocation(), v.Allocatable.machine()
		off := got.Memory.Allocatable - want.MemoryBytes
		percent := 100 * float64(off) / float64(want.MemoryBytes)
		t.Logf("%s: memory %+dMi (%+.2f%%)", v.Name, off/mib, percent)
		limit := map[*Platform]float64{GKE: 0.25, ACK: 2}[node.Platform]
		if max(percent, -percent) > limit || !got.Memory.Estimated || got.CPU.Allocatable != want.CPUMillis || got.CPU.Estimated {
			t.Errorf("%s: got %+v, want %+v", v.Name, got, v.Allocatable)
		}
		if v.BootDiskGiB > 0 {
			t.Logf("%s: storage %+dMi", v.Name, (got.Storage.Allocatable-want.DiskBytes)/mib)
			if distance(got.Storage.Allocatable, want.DiskBytes) > 40*mib {
				t.Errorf("%s: storage %d, want %d", v.Name, got.Storage.Allocatable, want.DiskBytes)
			}
		}
	}
}

func TestRealCapacityLiesInTheGreyBand(t *testing.T) {
	file := vectors(t)
	file.CapacityOnly[0].Provider = "ack"
	for _, v := range append(file.Vectors, file.CapacityOnly...) {
		c := v.pool().config()
		if band, actual := c.capacity(memory), v.Capacity.machine().MemoryBytes; actual < band.least || actual > band.most {
			t.Errorf("%s: %d is outside %+v", v.Name, actual, band)
		}
	}
}

func skipWithout(t *testing.T, path string) string {
	t.Helper()
	path = "../../../shared/samples/" + path
	if _, err := os.Stat(path); err != nil {
		t.Skipf("%s is absent; the samples belong to other projects and are not part of this one", path)
	}
	return path
}

func TestACKPublishedTable(t *testing.T) {
	for _, row := range readJSON[[]map[string]int64](t, skipWithout(t, "ack/default_reservations.json")) {
		// The table starts from nominal memory, as if the OS saw all of it.
		c := Node{Platform: ACK, Machine: Machine{
			CPUMillis: row["cpu_cores"] * core, MemoryBytes: row["memory_gib"] * gib, MaxPods: int(row["max_pods"]), Exact: true,
		}}.config()
		for suffix, old := range map[string]bool{"1_28_plus": false, "1_20_to_1_27": true} {
			if ackCPU(&c, old).value != row["reserved_cpu_m_"+suffix] || ackMemoryMiB(&c, old).value != row["reserved_memory_mib_"+suffix] {
				t.Errorf("%s: got %dm and %dMi for %v", suffix, ackCPU(&c, old).value, ackMemoryMiB(&c, old).value, row)
			}
		}
	}
}

func TestDefaults(t *testing.T) {
	const gkeNew = "1.37.1-gke.100"
	big := Machine{CPUMillis: 416 * core, MemoryBytes: 64 * gib, MaxPods: 32}
	created, ubuntu := big, big
	created.CreatedOn, ubuntu.CreatedOn, ubuntu.Ubuntu = gkeNew, gkeNew, true
	for name, c := range map[string]struct {
		node Node
		want Settings
	}{
		"slow rates":       {Node{Version: "v1.26.3"}, Settings{"kubeAPIQPS": "5", "containerLogMaxWorkers": "", "kubeReserved.cpu": ""}},
		"parallel pulls":   {Node{Settings: Settings{"maxParallelImagePulls": "2"}}, Settings{"serializeImagePulls": "false", "kubeAPIQPS": "50"}},
		"ACK open port":    {Node{Platform: ACK, Version: "1.24.6-aliyun.1"}, Settings{"readOnlyPort": "10255", "kubeReserved.pid": "1000", "kubeReserved.memory": "", "maxPods": ""}},
		"ACK assumed pods": {Node{ACK, "1.33", medium, nil}, Settings{"systemReserved.memory": "732Mi", "readOnlyPort": "0"}},
		"ACK set pods":     {Node{ACK, "1.33", medium, Settings{"maxPods": "48"}}, Settings{"kubeReserved.memory": "391Mi", "kubeReserved.cpu": "40m"}},
		"shared core":      {Node{GKE, "1.34", Machine{CPUMillis: 2000, MemoryBytes: 614 * mib, SharedCore: true}, nil}, Settings{"kubeReserved.cpu": "1060m", "kubeReserved.memory": "255Mi"}},
		"maybe upgraded":   {Node{GKE, gkeNew, big, nil}, Settings{"kubeReserved.cpu": "1110m", "kubeReserved.memory": "5572Mi", "maxPods": "32"}},
		"created on 1.37":  {Node{GKE, gkeNew, created, nil}, Settings{"kubeReserved.cpu": "1", "kubeReserved.memory": "980Mi"}},
		"Ubuntu on 1.37":   {Node{GKE, gkeNew, ubuntu, nil}, Settings{"kubeReserved.memory": "1180Mi"}},
		"reported":         {Node{GKE, gkeNew, Machine{ReservedCPUMillis: 70, ReservedMemoryBytes: gib}, nil}, Settings{"kubeReserved.cpu": "70m", "kubeReserved.memory": "1Gi"}},
		"local SSDs":       {Node{GKE, "", Machine{DiskBytes: 100 * gib, LocalSSDs: 2}, nil}, Settings{"kubeReserved.ephemeral-storage": "75Gi"}},
		"VMware":           {Node{GKEOnVMware, "", Machine{CPUMillis: 4000, MemoryBytes: 8000 * mib, Exact: true}, nil}, Settings{"kubeReserved.cpu": "120m", "kubeReserved.memory": "730Mi"}},
		"AWS":              {Node{GKEOnAWS, "", medium, nil}, Settings{"kubeReserved.cpu": "", "evictionHard.memory.available": ""}},
	} {
		got := c.node.Defaults()
		for key, want := range c.want {
			if got[key] != want {
				t.Errorf("%s: %s is %q, want %q", name, key, got[key], want)
			}
		}
	}
}

func TestAllocation(t *testing.T) {
	huge, ackSeen := seen, seen
	huge.HugePagesBytes, ackSeen.MaxPods = gib, 48
	memoryOf := func(a Allocation) Share { return a.Memory }
	storageOf := func(a Allocation) Share { return a.Storage }
	cpuOf := func(a Allocation) Share { return a.CPU }
	podsOf := func(a Allocation) Share { return a.Pods }
	for name, c := range map[string]struct {
		node             Node
		share            func(Allocation) Share
		left             int64
		known, estimated bool
	}{
		"float32 share":       {Node{Machine: seen}, storageOf, 90*gib - 160, true, false},
		"partial hard map":    {Node{Machine: seen, Settings: Settings{hardMemory: "1Gi"}}, storageOf, 100 * gib, true, false},
		"merged hard map":     {Node{Machine: seen, Settings: Settings{hardMemory: "1Gi", mergeEvictionKey: "true"}}, storageOf, 90*gib - 160, true, false},
		"signal off":          {Node{Machine: seen, Settings: Settings{hardMemory: "100%"}}, memoryOf, 8 * gib, true, false},
		"soft takes nothing":  {Node{Machine: seen, Settings: Settings{softMemory: "1Gi"}}, memoryOf, 8092 * mib, true, false},
		"huge pages":          {Node{Machine: huge}, memoryOf, 7068 * mib, true, false},
		"malformed":           {Node{Machine: seen, Settings: Settings{memory.kubeKey: "1GB"}}, memoryOf, 0, false, false},
		"CPU list":            {Node{Machine: seen, Settings: Settings{cpu.kubeKey: "100m", "reservedSystemCPUs": "0-1,1"}}, cpuOf, 2000, true, false},
		"pods a core":         {Node{Machine: seen, Settings: Settings{"podsPerCore": "10"}}, podsOf, 40, true, false},
		"zero pods":           {Node{Settings: Settings{"maxPods": "0"}}, podsOf, 110, true, false},
		"ACK assumed pods":    {Node{ACK, "1.33", seen, nil}, memoryOf, 6428 * mib, true, true},
		"ACK known pods":      {Node{ACK, "1.33", ackSeen, nil}, memoryOf, 7110 * mib, true, false},
		"ACK partial reserve": {Node{ACK, "1.33", ackSeen, Settings{cpu.kubeKey: "1"}}, memoryOf, 7110 * mib, true, true},
		"no formula":          {Node{GKEOnAWS, "1.33", seen, nil}, cpuOf, 0, false, false},
		"no capacity":         {Node{Platform: GKE}, memoryOf, 0, false, false},
	} {
		if got := c.share(c.node.Allocation()); got.Allocatable != c.left || got.Known != c.known || got.Estimated != c.estimated {
			t.Errorf("%s: got %+v, want %d, known %t, estimated %t", name, got, c.left, c.known, c.estimated)
		}
	}
}
