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
	if size := draft.Values.Get(settings.KeySize); size.Set && !draft.Asked(settings.KeySize) {
		switch template := draft.Pool.Settings; {
		case !template.Get(settings.KeyMin).Set && !template.Get(settings.KeyMax).Set && !draft.Asked(settings.KeyMin) && !draft.Asked(settings.KeyMax):
			draft.Derive(settings.KeyMin, size, "")
			draft.Derive(settings.KeyMax, size, "")
		case !draft.Asked(settings.KeyMin) && !draft.Asked(settings.KeyMax) && (template.Get(settings.KeyMin) != size || template.Get(settings.KeyMax) != size):
			draft.Refuse(settings.KeySize, "size is %s, but on AWS that means both limits are; remove size or the limits", size)
		}
	}
	settleSizing(draft)
	draft.Need(settings.KeyVersion, settings.KeyMin, settings.KeyMax, "network.subnet", "kubelet.maxPods", "access.instanceProfile", "access.configKey")
	if draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)
	api.Create(draft, "awsNodePoolId", putLimits(draft.Patched(), draft.Values))
}
