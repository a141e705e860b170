package gke

import (
	"net/http"

	"pooldeck/model/plan"
)

// PlanDelete plans a delete. GKE takes no etag for it.
func (*Provider) PlanDelete(draft *plan.Draft) {
	pool := draft.Pool
	if isAutopilotManaged(pool) {
		draft.Refuse("", autopilotPoolReason)
		return
	}
	draft.Delete("GKE deletes them all at once.", plan.Request{Method: http.MethodDelete, Path: poolPath(pool)}, nil)
	step := &draft.Steps[0]
	step.VendorCommand = gcloudPool(pool, "delete")
	if pool.Settings.Is(keyRespectPDB) {
		drainNodes(draft, step, plan.Drain{AtOnce: pool.Size().N})
	} else {
		step.Drain = plan.Drain{Budgets: plan.BudgetsIgnored, AtOnce: pool.Size().N}
		step.Impact += " It ignores disruption budgets; set " + keyRespectPDB + "=true first to have them honoured."
	}
	markDataLoss(draft, step)
}
