package gke

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

const mostLabelCharacters = 1024

// ownTaints are those that GKE puts on nodes with GPUs, TPUs, Arm or Windows.
var ownTaints = []settings.Entry{
	{Key: "taints.nvidia.com/gpu", Text: "present:NoSchedule"},
	{Key: "taints.google.com/tpu", Text: "present:NoSchedule"},
	{Key: armTaint, Text: "arm64:NoSchedule"},
	{Key: "taints.node.kubernetes.io/os", Text: "windows:NoSchedule"},
}

const armTaint = "taints.kubernetes.io/arch"

// ownPrefixes start the other keys that GKE adds itself.
var ownPrefixes = []string{
	"taints.sandbox.gke.io/runtime", "labels.sandbox.gke.io/runtime", "taints.cloud.google.com/gke-",
	"labels.cloud.google.com/gke-accelerator", "resourceLabels.goog-gke-",
}

// isGKEs reports whether GKE adds a label or taint by itself. A create that declares one is refused, or gets it twice.
func isGKEs(entry *settings.Entry, values settings.Values) bool {
	switch entry.Key {
	case "taints.cloud.google.com/gke-spot", "taints.cloud.google.com/gke-preemptible":
		return false // operators add these to Standard pools
	case armTaint:
		if values.Get(keyArmTaint).Text == "NONE" {
			return false
		}
	}
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(entry.Key, prefix) }
	return slices.Contains(ownTaints, *entry) || slices.ContainsFunc(ownPrefixes, hasPrefix)
}

// keepGKEs spares GKE's own entries when a whole map is replaced or unset. One goes only when it is named.
func keepGKEs(draft *plan.Draft) {
	for _, diff := range draft.Diffs("") {
		isOwn := isGKEs(&settings.Entry{Key: diff.Key, Text: diff.Old.Text}, draft.Pool.Settings)
		switch {
		case !isOwn || !diff.Old.Set || diff.New.Set:
		case !isNamed(draft, diff.Key):
			draft.Derive(diff.Key, diff.Old, "")
			forgetEdits(draft, diff.Key)
			draft.Add(diagnostic.Note, diff.Key, "%s is GKE's own, and stays", diff.Key)
		case !draft.Change.Exact:
			draft.Add(diagnostic.Warning, diff.Key, "%s is GKE's own; it may refuse this, or put it back", diff.Key)
		}
	}
}

func isNamed(draft *plan.Draft, key string) bool {
	return slices.ContainsFunc(draft.Change.Edits, func(edit settings.Edit) bool {
		ref, _ := table.Lookup(strings.TrimSpace(edit.Key))
		return settings.SettingKey(ref.Key) == key
	})
}

func checkLabels(draft *plan.Draft) {
	isCreate := draft.Kind == model.CreateKind
	for _, entry := range draft.Values.Under(settings.KeyLabels + ".") {
		name := strings.TrimPrefix(entry.Key, settings.KeyLabels+".")
		if isReservedLabel(name) && (isCreate || draft.Changed(entry.Key)) && !draft.Change.Exact {
			draft.Refuse(entry.Key, "GKE refuses the label %s, as kubernetes.io and k8s.io are reserved; "+
				"use a prefix of your own, or node-restriction.kubernetes.io", name)
		}
	}
	characters := labelCharacters(draft.Values)
	if characters > mostLabelCharacters && (isCreate || characters > labelCharacters(draft.Pool.Settings)) {
		draft.Refuse(settings.KeyLabels,
			"labels would total %d characters, over GKE's limit of 1,024; shorten or remove some",
			characters)
	}
	count := len(draft.Values.Under(keyResourceLabels + "."))
	if count > mostResources && draft.ChangedUnder(keyResourceLabels+".") {
		draft.Refuse(keyResourceLabels, "%d resource labels are too many; a VM takes %d", count, mostResources)
	}
}

// isReservedLabel reports whether a label is in a part of Kubernetes' own domains that a pool may not use.
func isReservedLabel(name string) bool {
	domain, _, hasDomain := strings.Cut(name, "/")
	within := func(parent string) bool { return domain == parent || strings.HasSuffix(domain, "."+parent) }
	isOpen := within("node.kubernetes.io") || within("kubelet.kubernetes.io") || within("node-restriction.kubernetes.io")
	return hasDomain && !isOpen && (within("kubernetes.io") || within("k8s.io"))
}

func labelCharacters(values settings.Values) int {
	const prefix = settings.KeyLabels + "."
	total := 0
	for _, entry := range values.Under(prefix) {
		total += len(entry.Key) - len(prefix) + len(entry.Text)
	}
	return total
}
