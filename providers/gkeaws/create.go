package gkeaws

import (
	"pooldeck/model"
	"pooldeck/providers/google/standard"
)

// Template drops what is output-only.
func (*Provider) Template(pool *model.Pool, _ *model.Cluster) string {
	return standard.Template(pool)
}

// PlanCreate plans a new pool.
func (*Provider) PlanCreate(draft *model.Draft) {
	if size := draft.Values.Get(model.KeySize); size.Set && !draft.Asked(model.KeySize) {
		switch template := draft.Pool.Settings; {
		case !template.Get(model.KeyMin).Set && !template.Get(model.KeyMax).Set && !draft.Asked(model.KeyMin) && !draft.Asked(model.KeyMax):
			draft.Derive(model.KeyMin, size, "")
			draft.Derive(model.KeyMax, size, "")
		case !draft.Asked(model.KeyMin) && !draft.Asked(model.KeyMax) && (template.Get(model.KeyMin) != size || template.Get(model.KeyMax) != size):
			draft.Refuse(model.KeySize, "size is %s, but on AWS that means both limits are; remove size or the limits", size)
		}
	}
	settleSizing(draft)
	draft.Need(model.KeyVersion, model.KeyMin, model.KeyMax, "network.subnet", "kubelet.maxPods", "access.instanceProfile", "access.configKey")
	if draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)
	api.Create(draft, "awsNodePoolId", putLimits(draft.Patched(), draft.Values))
}
