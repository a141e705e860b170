package gkeaws

import (
	"strconv"
	"strings"

	"pooldeck/model"
	"pooldeck/providers/google"
	"pooldeck/providers/google/standard"
)

// settleSizing maps size and autoscaling onto the only thing the API has: a minimum and a maximum.
func settleSizing(draft *model.Draft) {
	wantsFixed := draft.Asked(model.KeyAutoscaling) && !draft.Values.Is(model.KeyAutoscaling)
	wantsScaling := draft.Asked(model.KeyAutoscaling) && !wantsFixed
	size := draft.Values.Get(model.KeySize)
	askedLimits := draft.Asked(model.KeyMin) || draft.Asked(model.KeyMax)
	switch {
	case !draft.Asked(model.KeySize):
	case askedLimits:
		if draft.Values.Get(model.KeyMin) != size || draft.Values.Get(model.KeyMax) != size {
			draft.Refuse(model.KeySize, "on AWS, size sets both limits; give either size or the limits")
		}
	case draft.Values.Is(model.KeyAutoscaling) && draft.Kind != model.CreatePlan:
		draft.RefuseAutoscaledSize(model.KeySize, draft.Values.Count(model.KeySize).N, 1)
	default:
		draft.Derive(model.KeyMin, size, "")
		draft.Derive(model.KeyMax, size, "")
	}
	low, high := draft.Values.Count(model.KeyMin), draft.Values.Count(model.KeyMax)
	switch {
	case draft.Refused() || !low.Known || !high.Known:
		return
	case low.N > high.N:
		draft.Refuse(model.KeyMin, "%s (%d) is above %s (%d); lower the one or raise the other", model.KeyMin, low.N, model.KeyMax, high.N)
	case high.N == 0 && draft.Changed(model.KeyMax):
		draft.Refuse(model.KeyMax, "GKE on AWS needs a maximum of at least 1; to let the pool empty set %s=0 %s=1", model.KeyMin, model.KeyMax)
	case wantsFixed && low != high:
		draft.Refuse(model.KeyAutoscaling, "on AWS a pool is fixed when its limits are equal; add size=N")
	case wantsScaling && low == high:
		draft.Refuse(model.KeyAutoscaling, "on AWS a pool scales when its limits differ; add %s=N above %d", model.KeyMax, low.N)
	}
	draft.Derive(model.KeyAutoscaling, model.Is(strconv.FormatBool(low != high)), "")
	if size = (model.Value{}); low == high {
		size = model.Number(low.N)
	}
	draft.Derive(model.KeySize, size, "")
}

func putLimits(body string, values model.Values) string {
	body = model.Put(body, "autoscaling.minNodeCount", values.Get(model.KeyMin).Text)
	return model.Put(body, "autoscaling.maxNodeCount", values.Get(model.KeyMax).Text)
}

// PlanEdit makes one masked patch.
func (*Provider) PlanEdit(draft *model.Draft) {
	standard.SurgeLimit(draft)
	settleSizing(draft)
	step, ok := draft.Step(callUpdate)
	if !ok || draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)
	body := "{}"
	var mask, impacts []string
	if draft.Changed(model.KeyMin) || draft.Resends(model.KeySize) {
		mask = append(mask, "autoscaling.min_node_count")
	}
	if draft.Changed(model.KeyMax) || draft.Resends(model.KeySize) {
		mask = append(mask, "autoscaling.max_node_count")
	}
	replaces := step.Effect == model.Replaced
	if len(mask) > 0 {
		effect, impact := draft.Resize()
		body, step.Effect, impacts = putLimits(body, draft.Values), max(step.Effect, effect), append(impacts, impact)
	}
	if replaces {
		impacts = append(impacts, draft.Impact(model.Replaced)+" Without surge they go one at a time, each terminated before its successor starts.")
	}
	if step.Impact = strings.Join(impacts, " "); step.Impact == "" {
		step.Impact = draft.Impact(model.NoEffect)
	}
	api.Patch(draft, &step, body, mask)
	step.VendorCommand = standard.Command(draft, step, flags(draft.Values), "aws", "node-pools", "update", draft.Pool.Name)
	draft.Steps = append(draft.Steps, step)
}

func flags(values model.Values) map[string][]string {
	all := map[string][]string{model.KeySize: {}, model.KeyAutoscaling: {},
		model.KeyAutoRepair: {google.Switch("enable-autorepair", values.Is(model.KeyAutoRepair))}}
	for key, flag := range map[string]string{
		model.KeyMin: "min-nodes", model.KeyMax: "max-nodes", model.KeyVersion: "node-version", model.KeyMachineType: "instance-type",
		model.KeyDiskSize: "root-volume-size", "machine.diskIops": "root-volume-iops", "upgrade.maxSurge": "max-surge-update",
		"upgrade.maxUnavailable": "max-unavailable-update", "access.instanceProfile": "iam-instance-profile", "access.keyPair": "ssh-ec2-key-pair",
	} {
		all[key] = []string{"--" + flag + "=" + values.Get(key).Text}
	}
	all["machine.diskType"] = []string{"--root-volume-type=" + strings.ToLower(values.Get("machine.diskType").Text)}
	for key, flag := range map[string]string{model.KeyLabels: "node-labels", model.KeyAnnotations: "annotations", "tags": "tags"} {
		if all[key] = []string{"--clear-" + flag}; len(values.Under(key+".")) > 0 {
			all[key] = []string{"--" + flag + "=" + google.Pairs(values, key)}
		}
	}
	return all
}

// PlanDelete plans a delete.
func (*Provider) PlanDelete(draft *model.Draft) {
	pool := draft.Pool
	api.Delete(draft, "Their instances are terminated.", google.Gcloud(pool, "aws", "node-pools", "delete", pool.Name, "--cluster="+pool.Cluster))
}

// PlanSteer cancels or rolls back an update.
func (*Provider) PlanSteer(draft *model.Draft, latest model.Operation) {
	pool := draft.Pool
	if latest.InFlight() {
		cancel := standard.Cancel(pool, latest, "Asks the update to stop; it may finish all the same. Nodes already replaced stay so, "+
			"which leaves the pool mixed until you roll back or repeat the change.")
		cancel.VendorCommand = google.Gcloud(pool, "aws", "operations", "cancel", latest.ID)
		draft.Steps = append(draft.Steps, cancel)
	}
	if draft.Verb == model.Rollback {
		draft.AddDanger(model.DangerReplace, "this replaces its nodes")
		draft.Steps = append(draft.Steps, standard.Rollback(api.PoolPath(pool),
			google.Gcloud(pool, "aws", "node-pools", "rollback", pool.Name, "--cluster="+pool.Cluster, "--respect-pdb")))
	}
}
