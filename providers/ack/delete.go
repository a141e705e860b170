package ack

import (
	"net/http"
	"net/url"

	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
)

// PlanDelete deletes the pool with its nodes, as Terraform does. ACK has no etag.
func (p *Provider) PlanDelete(draft *plan.Draft) {
	how := "The delete is forced (force=true), and ACK does not say that it drains: " +
		"count on no drain, and on no disruption budget being honoured. "
	switch {
	case !hasScalingGroup(draft.Pool):
		how += "The machines were attached to the pool, so check afterwards whether they still run."
	case mayHoldSubscriptions(draft):
		how += subscriptionsStay
	default:
		how += "ACK releases pay-as-you-go instances with their disks, but no subscription instance."
	}
	if least := draft.Values.Count(settings.KeyMin); least.N > 0 {
		draft.Add(diagnostic.Warning, settings.KeyMin, "the autoscaler keeps a minimum of %d, on which the delete can stick; "+
			"set %s=0 first", least.N, settings.KeyMin)
	}
	request := plan.Request{
		Action: "DeleteClusterNodepool",
		Method: http.MethodDelete,
		Path:   poolPath(draft.Pool),
		Query:  url.Values{"force": {"true"}},
	}
	draft.Delete(how, request, nil)
	draft.Steps[0].Drain = plan.Drain{Budgets: plan.BudgetsUnknown, AtOnce: draft.Pool.Size().N}
	p.noteAccount(draft)
}
