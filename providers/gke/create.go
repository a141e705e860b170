package gke

import (
	"net/http"
	"slices"
	"strings"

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

const imagePath = "config.nodeImageConfig"

// ownedByGKE are the prefixes of keys that GKE adds itself, and refuses or doubles when they are declared.
var ownedByGKE = []string{
	"taints.sandbox.gke.io/runtime", "labels.sandbox.gke.io/runtime", "taints.cloud.google.com/gke-",
	"labels.cloud.google.com/gke-accelerator", "resourceLabels.goog-gke-",
}

// Template drops what is output-only or GKE's own, and what belongs to another cluster's network.
func (*Provider) Template(pool *model.Pool, in *model.Cluster) string {
	raw := rawjson.Drop(schema.WithoutBookkeeping(pool.Raw.JSON()), "autoscaling.autoprovisioned")
	// GKE picks its own image for the version, and takes nodeImageConfig only for a custom one.
	if hasStockImage(raw) {
		raw = rawjson.Drop(raw, imagePath)
	}
	// A copy shares its source's pod range. Only a file can ask for a new one.
	if asksForRange := pool.Saved != nil && gjson.Get(raw, "networkConfig.createPodRange").Bool(); !asksForRange {
		raw = rawjson.Drop(raw, "networkConfig.createPodRange", "networkConfig.podIpv4CidrBlock")
	}
	if pool.Parent.UID != in.UID || pool.Place.Cluster != in.ID {
		raw = rawjson.Drop(raw, "networkConfig.podRange", "networkConfig.subnetwork", "networkConfig.network")
	}
	var owned []settings.Diff
	for _, entry := range pool.Settings {
		gpuTaint := entry == settings.Entry{Key: "taints.nvidia.com/gpu", Text: "present:NoSchedule"}
		if gpuTaint || slices.ContainsFunc(ownedByGKE, func(prefix string) bool { return strings.HasPrefix(entry.Key, prefix) }) {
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
	region := strings.Join(strings.SplitN(pool.Location+"--", "-", 3)[:2], "-")
	if zones := draft.Values.Get(keyZones); zones.Set && !draft.Asked(keyZones) && !strings.Contains(zones.Text, `"`+region+"-") {
		draft.Derive(keyZones, settings.Value{}, "")
		draft.Add(diagnostic.Note, keyZones, "the source's zones are not in %s, so the pool takes the cluster's", region)
	}
	zones := zoneCount(pool, draft.Values)
	chooseInitialCount(draft, zones)
	if settleSizing(draft, zones); draft.Refused() {
		return
	}
	draft.Derive(keyInitial, draft.Values.Get(keySizePerZone), "")
	draft.Machine.ReservedCPUMillis, draft.Machine.ReservedMemoryBytes = 0, 0
	draft.Machine = describeMachine(draft.Machine, draft.Values)

	body := rawjson.Drop(draft.Patched(), "autoscaling")
	if draft.Changed(keyImageType) && !isCustomImageType(draft.Values.Get(keyImageType).Text) {
		body = rawjson.Drop(body, imagePath)
	}
	if draft.Values.Is(settings.KeyAutoscaling) {
		body = rawjson.Put(body, "autoscaling", autoscalingJSON(draft))
	} else {
		draft.Derive("autoscaling.locationPolicy", settings.Value{}, "")
	}
	body = rawjson.Put(body, "name", rawjson.Quote(pool.Name))
	draft.Create(body, plan.Request{Method: http.MethodPost, Body: `{"nodePool":` + body + `}`,
		Path: google.Path(pool.Scope, pool.Location, "clusters", pool.Place.Cluster, "nodePools")}, nil)
}

// agreeWithTemplate refuses a file in which a count was edited and its per-zone twin was not.
func agreeWithTemplate(draft *plan.Draft) {
	template := draft.Pool.Settings
	zones := zoneCount(draft.Pool, template)
	for _, keys := range [][2]string{{settings.KeySize, keySizePerZone}, {settings.KeyMin, keyMinPerZone}, {settings.KeyMax, keyMaxPerZone}} {
		total, each := template.Count(keys[0]), template.Count(keys[1])
		if total.Known && each.Known && template.Get(keyZones).Set && total.N != each.N*zones && !draft.Asked(keys[0]) && !draft.Asked(keys[1]) {
			draft.Refuse(keys[0], "%s is %d but %s is %d in %s; remove the one that you did not mean", keys[0], total.N, keys[1], each.N, words.Plural(zones, "zone"))
		}
	}
}

func chooseInitialCount(draft *plan.Draft, zones int) {
	size := draft.Values.Count(settings.KeySize)
	switch {
	case draft.Asked(settings.KeySize) || draft.Asked(keySizePerZone):
	case draft.Asked(keyInitial):
		draft.Derive(keySizePerZone, draft.Values.Get(keyInitial), "")
	case draft.Values.Get(keySizePerZone).Set:
	case size.Known && draft.Values.Is(settings.KeyAutoscaling) && zones > 0:
		draft.Derive(keySizePerZone, settings.Number(size.N/zones), "")
	case size.Known:
		perZone(draft, settings.KeySize, keySizePerZone, zones)
	case draft.Values.Get(keyInitial).Set:
		draft.Derive(keySizePerZone, draft.Values.Get(keyInitial), "")
	default:
		draft.Need(settings.KeySize)
	}
}
