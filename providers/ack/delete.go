package ack

import (
	"net/http"
	"net/url"

	"pooldeck/model/plan"
)

// PlanDelete deletes the pool with its nodes, as Terraform does. ACK has no etag.
func (*Provider) PlanDelete(draft *plan.Draft) {
	draft.Delete("ACK releases pay-as-you-go instances with their disks.", plan.Request{Action: "DeleteClusterNodepool",
		Method: http.MethodDelete, Path: poolPath(draft.Pool), Query: url.Values{"force": {"true"}}}, nil)
}
