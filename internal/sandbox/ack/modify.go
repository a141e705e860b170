package ack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
)

var autoModeFields = []string{
	"update_nodes", "auto_scaling.enable", "auto_scaling.min_instances", "auto_scaling.max_instances",
	"scaling_group.instance_types", "scaling_group.instance_patterns", "kubernetes_config.labels", "kubernetes_config.taints",
}

func hasScalingGroup(pool *cloud.Pool) bool {
	kind := pool.Get("nodepool_info.type").Str
	return kind != "edge" && kind != "lingjun"
}

// checkModify holds a request to the rules that depend on the pool.
func checkModify(pool *cloud.Pool, body gjson.Result) error {
	for _, edit := range doc.Leaves("", body) {
		if pool.Get("auto_mode.enable").Bool() && !slices.Contains(autoModeFields, edit.Path) {
			return fmt.Errorf("%s cannot be changed in auto mode", edit.Path)
		}
	}
	group := gjson.Get(doc.Apply(pool.JSON, settingEdits(body)...), "scaling_group")
	hasTypes := group.Get("instance_types.0").Exists()
	hasPatterns := group.Get("instance_patterns.0").Exists()
	choosesTypes := body.Get("scaling_group.instance_types").Exists() || body.Get("scaling_group.instance_patterns").Exists()
	buys := body.Get("scaling_group.instance_charge_type").Str == "PrePaid"
	statesPeriod := body.Get("scaling_group.period").Exists() && body.Get("scaling_group.period_unit").Exists()
	switch {
	case !hasScalingGroup(pool) && (body.Get("scaling_group").Exists() || body.Get("auto_scaling").Exists()):
		return errors.New("the nodepool has no scaling group")
	case pool.Get("auto_scaling.enable").Bool() && body.Get(desiredSize).Type == gjson.Number:
		return errSizeWhileAutoscaled // even in the request that turns autoscaling off
	case choosesTypes && hasTypes == hasPatterns:
		return errors.New("exactly one of instance_types and instance_patterns must be set")
	case buys && !statesPeriod:
		return errors.New("period and period_unit are required with PrePaid")
	}
	return nil
}

// filledIn is what ACK chooses for itself where a request leaves it open.
func filledIn(body gjson.Result) []doc.Edit {
	var edits []doc.Edit
	group := body.Get("scaling_group")
	if family := group.Get("image_type").Str; family != "" && !group.Get("image_id").Exists() {
		edits = append(edits, doc.Set("scaling_group.image_id", doc.String(strings.ToLower(family)+"_20G_alibase_20260316.vhd")))
	}
	for i, disk := range group.Get("data_disks").Array() {
		if !disk.Get("encrypted").Exists() {
			edits = append(edits, doc.Set("scaling_group.data_disks."+doc.Int(i)+".encrypted", `"false"`))
		}
	}
	return edits
}
