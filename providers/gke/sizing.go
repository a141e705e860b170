package gke

import (
	"fmt"
	"strconv"

	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers/google"
)

func planSizing(draft *plan.Draft) {
	settleSizing(draft, zoneCount(draft.Pool, draft.Values))
	checkSlice(draft)
	if draft.Refused() {
		return
	}
	planAutoscaling(draft)
	planResize(draft)
}

func planAutoscaling(draft *plan.Draft) {
	step, changes := draft.Step(callAutoscaling)
	if !changes {
		return
	}
	step.Effect, step.Impact = settings.NoEffect, draft.Impact(settings.NoEffect)
	if draft.Values.Is(settings.KeyAutoscaling) {
		step.Effect, step.Impact = draft.Resize()
	}
	// A minimum adds nothing by itself, so only a maximum resizes.
	if step.Effect == settings.Resized {
		step.Drain = plan.Drain{Budgets: plan.BudgetsHonoured, MayKeepNodes: true}
		step.Impact += " The autoscaler drains them, and keeps a node for as long as a disruption budget holds it."
		markDataLoss(draft, &step)
		draft.Add(diagnostic.Note, settings.KeyMax,
			"GKE may not resize the pool until the autoscaler next has a reason to")
	}
	step.Edits = keepingLimitKind(draft, step.Edits)
	step.Reverse = restoreLimits(draft)
	step.Request = post(draft.Pool, "setAutoscaling", `{"autoscaling":`+autoscalingJSON(draft)+`}`)
	step.VendorCommand = gcloudUpdate(draft.Pool, autoscalingFlags(draft)...)
	draft.Steps = append(draft.Steps, step)
}

// keepingLimitKind restates limits by zone where they stay so. As a command, a whole-pool pair would switch their kind.
func keepingLimitKind(draft *plan.Draft, edits []settings.Edit) []settings.Edit {
	for i, edit := range edits {
		for _, keys := range []countKeys{minKeys, maxKeys} {
			if each := draft.Values.Get(keys.perZone); edit.Key == keys.whole && each.Set && draft.Change.KeepLimitKind {
				edits[i] = settings.Edit{Key: keys.perZone, Value: each}
			}
		}
	}
	return edits
}

// autoscalingJSON is the whole object, because GKE replaces it. It keeps what we do not edit.
func autoscalingJSON(draft *plan.Draft) string {
	values := draft.Values
	object := rawjson.Take(draft.Patched(), "autoscaling", "{}")
	object = rawjson.Drop(object, "minNodeCount", "maxNodeCount", "totalMinNodeCount", "totalMaxNodeCount")
	object = rawjson.Put(object, "enabled", strconv.FormatBool(values.Is(settings.KeyAutoscaling)))
	switch {
	case !values.Is(settings.KeyAutoscaling):
		return rawjson.Drop(object, "locationPolicy", "autoprovisioned")
	case values.Get(keyMaxPerZone).Set:
		object = rawjson.Put(object, "minNodeCount", values.Get(keyMinPerZone).Text)
		return rawjson.Put(object, "maxNodeCount", values.Get(keyMaxPerZone).Text)
	}
	object = rawjson.Put(object, "totalMinNodeCount", values.Get(settings.KeyMin).Text)
	return rawjson.Put(object, "totalMaxNodeCount", values.Get(settings.KeyMax).Text)
}

// restoreLimits undoes a change of limits in the kind that the pool had.
func restoreLimits(draft *plan.Draft) []settings.Edit {
	old := draft.Pool.Settings
	keys := []string{settings.KeyAutoscaling}
	switch {
	case old.Get(keyMaxPerZone).Set:
		keys = append(keys, keyMinPerZone, keyMaxPerZone)
	case old.Is(settings.KeyAutoscaling):
		keys = append(keys, keyMinPerZone, keyMaxPerZone, settings.KeyMin, settings.KeyMax)
	case old.Get(keySizePerZone).Set:
		keys = append(keys, settings.KeySize)
	}
	for _, key := range autoscalerKeys {
		if draft.Changed(key) {
			keys = append(keys, key)
		}
	}
	var edits []settings.Edit
	for _, key := range keys {
		edits = append(edits, settings.Edit{Key: key, Value: old.Get(key)})
	}
	return edits
}

func planResize(draft *plan.Draft) {
	step, changes := draft.Step(callSize)
	if !changes {
		return
	}
	pool := draft.Pool
	each := draft.Values.Count(keySizePerZone)
	step.Effect, step.Impact = draft.ResizeToSize()
	removed := max(pool.Size().N-draft.SizeAfter.N, 0)
	if len(pool.Uneven) > 0 {
		removed = evenOut(draft, &step, each.N)
	}
	mayRemove := removed > 0 || !pool.Size().Known
	if mayRemove {
		step.Impact += " GKE picks the nodes that go, busy or not."
		drainNodes(draft, &step, plan.Drain{AtOnce: removed})
		markDataLoss(draft, &step)
	}
	if draft.SizesWithMinimum() {
		// The step is planned again from its own edits before it is sent, and a size alone would be refused.
		minimum := settings.Edit{Key: settings.KeyMin, Value: draft.Values.Get(settings.KeyMin)}
		step.Edits = append(keepingLimitKind(draft, []settings.Edit{minimum}), step.Edits...)
	}
	step.Reverse = nil
	if was := pool.Size(); was.Known {
		step.Reverse = []settings.Edit{{Key: settings.KeySize, Value: settings.Number(was.N)}}
	}
	step.Request = post(pool, "setSize", `{"nodeCount":`+each.String()+`}`)
	step.VendorCommand = google.Gcloud(pool, "clusters", "resize", pool.Cluster,
		"--node-pool="+pool.Name, "--num-nodes="+each.String())
	draft.Steps = append(draft.Steps, step)
}

// evenOut describes a resize of zones that differ: one may lose nodes while the pool grows.
func evenOut(draft *plan.Draft, step *plan.Step, each int) (removed int) {
	added := 0
	var counts []string
	for _, nodes := range draft.Pool.Uneven {
		counts = append(counts, strconv.Itoa(nodes))
		added += max(each-nodes, 0)
		removed += max(nodes-each, 0)
	}
	size := draft.Pool.Size().N
	draft.Shrink(size, size-removed)
	step.Effect = settings.Resized
	step.Impact = fmt.Sprintf("Removes %s and adds %d (%d → %d): the zones hold %s now, and each is set to %d.",
		words.Plural(removed, "node"), added, size, size+added-removed, words.All(counts), each)
	return removed
}
