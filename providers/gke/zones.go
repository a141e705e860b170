package gke

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// zonesOf is empty when neither the values nor the pool's groups say which zones it spans.
func zonesOf(pool *model.Pool, values settings.Values) []string {
	if zones := values.Get(keyZones); zones.Set {
		return settings.SplitList(zones.Text)
	}
	var zones []string
	for _, group := range pool.Groups {
		if zone := zoneOfGroup(group); !slices.Contains(zones, zone) {
			zones = append(zones, zone)
		}
	}
	return zones
}

// zoneCount is zero when nothing says how many zones the pool spans.
func zoneCount(pool *model.Pool, values settings.Values) int {
	if zones := values.Get(keyZones); zones.Set {
		return strings.Count(zones.Text, ",") + 1 // spares parsing it for each of thousands of pools
	}
	return cmp.Or(len(zonesOf(pool, values)), pool.Parent.Zones)
}

// regionOf takes a zone or a region.
func regionOf(location string) string {
	if strings.Count(location, "-") < 2 {
		return location
	}
	return location[:strings.LastIndexByte(location, '-')]
}

func without(zones, others []string) []string {
	return slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return slices.Contains(others, zone) })
}

func checkRegion(draft *plan.Draft) {
	if draft.Pool.Location == model.Unnamed {
		return
	}
	region := regionOf(draft.Pool.Location)
	for _, zone := range zonesOf(draft.Pool, draft.Values) {
		if regionOf(zone) != region {
			draft.Refuse(keyZones, "%s is not in the cluster's region; choose zones of %s", zone, region)
		}
	}
}

func changesZoneCount(draft *plan.Draft) bool {
	return zoneCount(draft.Pool, draft.Values) != zoneCount(draft.Pool, draft.Pool.Settings)
}

// planZones sends zones by themselves: with them, GKE keeps any other change from existing nodes.
func planZones(draft *plan.Draft) {
	step, changes := draft.Step(callZones)
	if !changes {
		return
	}
	checkRegion(draft)
	pool := draft.Pool
	before, after := zonesOf(pool, pool.Settings), zonesOf(pool, draft.Values)
	describeZones(draft, &step, without(after, before), without(before, after))
	if changesZoneCount(draft) {
		followZoneCount(draft, len(after))
		step.Diff = append(step.Diff, draft.Diffs(callAutoscaling)...)
	}
	if len(before) > 0 {
		step.Reverse = []settings.Edit{{Key: keyZones, Value: settings.Is(settings.JoinList(before))}}
	}
	step.Request = updateRequest(pool, `{"locations":`+settings.JoinList(after)+`}`)
	step.VendorCommand = gcloudUpdate(pool, "--node-locations="+strings.Join(after, ","))
	draft.Steps = append(draft.Steps, step)
}

// followZoneCount gives the whole-pool counts what the per-zone ones make of them, and refuses any other.
func followZoneCount(draft *plan.Draft, zones int) {
	if topology := multiHostTopology(draft.Pool); topology != "" {
		draft.Refuse(keyZones, "a multi-host TPU slice (%s) has to stay in one zone", topology)
	}
	implied := draft.Pool.Settings.With(settings.KeySize, settings.Value{})
	if draft.SizeAfter.Known {
		implied = implied.With(settings.KeySize, settings.Number(draft.SizeAfter.N))
	}
	for _, twin := range []countKeys{minKeys, maxKeys} {
		if each := implied.Count(twin.perZone); each.Known {
			implied = implied.With(twin.whole, settings.Number(each.N*zones))
		}
	}
	for _, edit := range draft.Edits {
		call := table.Row(edit.Key).Call
		if (call == callSize || call == callAutoscaling) && draft.Values.Get(edit.Key) != implied.Get(edit.Key) {
			draft.Refuse(edit.Key,
				"GKE counts nodes by zone, so another number of zones changes the size and limits too; "+
					"set %s first, and %s in a second edit", keyZones, edit.Key)
		}
	}
	for _, key := range []string{settings.KeySize, settings.KeyMin, settings.KeyMax} {
		draft.Derive(key, implied.Get(key), "in "+words.Plural(zones, "zone"))
	}
}

func describeZones(draft *plan.Draft, step *plan.Step, added, removed []string) {
	pool := draft.Pool
	size := pool.Size()
	gained, lost := nodesIn(pool, added), nodesIn(pool, removed)
	var sentences []string
	if len(added) > 0 {
		sentences = append(sentences, fmt.Sprintf("Adds %s in %s.", someNodes(gained), words.All(added)))
	}
	if len(removed) > 0 {
		sentences = append(sentences, fmt.Sprintf("Removes %s in %s.", someNodes(lost), words.All(removed)))
	}
	draft.SizeAfter = settings.Count{}
	if size.Known && gained.Known && lost.Known {
		draft.SizeAfter = settings.Counted(size.N + gained.N - lost.N)
		draft.Grow(size.N, draft.SizeAfter.N)
		sentences = append(sentences, fmt.Sprintf("The pool goes from %d to %s.", size.N, draft.Nodes()))
	}
	step.Impact = strings.Join(sentences, " ")
	if len(removed) == 0 || lost == settings.Counted(0) {
		return
	}
	if lost.Known {
		draft.Shrink(size.N, size.N-lost.N)
	} else {
		draft.AddDanger(plan.DangerShrink, "its size is unknown, so this may remove more than half of its nodes")
	}
	step.Drain = plan.Drain{Budgets: plan.BudgetsUnknown, AtOnce: lost.N}
	step.Impact += " Google does not say that it drains the nodes of a removed zone or honours disruption budgets."
	markDataLoss(draft, step)
	draft.Add(diagnostic.Warning, keyZones,
		"pods with a zonal disk in %s cannot start in another zone", words.Either(removed))
}

// nodesIn counts the nodes that some zones have, or would get as the pool's.
func nodesIn(pool *model.Pool, zones []string) settings.Count {
	if each := pool.Settings.Count(keySizePerZone); each.Known || len(zones) == 0 {
		return settings.Counted(each.N * len(zones))
	}
	groups := servingGroups(pool)
	if len(pool.Uneven) != len(groups) || len(without(zones, zonesOf(pool, pool.Settings))) > 0 || len(groups) == 0 {
		return settings.Count{}
	}
	total := 0
	for i, group := range groups {
		if slices.Contains(zones, zoneOfGroup(group)) {
			total += pool.Uneven[i]
		}
	}
	return settings.Counted(total)
}

func someNodes(count settings.Count) string {
	if !count.Known {
		return "an unknown number of nodes"
	}
	return words.Plural(count.N, "node")
}
