package gke

import (
	"fmt"
	"net/http"
	"strconv"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers/google"
)

// perZone divides a whole-pool count, or refuses it with the nearest counts that divide.
func perZone(draft *plan.Draft, key, zoneKey string, zones int) {
	total := draft.Values.Count(key).N
	switch {
	case zones == 0:
		draft.Refuse(key, "the pool's zones are unknown, so %s cannot be divided among them; set %s", key, zoneKey)
	case total%zones != 0:
		below := total / zones * zones
		draft.Refuse(key, "%s=%d does not divide by the pool's %d zones; use %d or %d", key, total, zones, below, below+zones)
	default:
		draft.Derive(zoneKey, settings.Number(total/zones), fmt.Sprintf("%d x %s", total/zones, words.Plural(zones, "zone")))
	}
}

func whole(draft *plan.Draft, key, zoneKey string, zones int) {
	if each := draft.Values.Count(zoneKey); each.Known && zones > 0 {
		draft.Derive(key, settings.Number(each.N*zones), fmt.Sprintf("%d x %s", each.N, words.Plural(zones, "zone")))
	}
}

// reconcile keeps a whole-pool key and its per-zone twin in step, whichever the operator set.
func reconcile(draft *plan.Draft, key, zoneKey string, zones int) {
	switch {
	case draft.Asked(key) && draft.Asked(zoneKey):
		if draft.Values.Count(key).N != draft.Values.Count(zoneKey).N*zones {
			draft.Refuse(key, "%s and %s disagree over %s; give only one", key, zoneKey, words.Plural(zones, "zone"))
		}
	case draft.Asked(key) && (draft.Changed(key) || draft.Kind == model.CreateKind):
		perZone(draft, key, zoneKey, zones)
	case draft.Asked(zoneKey) || draft.Kind == model.CreateKind:
		whole(draft, key, zoneKey, zones)
	}
}

// settleLimits decides which kind of limit the pool will have, and derives the other.
func settleLimits(draft *plan.Draft, zones int) {
	askedZone := draft.Asked(keyMinPerZone) || draft.Asked(keyMaxPerZone)
	low, high := draft.Values.Get(keyMinPerZone), draft.Values.Get(keyMaxPerZone)
	askedPair := draft.Asked(settings.KeyMin) && draft.Asked(settings.KeyMax) && draft.Changed(settings.KeyMin, settings.KeyMax)
	divides := zones > 0 && draft.Values.Count(settings.KeyMin).N%zones == 0 && draft.Values.Count(settings.KeyMax).N%zones == 0
	keepsKind := draft.Change.KeepLimitKind && divides
	note := ""
	switch {
	case !draft.Values.Is(settings.KeyAutoscaling):
		if askedZone {
			draft.Refuse(settings.KeyAutoscaling, "autoscaling is off, so it has no limits; add %s=true, or set size", settings.KeyAutoscaling)
		}
	case askedZone && (!low.Set || !high.Set):
		draft.Refuse(keyMaxPerZone, "give both %s and %s to use per-zone limits", keyMinPerZone, keyMaxPerZone)
	case askedZone || low.Set && high.Set && (!askedPair || keepsKind):
		reconcile(draft, settings.KeyMin, keyMinPerZone, zones)
		reconcile(draft, settings.KeyMax, keyMaxPerZone, zones)
		return
	default:
		note = "the limits become whole-pool ones"
	}
	draft.Derive(keyMinPerZone, settings.Value{}, note)
	draft.Derive(keyMaxPerZone, settings.Value{}, note)
}

func settleSizing(draft *plan.Draft, zones int) {
	settleLimits(draft, zones)
	unit := 1
	if draft.Values.Get(keyMaxPerZone).Set {
		unit = max(zones, 1)
	}
	autoscaled := draft.Values.Is(settings.KeyAutoscaling)
	switch {
	case !autoscaled || draft.Kind == model.CreateKind:
		reconcile(draft, settings.KeySize, keySizePerZone, zones)
	case draft.Asked(keySizePerZone):
		draft.RefuseAutoscaledSize(keySizePerZone, draft.Values.Count(keySizePerZone).N*zones, unit)
	}
	if draft.Refused() {
		return
	}
	draft.CheckSizing(unit)
	if high := draft.Values.Count(settings.KeyMax); autoscaled && high.Known && high.N == 0 && draft.Changed(settings.KeyMax) {
		draft.Refuse(settings.KeyMax, "GKE needs a maximum of at least 1; to empty the pool set %s=false size=0", settings.KeyAutoscaling)
	}
}

// autoscalingJSON is the whole object, because GKE replaces it. It keeps what we do not edit.
func autoscalingJSON(draft *plan.Draft) string {
	object := rawjson.Drop(rawjson.Take(draft.Patched(), "autoscaling", "{}"), "minNodeCount", "maxNodeCount", "totalMinNodeCount", "totalMaxNodeCount")
	enabled := draft.Values.Is(settings.KeyAutoscaling)
	object = rawjson.Put(object, "enabled", strconv.FormatBool(enabled))
	switch values := draft.Values; {
	case !enabled:
	case values.Get(keyMaxPerZone).Set:
		object = rawjson.Put(rawjson.Put(object, "minNodeCount", values.Get(keyMinPerZone).Text), "maxNodeCount", values.Get(keyMaxPerZone).Text)
	default:
		object = rawjson.Put(rawjson.Put(object, "totalMinNodeCount", values.Get(settings.KeyMin).Text), "totalMaxNodeCount", values.Get(settings.KeyMax).Text)
	}
	return object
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
	if policy := "autoscaling.locationPolicy"; draft.Changed(policy) {
		keys = append(keys, policy)
	}
	var edits []settings.Edit
	for _, key := range keys {
		edits = append(edits, settings.Edit{Key: key, Value: old.Get(key)})
	}
	return edits
}

func planSizing(draft *plan.Draft) {
	pool := draft.Pool
	zones := zoneCount(pool, draft.Values)
	if settleSizing(draft, zones); draft.Refused() {
		return
	}
	if step, ok := draft.Step(callAutoscaling); ok {
		step.Effect, step.Impact = settings.NoEffect, draft.Impact(settings.NoEffect)
		if draft.Values.Is(settings.KeyAutoscaling) {
			step.Effect, step.Impact = draft.Resize()
		}
		if step.Effect == settings.Resized {
			draft.Add(diagnostic.Note, settings.KeyMax, "GKE may not resize the pool until the autoscaler next has a reason to")
		}
		for i, edit := range step.Edits {
			// As a command, a whole-pool pair would switch the kind of limit.
			if key := edit.Key + "PerZone"; draft.Change.KeepLimitKind && draft.Values.Get(key).Set {
				step.Edits[i] = settings.Edit{Key: key, Value: draft.Values.Get(key)}
			}
		}
		step.Reverse = restoreLimits(draft)
		step.Request = plan.Request{Method: http.MethodPost, Path: poolPath(pool) + ":setAutoscaling", Body: `{"autoscaling":` + autoscalingJSON(draft) + `}`}
		step.VendorCommand = update(pool, autoscalingFlags(draft)...)
		draft.Steps = append(draft.Steps, step)
	}
	if step, ok := draft.Step(callSize); ok {
		each := draft.Values.Get(keySizePerZone).Text
		if step.Effect, step.Impact = draft.Resize(); len(pool.Uneven) > 0 {
			step.Effect, step.Impact = settings.Resized, evenOut(draft, settings.ParseCount(each).N)
		}
		step.Reverse = nil
		if was := pool.Size(); was.Known {
			step.Reverse = []settings.Edit{{Key: settings.KeySize, Value: settings.Number(was.N)}}
		}
		step.Request = plan.Request{Method: http.MethodPost, Path: poolPath(pool) + ":setSize", Body: `{"nodeCount":` + each + `}`}
		step.VendorCommand = google.Gcloud(pool, "clusters", "resize", pool.Cluster, "--node-pool="+pool.Name, "--num-nodes="+each)
		draft.Steps = append(draft.Steps, step)
	}
}

// evenOut describes a resize of zones that differ: one may lose nodes while the pool grows.
func evenOut(draft *plan.Draft, each int) string {
	added, removed, size := 0, 0, draft.Pool.Size().N
	for _, nodes := range draft.Pool.Uneven {
		added, removed = added+max(each-nodes, 0), removed+max(nodes-each, 0)
	}
	draft.Shrink(size, size-removed)
	return fmt.Sprintf("Removes %s and adds %d (%d → %d): the zones hold %v now, and each is set to %d.",
		words.Plural(removed, "node"), added, size, size+added-removed, draft.Pool.Uneven, each)
}
