package gke

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

type machine struct {
	name           string
	cpus, memoryMB int
	shared, arm    bool
	gpu            string
}

var machines = sync.OnceValue(func() []machine {
	all := []machine{
		{name: "e2-micro", cpus: 2, memoryMB: 1024, shared: true},
		{name: "e2-small", cpus: 2, memoryMB: 2048, shared: true},
		{name: "e2-medium", cpus: 2, memoryMB: 4096, shared: true},
		{name: "a2-highgpu-1g", cpus: 12, memoryMB: 87040, gpu: "nvidia-tesla-a100"},
		{name: "ct5lp-hightpu-4t", cpus: 112, memoryMB: 196608},
	}
	usual, large := []int{2, 4, 8, 16, 32}, []int{2, 4, 8, 16, 32, 48, 64, 80}
	for _, series := range []struct {
		prefix   string
		mbPerCPU int
		sizes    []int
	}{
		{"e2-standard", 4096, usual}, {"e2-highmem", 8192, usual[:4]}, {"e2-highcpu", 1024, usual},
		{"n1-standard", 3840, append([]int{1}, usual...)}, {"n1-highmem", 6656, usual},
		{"n2-standard", 4096, large}, {"n2-highmem", 8192, large}, {"n2-highcpu", 1024, large},
		{"n2d-standard", 4096, large}, {"n2d-highmem", 8192, large}, {"n2d-highcpu", 1024, large},
		{"n4-standard", 4096, large}, {"c2-standard", 4096, []int{4, 8, 16, 30, 60}}, {"c3-standard", 4096, []int{4, 8, 22, 44}},
		{"c4-standard", 3840, usual}, {"c4a-standard", 4096, usual},
		{"t2d-standard", 4096, usual}, {"t2a-standard", 4096, usual}, {"g2-standard", 4096, []int{4, 8, 12, 16, 32}},
	} {
		for _, cpus := range series.sizes {
			all = append(all, machine{
				name: series.prefix + "-" + strconv.Itoa(cpus), cpus: cpus, memoryMB: cpus * series.mbPerCPU,
				arm: series.prefix == "t2a-standard" || series.prefix == "c4a-standard",
				gpu: doc.If(series.prefix == "g2-standard", "nvidia-l4"),
			})
		}
	}
	return all
})

// scarceSeries are offered only in some zones, and all others everywhere.
var scarceSeries = map[string][]string{
	"t2a":   {"us-central1-a", "us-central1-b", "us-central1-f", "europe-west4-a", "europe-west4-b", "europe-west4-c"},
	"a2":    {"us-central1-a", "us-central1-b", "us-central1-c", "us-central1-f", "europe-west4-a", "europe-west4-b"},
	"ct5lp": {"us-central1-a", "europe-west4-b"},
}

func (m machine) offeredIn(zone string) bool {
	series, _, _ := strings.Cut(m.name, "-")
	zones, isScarce := scarceSeries[series]
	return !isScarce || slices.Contains(zones, zone)
}

var customMachine = regexp.MustCompile(`^(?:(?:e2|n2|n2d|n4)-)?custom-([1-9]\d*)-([1-9]\d*)(?:-ext)?$`)

func findMachine(name string) (machine, bool) {
	for _, m := range machines() {
		if m.name == name {
			return m, true
		}
	}
	parts := customMachine.FindStringSubmatch(name)
	if parts == nil {
		return machine{}, false
	}
	cpus, cpusErr := strconv.Atoi(parts[1])
	memory, memoryErr := strconv.Atoi(parts[2])
	return machine{name: name, cpus: cpus, memoryMB: memory}, cmp.Or(cpusErr, memoryErr) == nil && memory%256 == 0
}

func machineJSON(call *rest.Call, m machine) string {
	zone := call.Args[1]
	return doc.Object(
		"kind", `"compute#machineType"`, "id", numericID(cloud.NewSeed(m.name)), "creationTimestamp", `"1969-12-31T16:00:00.000-08:00"`,
		"name", doc.String(m.name), "description", doc.String(fmt.Sprintf("%d vCPUs, %d GB RAM", m.cpus, m.memoryMB/1024)),
		"guestCpus", doc.Int(m.cpus), "memoryMb", doc.Int(m.memoryMB), "imageSpaceGb", "0", "maximumPersistentDisks", "128",
		"maximumPersistentDisksSizeGb", `"263168"`, "zone", doc.String(zone), "isSharedCpu", doc.Bool(m.shared), "architecture", doc.If(m.arm, `"ARM64"`),
		"accelerators", doc.If(m.gpu != "", doc.List(doc.Object("guestAcceleratorType", doc.String(m.gpu), "guestAcceleratorCount", "1"))),
		"selfLink", doc.String(zoneURL(google.Project(call).ID, zone)+"/machineTypes/"+m.name))
}

func getMachine(call *rest.Call) (string, error) {
	m, ok := findMachine(call.Args[2])
	if !ok || !m.offeredIn(call.Args[1]) {
		return "", computeNotFound(call)
	}
	return machineJSON(call, m), nil
}

func listMachines(call *rest.Call) (string, error) {
	offered := slices.DeleteFunc(slices.Clone(machines()), func(m machine) bool { return !m.offeredIn(call.Args[1]) })
	page, next, err := google.Page(call, computePaging, offered, func(m machine) string { return m.name })
	items := doc.ListOf(page, func(m machine) string { return machineJSON(call, m) })
	return listEnvelope(call, nil, "compute#machineTypeList", doc.NonZero(items), next, ""), err
}
