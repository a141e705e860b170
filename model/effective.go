package model

import (
	"slices"
	"strings"

	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
)

const hardEviction = settings.KubeletPrefix + "evictionHard."

// allocatableFields are the kubelet's fields that decide what is left for pods.
var allocatableFields = []string{"kubeReserved", "systemReserved", "evictionHard", "maxPods"}

// Node is the pool as the kubelet rules see it.
func (p *Pool) Node() kubelet.Node {
	node := kubelet.Node{Platform: p.Schema.Kubelet, Version: p.Version(), Machine: p.Machine}
	if entries := p.Settings.Under(settings.KubeletPrefix); len(entries) > 0 {
		node.Settings = make(kubelet.Settings, len(entries))
		for _, entry := range entries {
			node.Settings[entry.Key[len(settings.KubeletPrefix):]] = entry.Text
		}
	}
	return node
}

var (
	knownDefaults    byShape[kubelet.Settings]
	knownAllocations byShape[kubelet.Allocation]
)

// Allocation is what one of the pool's nodes leaves for pods: as the nodes report it, if they have been read.
func (p *Pool) Allocation() kubelet.Allocation {
	computed := p.computedAllocation()
	if usage, _ := p.Usage(); usage != nil {
		return measured(*computed, usage)
	}
	return *computed
}

// Default is what the provider applies to a key that is not set. Row may be nil.
func (p *Pool) Default(key string, row *settings.Setting) settings.Value {
	if row != nil && row.Default != "" {
		return settings.Is(row.Default)
	}
	name, isKubelet := strings.CutPrefix(key, settings.KubeletPrefix)
	if !isKubelet || row != nil && row.ServerFills {
		return settings.Value{}
	}
	// Of a setting that the provider does not offer, only what decides allocatable is known.
	field, _, _ := strings.Cut(name, ".")
	if row == nil && !slices.Contains(allocatableFields, field) {
		return settings.Value{}
	}
	text, known := knownDefaults.get(p, kubelet.Node.Defaults).result[name]
	return settings.Value{Text: text, Set: known}
}

// Effective is the value that applies to a key, and whether it is a default.
func (p *Pool) Effective(key string, row *settings.Setting) (value settings.Value, isDefault bool) {
	value = p.Settings.Get(key)
	if value.Set {
		return value, false
	}
	// One hard threshold that is set replaces all the defaults.
	if strings.HasPrefix(key, hardEviction) && len(p.Settings.Under(hardEviction)) > 0 {
		return settings.Value{}, false
	}
	value = p.Default(key, row)
	return value, value.Set
}

// UnknownValue is for a key that has no effective value. It tells one that pooldeck does not know
// from one that the pool does not have, and gives the failed read behind it, if there was one.
func (p *Pool) UnknownValue(key string, row *settings.Setting) (unknown bool, unread string) {
	name, isKubelet := strings.CutPrefix(key, settings.KubeletPrefix)
	switch {
	case key == settings.KeyVersion:
		return true, ""
	case row != nil && strings.HasPrefix(key, settings.KeySize):
		return !p.Size().Known, p.Unread.Size
	case key == settings.KeyMin || key == settings.KeyMax:
		return p.Autoscaled(), ""
	case !isKubelet:
		return false, ""
	case name == "maxPods":
		return true, p.Unread.Machine
	case row != nil && row.ServerFills:
		return true, ""
	case strings.HasPrefix(key, hardEviction):
		return !p.Default(hardEviction+"memory.available", nil).Set, ""
	}
	switch name {
	case "kubeReserved.cpu", "systemReserved.cpu":
		return !p.Allocation().CPU.Known, p.Unread.Machine
	case "kubeReserved.memory", "systemReserved.memory":
		return !p.Allocation().Memory.Known, p.Unread.Machine
	}
	return false, ""
}
