package gkevmware

import (
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/providers/google"
	"pooldeck/providers/google/standard"
)

const advisedReplicas = 3

func putLimits(body string, values model.Values) string {
	if !values.Is(model.KeyAutoscaling) {
		return body
	}
	body = model.Put(body, "nodePoolAutoscaling.minReplicas", values.Get(model.KeyMin).Text)
	return model.Put(body, "nodePoolAutoscaling.maxReplicas", values.Get(model.KeyMax).Text)
}

func settleSizing(draft *model.Draft) {
	draft.CheckSizing(1)
	// Nobody has confirmed that replicas follows the autoscaler, so the pool could snap back to an old count.
	if stops := draft.Changed(model.KeyAutoscaling) && draft.Pool.Autoscaled(); stops && !draft.Asked(model.KeySize) && draft.Kind == model.EditPlan {
		if nodes := draft.Pool.Nodes; nodes.Known {
			draft.Derive(model.KeySize, model.Number(nodes.N), "keeps the nodes that it has now")
		} else {
			draft.Add(diagnostic.Warning, model.KeySize, "the pool returns to its %s replicas, whatever it has now; add size=N to choose", draft.Pool.Size())
		}
	}
	if draft.Changed(model.KeySize) && draft.Values.Count(model.KeySize).N < advisedReplicas {
		draft.Add(diagnostic.Warning, model.KeySize, "Google documents a minimum of %d replicas, and the cluster may refuse fewer", advisedReplicas)
	}
}

// PlanEdit makes one masked patch, and another for a version.
func (*Provider) PlanEdit(draft *model.Draft) {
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

func planPatch(draft *model.Draft, step *model.Step, withSizing bool) {
	body, replaces := "{}", step.Effect == model.Replaced
	var mask, impacts []string
	if withSizing && draft.Changed(model.KeyAutoscaling, model.KeyMin, model.KeyMax, model.KeySize) {
		effect, impact := draft.Resize()
		step.Effect, impacts = max(step.Effect, effect), append(impacts, impact)
		for key, path := range map[string]string{model.KeyMin: "min_replicas", model.KeyMax: "max_replicas"} {
			if draft.Changed(key) {
				body, mask = putLimits(body, draft.Values), append(mask, "node_pool_autoscaling."+path)
			}
		}
		if !draft.Values.Is(model.KeyAutoscaling) && len(mask) > 0 {
			mask = []string{"node_pool_autoscaling"}
		}
	}
	if replaces {
		impacts = append(impacts, draft.Impact(model.Replaced)+" The rollout needs a spare IP address.")
	}
	if step.Impact = strings.Join(impacts, " "); step.Impact == "" {
		step.Impact = draft.Impact(model.NoEffect)
	}
	api.Patch(draft, step, body, mask)
	step.VendorCommand = standard.Command(draft, *step, flags(draft.Values), "vmware", "node-pools", "update", draft.Pool.Name)
}

func flags(values model.Values) map[string][]string {
	all := map[string][]string{
		model.KeyAutoscaling: {}, model.KeyLabels: {"--node-labels=" + google.Pairs(values, model.KeyLabels)},
		model.KeyTaints: {"--node-taints=" + google.Pairs(values, model.KeyTaints)},
	}
	for key, flag := range map[string]string{
		model.KeySize: "replicas", model.KeyMin: "min-replicas", model.KeyMax: "max-replicas", model.KeyVersion: "version", keyCPUs: "cpus",
		keyMemory: "memory", model.KeyDiskSize: "boot-disk-size", "machine.imageType": "image-type", "machine.image": "image", "displayName": "display-name",
	} {
		all[key] = []string{"--" + flag + "=" + values.Get(key).Text}
	}
	return all
}

// PlanDelete plans a delete.
func (*Provider) PlanDelete(draft *model.Draft) {
	pool := draft.Pool
	api.Delete(draft, "They go at once, even while they run pods.", google.Gcloud(pool, "vmware", "node-pools", "delete", pool.Name, "--cluster="+pool.Cluster))
}

// PlanSteer asks for a cancel.
func (*Provider) PlanSteer(draft *model.Draft, latest model.Operation) {
	draft.Steps = append(draft.Steps, standard.Cancel(draft.Pool, latest, "Asks the update to stop, which GKE on VMware may refuse. "+
		"Nodes already replaced stay so; there is no rollback, but undo sends the old values."))
}
