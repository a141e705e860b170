package gke

import (
	"net/http"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// Template drops what is output-only or GKE's own, and what belongs to another cluster's network.
func (*Provider) Template(pool *model.Pool, in *model.Cluster) string {
	raw := schema.WithoutBookkeeping(pool.Raw.JSON())
	// GKE picks its own image for the version, and takes nodeImageConfig only for a custom one.
	if hasStockImage(raw) {
		raw = rawjson.Drop(raw, imagePath)
	}
	// A copy shares its source's pod range. Only a file can ask for a new one.
	asksForRange := pool.Saved != nil && gjson.Get(raw, "networkConfig.createPodRange").Bool()
	if !asksForRange {
		raw = rawjson.Drop(raw, "networkConfig.createPodRange", "networkConfig.podIpv4CidrBlock")
	}
	if pool.Parent.UID != in.UID || pool.Place.Cluster != in.ID {
		raw = rawjson.Drop(raw, "networkConfig.podRange", "networkConfig.subnetwork", "networkConfig.network")
	}
	var owned []settings.Diff
	for _, entry := range pool.Settings {
		if isGKEs(entry, pool.Settings) {
			owned = append(owned, settings.Diff{Key: entry.Key})
		}
	}
	return schema.Patch(raw, owned)
}

// PlanCreate plans a new pool.
func (*Provider) PlanCreate(draft *plan.Draft) {
	pool := draft.Pool
	anthos.CheckName(draft)
	agreeWithTemplate(draft)
	chooseZones(draft)
	zones := zoneCount(pool, draft.Values)
	chooseInitialCount(draft, zones)
	settleSizing(draft, zones)
	settle(draft)
	if draft.Refused() {
		return
	}
	draft.Derive(keyInitial, draft.Values.Get(keySizePerZone), "")
	if draft.Values.Is(keyAutoprovisioned) && !draft.Asked(keyAutoprovisioned) {
		draft.Derive(keyAutoprovisioned, settings.Value{}, "")
		draft.Add(diagnostic.Warning, keyAutoprovisioned,
			"%s is not copied: GKE could delete the new pool", keyAutoprovisioned)
	}
	body := rawjson.Drop(patchedPool(draft), "autoscaling")
	if draft.Values.Is(settings.KeyAutoscaling) {
		body = rawjson.Put(body, "autoscaling", autoscalingJSON(draft))
	} else {
		unsetOthers(draft, "", autoscalerKeys...)
	}
	body = rawjson.Put(body, "name", rawjson.Quote(pool.Name))
	path := google.Path(pool.Scope, pool.Location, "clusters", pool.Place.Cluster, "nodePools")
	draft.Create(body, plan.Request{Method: http.MethodPost, Path: path, Body: `{"nodePool":` + body + `}`}, nil)
}

// chooseZones leaves behind the zones of a source in another region.
func chooseZones(draft *plan.Draft) {
	if draft.Asked(keyZones) {
		return
	}
	region := regionOf(draft.Pool.Location)
	zones := zonesOf(draft.Pool, draft.Values)
	if len(zones) > 0 && regionOf(zones[0]) != region {
		draft.Derive(keyZones, settings.Value{}, "")
		draft.Add(diagnostic.Note, keyZones, "the source's zones are not in %s, so the pool takes the cluster's", region)
	}
}

// agreeWithTemplate refuses a file in which a count was edited and its per-zone twin was not.
func agreeWithTemplate(draft *plan.Draft) {
	template := draft.Pool.Settings
	if !template.Get(keyZones).Set {
		return
	}
	zones := zoneCount(draft.Pool, template)
	for _, keys := range []countKeys{sizeKeys, minKeys, maxKeys} {
		total, each := template.Count(keys.whole), template.Count(keys.perZone)
		if total.Known && each.Known && total.N != each.N*zones && !keys.asked(draft) {
			draft.Refuse(keys.whole, "%s is %d but %s is %d in %s; remove the one that you did not mean",
				keys.whole, total.N, keys.perZone, each.N, words.Plural(zones, "zone"))
		}
	}
}

func chooseInitialCount(draft *plan.Draft, zones int) {
	size := draft.Values.Count(settings.KeySize)
	switch {
	case sizeKeys.asked(draft):
	case draft.Asked(keyInitial):
		draft.Derive(keySizePerZone, draft.Values.Get(keyInitial), "")
	case draft.Values.Get(keySizePerZone).Set:
	case size.Known && draft.Values.Is(settings.KeyAutoscaling) && zones > 0:
		draft.Derive(keySizePerZone, settings.Number(size.N/zones), "")
	case size.Known && len(draft.Pool.Uneven) > 0 && zones > 0:
		draft.Derive(keySizePerZone, settings.Number((size.N+zones-1)/zones), "rounded up, as the source's zones differ")
	case size.Known:
		sizeKeys.divide(draft, zones)
	case draft.Values.Get(keyInitial).Set:
		draft.Derive(keySizePerZone, draft.Values.Get(keyInitial), "")
	default:
		draft.Need(settings.KeySize)
	}
}
