package ack

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// mostParallel is ACK's limit on nodes worked on at a time, and also its default.
const mostParallel = 10

// PlanEdit sends the template first, so that nodes added by the same edit get it.
// The name goes last, so that every step is held to the policies of the name that the operator saw.
func (p *Provider) PlanEdit(draft *plan.Draft) {
	checkPoolType(draft)
	if draft.Refused() {
		return
	}
	draft.CheckSizing(1)
	checkLabelsAndTags(draft)
	settleTemplate(draft)
	settleManagement(draft)
	settleInheritedKubelet(draft)
	settleMachine(draft)
	carryDefaults(draft)
	if draft.Refused() {
		return
	}
	addStep(draft, callTemplate, planFields)
	addStep(draft, callManagement, planManagement)
	addStep(draft, callLabels, planLabels)
	addSizeSteps(draft)
	addStep(draft, callKubelet, planKubelet)
	addStep(draft, callCPUPolicy, planCPUPolicy)
	addStep(draft, callContainerd, planContainerd)
	addStep(draft, callOS, planOS)
	addUpgradeStep(draft)
	addStep(draft, callInfo, planFields)
	doubtUnchangedLabels(draft)
	noteWhatUndoLeaves(draft)
	p.noteAccount(draft)
}

// addStep adds the step for a call, if the call has anything to change.
func addStep(draft *plan.Draft, call string, complete func(*plan.Draft, *plan.Step)) {
	step, needed := draft.Step(call)
	if !needed {
		return
	}
	complete(draft, &step)
	draft.Steps = append(draft.Steps, step)
}

// settleMachine works out the node that the kubelet's settings are judged by.
func settleMachine(draft *plan.Draft) {
	if draft.Changed(settings.KeyMachineType, settings.KeyDiskSize, keyDataDisks) {
		draft.Machine = describeMachine(draft.Values, draft.Pool.Parent)
	}
	reachesOldNodes := draft.ChangedUnder(settings.KubeletPrefix) && draft.SizeAfter != settings.Counted(0)
	if reachesOldNodes {
		draft.Machine = leastOf(draft.Machine, draft.Pool.Machine)
	}
}

func leastOf(machine, other kubelet.Machine) kubelet.Machine {
	machine.CPUMillis = min(machine.CPUMillis, other.CPUMillis)
	machine.MemoryBytes = min(machine.MemoryBytes, other.MemoryBytes)
	machine.DiskBytes = min(machine.DiskBytes, other.DiskBytes)
	machine.MaxPods = min(machine.MaxPods, other.MaxPods)
	return machine
}

func planFields(draft *plan.Draft, step *plan.Step) {
	step.Impact = draft.Impact(step.Effect)
	step.Request = modify(draft.Pool, changedFields(draft, step.Diff), false)
}

// modify always says whether existing nodes change, because ACK's default is not documented.
func modify(pool *model.Pool, body string, existingNodes bool) plan.Request {
	return plan.Request{
		Action: "ModifyClusterNodePool",
		Method: http.MethodPut,
		Path:   poolPath(pool),
		Body:   rawjson.Put(body, "update_nodes", strconv.FormatBool(existingNodes)),
	}
}

// changedFields is the part of the pool that some diffs change, with the fields that ACK needs beside them.
func changedFields(draft *plan.Draft, diffs []settings.Diff) string {
	patched := draft.Patched()
	body := "{}"
	for _, diff := range diffs {
		row := schema.Row(diff.Key)
		if !diff.New.Set && row.ServerFills {
			continue
		}
		for _, companion := range companionsOf(row, draft.Values) {
			body = rawjson.Put(body, companion.Path, rawjson.Take(patched, companion.Path, ""))
		}
		body = rawjson.Put(body, row.Path, rawjson.Take(patched, row.Path, cleared(row)))
	}
	return body
}

// travelTogether are keys that ACK reads as one choice, so a request that changes one restates the others.
var travelTogether = [][]string{
	{keyChargeType, keyPeriod, keyPeriodUnit},
	{keySpotStrategy, keySpotPrices},
	{"machine.privatePoolMatch", "machine.privatePoolId"},
	{"machine.resourcePoolStrategy", "machine.resourcePoolIds"},
}

func companionsOf(row *settings.Setting, values settings.Values) []*settings.Setting {
	leavesSubscription := row.Key == keyChargeType && !isSubscription(values)
	var companions []*settings.Setting
	for _, keys := range travelTogether {
		if leavesSubscription || !slices.Contains(keys, row.Key) {
			continue
		}
		for _, key := range keys {
			if values.Get(key).Set {
				companions = append(companions, schema.Row(key))
			}
		}
	}
	return companions
}

// cleared is the JSON that unsets a row. Leaving the field out would change nothing.
func cleared(row *settings.Setting) string {
	switch {
	case row.Default != "":
		return row.Kind.JSON(row.Default)
	case row.Kind == settings.Bool:
		return "false"
	case row.Kind == settings.Int:
		return "0"
	}
	return "[]"
}

func noteWhatUndoLeaves(draft *plan.Draft) {
	var keys []string
	for _, diff := range draft.Diffs("") {
		row := schema.Row(diff.Key)
		if row.Required && row.Path != "" && !diff.Old.Set && row.Key != settings.KeyMachineType {
			keys = append(keys, diff.Key)
		}
	}
	if len(keys) > 0 {
		draft.Add(diagnostic.Note, "", "ACK has no way to unset %s again, so an undo will not", strings.Join(keys, ", "))
	}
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

// nodeVersion is the pool's version or, where the pool does not say, its cluster's.
func nodeVersion(pool *model.Pool) string { return cmp.Or(pool.Version(), pool.Parent.Version) }

// isBefore is false for a version that is unknown.
func isBefore(version, least string) bool {
	return version != "" && model.CompareVersions(version, least) < 0
}
