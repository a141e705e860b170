// Package like works out the edits that make one pool like another, and what cannot be copied.
package like

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// Reach says when a difference is copied.
type Reach int

// The reaches.
const (
	// Always is for an ordinary setting.
	Always Reach = iota
	// WhenNamed is for one that resizes the pool, or that belongs to the source's cluster.
	WhenNamed
	// Aside is for one that is left without a remark, as size and version are.
	Aside
	// Never is for one that the target cannot take.
	Never
)

// Difference is one setting in which the target is not like the source.
type Difference struct {
	// Key is as the source spells it or, if the source lacks it, as the target does.
	Key string
	// Value is the source's.
	Value settings.Value
	Reach Reach
	// Reason says why the reach is not Always. It reads on from the key, as in "zones: it resizes the pool".
	Reason string
}

// Edits give the target the source's value.
func (d Difference) Edits() []settings.Edit { return settings.Assign(d.Key, d.Value) }

// Differences lists them by key, with the settings that have no key last.
func Differences(source, target *model.Pool) []Difference {
	var differences []Difference
	for _, key := range settings.Keys(source.Settings, target.Settings) {
		value := source.Settings.Get(key)
		isIdentity := source.Schema.IsIdentity(key) || target.Schema.IsIdentity(key)
		if isIdentity || alreadyHolds(target, key, value) || isCoveredByAlias(source, target, key) {
			continue
		}
		reach, reason := reachOf(source, target, key)
		differences = append(differences, Difference{Key: key, Value: value, Reach: reach, Reason: reason})
	}
	return append(differences, unlistedDifferences(source, target)...)
}

// alreadyHolds follows an alias, for a setting that two clouds spell differently.
func alreadyHolds(target *model.Pool, key string, value settings.Value) bool {
	ref, known := target.Schema.Lookup(key)
	if !known || ref.Key == key || !value.Set {
		return target.Schema.Same(key, target.Settings.Get(key), value)
	}
	text, err := ref.Convert(value.Text)
	return err == nil && target.Schema.Same(ref.Key, target.Settings.Get(ref.Key), settings.Is(text))
}

// isCoveredByAlias reports whether the source sets one of the target's keys under another name.
func isCoveredByAlias(source, target *model.Pool, key string) bool {
	row := target.Schema.Row(key)
	return row != nil && row.Key == key && slices.ContainsFunc(row.Aliases, func(alias settings.Alias) bool {
		return source.Settings.Get(alias.Key).Set
	})
}

func reachOf(source, target *model.Pool, key string) (Reach, string) {
	value := source.Settings.Get(key)
	row := target.Schema.Row(key)
	isAcrossClouds := source.Schema != target.Schema
	switch {
	case key == settings.KeyVersion || strings.HasPrefix(key, settings.KeySize):
		return Aside, "size and version are never copied"
	case row == nil:
		return Never, target.Schema.Title + " has no such setting"
	case !value.Set && !hasKey(source, key):
		return Aside, source.Schema.Title + " has no such setting, so it stays"
	case isAcrossClouds && isDefaultOf(target, key, value):
		return Aside, "it is the default on " + target.Schema.Title
	case row.Secret || strings.Contains(value.Text, settings.Redacted):
		return Never, "a secret is never copied"
	case row.Drifts && row.Access != settings.Editable:
		return Aside, "the provider changes it by itself"
	case row.Access != settings.Editable:
		return Never, row.Access.String() + " on " + target.Schema.Title
	case isProviders(source, key) || isProviders(target, key):
		return Never, "set by the provider itself"
	case isAcrossClouds && !isPortable(row):
		return Never, "values on " + source.Schema.Title + " mean nothing on " + target.Schema.Title
	case row.Effect == settings.Resized || row.Group == settings.GroupSize:
		return WhenNamed, "part of the pool's size"
	case !value.Set && (row.Required || row.Implied != ""):
		return Never, "cannot be unset"
	case !source.SameCluster(target) && (isClusterBound(source, key) || isClusterBound(target, key)):
		return WhenNamed, "particular to each cluster"
	}
	return Always, ""
}

// hasKey is false for a key that the pool's cloud knows only as an alias, since the pool never holds it.
func hasKey(pool *model.Pool, key string) bool {
	ref, known := pool.Schema.Lookup(key)
	return known && ref.Key == key
}

func isDefaultOf(pool *model.Pool, key string, value settings.Value) bool {
	effective, isDefault := pool.Effective(key, pool.Schema.Row(key))
	return isDefault && pool.Schema.Same(key, effective, value)
}

// isClusterBound also holds for a list with an item named after the cluster, as the tags of firewall rules often are.
func isClusterBound(pool *model.Pool, key string) bool {
	row := pool.Schema.Row(key)
	if row == nil {
		return false
	}
	namesCluster := func(item string) bool { return strings.Contains("-"+item+"-", "-"+pool.Cluster+"-") }
	return slices.Contains(pool.Schema.ClusterBound, row.Key) ||
		row.Kind == settings.List && slices.ContainsFunc(settings.SplitList(pool.Settings.Get(key).Text), namesCluster)
}

func isProviders(pool *model.Pool, key string) bool {
	owns := pool.Schema.OwnsSetting
	return owns != nil && pool.Settings.Get(key).Set && owns(pool, key)
}

// isPortable reports whether a value means the same on every cloud that has its key.
// Numbers, switches and what Kubernetes defines do. Names, such as a machine type's, do not.
func isPortable(row *settings.Setting) bool {
	isNumberOrSwitch := row.Kind == settings.Int || row.Kind == settings.Bool
	return isNumberOrSwitch || row.IsMap() || strings.HasPrefix(row.Key, settings.KubeletPrefix)
}

func unlistedDifferences(source, target *model.Pool) []Difference {
	theirs, _ := source.Unlisted()
	ours, _ := target.Unlisted()
	if source.Schema != target.Schema {
		ours = nil // only the source's could have been copied
	}
	var differences []Difference
	for _, diff := range target.Schema.Diff(ours, theirs) {
		differences = append(differences, Difference{Key: diff.Key, Value: diff.New, Reach: Never, Reason: "no edit reaches it"})
	}
	return differences
}
