package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// ClusterVersion is the value of version that stands for the newest one offered, up to the control plane's.
const ClusterVersion = "cluster"

var errClusterVersionUnknown = errors.New("the control plane's version is unknown; give the version itself")

func isClusterVersion(key, text string) bool {
	return key == settings.KeyVersion && strings.EqualFold(strings.TrimSpace(text), ClusterVersion)
}

func followsCluster(pool *model.Pool) func(settings.Edit) bool {
	return func(edit settings.Edit) bool {
		ref, _ := pool.Schema.Lookup(strings.TrimSpace(edit.Key))
		return isClusterVersion(ref.Key, edit.Value.Text)
	}
}

// FollowsCluster reports whether the change has version=cluster.
func (c Change) FollowsCluster(pool *model.Pool) bool {
	return slices.ContainsFunc(c.Edits, followsCluster(pool))
}

// WithVersion is the change with a version in place of version=cluster.
func (c Change) WithVersion(pool *model.Pool, version string) Change {
	c.Edits = slices.Clone(c.Edits)
	for i, edit := range c.Edits {
		if followsCluster(pool)(edit) {
			c.Edits[i].Value = settings.Is(version)
		}
	}
	return c
}

// IsBehindCluster reports whether the control plane runs a newer version than the pool, or may.
func IsBehindCluster(pool *model.Pool) bool {
	return pool.Parent.Version != "" && model.CompareVersions(pool.Version(), pool.Parent.Version) < 0
}

// assumedClusterVersion is what version=cluster means before the provider has been asked what it offers.
func (draft *Draft) assumedClusterVersion() (string, error) {
	pool := draft.Pool
	switch {
	case pool.Parent.Version == "":
		return "", errClusterVersionUnknown
	case draft.Kind == model.CreateKind || IsBehindCluster(pool):
		return pool.Parent.Version, nil
	}
	return pool.Version(), nil // never a downgrade
}

// NewestUpToCluster picks the version for version=cluster from those offered. It never picks a downgrade,
// nor a version that is further behind the control plane than the provider allows.
func NewestUpToCluster(pool *model.Pool, offered []string) (string, error) {
	controlPlane := pool.Parent.Version
	allowed := slices.DeleteFunc(slices.Clone(offered), func(version string) bool {
		behind, known := model.MinorsBehind(version, controlPlane)
		return !known || behind > pool.Schema.VersionSkew || model.CompareVersions(version, controlPlane) > 0
	})
	if len(allowed) == 0 {
		return "", fmt.Errorf("%s offers no version up to the control plane's %s and within %s of it; "+
			"upgrade the cluster first", pool.Schema.Title, controlPlane, words.Plural(pool.Schema.VersionSkew, "minor version"))
	}
	newest := slices.MaxFunc(allowed, model.CompareVersions)
	switch {
	case pool.Version() == "" && newest != controlPlane:
		return "", fmt.Errorf("the pool's version is unknown, so %s may be a downgrade; give the version itself", newest)
	case model.CompareVersions(newest, pool.Version()) <= 0:
		return pool.Version(), nil
	}
	return newest, nil
}
