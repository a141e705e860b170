package gkeaws

import (
	"fmt"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

const drainSentence = "Each is drained, and a disruption budget can hold it for up to 1h."

// PlanEdit makes one masked patch.
func (*Provider) PlanEdit(draft *plan.Draft) {
	anthos.SurgeLimit(draft)
	settleSizing(draft)
	settleMachine(draft)
	settleMetrics(draft)
	step, changes := draft.Step(callUpdate)
	if !changes || draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)

	body, mask := "{}", limitsMask(draft)
	if len(mask) > 0 {
		body = putLimits(body, draft.Values)
	}
	describeStep(draft, &step, len(mask) > 0)
	if draft.Changed(keyGranularity) && !draft.Values.Get(keyGranularity).Set {
		mask = append(mask, "config.autoscaling_metrics_collection") // an empty collection is not valid
	}
	api.Patch(draft, &step, body, mask)
	step.VendorCommand = anthos.Command(draft, step, flags(draft.Values), "aws", "node-pools", "update", draft.Pool.Name)
	draft.Steps = append(draft.Steps, step)
}

// settleMetrics keeps the two parts of the metrics collection together: the API needs a granularity with any names.
func settleMetrics(draft *plan.Draft) {
	if !draft.Changed(keyGranularity, keyMetrics) || draft.Values.Get(keyGranularity).Set {
		return
	}
	if draft.Asked(keyMetrics) && !draft.Changed(keyGranularity) {
		draft.Derive(keyGranularity, settings.Is("1Minute"), "metrics need it")
		return
	}
	draft.Derive(keyMetrics, settings.Value{}, "nothing is reported without a granularity")
}

// describeStep gives the step its effect, its drain and the sentences that say both.
func describeStep(draft *plan.Draft, step *plan.Step, sendsLimits bool) {
	var sentences []string
	replaces := step.Effect == settings.Replaced
	step.Effect = settings.NoEffect
	if sendsLimits {
		effect, sentence := draft.Resize()
		step.Effect = effect
		sentences = append(sentences, sentence)
	}
	step.Drain = plan.Drain{Budgets: plan.BudgetsHonoured, Limit: time.Hour, AtOnce: 1}
	switch {
	case replaces:
		step.Effect = settings.Replaced
		sentences = append(sentences, draft.Impact(settings.Replaced), pace(draft, &step.Drain), drainSentence)
	case step.Effect == settings.Resized && draft.MayRemoveNodes():
		sentences = append(sentences, drainSentence)
	case !sendsLimits:
		sentences = append(sentences, draft.Impact(settings.NoEffect))
	}
	step.Impact = strings.Join(sentences, " ")
}

// pace says how many nodes are replaced at a time, and tells the drain.
func pace(draft *plan.Draft, drain *plan.Drain) string {
	const withoutSurge = "they go one at a time, each terminated before its successor starts."
	surge, unavailable := draft.Values.Count(keyMaxSurge).N, draft.Values.Count(keyMaxUnavailable).N
	if surge+unavailable == 0 {
		return "Without surge " + withoutSurge
	}
	drain.AtOnce = surge + unavailable
	// The pool shows its surge settings whether or not Google has enabled surge for the project.
	return fmt.Sprintf("Surge %d, unavailable %d, if Google support has enabled surge; if not, %s", surge, unavailable, withoutSurge)
}

// PlanDelete plans a delete.
func (*Provider) PlanDelete(draft *plan.Draft) {
	pool := draft.Pool
	api.Delete(draft, "GKE on AWS ignores disruption budgets on a delete: it cordons all the nodes, and terminates "+
		"them after at most 5 minutes, and 5 more for each further 10 nodes.",
		google.Gcloud(pool, "aws", "node-pools", "delete", pool.Name, "--cluster="+pool.Cluster))
}

// PlanSteer cancels or rolls back an update.
func (*Provider) PlanSteer(draft *plan.Draft, latest model.Operation) {
	pool := draft.Pool
	if latest.InFlight() {
		cancel := anthos.Cancel(pool, latest, "Asks the update to stop; it may finish all the same. Nodes already replaced stay so, "+
			"which leaves the pool mixed until you roll back or repeat the change.")
		cancel.VendorCommand = google.Gcloud(pool, "aws", "operations", "cancel", latest.ID)
		draft.Steps = append(draft.Steps, cancel)
	}
	if draft.Verb == model.Rollback {
		draft.AddDanger(plan.DangerReplace, "this replaces its nodes")
		command := google.Gcloud(pool, "aws", "node-pools", "rollback", pool.Name, "--cluster="+pool.Cluster, "--respect-pdb")
		draft.Steps = append(draft.Steps, anthos.Rollback(api.PoolPath(pool), command))
	}
}
