package ack

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// mostParallel is ACK's limit on nodes worked on at a time, and also its default.
const mostParallel = 10

// PlanEdit sends the template first, so that nodes added by the same edit get it.
func (*Provider) PlanEdit(draft *plan.Draft) {
	draft.CheckSizing(1)
	settleManagement(draft)
	if draft.Changed(settings.KeyMachineType, settings.KeyDiskSize) {
		draft.Machine = describeMachine(draft.Values, draft.Pool.Parent)
	}
	if was, now := draft.Pool.Machine, &draft.Machine; draft.ChangedUnder(settings.KubeletPrefix) && draft.SizeAfter != settings.Counted(0) {
		// The kubelet edit reaches the old nodes too.
		now.CPUMillis, now.MemoryBytes = min(now.CPUMillis, was.CPUMillis), min(now.MemoryBytes, was.MemoryBytes)
		now.DiskBytes, now.MaxPods = min(now.DiskBytes, was.DiskBytes), min(now.MaxPods, was.MaxPods)
	}
	carryDefaults(draft)
	if draft.Refused() {
		return
	}
	for _, call := range []string{callTemplate, callManagement, callLabels, callSize, callKubelet, callVersion} {
		step, ok := draft.Step(call)
		if !ok {
			continue
		}
		draft.CanSpareNodes = draft.CanSpareNodes || call == callLabels
		if call == callLabels && draft.Change.NewNodesOnly {
			step.Effect = settings.NewNodesOnly
		}
		step.Impact = draft.Impact(step.Effect)
		switch call {
		case callKubelet:
			planKubelet(draft, &step)
		case callVersion:
			planUpgrade(draft, &step)
		case callSize:
			step.Effect, step.Impact = draft.Resize()
			step.Request = modify(draft.Pool, sizing(draft), false)
		default:
			step.Request = modify(draft.Pool, changedFields(draft, step), step.Effect == settings.InPlace)
		}
		if step.Effect == settings.InPlace {
			warnOfSpreading(draft)
		}
		draft.Steps = append(draft.Steps, step)
	}
	asksForLabels := slices.ContainsFunc(draft.Change.Edits, func(edit settings.Edit) bool {
		row := schema.Row(edit.Key)
		return row != nil && row.Call == callLabels
	})
	if asksForLabels && !draft.CanSpareNodes && !draft.Change.NewNodesOnly {
		draft.Add(diagnostic.Unchecked, "", "ACK shows only the labels and taints of new nodes; if another tool kept these off existing nodes, those still lack them")
	}
}

// warnOfSpreading is for an edit that reaches existing nodes. ACK then gives them all of the pool's labels
// and taints, and does not show which ones another tool had kept off them.
func warnOfSpreading(draft *plan.Draft) {
	draft.Add(diagnostic.Note, "", "existing nodes get all of the pool's labels and taints, also any that were set for new nodes only")
	for _, taint := range draft.Values.Under(settings.KeyTaints + ".") {
		if strings.Contains(taint.Text, ":"+settings.NoExecute) && !draft.Changed(taint.Key) {
			draft.Add(diagnostic.Warning, taint.Key, "%s goes to every existing node too, and evicts pods from any that lack it so far", taint.Key)
		}
	}
}

// modify always says whether existing nodes change, because ACK's default is not documented.
func modify(pool *model.Pool, body string, existingNodes bool) plan.Request {
	return plan.Request{Action: "ModifyClusterNodePool", Method: http.MethodPut, Path: poolPath(pool),
		Body: rawjson.Put(body, "update_nodes", strconv.FormatBool(existingNodes))}
}

func changedFields(draft *plan.Draft, step plan.Step) string {
	patched, body := draft.Patched(), "{}"
	if step.ID == callManagement {
		// The whole block is right whether ACK merges it or replaces it.
		management := rawjson.Take(patched, "management", "{}")
		if legacy := "upgrade_config.auto_upgrade"; draft.Changed(keyAutoUpgrade) && gjson.Get(management, legacy).Exists() {
			management = rawjson.Put(management, legacy, draft.Values.Get(keyAutoUpgrade).Text)
		}
		return rawjson.Put(body, "management", management)
	}
	for _, diff := range step.Diff {
		// Only lists can be emptied, and an absent one would change nothing.
		path := schema.Row(diff.Key).Path
		body = rawjson.Put(body, path, rawjson.Take(patched, path, "[]"))
	}
	return body
}

func sizing(draft *plan.Draft) string {
	body, values := "{}", draft.Values
	autoscaled := values.Is(settings.KeyAutoscaling)
	if draft.Changed(settings.KeyAutoscaling, settings.KeyMin, settings.KeyMax) || draft.Kind == model.CreateKind && autoscaled {
		body = rawjson.Put(body, "auto_scaling.enable", strconv.FormatBool(autoscaled))
	}
	if autoscaled {
		body = rawjson.Put(body, "auto_scaling.min_instances", values.Get(settings.KeyMin).Text)
		return rawjson.Put(body, "auto_scaling.max_instances", values.Get(settings.KeyMax).Text)
	}
	// The size goes along when autoscaling ends, or the pool would fall back to an old desired size.
	if size := values.Get(settings.KeySize); size.Set {
		return rawjson.Put(body, "scaling_group.desired_size", size.Text)
	}
	draft.Refuse(settings.KeySize, "the pool's size is unknown; add size=N")
	return body
}

// parallelism is a tenth of the pool unless the operator chose otherwise. ACK's own default
// would restart every kubelet of a small pool at once.
func parallelism(draft *plan.Draft) int {
	draft.MostParallel = mostParallel
	draft.Parallelism = cmp.Or(draft.Change.Parallelism, min(max(draft.SizeAfter.N/10, 1), mostParallel))
	if draft.Parallelism < 1 || draft.Parallelism > mostParallel {
		draft.Refuse("", "ACK works on 1-%d nodes at a time, not %d", mostParallel, draft.Parallelism)
	}
	return draft.Parallelism
}

// planKubelet sends the whole configuration, because ACK replaces it.
func planKubelet(draft *plan.Draft, step *plan.Step) {
	if version := cmp.Or(draft.Pool.Version(), draft.Pool.Parent.Version); version != "" && model.CompareVersions(version, "1.20") < 0 {
		draft.Refuse("", "ACK edits kubelet settings only from Kubernetes 1.20, and this pool has %s", version)
	}
	// The carried defaults are pinned as shown, since an earlier step may change what they are computed from.
	for _, diff := range step.Diff {
		if diff.Note != "" && diff.New.Set && len(draft.Steps) > 0 {
			step.Edits = append(step.Edits, settings.Edit{Key: diff.Key, Value: diff.New})
		}
	}
	atOnce := parallelism(draft)
	step.Impact = fmt.Sprintf("Restarts the kubelet on %s, %d at a time.", draft.Nodes(), atOnce)
	step.Request = plan.Request{Action: "ModifyNodePoolNodeConfig", Method: http.MethodPut, Path: poolPath(draft.Pool) + "/node_config",
		Body: fmt.Sprintf(`{"kubelet_config":%s,"rolling_policy":{"max_parallelism":%d}}`, rawjson.Take(draft.Patched(), kubeletPath, "{}"), atOnce)}
	draft.Add(diagnostic.Note, "", "a kubelet edit can move the pool to ACK's newer default reservations, where it sets none")
}

func planUpgrade(draft *plan.Draft, step *plan.Step) {
	version := draft.Values.Get(settings.KeyVersion).Text
	if target := draft.Pool.Parent.Version; version != target {
		draft.Refuse(settings.KeyVersion, "ACK upgrades a pool only to its cluster's version; use %s", target)
	}
	atOnce := parallelism(draft)
	step.Impact = fmt.Sprintf("Upgrades and restarts the kubelet on %s, %d at a time; no node is replaced.", draft.Nodes(), atOnce)
	step.Request = plan.Request{Action: "UpgradeClusterNodepool", Method: http.MethodPost, Path: poolPath(draft.Pool) + "/upgrade",
		Body: fmt.Sprintf(`{"kubernetes_version":%s,"use_replace":false,"rolling_policy":{"max_parallelism":%d,"pause_policy":"NotPause"}}`, rawjson.Quote(version), atOnce)}
}
