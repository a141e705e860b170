package workload

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"pooldeck/model/words"
)

// Resources are amounts of what every node has: CPU in thousandths of a core, memory and ephemeral storage in bytes.
type Resources struct{ CPU, Memory, Storage, Pods int64 }

// unlimited stands for an amount that nothing rules out. Thousands of them can be added up.
const unlimited = math.MaxInt64 >> 16

const (
	cpuName     = string(corev1.ResourceCPU)
	memoryName  = string(corev1.ResourceMemory)
	storageName = string(corev1.ResourceEphemeralStorage)
	podsName    = string(corev1.ResourcePods)
)

func (r *Resources) add(other Resources, times int64) {
	r.CPU += other.CPU * times
	r.Memory += other.Memory * times
	r.Storage += other.Storage * times
	r.Pods += other.Pods * times
}

// amounts are Resources with the extended ones, such as GPUs and huge pages.
type amounts struct {
	Resources
	extended map[string]int64
}

func amountsOf(list corev1.ResourceList) amounts {
	var all amounts
	for name, quantity := range list {
		switch {
		case name == corev1.ResourceCPU:
			all.CPU = quantity.MilliValue()
		case name == corev1.ResourceMemory:
			all.Memory = quantity.Value()
		case name == corev1.ResourceEphemeralStorage:
			all.Storage = quantity.Value()
		case name == corev1.ResourcePods:
			all.Pods = quantity.Value()
		case !quantity.IsZero():
			all.addExtended(string(name), quantity.Value())
		}
	}
	return all
}

func (a *amounts) addExtended(name string, amount int64) {
	if a.extended == nil {
		a.extended = map[string]int64{}
	}
	a.extended[name] += amount
}

func (a *amounts) add(other *amounts, times int64) {
	a.Resources.add(other.Resources, times)
	for name, amount := range other.extended {
		a.addExtended(name, amount*times)
	}
}

func (a *amounts) of(name string) int64 {
	switch name {
	case cpuName:
		return a.CPU
	case memoryName:
		return a.Memory
	case storageName:
		return a.Storage
	case podsName:
		return a.Pods
	}
	return a.extended[name]
}

// names lists the resources of which there is some.
func (a *amounts) names() []string {
	names := append([]string{cpuName, memoryName, storageName, podsName}, slices.Sorted(maps.Keys(a.extended))...)
	return slices.DeleteFunc(names, func(name string) bool { return a.of(name) == 0 })
}

// lacking names a resource of which room has too little left for a request, or is "".
// As in the scheduler, a resource that is not requested is never lacking, even on an overfull node.
func lacking(request, room, used *amounts) string {
	switch {
	case request.CPU > 0 && request.CPU > room.CPU-used.CPU:
		return cpuName
	case request.Memory > 0 && request.Memory > room.Memory-used.Memory:
		return memoryName
	case request.Storage > 0 && request.Storage > room.Storage-used.Storage:
		return storageName
	case request.Pods > room.Pods-used.Pods:
		return podsName
	case len(request.extended) == 0:
		return ""
	}
	first := ""
	for name, amount := range request.extended {
		if amount > room.extended[name]-used.extended[name] && (first == "" || name < first) {
			first = name
		}
	}
	return first
}

// showAmount writes an amount with its resource, such as "500m CPU".
func showAmount(name string, amount int64) string {
	switch {
	case name == cpuName:
		return words.Millis(amount) + " CPU"
	case name == podsName:
		return words.Plural(int(amount), "pod slot")
	case name == memoryName, name == storageName, strings.HasPrefix(name, corev1.ResourceHugePagesPrefix):
		return words.Bytes(amount) + " of " + name
	}
	return strconv.FormatInt(amount, 10) + " " + name
}
