package gkevmware

import (
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/google/anthos"
)

// Template drops what is output-only, and the display name, which is the source's own.
func (*Provider) Template(pool *model.Pool, _ *model.Cluster) string {
	raw := anthos.Template(pool)
	if pool.Name != "" {
		raw = rawjson.Drop(raw, "displayName")
	}
	return raw
}

// PlanCreate plans a new pool.
func (*Provider) PlanCreate(draft *plan.Draft) {
	settleSizing(draft)
	draft.Need(keyImageType)
	if !draft.Values.Is(settings.KeyAutoscaling) {
		draft.Need(settings.KeySize)
	}
	if draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)
	body := draft.Patched()
	if !draft.Values.Is(settings.KeyAutoscaling) {
		body = rawjson.Drop(body, "nodePoolAutoscaling")
	}
	api.Create(draft, "vmwareNodePoolId", putLimits(body, draft.Values))
}
