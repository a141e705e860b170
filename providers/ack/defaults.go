package ack

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

const (
	hardEviction    = settings.KubeletPrefix + "evictionHard."
	kubeReserved    = settings.KubeletPrefix + "kubeReserved."
	systemReserved  = settings.KubeletPrefix + "systemReserved."
	keyMemoryPolicy = settings.KubeletPrefix + "memoryManagerPolicy"
)

// memoryTerms gives, for each map that is carried, the key that reservedMemory must add up to under the Static policy.
var memoryTerms = map[string]string{
	hardEviction:   hardEviction + "memory.available",
	kubeReserved:   kubeReserved + "memory",
	systemReserved: systemReserved + "memory",
}

// carryDefaults completes the maps that the edit touches. A kubelet takes a partial evictionHard as
// the whole of it, and nobody has confirmed that ACK fills in any of the three.
//
// Under the Static memory policy it completes all three on any kubelet edit. Each such edit moves a pool
// to ACK's present defaults, and a kubelet exits when they no longer add up to reservedMemory.
func carryDefaults(draft *plan.Draft) {
	isStatic := draft.Values.Get(keyMemoryPolicy).Text == "Static"
	sendsKubelet := draft.Kind == model.CreateKind || draft.ChangedUnder(settings.KubeletPrefix)
	if !sendsKubelet {
		refuseMovingStaticDefaults(draft, isStatic)
		return
	}
	defaults := certainDefaults(draft)
	pinned := false
	for _, prefix := range slices.Sorted(maps.Keys(memoryTerms)) {
		touched := draft.ChangedUnder(prefix) && len(draft.Values.Under(prefix)) > 0 && !draft.Change.Exact
		switch {
		case isStatic && !draft.Values.Get(memoryTerms[prefix]).Set:
			pinned = true
			completeMap(draft, prefix, defaults, "ACK's default, pinned so that reservedMemory adds up")
		case !touched:
		case !isStatic && onlyDefaultsRemain(draft, prefix, defaults):
			for _, entry := range draft.Values.Under(prefix) {
				draft.Derive(entry.Key, settings.Value{}, "back to ACK's default")
			}
		default:
			completeMap(draft, prefix, defaults, "ACK's default, so that it is not dropped")
		}
	}
	if !pinned || draft.Refused() {
		return
	}
	// The pool may run well on defaults that are not the ones we know, so this is never an old fault.
	mismatch := draft.Outcome().Node().ReservedMemoryMismatch()
	if mismatch != "" {
		draft.Refuse(settings.KubeletPrefix+"reservedMemory", "%s", mismatch)
	}
}

// refuseMovingStaticDefaults stops an edit after which nodes would get other defaults than reservedMemory adds up to.
func refuseMovingStaticDefaults(draft *plan.Draft, isStatic bool) {
	if !isStatic || !draft.Changed(settings.KeyMachineType, settings.KeyVersion) {
		return
	}
	for _, key := range []string{memoryTerms[kubeReserved], memoryTerms[systemReserved]} {
		if !draft.Values.Get(key).Set {
			draft.Refuse(key, "under the Static memory policy, reservedMemory rests on ACK's default for %s, "+
				"which this edit may move and so stop the kubelet; set %s first", key, key)
		}
	}
}

func completeMap(draft *plan.Draft, prefix string, defaults kubelet.Settings, note string) {
	for name, text := range defaults {
		key := settings.KubeletPrefix + name
		if strings.HasPrefix(key, prefix) && !draft.Values.Get(key).Set {
			draft.Derive(key, settings.Is(text), note)
		}
	}
	if prefix == hardEviction {
		return
	}
	for _, key := range []string{prefix + "cpu", prefix + "memory"} {
		if draft.Values.Get(key).Set {
			continue
		}
		advice := "set it too"
		if estimate := draft.Outcome().Default(key, nil); estimate.Set {
			advice += " (our estimate is " + estimate.Text + ")"
		}
		draft.Refuse(key, "ACK's default for %s cannot be carried along, because %s; %s", key, whyUncertain(draft), advice)
	}
}

func whyUncertain(draft *plan.Draft) string {
	machine := describeMachine(draft.Values, draft.Pool.Parent)
	switch {
	case machine.CPUMillis == 0:
		return "the machine's size is unknown"
	case machine.MaxPods == 0 && !draft.Values.Get(settings.KubeletPrefix+"maxPods").Set:
		return "the number of pods that the network allows on a node is unknown"
	case len(instanceTypesOf(draft.Values)) > 1:
		return "it may differ between the pool's instance types"
	}
	return "it depends on how much memory the nodes' operating system sees"
}

// certainDefaults are ACK's defaults that are known exactly, and are the same on each of the pool's instance types.
func certainDefaults(draft *plan.Draft) kubelet.Settings {
	node := draft.Outcome().Node()
	node.Version = cmp.Or(node.Version, draft.Pool.Parent.Version)
	maps.DeleteFunc(node.Settings, func(name, _ string) bool { return name != "maxPods" })
	var shared kubelet.Settings
	for _, name := range instanceTypesOf(draft.Values) {
		node.Machine = describeMachine(draft.Values.With(settings.KeyMachineType, settings.Is(name)), draft.Pool.Parent)
		defaults := node.CertainDefaults()
		if shared == nil {
			shared = defaults
		}
		maps.DeleteFunc(shared, func(key, text string) bool { return defaults[key] != text })
	}
	return shared
}

// onlyDefaultsRemain reports whether unsetting left a map with nothing but what was once carried into it.
func onlyDefaultsRemain(draft *plan.Draft, prefix string, defaults kubelet.Settings) bool {
	return !slices.ContainsFunc(draft.Values.Under(prefix), func(entry *settings.Entry) bool {
		standard := settings.Is(defaults[strings.TrimPrefix(entry.Key, settings.KubeletPrefix)])
		return draft.Asked(entry.Key) || draft.Resends(entry.Key) || !schema.Same(entry.Key, settings.Is(entry.Text), standard)
	})
}
