package gke

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"slices"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// Nodes lists the VMs of the pool's managers. They describe machines, not Kubernetes readiness.
func (s *source) Nodes(ctx context.Context, pool *model.Pool) ([]model.Node, error) {
	if pool.ReadOnly != "" {
		return nil, providers.Errorf(providers.Invalid, "Autopilot does not show its machines")
	}
	found := make([][]model.Node, len(pool.Groups))
	failures := make([]error, len(pool.Groups))
	parallel.Each(pool.Groups, func(i int, name string) {
		call := google.Call{API: google.Compute, Method: http.MethodPost, Path: s.groupPath(name) + "/listManagedInstances"}
		failures[i] = s.login.Pages(ctx, call, func(page gjson.Result) error {
			items, err := wire.Items(page.Get("managedInstances"), "managedInstances")
			for _, item := range items {
				found[i] = append(found[i], readNode(item))
			}
			return err
		})
	})
	return slices.Concat(found...), cmp.Or(failures...)
}

func readNode(item gjson.Result) model.Node {
	node := model.Node{
		Name:    cmp.Or(item.Get("name").Str, path.Base(item.Get("instance").Str)),
		Status:  item.Get("instanceStatus").Str,
		Problem: item.Get("lastAttempt.errors.errors.0.message").Str,
	}
	if action := item.Get("currentAction").Str; action != "NONE" && action != "" {
		node.Status = action
	}
	node.Ready = node.Status == "RUNNING"
	return node
}
