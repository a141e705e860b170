package ack

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

const unlimited = math.MaxInt

func checkObjects(most int) func(key, text string) error {
	return func(_, text string) error {
		list := gjson.Parse(text)
		isOther := func(item gjson.Result) bool { return !item.IsObject() }
		switch {
		case !list.IsArray() || slices.ContainsFunc(list.Array(), isOther):
			return errors.New("needs a JSON list of objects")
		case len(list.Array()) > most:
			return fmt.Errorf("takes at most %d items", most)
		}
		return nil
	}
}

func checkVSwitches(_, text string) error {
	ids := settings.SplitList(text)
	if len(ids) > mostVSwitches {
		return fmt.Errorf("takes 1-%d vSwitches, not %d", mostVSwitches, len(ids))
	}
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			return fmt.Errorf("names %s twice", id)
		}
	}
	return nil
}

// settleTemplate keeps the settings of new nodes from contradicting each other.
// An undo restores values that went together before, so it is not judged.
func settleTemplate(draft *plan.Draft) {
	settlePatterns(draft)
	if draft.Change.Exact {
		return
	}
	settleImage(draft)
	settleDiskTypes(draft)
	checkArchitectures(draft)
	checkDiskPerformance(draft)
	checkBilling(draft)
	if draft.Changed(keyKeyPair) && draft.Values.Get(keyPassword).Set {
		draft.Add(diagnostic.Warning, keyKeyPair, "ACK takes a key pair or a password, so new nodes lose the password")
	}
}

// gives reports whether the change gives a key a new value.
func gives(draft *plan.Draft, key string) bool {
	return draft.Changed(key) && draft.Values.Get(key).Set
}

// settlePatterns leaves a pool either instance types or patterns, whichever the change gives.
func settlePatterns(draft *plan.Draft) {
	givesTypes := gives(draft, settings.KeyMachineType)
	givesPatterns := gives(draft, keyPatterns)
	switch {
	case givesTypes && givesPatterns && !draft.Change.Exact:
		draft.Refuse(keyPatterns, "ACK takes %s or %s, not both; keep one", settings.KeyMachineType, keyPatterns)
	case givesTypes && givesPatterns:
	case givesTypes:
		draft.Derive(keyPatterns, settings.Value{}, "ACK takes instance types or patterns, not both")
	case givesPatterns:
		draft.Derive(settings.KeyMachineType, settings.Value{}, "ACK takes instance types or patterns, not both")
	case draft.Changed(keyPatterns) && !draft.Values.Get(settings.KeyMachineType).Set:
		draft.Refuse(keyPatterns, "without patterns the pool needs instance types; add %s=TYPE", settings.KeyMachineType)
	}
}

func settleImage(draft *plan.Draft) {
	if draft.Changed(keyImageType) && !draft.Asked(keyImage) {
		draft.Derive(keyImage, settings.Value{}, "ACK picks the latest image of that type")
	}
}

// settleDiskTypes keeps the single category at the head of the list of categories, where there is a list.
func settleDiskTypes(draft *plan.Draft) {
	categories := settings.SplitList(draft.Values.Get(keyDiskTypes).Text)
	category := draft.Values.Get(settings.KeyDiskType).Text
	if len(categories) == 0 || categories[0] == category {
		return
	}
	switch {
	case draft.Asked(settings.KeyDiskType) && draft.Asked(keyDiskTypes):
		draft.Refuse(keyDiskTypes, "%s starts with %s, but %s is %s; make them agree",
			keyDiskTypes, categories[0], settings.KeyDiskType, category)
	case draft.Asked(settings.KeyDiskType):
		only := settings.Is(settings.JoinList([]string{category}))
		draft.Derive(keyDiskTypes, only, "or ACK would still try "+categories[0]+" first")
	case draft.Changed(keyDiskTypes):
		draft.Derive(settings.KeyDiskType, settings.Is(categories[0]), "the first of "+keyDiskTypes)
	}
}

func checkArchitectures(draft *plan.Draft) {
	if !draft.Changed(settings.KeyMachineType) {
		return
	}
	example := map[model.Architecture]string{}
	for _, name := range instanceTypesOf(draft.Values) {
		example[architectureOf(name)] = name
	}
	x86, arm := example[model.AMD64], example[model.ARM64]
	if x86 != "" && arm != "" {
		draft.Refuse(settings.KeyMachineType, "%s is %s and %s is %s, but a pool has one image and so one architecture; "+
			"make a pool for each", x86, model.AMD64, arm, model.ARM64)
		return
	}
	// The IDs of ACK's own images name their architecture.
	image := draft.Values.Get(keyImage).Text
	if arm != "" && strings.Contains(image, "_x64_") || x86 != "" && strings.Contains(image, "_arm64_") {
		draft.Add(diagnostic.Warning, keyImage, "image %s is for the other architecture; set %s too", image, keyImageType)
	}
}

// smallestDiskGiB is the least size of an ESSD at the performance levels that have one above the usual.
var smallestDiskGiB = map[string]int{"PL2": 461, "PL3": 1261}

func checkDiskPerformance(draft *plan.Draft) {
	categories := settings.SplitList(draft.Values.Get(keyDiskTypes).Text)
	categories = append(categories, draft.Values.Get(settings.KeyDiskType).Text)
	requireCategory := func(key, category string) {
		turnsOn := draft.Changed(key) && !settings.IsZero(draft.Values.Get(key).Text)
		if turnsOn && !slices.Contains(categories, category) {
			draft.Refuse(key, "%s is only for %s disks; add %s=%s", key, category, settings.KeyDiskType, category)
		}
	}
	requireCategory(keyDiskLevel, "cloud_essd")
	requireCategory(keyDiskIOPS, "cloud_auto")
	requireCategory(keyDiskBursting, "cloud_auto")

	level := draft.Values.Get(keyDiskLevel).Text
	size := draft.Values.Count(settings.KeyDiskSize)
	tooSmall := size.Known && size.N < smallestDiskGiB[level] && slices.Contains(categories, "cloud_essd")
	if tooSmall && draft.Changed(keyDiskLevel, settings.KeyDiskSize, settings.KeyDiskType) {
		draft.Refuse(keyDiskLevel, "a %s disk has at least %d GiB; raise %s or lower %s",
			level, smallestDiskGiB[level], settings.KeyDiskSize, keyDiskLevel)
	}
}

func checkBilling(draft *plan.Draft) {
	strategy := draft.Values.Get(keySpotStrategy).Text
	isSpot := strategy != "" && strategy != noSpot
	if isSpot && isSubscription(draft.Values) && draft.Changed(keySpotStrategy, keyChargeType) {
		draft.Refuse(keySpotStrategy, "Spot instances are pay-as-you-go; set %s=%s or %s=%s",
			keyChargeType, payAsYouGo, keySpotStrategy, noSpot)
	}
	lacksPrices := strategy == spotWithPriceLimit && !draft.Values.Get(keySpotPrices).Set
	if lacksPrices && draft.Changed(keySpotStrategy, keySpotPrices) {
		draft.Refuse(keySpotPrices, "%s needs a price for each instance type; add %s", spotWithPriceLimit, keySpotPrices)
	}
	if isSpot && draft.Changed(keySpotStrategy) {
		draft.Add(diagnostic.Warning, keySpotStrategy, "ECS can take Spot instances back at five minutes' notice, "+
			"whatever the disruption budgets")
	}
	buysAnew := draft.Kind == model.CreateKind || draft.Changed(keyChargeType, keyPeriod, keyPeriodUnit)
	if buysAnew && isSubscription(draft.Values) {
		checkSubscription(draft)
	}
}

func isSubscription(values settings.Values) bool {
	return values.Get(keyChargeType).Text == subscription
}

// periods are the lengths of subscription that ACK sells, by unit.
var periods = map[string][]string{
	"Week":  strings.Fields("1 2 3 4"),
	"Month": strings.Fields("1 2 3 4 5 6 7 8 9 12 24 36 48 60"),
}

func checkSubscription(draft *plan.Draft) {
	period := draft.Values.Get(keyPeriod)
	unit := draft.Values.Get(keyPeriodUnit)
	switch {
	case !period.Set || !unit.Set:
		draft.Refuse(keyPeriod, "a subscription needs %s and %s; add both, such as %s=1 %s=Month",
			keyPeriod, keyPeriodUnit, keyPeriod, keyPeriodUnit)
	case periods[unit.Text] != nil && !slices.Contains(periods[unit.Text], period.Text):
		draft.Refuse(keyPeriod, "by the %s, %s is %s", unit.Text, keyPeriod, words.Either(periods[unit.Text]))
	}
	draft.Add(diagnostic.Warning, keyChargeType, "subscription nodes are paid for in advance, "+
		"and are not released when they leave the pool")
}
