package gke

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// budgetLimit is how long GKE lets disruption budgets and grace periods hold a node that it drains.
const budgetLimit = time.Hour

// describeRollout says how GKE replaces the nodes for an update.
func describeRollout(draft *plan.Draft, step *plan.Step, u update) {
	if u.call != callVersion {
		step.Impact += " GKE starts at once and ignores maintenance windows."
	}
	strategy := strategyOf(draft.Values)
	switch {
	case isAutopilotManaged(draft.Pool):
		step.Impact += " Autopilot sets the pace."
		drainNodes(draft, step, plan.Drain{NewNodesFirst: true})
	case strategy == blueGreen && u.followsStrategy:
		describeBlueGreen(draft, step)
	case strategy == shortLived:
		step.Impact += " Short-lived: nodes are replaced as their work ends." +
			" Google does not say that it honours disruption budgets."
	case strategy == blueGreen:
		step.Impact += " Although the pool is blue-green, GKE rolls this change by surge."
		drainNodes(draft, step, plan.Drain{})
	default:
		describeSurge(draft, step)
	}
	markDataLoss(draft, step)
}

func describeSurge(draft *plan.Draft, step *plan.Step) {
	extra := draft.Values.Count(keyMaxSurge).N
	down := draft.Values.Count(keyMaxUnavailable).N
	if extra+down == 0 {
		extra = 1 // GKE's default, for a pool with no upgrade settings
	}
	step.Impact += fmt.Sprintf(" Surge %d, unavailable %d.", extra, down)
	drain := plan.Drain{AtOnce: extra + down, NewNodesFirst: down == 0}
	if each := draft.Values.Count(keySizePerZone); each.N > 0 {
		drain.AtOnce = min(drain.AtOnce, each.N) // GKE takes one zone at a time
	}
	if draft.Machine.Spot {
		step.Impact += " Spot nodes are drained without waiting for their replacements to be ready."
		drain.NewNodesFirst = false
	}
	drainNodes(draft, step, drain)
}

func describeBlueGreen(draft *plan.Draft, step *plan.Step) {
	values := draft.Values
	soak := duration(valueOrDefault(values, keySoak))
	if gjson.Get(patchedPool(draft), autoscaledPath).Exists() {
		wait := duration(cmp.Or(values.Get(keyWaitForDrain).Text, "72h"))
		step.Impact += fmt.Sprintf(" Autoscaled blue-green: the old nodes are cordoned,"+
			" and new ones come as pods need them. Draining starts after %s.", span(wait))
		drainNodes(draft, step, plan.Drain{})
		return
	}
	step.Impact += " Blue-green: a second set of nodes is made first."
	if draft.Machine.Spot {
		step.Impact += " Spot nodes are drained without waiting for their replacements to be ready."
	}
	step.Drain = plan.Drain{Budgets: plan.BudgetsIgnored, NewNodesFirst: !draft.Machine.Spot}
	skipsDrain := values.Count(keyBatchNodes) == settings.Counted(0) || values.Get(keyBatchPercent).Text == "0%"
	if skipsDrain {
		step.Drain.AtOnce = draft.SizeAfter.N
		step.Impact += fmt.Sprintf(" With a batch of 0 the old nodes are not drained: after a soak of %s "+
			"their pods are deleted, ignoring disruption budgets.", span(soak))
		return
	}
	batch, pace := batchOf(draft)
	step.Drain.AtOnce = batch
	step.Impact += fmt.Sprintf(" The old ones are drained %s. Disruption budgets are honoured until the soak of %s ends;"+
		" pods that remain are then deleted.", pace, span(soak))
	if soak > 0 { // a limit of zero would mean for ever
		step.Drain.Budgets = plan.BudgetsHonoured
		step.Drain.Limit = soak
	}
}

// batchOf is how many old nodes a blue-green rollout drains together, or 0 if unknown, and the same in words.
func batchOf(draft *plan.Draft) (nodes int, pace string) {
	size := draft.SizeAfter
	share := draft.Values.Get(keyBatchPercent)
	percent, _ := settings.Threshold.Number(share.Text)
	nodes = draft.Values.Count(keyBatchNodes).N
	if share.Set && size.Known {
		nodes = max(int(percent*float64(size.N)/100), 1)
	}
	switch {
	case percent >= 100 || size.N > 1 && nodes >= size.N:
		draft.Add(diagnostic.Warning, keyBatchPercent, "one batch holds the whole pool, so all its nodes drain at once; "+
			"lower %s or %s to spread that", keyBatchPercent, keyBatchNodes)
		return size.N, "all at once"
	case nodes > 0:
		return nodes, fmt.Sprintf("%d at a time", nodes)
	case share.Set:
		return 0, share.Text + " at a time"
	}
	return 0, "in batches that the pool does not state, perhaps all at once"
}

// drainNodes describes GKE's ordinary drain.
func drainNodes(draft *plan.Draft, step *plan.Step, drain plan.Drain) {
	drain.Budgets = plan.BudgetsHonoured
	drain.Limit = budgetLimit
	step.Impact += " GKE drains each node and honours disruption budgets for up to 1 hour," +
		" then deletes the pods that remain."
	if timeout := duration(draft.Pool.Settings.Get(keyPDBTimeout).Text); timeout > 0 && timeout != budgetLimit {
		// Google does not say which operations obey the setting, so the prediction takes the shorter of the two.
		drain.Limit = min(timeout, budgetLimit)
		step.Impact += fmt.Sprintf(" The pool's %s may make that %s.", keyPDBTimeout, span(timeout))
	}
	step.Drain = drain
}

// span writes a duration without the zero minutes of whole hours.
func span(length time.Duration) string { return strings.Replace(words.Span(length), "h0m", "h", 1) }

// markDataLoss is for a step that removes or replaces nodes.
func markDataLoss(draft *plan.Draft, step *plan.Step) {
	if draft.Pool.Size() == settings.Counted(0) || !hasLocalSSDs(draft.Pool) {
		return
	}
	step.Impact += " The data on their local SSDs is lost."
	draft.AddDanger(plan.DangerDataLoss, "the data on the nodes' local SSDs is lost")
}

func hasLocalSSDs(pool *model.Pool) bool {
	config := gjson.Get(pool.Raw.JSON(), "config")
	counts := []string{
		"localSsdCount", "localNvmeSsdBlockConfig.localSsdCount",
		"ephemeralStorageLocalSsdConfig.localSsdCount", "ephemeralStorageLocalSsdConfig.dataCacheCount",
	}
	isAttached := slices.ContainsFunc(counts, func(path string) bool { return config.Get(path).Int() > 0 })
	return isAttached || comesWithLocalSSDs(config.Get("machineType").Str)
}
