package gkevmware

import (
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

const advisedReplicas = 3

func putLimits(body string, values settings.Values) string {
	if !values.Is(settings.KeyAutoscaling) {
		return body
	}
	body = rawjson.Put(body, "nodePoolAutoscaling.minReplicas", values.Get(settings.KeyMin).Text)
	return rawjson.Put(body, "nodePoolAutoscaling.maxReplicas", values.Get(settings.KeyMax).Text)
}

func settleSizing(draft *plan.Draft) {
	draft.CheckSizing(1)
	// Nobody has confirmed that replicas follows the autoscaler, so the pool could snap back to an old count.
	if stops := draft.Changed(settings.KeyAutoscaling) && draft.Pool.Autoscaled(); stops && !draft.Asked(settings.KeySize) && draft.Kind == model.EditKind {
		if nodes := draft.Pool.Nodes; nodes.Known {
			draft.Derive(settings.KeySize, settings.Number(nodes.N), "keeps the nodes that it has now")
		} else {
			draft.Add(diagnostic.Warning, settings.KeySize, "the pool returns to its %s replicas, whatever it has now; add size=N to choose", draft.Pool.Size())
		}
	}
	if draft.Changed(settings.KeySize) && draft.Values.Count(settings.KeySize).N < advisedReplicas {
		draft.Add(diagnostic.Warning, settings.KeySize, "Google documents a minimum of %d replicas, and the cluster may refuse fewer", advisedReplicas)
	}
}

// PlanEdit makes one masked patch, and another for a version.
func (*Provider) PlanEdit(draft *plan.Draft) {
	if settleSizing(draft); draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)
	for _, call := range []string{callUpdate, callVersion} {
		if step, ok := draft.Step(call); ok {
			planPatch(draft, &step, call == callUpdate)
			draft.Steps = append(draft.Steps, step)
		}
	}
}

func planPatch(draft *plan.Draft, step *plan.Step, withSizing bool) {
	body, replaces := "{}", step.Effect == settings.Replaced
	var mask, impacts []string
	if withSizing && draft.Changed(settings.KeyAutoscaling, settings.KeyMin, settings.KeyMax, settings.KeySize) {
		effect, impact := draft.Resize()
		step.Effect, impacts = max(step.Effect, effect), append(impacts, impact)
		for key, path := range map[string]string{settings.KeyMin: "min_replicas", settings.KeyMax: "max_replicas"} {
			if draft.Changed(key) {
				body, mask = putLimits(body, draft.Values), append(mask, "node_pool_autoscaling."+path)
			}
		}
		if !draft.Values.Is(settings.KeyAutoscaling) && len(mask) > 0 {
			mask = []string{"node_pool_autoscaling"}
		}
	}
	if replaces {
		impacts = append(impacts, draft.Impact(settings.Replaced)+" The rollout needs a spare IP address.")
	}
	if step.Impact = strings.Join(impacts, " "); step.Impact == "" {
		step.Impact = draft.Impact(settings.NoEffect)
	}
	api.Patch(draft, step, body, mask)
	step.VendorCommand = anthos.Command(draft, *step, flags(draft.Values), "vmware", "node-pools", "update", draft.Pool.Name)
}

func flags(values settings.Values) map[string][]string {
	all := map[string][]string{
		settings.KeyAutoscaling: {}, settings.KeyLabels: {"--node-labels=" + google.Pairs(values, settings.KeyLabels)},
		settings.KeyTaints: {"--node-taints=" + google.Pairs(values, settings.KeyTaints)},
	}
	for key, flag := range map[string]string{
		settings.KeySize: "replicas", settings.KeyMin: "min-replicas", settings.KeyMax: "max-replicas", settings.KeyVersion: "version", keyCPUs: "cpus",
		keyMemory: "memory", settings.KeyDiskSize: "boot-disk-size", "machine.imageType": "image-type", "machine.image": "image", "displayName": "display-name",
	} {
		all[key] = []string{"--" + flag + "=" + values.Get(key).Text}
	}
	return all
}

// PlanDelete plans a delete.
func (*Provider) PlanDelete(draft *plan.Draft) {
	pool := draft.Pool
	api.Delete(draft, "They go at once, even while they run pods.", google.Gcloud(pool, "vmware", "node-pools", "delete", pool.Name, "--cluster="+pool.Cluster))
}

// PlanSteer asks for a cancel.
func (*Provider) PlanSteer(draft *plan.Draft, latest model.Operation) {
	draft.Steps = append(draft.Steps, anthos.Cancel(draft.Pool, latest, "Asks the update to stop, which GKE on VMware may refuse. "+
		"Nodes already replaced stay so; there is no rollback, but undo sends the old values."))
}
