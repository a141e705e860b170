package gkeaws

import (
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/google/anthos"
)

// Template drops what is output-only.
func (*Provider) Template(pool *model.Pool, _ *model.Cluster) string {
	return anthos.Template(pool)
}

// PlanCreate plans a new pool.
func (*Provider) PlanCreate(draft *plan.Draft) {
	settleSizeOfFile(draft)
	settleSizing(draft)
	settleMachine(draft)
	settleMetrics(draft)
	draft.Need(settings.KeyVersion, settings.KeyMin, settings.KeyMax, keySubnet, keyMaxPods, keyProfile, keyConfigKey)
	if draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)
	api.Create(draft, "awsNodePoolId", putLimits(draft.Patched(), draft.Values))
}

// settleSizeOfFile turns a template's size into limits, unless the operator has given either.
func settleSizeOfFile(draft *plan.Draft) {
	size := draft.Values.Get(settings.KeySize)
	if !size.Set || draft.Asked(settings.KeySize) || asksLimits(draft) {
		return
	}
	low, high := draft.Pool.Settings.Get(settings.KeyMin), draft.Pool.Settings.Get(settings.KeyMax)
	switch {
	case !low.Set && !high.Set:
		draft.Derive(settings.KeyMin, size, "")
		draft.Derive(settings.KeyMax, size, "")
	case low != size || high != size:
		draft.Refuse(settings.KeySize, "size is %s, but on AWS that means both limits are; remove size or the limits", size)
	}
}
