package kubelet_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pooldeck/internal/app"
	. "pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"
)

type vector struct {
	Name, Provider, ReservationFrom                                 string
	NominalMemoryMiB, BootDiskGiB, ToleranceBytes, ReservationBytes int64
	MaxPods                                                         int
	Capacity, Allocatable                                           quantities
	Config                                                          json.RawMessage
}

type vectorFile struct{ Vectors, Refused, CapacityOnly []vector }

func vectors(t *testing.T) vectorFile {
	t.Helper()
	return readJSON[vectorFile](t, "testdata/allocatable.json")
}

// pool is the vector as its provider's API describes it: nominal, with nothing set.
func (v vector) pool() Node {
	node := Node{Version: "1.34"}
	if cloud, err := app.BuiltIn.Find(v.Provider); err == nil {
		node.Platform = cloud.Schema.Kubelet
	}
	if strings.Contains(v.Name, "before 1.28") {
		node.Version = "1.26.15-aliyun.1"
	}
	node.Machine = Machine{
		CPUMillis: v.Capacity.machine().CPUMillis, MemoryBytes: v.NominalMemoryMiB * MiB, DiskBytes: v.BootDiskGiB * GiB,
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
		if v.Provider == "gke" {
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
	limits := map[string]float64{"gke": 0.25, "ack": 2}
	for _, v := range vectors(t).Vectors {
		node := v.pool()
		if node.Platform == nil {
			continue
		}
		got, want := node.Allocation(), v.Allocatable.machine()
		off := got.Memory.Allocatable - want.MemoryBytes
		percent := 100 * float64(off) / float64(want.MemoryBytes)
		t.Logf("%s: memory %+dMi (%+.2f%%)", v.Name, off/MiB, percent)
		limit := limits[v.Provider]
		if max(percent, -percent) > limit || !got.Memory.Estimated || got.CPU.Allocatable != want.CPUMillis || got.CPU.Estimated {
			t.Errorf("%s: got %+v, want %+v", v.Name, got, v.Allocatable)
		}
		if v.BootDiskGiB > 0 {
			t.Logf("%s: storage %+dMi", v.Name, (got.Storage.Allocatable-want.DiskBytes)/MiB)
			if distance(got.Storage.Allocatable, want.DiskBytes) > 40*MiB {
				t.Errorf("%s: storage %d, want %d", v.Name, got.Storage.Allocatable, want.DiskBytes)
			}
		}
	}
}

func TestRealCapacityLiesInTheGreyBand(t *testing.T) {
	file := vectors(t)
	file.CapacityOnly[0].Provider = "ack"
	for _, v := range append(file.Vectors, file.CapacityOnly...) {
		if band, actual := v.pool().Capacity(Memory), v.Capacity.machine().MemoryBytes; actual < band.Least || actual > band.Most {
			t.Errorf("%s: %d is outside %+v", v.Name, actual, band)
		}
	}
}

func TestDefaults(t *testing.T) {
	kubelettest.AssertDefaults(t, Node{Version: "v1.26.3"}, "kubeAPIQPS=5 containerLogMaxWorkers= kubeReserved.cpu=")
	kubelettest.AssertDefaults(t, Node{Settings: Settings{"maxParallelImagePulls": "2"}}, "serializeImagePulls=false kubeAPIQPS=50")
}

func TestAllocation(t *testing.T) {
	huge := kubelettest.Seen
	huge.HugePagesBytes = GiB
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
		"float32 share":      {Node{Machine: kubelettest.Seen}, storageOf, 90*GiB - 160, true, false},
		"partial hard map":   {Node{Machine: kubelettest.Seen, Settings: Settings{hardMemory: "1Gi"}}, storageOf, 100 * GiB, true, false},
		"merged hard map":    {Node{Machine: kubelettest.Seen, Settings: Settings{hardMemory: "1Gi", "mergeDefaultEvictionSettings": "true"}}, storageOf, 90*GiB - 160, true, false},
		"signal off":         {Node{Machine: kubelettest.Seen, Settings: Settings{hardMemory: "100%"}}, memoryOf, 8 * GiB, true, false},
		"soft takes nothing": {Node{Machine: kubelettest.Seen, Settings: Settings{softMemory: "1Gi"}}, memoryOf, 8092 * MiB, true, false},
		"huge pages":         {Node{Machine: huge}, memoryOf, 7068 * MiB, true, false},
		"malformed":          {Node{Machine: kubelettest.Seen, Settings: Settings{"kubeReserved.memory": "1GB"}}, memoryOf, 0, false, false},
		"CPU list":           {Node{Machine: kubelettest.Seen, Settings: Settings{"kubeReserved.cpu": "100m", "reservedSystemCPUs": "0-1,1"}}, cpuOf, 2000, true, false},
		"pods a core":        {Node{Machine: kubelettest.Seen, Settings: Settings{"podsPerCore": "10"}}, podsOf, 40, true, false},
		"zero pods":          {Node{Settings: Settings{"maxPods": "0"}}, podsOf, 110, true, false},
	} {
		if got := c.share(c.node.Allocation()); got.Allocatable != c.left || got.Known != c.known || got.Estimated != c.estimated {
			t.Errorf("%s: got %+v, want %d, known %t, estimated %t", name, got, c.left, c.known, c.estimated)
		}
	}
}
