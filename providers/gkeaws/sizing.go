package gkeaws

import (
	"strconv"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// settleSizing maps size and autoscaling onto the only thing the API has: a minimum and a maximum.
func settleSizing(draft *plan.Draft) {
	if draft.Asked(settings.KeySize) {
		sizeToLimits(draft)
	}
	low, high := draft.Values.Count(settings.KeyMin), draft.Values.Count(settings.KeyMax)
	if draft.Refused() || !low.Known || !high.Known {
		return
	}
	checkLimits(draft, low.N, high.N)

	isFixed := low == high
	var size settings.Value
	if isFixed {
		size = settings.Number(low.N)
	}
	draft.Derive(settings.KeyAutoscaling, settings.Is(strconv.FormatBool(!isFixed)), "")
	draft.Derive(settings.KeySize, size, "")
}

func sizeToLimits(draft *plan.Draft) {
	size := draft.Values.Get(settings.KeySize)
	switch {
	case draft.Asked(settings.KeyMin) && draft.Values.Get(settings.KeyMin) == size:
		// A higher minimum adds the nodes at once, so it says all that the size does.
	case asksLimits(draft):
		if draft.Values.Get(settings.KeyMin) != size || draft.Values.Get(settings.KeyMax) != size {
			draft.Refuse(settings.KeySize, "on AWS, size sets both limits; give either size or the limits")
		}
	case draft.Values.Is(settings.KeyAutoscaling) && draft.Kind != model.CreateKind:
		draft.RefuseAutoscaledSize(settings.KeySize, draft.Values.Count(settings.KeySize).N, 1)
	default:
		draft.Derive(settings.KeyMin, size, "")
		draft.Derive(settings.KeyMax, size, "")
	}
}

func asksLimits(draft *plan.Draft) bool {
	return draft.Asked(settings.KeyMin) || draft.Asked(settings.KeyMax)
}

func checkLimits(draft *plan.Draft, low, high int) {
	asksAutoscaling := draft.Asked(settings.KeyAutoscaling)
	autoscaled := draft.Values.Is(settings.KeyAutoscaling)
	switch {
	case low > high:
		draft.Refuse(settings.KeyMin, "%s (%d) is above %s (%d); lower the one or raise the other",
			settings.KeyMin, low, settings.KeyMax, high)
	case high == 0 && draft.Changed(settings.KeyMax):
		draft.Refuse(settings.KeyMax, "GKE on AWS needs a maximum of at least 1; only deleting the pool removes its last node")
	case asksAutoscaling && !autoscaled && low != high:
		draft.Refuse(settings.KeyAutoscaling, "on AWS a pool is fixed when its limits are equal; add size=N")
	case asksAutoscaling && autoscaled && low == high:
		draft.Refuse(settings.KeyAutoscaling, "on AWS a pool scales when its limits differ; add %s=N above %d", settings.KeyMax, low)
	case low == 0 && draft.Changed(settings.KeyMin):
		draft.Add(diagnostic.Note, settings.KeyMin, "Google's guide allows a minimum of 0, but its API reference asks for 1")
	}
}

func putLimits(body string, values settings.Values) string {
	body = rawjson.Put(body, "autoscaling.minNodeCount", values.Get(settings.KeyMin).Text)
	return rawjson.Put(body, "autoscaling.maxNodeCount", values.Get(settings.KeyMax).Text)
}

// limitsMask names the limits that an edit sends.
func limitsMask(draft *plan.Draft) []string {
	var mask []string
	if draft.Changed(settings.KeyMin) || draft.Resends(settings.KeySize) {
		mask = append(mask, "autoscaling.min_node_count")
	}
	if draft.Changed(settings.KeyMax) || draft.Resends(settings.KeySize) {
		mask = append(mask, "autoscaling.max_node_count")
	}
	return mask
}
