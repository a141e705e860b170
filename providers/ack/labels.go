package ack

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

const (
	keyTags     = "tags"
	labelPrefix = settings.KeyLabels + "."

	mostLabels      = 20
	longestLabelKey = 64
	longestTag      = 128
)

func labelRows() []settings.Setting {
	return settings.Rows(settings.GroupLabels, callLabels, settings.InPlace,
		settings.LabelsRow("kubernetes_config.labels", settings.Pairs),
		settings.TaintsRow("kubernetes_config.taints", settings.Editable),
		settings.Setting{Key: keyTags, Path: "scaling_group.tags", Shape: settings.Pairs, Call: callTemplate,
			Effect: settings.NewNodesOnly, Help: "ECS tags on the instances."})
}

// isACKsOwn reports whether a key is a label or a tag that ACK adds to a pool itself.
func isACKsOwn(key string) bool {
	return hasAnyPrefix(key, "tags.ack.aliyun.com", "tags.ack.alibabacloud.com/", "tags.acs:",
		"labels.alibabacloud.com/nodepool-id")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// checkLabelsAndTags holds what a change adds to ACK's limits. What the pool already has blocks nothing.
func checkLabelsAndTags(draft *plan.Draft) {
	if draft.Change.Exact {
		return
	}
	for _, diff := range schema.Diff(draft.Pool.Settings, draft.Values) {
		var err error
		switch {
		case isACKsOwn(diff.Key):
			err = errors.New("ACK sets this itself and finds the pool's nodes by it; leave it as it is")
		case !diff.New.Set:
		case strings.HasPrefix(diff.Key, labelPrefix):
			err = checkLabel(strings.TrimPrefix(diff.Key, labelPrefix), diff.New.Text)
		case strings.HasPrefix(diff.Key, keyTags+"."):
			err = checkTag(strings.TrimPrefix(diff.Key, keyTags+"."), diff.New.Text)
		}
		if err != nil {
			draft.Refuse(diff.Key, "%s: %v", diff.Key, err)
		}
	}
	count := countLabels(draft.Values)
	isNew := draft.Kind == model.CreateKind || count > countLabels(draft.Pool.Settings)
	if count > mostLabels && isNew {
		draft.Refuse(settings.KeyLabels, "an ACK pool takes at most %d labels, and this makes %d; remove some",
			mostLabels, count)
	}
}

func countLabels(values settings.Values) int {
	count := 0
	for _, label := range values.Under(labelPrefix) {
		if !isACKsOwn(label.Key) {
			count++
		}
	}
	return count
}

func checkLabel(key, value string) error {
	switch {
	case len(key) > longestLabelKey:
		return fmt.Errorf("ACK takes keys of at most %d characters, prefix included; shorten it", longestLabelKey)
	case strings.HasPrefix(key, "aliyun") || strings.HasPrefix(value, "aliyun"):
		return errors.New("ACK takes no key or value that starts with aliyun; choose another")
	}
	return nil
}

func checkTag(key, value string) error {
	for _, text := range []string{key, value} {
		switch {
		case utf8.RuneCountInString(text) > longestTag:
			return fmt.Errorf("ECS takes keys and values of at most %d characters; shorten it", longestTag)
		case hasAnyPrefix(text, "aliyun", "acs:"):
			return errors.New("ECS takes no key or value that starts with aliyun or acs:; choose another")
		case strings.Contains(text, "http://") || strings.Contains(text, "https://"):
			return errors.New("ECS takes no key or value that holds http:// or https://; leave that out")
		}
	}
	return nil
}

func planLabels(draft *plan.Draft, step *plan.Step) {
	draft.CanSpareNodes = true
	reachesNodes := !draft.Change.NewNodesOnly
	if reachesNodes {
		warnOfSpreading(draft)
	} else {
		step.Effect = settings.NewNodesOnly
	}
	step.Impact = draft.Impact(step.Effect)
	step.Request = modify(draft.Pool, changedFields(draft, step.Diff), reachesNodes)
}

// warnOfSpreading is for an edit that reaches existing nodes. ACK then gives them all of the pool's labels
// and taints, and does not show which ones another tool had kept off them.
func warnOfSpreading(draft *plan.Draft) {
	draft.Add(diagnostic.Note, "",
		"existing nodes get all of the pool's labels and taints, also any that were set for new nodes only")
	for _, taint := range draft.Values.Under(settings.KeyTaints + ".") {
		if strings.Contains(taint.Text, ":"+settings.NoExecute) && !draft.Changed(taint.Key) {
			draft.Add(diagnostic.Warning, taint.Key,
				"%s goes to every existing node too, and evicts pods from any that lack it so far", taint.Key)
		}
	}
}

// doubtUnchangedLabels is for labels that the pool already shows, which says nothing of its existing nodes.
func doubtUnchangedLabels(draft *plan.Draft) {
	asksForLabels := slices.ContainsFunc(draft.Edits, func(edit settings.Edit) bool {
		return schema.Row(edit.Key).Call == callLabels
	})
	if asksForLabels && !draft.CanSpareNodes && !draft.Change.NewNodesOnly {
		draft.Add(diagnostic.Unchecked, "", "ACK shows only the labels and taints of new nodes; "+
			"if another tool kept these off existing nodes, those still lack them")
	}
}
