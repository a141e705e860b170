package ack

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

const poolTypePath = "nodepool_info.type"

// autoModeKeys are the rows that ACK leaves to the operator in a pool that its auto mode manages.
var autoModeKeys = []string{
	settings.KeyMin, settings.KeyMax, settings.KeyMachineType, keyPatterns, settings.KeyLabels, settings.KeyTaints,
}

func poolType(pool *model.Pool) string { return gjson.Get(pool.UnlistedJSON(), poolTypePath).Str }

// hasScalingGroup reports whether ACK makes and removes the pool's machines. Those of edge and Lingjun pools are attached.
func hasScalingGroup(pool *model.Pool) bool {
	kind := poolType(pool)
	return kind == "" || kind == "ess"
}

// checkPoolType refuses the edits that this kind of pool does not take.
func checkPoolType(draft *plan.Draft) {
	isAutoMode := gjson.Get(draft.Pool.UnlistedJSON(), "auto_mode.enable").Bool()
	isAttached := !hasScalingGroup(draft.Pool)
	for _, diff := range draft.Diffs("") {
		row := schema.Row(diff.Key)
		needsScalingGroup := row.Call == callSize || strings.HasPrefix(row.Path, "scaling_group.")
		switch {
		case isAttached && needsScalingGroup:
			draft.Refuse(diff.Key, "%s cannot be set: a pool of type %s has no scaling group; "+
				"add or remove its nodes in the ACK console", diff.Key, poolType(draft.Pool))
		case isAutoMode && !slices.Contains(autoModeKeys, row.Key) && !followsMinimum(draft, diff.Key):
			draft.Refuse(diff.Key, "ACK's auto mode manages %s on this pool; "+
				"only its autoscaling limits, instance types, labels and taints can be edited", diff.Key)
		}
	}
}

// followsMinimum is for a size that is given with a minimum, of which only the minimum is sent.
func followsMinimum(draft *plan.Draft, key string) bool {
	return key == settings.KeySize && draft.Pool.Autoscaled() && draft.Asked(settings.KeyMin)
}
