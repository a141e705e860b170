package ack

import (
	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// A pool has kubelet settings in three places. An edit writes its kubelet configuration, which is read first.
// What that lacks, it inherits from the kubelet's entry in node_components, and then from cpu_policy.

const (
	keyCPUManager    = settings.KubeletPrefix + "cpuManagerPolicy"
	customConfigPath = `#(name=="kubelet").config.custom_config`
)

// componentSettings are the kubelet settings in a pool's node_components.
func componentSettings(components gjson.Result) settings.Values {
	custom := components.Get(customConfigPath)
	if !custom.IsObject() {
		return nil
	}
	config := "{}"
	for name, value := range custom.ForEach {
		// Older versions of the API hold every value as text, also lists and maps.
		if nested := gjson.Parse(value.Str); nested.Type == gjson.JSON && gjson.Valid(value.Str) {
			value = nested
		}
		config = rawjson.Put(config, gjson.Escape(name.Str), value.Raw)
	}
	return table.ReadStated(rawjson.Put("{}", kubeletPath, config))
}

func withInheritedKubelet(values settings.Values, components gjson.Result) settings.Values {
	if inherited := componentSettings(components); len(inherited) > 0 {
		values = values.Merge(inherited)
	}
	if values.Get(keyCPUPolicy).Text == "static" {
		values = values.Merge(settings.Values{{Key: keyCPUManager, Text: "static"}})
	}
	return values
}

// settleInheritedKubelet keeps the other two places from undoing an edit.
func settleInheritedKubelet(draft *plan.Draft) {
	policy := draft.Values.Get(keyCPUManager)
	leavesStatic := draft.Changed(keyCPUManager) && policy.Text != "static"
	if leavesStatic && draft.Values.Get(keyCPUPolicy).Text == "static" && !draft.Change.Exact {
		draft.Derive(keyCPUPolicy, settings.Is("none"), "or new nodes would join with the static policy")
	}
	// Until a later step has changed cpu_policy, an unset policy would still be the static one.
	wasInherited := draft.Pool.Settings.Get(keyCPUPolicy).Text == "static"
	if leavesStatic && wasInherited && !policy.Set && !draft.Change.Exact && draft.Kind == model.EditKind {
		draft.Derive(keyCPUManager, settings.Is("none"), "unset, it would follow "+keyCPUPolicy)
	}

	warnOfOutrankedCPUPolicy(draft)

	for _, entry := range componentSettings(gjson.Get(draft.Pool.Raw.JSON(), "node_components")) {
		value := draft.Values.Get(entry.Key)
		switch {
		case !draft.Changed(entry.Key) || schema.Same(entry.Key, value, settings.Is(entry.Text)):
		case !value.Set:
			draft.Refuse(entry.Key, "%s cannot be unset: the pool's node_components hold it too, "+
				"and no edit of a pool reaches those; give it a value", entry.Key)
		default:
			draft.Add(diagnostic.Warning, entry.Key, "the pool's node_components still say %s for %s, "+
				"and ACK does not say which of the two a new node gets", entry.Text, entry.Key)
		}
	}
}

func warnOfOutrankedCPUPolicy(draft *plan.Draft) {
	if !draft.Asked(keyCPUPolicy) || draft.Change.Exact {
		return
	}
	stated := schema.ReadStated(draft.Patched()).Get(keyCPUManager)
	if draft.ChangedUnder(settings.KubeletPrefix) {
		stated = draft.Values.Get(keyCPUManager) // a kubelet edit states what was inherited
	}
	if stated.Set && stated != draft.Values.Get(keyCPUPolicy) {
		draft.Add(diagnostic.Warning, keyCPUPolicy, "%s stays %s; set that to change the policy", keyCPUManager, stated.Text)
	}
}

// kubeletConfig is the whole configuration as it will be. It states what the pool inherits,
// so that replacing the configuration resets none of that.
func kubeletConfig(draft *plan.Draft) string {
	patched := draft.Patched()
	stated := schema.ReadStated(patched)
	var inherited []settings.Diff
	for _, entry := range draft.Values.Under(settings.KubeletPrefix) {
		if !stated.Get(entry.Key).Set {
			inherited = append(inherited, settings.Diff{Key: entry.Key, New: settings.Is(entry.Text)})
		}
	}
	return rawjson.Take(schema.Patch(patched, inherited), kubeletPath, "{}")
}

func planCPUPolicy(draft *plan.Draft, step *plan.Step) {
	// The step is planned again once the kubelet's step has run, when nothing else would lead to it.
	if len(step.Edits) == 0 {
		step.Edits = []settings.Edit{{Key: keyCPUPolicy, Value: draft.Values.Get(keyCPUPolicy)}}
	}
	planFields(draft, step)
}
