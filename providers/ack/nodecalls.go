package ack

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

const (
	repairNodes = "RepairClusterNodePool"
	removeNodes = "RemoveNodePoolNodes"
)

// PlanRepair has ACK run all its repair operations, none of which replaces or restarts the machine.
func (p *Provider) PlanRepair(draft *plan.Draft, nodes []model.Node) []plan.Step {
	names := jsonList(nodes, func(instance *model.Instance) string { return instance.Name })
	step := plan.MachineStep(model.RepairKind, nodes, settings.KubeletRestart, plan.Request{
		Action: repairNodes,
		Method: http.MethodPost,
		Path:   poolPath(draft.Pool) + "/repair",
		Body:   `{"nodes":` + names + `}`,
	})
	step.Impact = "Has ACK repair " + plan.NameNodes(step.Nodes) + " in place, with no drain: " +
		"it may restart the kubelet, the container runtime and the time service, and remove containers."
	p.noteAccount(draft)
	return []plan.Step{step}
}

// PlanRemoval also lowers the desired size. Unlike in a shrink, a drain of ACK's own that fails stops the removal.
func (p *Provider) PlanRemoval(draft *plan.Draft, nodes []model.Node) []plan.Step {
	releases := hasScalingGroup(draft.Pool)
	step := plan.MachineStep(model.RemoveKind, nodes, settings.Resized, plan.Request{
		Action: removeNodes,
		Method: http.MethodDelete,
		Path:   poolPath(draft.Pool) + "/nodes",
		Query: url.Values{
			"instance_ids": {jsonList(nodes, func(instance *model.Instance) string { return instance.ID })},
			"drain_node":   {"true"},
			"release_node": {strconv.FormatBool(releases)},
		},
	})
	step.Drain = plan.Drain{Budgets: plan.BudgetsHonoured}
	step.Impact = "Removes " + plan.NameNodes(step.Nodes) + " and lowers the size; ACK first drains any pod that is left. "
	switch {
	case !releases:
		step.Impact += "The machines were attached to the pool, and keep running."
	case mayHoldSubscriptions(draft):
		step.Impact += subscriptionsStay
	default:
		step.Impact += "The instances are released with their disks."
	}
	p.noteAccount(draft)
	return []plan.Step{step}
}

func jsonList(nodes []model.Node, field func(*model.Instance) string) string {
	var texts []string
	for _, node := range nodes {
		texts = append(texts, field(node.Instance))
	}
	list, _ := json.Marshal(texts) // strings always encode
	return string(list)
}

// meansEveryNode is the last guard against a node call with an empty list, which ACK reads as the whole pool.
func meansEveryNode(request plan.Request) bool {
	switch request.Action {
	case repairNodes:
		return gjson.Get(request.Body, "nodes.0").Str == ""
	case removeNodes:
		return gjson.Get(request.Query.Get("instance_ids"), "0").Str == ""
	}
	return false
}
