package gke

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"pooldeck/model/settings"
)

// The checks in this file judge one value by itself, as it is typed.

const (
	longestSoak   = 7 * 24 * time.Hour
	mostTags      = 64
	mostResources = 64 // resource labels
)

var (
	zoneName = regexp.MustCompile(`^[a-z]+-[a-z]+\d+-[a-z0-9]+$`)
	tagName  = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)
	// Lengths are checked apart: a counted repeat of such classes is slow to compile, and every start would pay.
	resourceLabelKey   = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]*$`)
	resourceLabelValue = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}_-]*$`)
)

func checkZoneNames(_, list string) error {
	return checkItems(list, zoneName, "is not a zone; write it like us-central1-a")
}

func checkTags(_, list string) error {
	if count := len(settings.SplitList(list)); count > mostTags {
		return fmt.Errorf("%d tags are too many; a VM takes %d", count, mostTags)
	}
	return checkItems(list, tagName,
		"is not a network tag; use at most 63 lower-case letters, digits and '-', starting with a letter")
}

func checkItems(list string, valid *regexp.Regexp, complaint string) error {
	seen := map[string]bool{}
	for _, item := range settings.SplitList(list) {
		if !valid.MatchString(item) {
			return fmt.Errorf("%q %s", item, complaint)
		}
		if seen[item] {
			return fmt.Errorf("%s is given twice; keep one", item)
		}
		seen[item] = true
	}
	return nil
}

func checkResourceLabel(key, value string) error {
	const advice = "use at most 63 lower-case letters, digits, '-' and '_'"
	const longest = 63
	if !resourceLabelKey.MatchString(key) || utf8.RuneCountInString(key) > longest {
		return fmt.Errorf("%q is not a valid key; %s, starting with a letter", key, advice)
	}
	if !resourceLabelValue.MatchString(value) || utf8.RuneCountInString(value) > longest {
		return fmt.Errorf("%q is not a valid value; %s", value, advice)
	}
	return nil
}

func checkNotNegative(_, text string) error {
	if duration(text) < 0 {
		return fmt.Errorf("%s is negative; use 0s or more", text)
	}
	return nil
}

func checkSoak(_, text string) error {
	if length := duration(text); length < 0 || length > longestSoak {
		return fmt.Errorf("%s is out of range; use 0s to 168h, which is 7 days", text)
	}
	return nil
}

func checkPercent(_, text string) error {
	percent, _ := settings.Threshold.Number(text)
	if !strings.HasSuffix(text, "%") || percent <= 0 || percent > 100 {
		return fmt.Errorf("%s is not a share above 0%% and up to 100%%; write it like 25%%", text)
	}
	return nil
}

func checkObject(_, text string) error {
	if !gjson.Parse(text).IsObject() {
		return errors.New("needs a JSON object")
	}
	return nil
}

func checkObjects(_, text string) error {
	list := gjson.Parse(text)
	if !list.IsArray() || slices.ContainsFunc(list.Array(), func(item gjson.Result) bool { return !item.IsObject() }) {
		return errors.New("needs a JSON list of objects")
	}
	return nil
}

func checkAccelerators(key, text string) error {
	isIncomplete := func(item gjson.Result) bool {
		count := settings.ParseCount(item.Get("acceleratorCount").String())
		return item.Get("acceleratorType").Str == "" || count.N < 1
	}
	if checkObjects(key, text) != nil || slices.ContainsFunc(gjson.Parse(text).Array(), isIncomplete) {
		return errors.New(`needs a list like [{"acceleratorType":"nvidia-l4","acceleratorCount":1}]`)
	}
	return nil
}

func checkSysctlShape(_, text string) error {
	sysctls := gjson.Parse(text)
	isFlat := sysctls.IsObject()
	for _, value := range sysctls.ForEach {
		isFlat = isFlat && (value.Type == gjson.String || value.Type == gjson.Number)
	}
	if !isFlat {
		return errors.New(`needs an object like {"net.core.somaxconn":"4096"}`)
	}
	return nil
}
