package ack

import (
	"net/http"
	"net/url"

	"pooldeck/model"
)

// PlanDelete deletes the pool with its nodes, as Terraform does. ACK has no etag.
func (*Provider) PlanDelete(draft *model.Draft) {
	draft.Delete("ACK releases pay-as-you-go instances with their disks.", model.Request{Action: "DeleteClusterNodepool",
		Method: http.MethodDelete, Path: poolPath(draft.Pool), Query: url.Values{"force": {"true"}}}, nil)
}
