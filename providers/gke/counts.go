package gke

import (
	"fmt"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// countKeys are a count for the whole pool and its twin for each zone. The API mostly takes the second.
type countKeys struct{ whole, perZone string }

var (
	sizeKeys = countKeys{settings.KeySize, keySizePerZone}
	minKeys  = countKeys{settings.KeyMin, keyMinPerZone}
	maxKeys  = countKeys{settings.KeyMax, keyMaxPerZone}
)

func (k countKeys) asked(draft *plan.Draft) bool {
	return draft.Asked(k.whole) || draft.Asked(k.perZone)
}

// divide derives the per-zone count, or refuses the whole one with the nearest counts that divide.
func (k countKeys) divide(draft *plan.Draft, zones int) {
	total := draft.Values.Count(k.whole).N
	switch {
	case zones == 0:
		draft.Refuse(k.whole,
			"the pool's zones are unknown, so %s cannot be divided among them; set %s", k.whole, k.perZone)
	case total%zones != 0:
		below := total / zones * zones
		draft.Refuse(k.whole, "%s=%d does not divide by the pool's %d zones; use %d or %d",
			k.whole, total, zones, below, below+zones)
	default:
		draft.Derive(k.perZone, settings.Number(total/zones), timesZones(total/zones, zones))
	}
}

// multiply derives the whole count.
func (k countKeys) multiply(draft *plan.Draft, zones int) {
	if each := draft.Values.Count(k.perZone); each.Known && zones > 0 {
		draft.Derive(k.whole, settings.Number(each.N*zones), timesZones(each.N, zones))
	}
}

func timesZones(each, zones int) string {
	return fmt.Sprintf("%d x %s", each, words.Plural(zones, "zone"))
}

// reconcile keeps the two in step, whichever the operator set.
func (k countKeys) reconcile(draft *plan.Draft, zones int) {
	isCreate := draft.Kind == model.CreateKind
	switch {
	case draft.Asked(k.whole) && draft.Asked(k.perZone):
		if draft.Values.Count(k.whole).N != draft.Values.Count(k.perZone).N*zones {
			draft.Refuse(k.whole,
				"%s and %s disagree over %s; give only one", k.whole, k.perZone, words.Plural(zones, "zone"))
		}
	case draft.Asked(k.whole) && (draft.Changed(k.whole) || isCreate):
		k.divide(draft, zones)
	case draft.Asked(k.perZone) || isCreate:
		k.multiply(draft, zones)
	}
}

// settleLimits decides which kind of limit the pool will have, and derives the other.
func settleLimits(draft *plan.Draft, zones int) {
	values := draft.Values
	asksPerZone := draft.Asked(keyMinPerZone) || draft.Asked(keyMaxPerZone)
	hasPerZone := values.Get(keyMinPerZone).Set && values.Get(keyMaxPerZone).Set
	asksWholePair := draft.Asked(settings.KeyMin) && draft.Asked(settings.KeyMax) &&
		draft.Changed(settings.KeyMin, settings.KeyMax)
	divides := zones > 0 && values.Count(settings.KeyMin).N%zones == 0 && values.Count(settings.KeyMax).N%zones == 0
	keepsKind := !asksWholePair || draft.Change.KeepLimitKind && divides
	note := ""
	switch {
	case !values.Is(settings.KeyAutoscaling):
		if asksPerZone {
			draft.Refuse(settings.KeyAutoscaling, "autoscaling is off, so it has no limits; add %s=true, or set size",
				settings.KeyAutoscaling)
		}
	case asksPerZone && !hasPerZone:
		draft.Refuse(keyMaxPerZone, "give both %s and %s to use per-zone limits", keyMinPerZone, keyMaxPerZone)
	case asksPerZone || hasPerZone && keepsKind:
		minKeys.reconcile(draft, zones)
		maxKeys.reconcile(draft, zones)
		return
	default:
		note = "the limits become whole-pool ones"
	}
	draft.Derive(keyMinPerZone, settings.Value{}, note)
	draft.Derive(keyMaxPerZone, settings.Value{}, note)
}

// autoscalerKeys mean nothing without autoscaling, and gcloud clears them with it.
var autoscalerKeys = []string{keyLocationPolicy, keyAutoprovisioned}

func settleSizing(draft *plan.Draft, zones int) {
	settleLimits(draft, zones)
	isAutoscaled := draft.Values.Is(settings.KeyAutoscaling)
	if !isAutoscaled {
		refuseWithout(draft, settings.KeyAutoscaling+"=true", autoscalerKeys...)
	}
	if turnsAutoscalingOff(draft) {
		unsetOthers(draft, "only with autoscaling", autoscalerKeys...)
	}
	isAutoscaledEdit := isAutoscaled && draft.Kind != model.CreateKind
	if isAutoscaledEdit && sizeKeys.asked(draft) && !draft.Change.Exact {
		askForWholeCounts(draft, zones)
	}
	if !isAutoscaledEdit || draft.SizesWithMinimum() {
		sizeKeys.reconcile(draft, zones)
	}
	if draft.Refused() {
		return
	}
	draft.CheckSizing(sizeUnit(draft, zones))
	if isAutoscaled && draft.Changed(settings.KeyMax) && draft.Values.Count(settings.KeyMax) == settings.Counted(0) {
		draft.Refuse(settings.KeyMax, "GKE needs a maximum of at least 1; to empty the pool set %s=false size=0",
			settings.KeyAutoscaling)
	}
}

func turnsAutoscalingOff(draft *plan.Draft) bool {
	return draft.Changed(settings.KeyAutoscaling) && !draft.Values.Is(settings.KeyAutoscaling)
}

// askForWholeCounts restates a per-zone size and minimum for the whole pool, in which the shared rules judge them.
func askForWholeCounts(draft *plan.Draft, zones int) {
	for _, keys := range []countKeys{sizeKeys, minKeys} {
		if draft.Asked(keys.perZone) && !draft.Asked(keys.whole) {
			keys.multiply(draft, zones)
			draft.Edits = append(draft.Edits, settings.Edit{Key: keys.whole, Value: draft.Values.Get(keys.whole)})
		}
	}
}

// sizeUnit is what a suggested count has to be a multiple of. A resize is always by zone.
func sizeUnit(draft *plan.Draft, zones int) int {
	grows := draft.Values.Count(settings.KeySize).N >= draft.Pool.Size().N
	if grows || draft.Values.Get(keyMaxPerZone).Set {
		return max(zones, 1)
	}
	return 1
}
