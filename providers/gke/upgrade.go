package gke

import (
	"slices"
	"strings"

	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// The upgrade strategies.
const (
	surge      = "SURGE"
	blueGreen  = "BLUE_GREEN"
	shortLived = "SHORT_LIVED"

	unspecifiedStrategy = "NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED"
)

const mostSurge = 100

var (
	surgeKeys     = []string{keyMaxSurge, keyMaxUnavailable}
	batchKeys     = []string{keyBatchNodes, keyBatchPercent, keyBatchSoak}
	blueGreenKeys = slices.Concat(batchKeys, []string{keySoak, keyWaitForDrain})
)

func strategyOf(values settings.Values) string {
	if strategy := values.Get(keyStrategy); strategy.Set && strategy.Text != unspecifiedStrategy {
		return strategy.Text
	}
	return surge
}

// surgeTotal is how many nodes a surge rollout works on at a time. It is 0 for a pool without upgrade settings.
func surgeTotal(values settings.Values) int {
	return values.Count(keyMaxSurge).N + values.Count(keyMaxUnavailable).N
}

// settleUpgrade leaves a pool only the settings of its own strategy.
func settleUpgrade(draft *plan.Draft) {
	strategy := strategyOf(draft.Values)
	if strategy == surge {
		settleSurge(draft)
	} else {
		dropSurge(draft, strategy)
	}
	if strategy == blueGreen {
		settleBlueGreen(draft)
		return
	}
	refuseWithout(draft, keyStrategy+"="+blueGreen, blueGreenKeys...)
	if draft.Changed(keyStrategy) {
		unsetOthers(draft, "only for blue-green", blueGreenKeys...)
	}
}

func settleSurge(draft *plan.Draft) {
	total := surgeTotal(draft.Values)
	switch {
	case !draft.Changed(keyStrategy, keyMaxSurge, keyMaxUnavailable):
	case total == 0 && draft.Change.Exact && !draft.Changed(keyMaxSurge):
		// An undo may list only the keys that its entry changed, so upgradeBody adds the default.
	case total == 0 && (draft.Change.Exact || !slices.ContainsFunc(surgeKeys, draft.Asked)):
		draft.Derive(keyMaxSurge, settings.Number(1), "GKE's default")
	case total < 1 || total > mostSurge:
		draft.Refuse(keyMaxSurge,
			"%s and %s total %d; make them total 1-%d", keyMaxSurge, keyMaxUnavailable, total, mostSurge)
	}
}

func dropSurge(draft *plan.Draft, strategy string) {
	for _, key := range surgeKeys {
		switch {
		case draft.Change.Exact || draft.Values.Count(key).N == 0:
		case newlySet(draft, key):
			draft.Refuse(key, "%s does not apply to a %s pool; add %s=%s, or set upgrade.blueGreen's batches",
				key, hyphenated(strategy), keyStrategy, surge)
		case draft.Changed(keyStrategy):
			draft.Derive(key, settings.Number(0), "only for surge")
		}
	}
}

// hyphenated turns a name such as BLUE_GREEN into blue-green.
func hyphenated(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "-")) }

func settleBlueGreen(draft *plan.Draft) {
	chooseOne(draft, keyBatchNodes, keyBatchPercent)
	givesBatches := slices.ContainsFunc(batchKeys, draft.Asked)
	switch {
	case givesBatches && draft.Asked(keyWaitForDrain):
		draft.Refuse(keyWaitForDrain,
			"%s chooses autoscaled blue-green, which has no batches; give one or the other", keyWaitForDrain)
	case givesBatches:
		unsetOthers(draft, "replaced by batches", keyWaitForDrain)
	case draft.Asked(keyWaitForDrain):
		unsetOthers(draft, "autoscaled blue-green has no batches", batchKeys...)
	}
	if newlySet(draft, keyWaitForDrain) && !draft.Values.Is(settings.KeyAutoscaling) {
		draft.Refuse(keyWaitForDrain, "autoscaled blue-green needs %s=true", settings.KeyAutoscaling)
	}
}

func obsoleteUpgradePaths(draft *plan.Draft) []string {
	var paths []string
	strategy := strategyOf(draft.Values)
	for _, key := range surgeKeys {
		if strategy != surge && draft.Changed(key) && draft.Values.Count(key).N == 0 {
			paths = append(paths, table.Row(key).Path)
		}
	}
	switch {
	case strategy != blueGreen && draft.Changed(keyStrategy):
		paths = append(paths, blueGreenPath)
	case draft.Asked(keyWaitForDrain):
		paths = append(paths, batchesPath)
	case slices.ContainsFunc(batchKeys, draft.Asked):
		paths = append(paths, autoscaledPath)
	}
	return paths
}
