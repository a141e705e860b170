package gke

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// settle derives what follows from the edits of a pool or a template, and refuses what GKE would.
// GKE has no validateOnly, so these checks are all that comes before the write.
func settle(draft *plan.Draft) {
	isCreate := draft.Kind == model.CreateKind
	if isCreate || draft.Changed(settings.KeyMachineType) {
		draft.Machine.ReservedCPUMillis = 0
		draft.Machine.ReservedMemoryBytes = 0
	}
	if isCreate || draft.Changed(settings.KeyMachineType, settings.KeyDiskSize, keyImageType, keyStreaming) {
		draft.Machine = describeMachine(draft.Machine, draft.Values)
	}
	settleUpgrade(draft)
	settleDisk(draft)
	settleImage(draft)
	settleConfidential(draft)
	settleSwap(draft)
	checkOperatingSystem(draft)
	checkSysctls(draft)
	checkHugepages(draft)
	checkHeaders(draft)
	checkLabels(draft)
}

// newlySet reports whether an edit gives a key a value that it did not have.
func newlySet(draft *plan.Draft, key string) bool { return draft.Asked(key) && draft.Changed(key) }

// unsetOthers unsets those of the keys that the operator did not give. An undo names all that it restores,
// and must not count a value that GKE has filled in since as a change of its own.
func unsetOthers(draft *plan.Draft, note string, keys ...string) {
	for _, key := range keys {
		if !draft.Asked(key) && !draft.Change.Exact {
			draft.Derive(key, settings.Value{}, note)
		}
	}
}

// chooseOne keeps whichever of some rival keys the operator gave.
func chooseOne(draft *plan.Draft, keys ...string) {
	asked := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !draft.Asked(key) })
	switch {
	case len(asked) > 1:
		draft.Refuse(asked[0], "%s exclude each other; give only one", words.All(asked))
	case len(asked) == 1:
		unsetOthers(draft, "replaced by "+asked[0], keys...)
	}
}

// refuseWithout refuses those of the keys that are newly set, as they need another setting.
func refuseWithout(draft *plan.Draft, needed string, keys ...string) {
	for _, key := range keys {
		if newlySet(draft, key) && !draft.Change.Exact {
			draft.Refuse(key, "%s has no effect without %s; add that", key, needed)
		}
	}
}

func forgetEdits(draft *plan.Draft, key string) {
	draft.Edits = slices.DeleteFunc(draft.Edits, func(edit settings.Edit) bool { return edit.Key == key })
}

// ignoreRespellings keeps nodes from being replaced only to state a default, or an empty object, that was implied.
func ignoreRespellings(draft *plan.Draft) {
	for _, diff := range draft.Diffs("") {
		row := table.Row(diff.Key)
		if row.Call == callKubelet || row.Implied != "" || draft.Resends(diff.Key) {
			continue
		}
		if row.Kind == settings.JSON && diff.New.Text == "{}" {
			draft.Derive(diff.Key, settings.Value{}, "")
		}
		before, after := cmp.Or(diff.Old.Text, row.Default), cmp.Or(diff.New.Text, row.Default)
		if row.Default != "" && row.Kind.Same(before, after) {
			draft.Derive(diff.Key, diff.Old, "")
		}
	}
}

func valueOrDefault(values settings.Values, key string) string {
	return cmp.Or(values.Get(key).Text, table.Row(key).Default)
}

// patchedPool is the pool's JSON with the edits, less the parts that those have made meaningless.
func patchedPool(draft *plan.Draft) string {
	pool := draft.Patched()
	for _, path := range slices.Concat(obsoleteUpgradePaths(draft), obsoleteMachinePaths(draft), obsoleteSwapPaths(draft)) {
		if gjson.Get(pool, path).Exists() {
			pool = rawjson.Prune(pool, path)
		}
	}
	if registries := draft.Values.Get(keyRegistryHosts); registries.Set && draft.Changed(keyRegistryHosts) {
		filled, _ := withHeaders(registries.Text, draft.Pool)
		pool = rawjson.Put(pool, registriesPath, filled)
	}
	return pool
}
