package kubelet

import (
	"cmp"
	"slices"
	"strings"
)

// gkeRenamed gives the kubelet's name for each field that GKE spells or nests otherwise.
var gkeRenamed = map[string]string{
	"cpuCfsQuota":                      "cpuCFSQuota",
	"cpuCfsQuotaPeriod":                "cpuCFSQuotaPeriod",
	"evictionMaxPodGracePeriodSeconds": "evictionMaxPodGracePeriod",
	"imageGcHighThresholdPercent":      gcHighKey,
	"imageGcLowThresholdPercent":       gcLowKey,
	"imageMaximumGcAge":                "imageMaximumGCAge",
	"imageMinimumGcAge":                "imageMinimumGCAge",
	"memoryManager.policy":             memoryPolicyKey,
	"reservedSystemCpus":               "reservedSystemCPUs",
	"singleProcessOomKill":             "singleProcessOOMKill",
	"topologyManager.policy":           "topologyManagerPolicy",
	"topologyManager.scope":            "topologyManagerScope",
}

// gkeCounts are whole numbers, which GKE's API may quote, and the unit that the kubelet needs on each.
var gkeCounts = map[string]struct{ key, unit string }{
	"podPidsLimit": {"podPidsLimit", ""},
	"reservedResourcesConfig.cpuReservedMillicore": {"kubeReserved.cpu", "m"},
	"reservedResourcesConfig.memoryReservedMib":    {"kubeReserved.memory", "Mi"},
	"shutdownGracePeriodCriticalPodsSeconds":       {criticalShutdownKey, "s"},
	"shutdownGracePeriodSeconds":                   {"shutdownGracePeriod", "s"},
}

var gkeSignals = map[string]string{
	"memoryAvailable": memorySignal, "pidAvailable": pidSignal,
	"nodefsAvailable": nodefsSignal, "nodefsInodesFree": nodefsInodesSignal,
	"imagefsAvailable": imagefsSignal, "imagefsInodesFree": imagefsInodesSignal,
}

// gkeGroups hold fields that the kubelet keeps elsewhere.
var gkeGroups = []string{"memoryManager", "topologyManager", "reservedResourcesConfig"}

// fromGKE gives the members under the kubelet's names. It records the counts itself, since they gain a unit.
func (f *flattener) fromGKE(members []value) ([]value, error) {
	var renamed, all []value
	for _, member := range f.ungroupGKE(members) {
		count, isCount := gkeCounts[member.key]
		if isCount {
			f.gkeCount(count.key, count.unit, member)
			all = append(all, value{key: count.key, line: member.line})
			continue
		}
		member.key = cmp.Or(gkeRenamed[member.key], member.key)
		if slices.Contains(signalMaps, member.key) && member.shape == mapShape {
			member.children = renameGKESignals(member.children)
			err := findRepeat(member.children)
			if err != nil {
				return nil, err
			}
		}
		renamed, all = append(renamed, member), append(all, member)
	}
	return renamed, findRepeat(all)
}

func (f *flattener) ungroupGKE(members []value) []value {
	var flat []value
	for _, member := range members {
		if !slices.Contains(gkeGroups, member.key) {
			flat = append(flat, member)
			continue
		}
		if member.shape == nullShape || !f.hasType(member.key, member, recordKind) {
			continue
		}
		for _, child := range member.children {
			child.key = member.key + "." + child.key
			_, isCount := gkeCounts[child.key]
			switch {
			case isCount || gkeRenamed[child.key] != "":
				flat = append(flat, child)
			case strings.HasPrefix(child.key, "reservedResourcesConfig.effective"):
				// GKE reports these; nobody sets them.
			default:
				const note = "is no field of GKE's that these rules know"
				f.strangers = append(f.strangers, unknownField(child.key, child, note))
			}
		}
	}
	return flat
}

func (f *flattener) gkeCount(key, unit string, v value) {
	f.recognised++
	switch {
	case v.shape == nullShape:
	case int64Kind.accepts(v.text):
		f.settings[key] = v.text + unit
	default:
		f.wrongType(v.key, v, int64Kind)
	}
}

func renameGKESignals(entries []value) []value {
	renamed := slices.Clone(entries)
	for i, entry := range renamed {
		renamed[i].key = cmp.Or(gkeSignals[entry.key], entry.key)
	}
	return renamed
}

// findRepeat catches one field under two spellings.
func findRepeat(members []value) error {
	lines := map[string]int{}
	for _, member := range members {
		first, repeated := lines[member.key]
		if repeated {
			return duplicateKey(member, first)
		}
		lines[member.key] = member.line
	}
	return nil
}
