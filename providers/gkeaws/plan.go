package gkeaws

import (
	"strconv"
	"strings"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// settleSizing maps size and autoscaling onto the only thing the API has: a minimum and a maximum.
func settleSizing(draft *plan.Draft) {
	wantsFixed := draft.Asked(settings.KeyAutoscaling) && !draft.Values.Is(settings.KeyAutoscaling)
	wantsScaling := draft.Asked(settings.KeyAutoscaling) && !wantsFixed
	size := draft.Values.Get(settings.KeySize)
	askedLimits := draft.Asked(settings.KeyMin) || draft.Asked(settings.KeyMax)
	switch {
	case !draft.Asked(settings.KeySize):
	case askedLimits:
		if draft.Values.Get(settings.KeyMin) != size || draft.Values.Get(settings.KeyMax) != size {
			draft.Refuse(settings.KeySize, "on AWS, size sets both limits; give either size or the limits")
		}
	case draft.Values.Is(settings.KeyAutoscaling) && draft.Kind != model.CreateKind:
		draft.RefuseAutoscaledSize(settings.KeySize, draft.Values.Count(settings.KeySize).N, 1)
	default:
		draft.Derive(settings.KeyMin, size, "")
		draft.Derive(settings.KeyMax, size, "")
	}
	low, high := draft.Values.Count(settings.KeyMin), draft.Values.Count(settings.KeyMax)
	switch {
	case draft.Refused() || !low.Known || !high.Known:
		return
	case low.N > high.N:
		draft.Refuse(settings.KeyMin, "%s (%d) is above %s (%d); lower the one or raise the other", settings.KeyMin, low.N, settings.KeyMax, high.N)
	case high.N == 0 && draft.Changed(settings.KeyMax):
		draft.Refuse(settings.KeyMax, "GKE on AWS needs a maximum of at least 1; to let the pool empty set %s=0 %s=1", settings.KeyMin, settings.KeyMax)
	case wantsFixed && low != high:
		draft.Refuse(settings.KeyAutoscaling, "on AWS a pool is fixed when its limits are equal; add size=N")
	case wantsScaling && low == high:
		draft.Refuse(settings.KeyAutoscaling, "on AWS a pool scales when its limits differ; add %s=N above %d", settings.KeyMax, low.N)
	}
	draft.Derive(settings.KeyAutoscaling, settings.Is(strconv.FormatBool(low != high)), "")
	if size = (settings.Value{}); low == high {
		size = settings.Number(low.N)
	}
	draft.Derive(settings.KeySize, size, "")
}

func putLimits(body string, values settings.Values) string {
	body = rawjson.Put(body, "autoscaling.minNodeCount", values.Get(settings.KeyMin).Text)
	return rawjson.Put(body, "autoscaling.maxNodeCount", values.Get(settings.KeyMax).Text)
}

// PlanEdit makes one masked patch.
func (*Provider) PlanEdit(draft *plan.Draft) {
	anthos.SurgeLimit(draft)
	settleSizing(draft)
	step, ok := draft.Step(callUpdate)
	if !ok || draft.Refused() {
		return
	}
	draft.Machine = describeMachine(draft.Values)
	body := "{}"
	var mask, impacts []string
	if draft.Changed(settings.KeyMin) || draft.Resends(settings.KeySize) {
		mask = append(mask, "autoscaling.min_node_count")
	}
	if draft.Changed(settings.KeyMax) || draft.Resends(settings.KeySize) {
		mask = append(mask, "autoscaling.max_node_count")
	}
	replaces := step.Effect == settings.Replaced
	if len(mask) > 0 {
		effect, impact := draft.Resize()
		body, step.Effect, impacts = putLimits(body, draft.Values), max(step.Effect, effect), append(impacts, impact)
	}
	if replaces {
		impacts = append(impacts, draft.Impact(settings.Replaced)+" Without surge they go one at a time, each terminated before its successor starts.")
	}
	if step.Impact = strings.Join(impacts, " "); step.Impact == "" {
		step.Impact = draft.Impact(settings.NoEffect)
	}
	api.Patch(draft, &step, body, mask)
	step.VendorCommand = anthos.Command(draft, step, flags(draft.Values), "aws", "node-pools", "update", draft.Pool.Name)
	draft.Steps = append(draft.Steps, step)
}

func flags(values settings.Values) map[string][]string {
	all := map[string][]string{settings.KeySize: {}, settings.KeyAutoscaling: {},
		settings.KeyAutoRepair: {google.Switch("enable-autorepair", values.Is(settings.KeyAutoRepair))}}
	for key, flag := range map[string]string{
		settings.KeyMin: "min-nodes", settings.KeyMax: "max-nodes", settings.KeyVersion: "node-version", settings.KeyMachineType: "instance-type",
		settings.KeyDiskSize: "root-volume-size", "machine.diskIops": "root-volume-iops", "upgrade.maxSurge": "max-surge-update",
		"upgrade.maxUnavailable": "max-unavailable-update", "access.instanceProfile": "iam-instance-profile", "access.keyPair": "ssh-ec2-key-pair",
	} {
		all[key] = []string{"--" + flag + "=" + values.Get(key).Text}
	}
	all["machine.diskType"] = []string{"--root-volume-type=" + strings.ToLower(values.Get("machine.diskType").Text)}
	for key, flag := range map[string]string{settings.KeyLabels: "node-labels", settings.KeyAnnotations: "annotations", "tags": "tags"} {
		if all[key] = []string{"--clear-" + flag}; len(values.Under(key+".")) > 0 {
			all[key] = []string{"--" + flag + "=" + google.Pairs(values, key)}
		}
	}
	return all
}

// PlanDelete plans a delete.
func (*Provider) PlanDelete(draft *plan.Draft) {
	pool := draft.Pool
	api.Delete(draft, "Their instances are terminated.", google.Gcloud(pool, "aws", "node-pools", "delete", pool.Name, "--cluster="+pool.Cluster))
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
		draft.Steps = append(draft.Steps, anthos.Rollback(api.PoolPath(pool),
			google.Gcloud(pool, "aws", "node-pools", "rollback", pool.Name, "--cluster="+pool.Cluster, "--respect-pdb")))
	}
}
