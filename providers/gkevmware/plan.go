package gkevmware

import (
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// PlanEdit makes one masked patch, and another for a version.
func (*Provider) PlanEdit(draft *plan.Draft) {
	settleSizing(draft)
	if draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)
	for _, call := range []string{callUpdate, callVersion} {
		step, changes := draft.Step(call)
		if changes {
			planPatch(draft, &step)
			draft.Steps = append(draft.Steps, step)
		}
	}
}

func settleSizing(draft *plan.Draft) {
	draft.CheckSizing(1)
	stopsAutoscaling := draft.Kind == model.EditKind && draft.Pool.Autoscaled() && draft.Changed(settings.KeyAutoscaling)
	if !stopsAutoscaling || draft.Asked(settings.KeySize) {
		return
	}
	// Nobody has confirmed that replicas follows the autoscaler, so the pool could snap back to an old count.
	if nodes := draft.Pool.Nodes; nodes.Known {
		draft.Derive(settings.KeySize, settings.Number(nodes.N), "keeps the nodes that it has now")
		return
	}
	draft.Add(diagnostic.Warning, settings.KeySize,
		"the pool returns to its %s replicas, whatever it has now; add size=N to choose", draft.Pool.Size())
}

func planPatch(draft *plan.Draft, step *plan.Step) {
	isUpdate := step.ID == callUpdate
	sendsSizing := isUpdate && draft.Changed(settings.KeyAutoscaling, settings.KeyMin, settings.KeyMax, settings.KeySize)
	body := "{}"
	var mask []string
	if sendsSizing && draft.Changed(settings.KeyMin, settings.KeyMax) {
		body = putLimits(body, draft.Values)
		mask = limitsMask(draft)
	}
	if isUpdate && draft.Changed(keyVSphere) {
		// No client of Google's names this field in a mask. Terraform changes it by sending all of config.
		body = rawjson.Put(body, "config", gjson.Get(draft.Patched(), "config").Raw)
		mask = append(mask, "config")
	}
	describeStep(draft, step, sendsSizing)
	api.Patch(draft, step, body, mask)
	step.VendorCommand = anthos.Command(draft, *step, flags(draft.Values), "vmware", "node-pools", "update", draft.Pool.Name)
}

func putLimits(body string, values settings.Values) string {
	if !values.Is(settings.KeyAutoscaling) {
		return body
	}
	body = rawjson.Put(body, "nodePoolAutoscaling.minReplicas", values.Get(settings.KeyMin).Text)
	return rawjson.Put(body, "nodePoolAutoscaling.maxReplicas", values.Get(settings.KeyMax).Text)
}

func limitsMask(draft *plan.Draft) []string {
	if !draft.Values.Is(settings.KeyAutoscaling) {
		return []string{"node_pool_autoscaling"}
	}
	var mask []string
	if draft.Changed(settings.KeyMin) {
		mask = append(mask, "node_pool_autoscaling.min_replicas")
	}
	if draft.Changed(settings.KeyMax) {
		mask = append(mask, "node_pool_autoscaling.max_replicas")
	}
	return mask
}

// describeStep gives the step its effect, its drain and the sentences that say both.
func describeStep(draft *plan.Draft, step *plan.Step, sendsSizing bool) {
	var sentences []string
	replaces := step.Effect == settings.Replaced
	step.Effect = settings.NoEffect
	if sendsSizing {
		effect, sentence := resize(draft)
		step.Effect = effect
		sentences = append(sentences, sentence)
	}
	switch {
	case replaces:
		step.Effect = settings.Replaced
		step.Drain = plan.Drain{Budgets: plan.BudgetsHonoured, AtOnce: 1, NewNodesFirst: true}
		sentences = append(sentences, draft.Impact(settings.Replaced), "Each new node starts first, so the rollout needs a spare IP "+
			"address. The old one is then drained, and a disruption budget can hold it without limit.")
	case step.Effect == settings.Resized && draft.MayRemoveNodes():
		sentences = append(sentences, "Google does not say which nodes go, or whether it drains them and honours disruption budgets.")
	case !sendsSizing:
		sentences = append(sentences, draft.Impact(settings.NoEffect))
	}
	step.Impact = strings.Join(sentences, " ")
}

// resize allows for a minimum and a size that travel in one patch.
func resize(draft *plan.Draft) (settings.Effect, string) {
	if draft.SizesWithMinimum() {
		return draft.ResizeToSize()
	}
	return draft.Resize()
}

// PlanDelete plans a delete.
func (*Provider) PlanDelete(draft *plan.Draft) {
	pool := draft.Pool
	api.Delete(draft, "They go at once, even while they run pods: there is no drain, and disruption budgets are ignored.",
		google.Gcloud(pool, "vmware", "node-pools", "delete", pool.Name, "--cluster="+pool.Cluster))
}

// PlanSteer asks for a cancel.
func (*Provider) PlanSteer(draft *plan.Draft, latest model.Operation) {
	draft.Steps = append(draft.Steps, anthos.Cancel(draft.Pool, latest, "Asks the update to stop, which GKE on VMware may refuse. "+
		"Nodes already replaced stay so; there is no rollback, but undo sends the old values."))
}
