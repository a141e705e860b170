package gke

import (
	"cmp"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// PlanSteer cancels, rolls back or completes a node upgrade.
func (*Provider) PlanSteer(draft *plan.Draft, latest model.Operation) {
	switch {
	case !latest.Steerable:
		draft.Refuse("", "GKE steers only node upgrades, and %s is %q", latest.ID, latest.Kind)
	case draft.Verb == model.Cancel:
		planCancel(draft, latest)
	case draft.Verb == model.Rollback:
		planRollback(draft, latest)
	default:
		planComplete(draft, latest)
	}
}

func planCancel(draft *plan.Draft, latest model.Operation) {
	step := anthos.Cancel(draft.Pool, latest, "Stops after the nodes being replaced now. Those already replaced stay so, "+
		"which leaves the pool mixed until you roll back or repeat the change.")
	step.VendorCommand = google.Gcloud(draft.Pool, "operations", "cancel", latest.ID)
	draft.Steps = append(draft.Steps, step)
}

func planRollback(draft *plan.Draft, latest model.Operation) {
	if latest.InFlight() {
		planCancel(draft, latest)
	}
	pool := draft.Pool
	step := anthos.Rollback(poolPath(pool), gcloudPool(pool, "rollback", "--respect-pdb=true"))
	isBlueGreen := blueGreenPhase(pool) != ""
	step.Impact = "Replaces the nodes that were already changed with ones as they were."
	if isBlueGreen {
		step.Impact = "Uncordons the old (blue) nodes and removes the new (green) ones."
	}
	drainNodes(draft, &step, plan.Drain{NewNodesFirst: isBlueGreen})
	draft.AddDanger(plan.DangerReplace, "this replaces its nodes")
	markDataLoss(draft, &step)
	draft.Steps = append(draft.Steps, step)
}

func planComplete(draft *plan.Draft, latest model.Operation) {
	pool := draft.Pool
	if phase := blueGreenPhase(pool); phase != soaking {
		draft.Refuse("", "only a blue-green upgrade that is soaking can be completed, and this one is %s",
			cmp.Or(google.Words(phase), "not blue-green"))
		return
	}
	step := plan.Step{
		ID: "complete", Title: "complete " + latest.ID, Effect: settings.Resized, Awaits: &latest,
		Impact: "Ends the soak and deletes the old (blue) nodes with any pods still on them," +
			" and ignores disruption budgets. After that the upgrade cannot be rolled back.",
		Drain:         plan.Drain{Budgets: plan.BudgetsIgnored, AtOnce: pool.Size().N, NewNodesFirst: true},
		Request:       post(pool, "completeUpgrade", "{}"),
		VendorCommand: gcloudPool(pool, "complete-upgrade"),
	}
	if pool.Settings.Is(keyRespectPDB) {
		draft.Add(diagnostic.Note, keyRespectPDB,
			"%s is for deleting the pool; Google does not say that it applies here", keyRespectPDB)
	}
	draft.AddDanger(plan.DangerDeleteOld, "this deletes the old nodes")
	markDataLoss(draft, &step)
	draft.Steps = append(draft.Steps, step)
}

// The phases of a blue-green upgrade in which the new nodes have taken over.
const (
	soaking      = "NODE_POOL_SOAKING"
	deletingBlue = "DELETING_BLUE_POOL"
)

func blueGreenPhase(pool *model.Pool) string { return pool.Details().Get("blueGreenPhase").Text }
