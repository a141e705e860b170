package gke

import (
	"regexp"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/internal/cache"
)

// family is what a machine type's name tells without asking Compute. Its zero value is an unknown family.
type family struct {
	architecture model.Architecture
	bootDisks    []string
	// standard, highmem and highcpu are MiB of memory for each CPU.
	standard, highmem, highcpu float64
	// lacksLargePages is set where huge pages of 1 GiB are not offered.
	lacksLargePages bool
}

var (
	persistentDisks = []string{"pd-balanced", "pd-ssd", "pd-standard"}
	withExtreme     = []string{"pd-balanced", "pd-ssd", "pd-standard", "pd-extreme"}
	solidStateDisks = []string{"pd-balanced", "pd-ssd", hyperdisk}
	hyperdiskOnly   = []string{hyperdisk}
)

var families = map[string]family{
	"e2":  {model.AMD64, persistentDisks, 4096, 8192, 1024, true},
	"n1":  {model.AMD64, persistentDisks, 3840, 6656, 921.6, true},
	"n2":  {model.AMD64, withExtreme, 4096, 8192, 1024, true},
	"n2d": {model.AMD64, withExtreme, 4096, 8192, 1024, true},
	"n4":  {model.AMD64, hyperdiskOnly, 4096, 8192, 2048, true},
	"c2":  {model.AMD64, persistentDisks, 4096, 0, 0, true},
	"c2d": {model.AMD64, persistentDisks, 4096, 8192, 2048, false},
	"c3":  {model.AMD64, solidStateDisks, 4096, 8192, 2048, false},
	"c3d": {model.AMD64, solidStateDisks, 4096, 8192, 2048, false},
	"c4":  {model.AMD64, hyperdiskOnly, 3840, 7936, 2048, false},
	"c4a": {model.ARM64, hyperdiskOnly, 4096, 8192, 2048, false},
	"t2d": {model.AMD64, persistentDisks, 4096, 0, 0, true},
	"t2a": {model.ARM64, persistentDisks, 4096, 0, 0, true},
	"g2":  {model.AMD64, []string{"pd-balanced", "pd-ssd"}, 4096, 0, 0, true},

	"a2":  {architecture: model.AMD64, bootDisks: persistentDisks, lacksLargePages: true},
	"c4d": {architecture: model.AMD64, bootDisks: hyperdiskOnly},
	"n4d": {architecture: model.AMD64, bootDisks: hyperdiskOnly},
	"n4a": {architecture: model.ARM64, bootDisks: hyperdiskOnly},
	"m4":  {architecture: model.AMD64, bootDisks: hyperdiskOnly},
	"a4":  {architecture: model.AMD64, bootDisks: hyperdiskOnly},
	"a4x": {architecture: model.ARM64, bootDisks: hyperdiskOnly},
	"a3":  {architecture: model.AMD64},
	"g4":  {architecture: model.AMD64},
	"h3":  {architecture: model.AMD64},
	"m1":  {architecture: model.AMD64},
	"m2":  {architecture: model.AMD64},
	"m3":  {architecture: model.AMD64},
	"z3":  {architecture: model.AMD64},
}

func familyOf(machineType string) family {
	name, _, _ := strings.Cut(machineType, "-")
	if name == "custom" {
		name = "n1"
	}
	return families[name]
}

func (f family) mebibytesPerCPU(class string) float64 {
	switch class {
	case "highmem":
		return f.highmem
	case "highcpu":
		return f.highcpu
	}
	return f.standard
}

var (
	standardType = regexp.MustCompile(`^[a-z0-9]+-(standard|highmem|highcpu)-(\d{1,3})(-lssd)?$`)
	customType   = regexp.MustCompile(`^(?:[a-z0-9]+-)?custom-(\d{1,3})-(\d{1,8})(-ext)?$`)
	tpuType      = regexp.MustCompile(`-(\d{1,2})t$`)
	localSSDType = regexp.MustCompile(`lssd|^(a2-ultragpu|a3|a4|a4x|z3)-`)
)

var sharedCoreTypes = map[string]cache.Capacity{
	"e2-micro":  {CPUs: 2, MemoryMiB: 1024},
	"e2-small":  {CPUs: 2, MemoryMiB: 2048},
	"e2-medium": {CPUs: 2, MemoryMiB: 4096},
}

// capacityByName is zero for a type whose name does not tell.
func capacityByName(name string) cache.Capacity {
	number := func(digits string) int64 { return int64(settings.ParseCount(digits).N) }
	if match := customType.FindStringSubmatch(name); match != nil {
		return cache.Capacity{CPUs: number(match[1]), MemoryMiB: number(match[2])}
	}
	if match := standardType.FindStringSubmatch(name); match != nil {
		cpus := number(match[2])
		if ratio := familyOf(name).mebibytesPerCPU(match[1]); ratio > 0 {
			return cache.Capacity{CPUs: cpus, MemoryMiB: int64(ratio * float64(cpus))}
		}
	}
	return sharedCoreTypes[name]
}

func comesWithLocalSSDs(machineType string) bool { return localSSDType.MatchString(machineType) }

// tpuChips is how many chips one machine has. Most TPU types have four.
func tpuChips(machineType string) int {
	if match := tpuType.FindStringSubmatch(machineType); match != nil {
		return settings.ParseCount(match[1]).N
	}
	return 4
}
