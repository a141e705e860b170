package gke

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// Nodes lists the VMs of the pool's managers. They describe machines, not Kubernetes readiness.
func (s *source) Nodes(ctx context.Context, pool *model.Pool) ([]model.Instance, error) {
	if pool.ReadOnly != "" {
		return nil, providers.Errorf(providers.Invalid, "Autopilot does not show its machines")
	}
	found := make([][]model.Instance, len(pool.Groups))
	failures := make([]error, len(pool.Groups))
	parallel.Each(pool.Groups, func(i int, name string) {
		call := google.Call{API: google.Compute, Method: http.MethodPost, Path: groupPath(s.project, name) + "/listManagedInstances"}
		call.Query = url.Values{"maxResults": {"500"}}
		failures[i] = s.login.Pages(ctx, call, func(page gjson.Result) error {
			items, err := wire.Items(page.Get("managedInstances"), "managedInstances")
			for _, item := range items {
				node := readNode(item)
				node.Group = name
				found[i] = append(found[i], node)
			}
			return err
		})
	})
	return slices.Concat(found...), cmp.Or(failures...)
}

func readNode(item gjson.Result) model.Instance {
	node := model.Instance{
		Name:    cmp.Or(item.Get("name").Str, path.Base(item.Get("instance").Str)),
		Status:  item.Get("instanceStatus").Str,
		Problem: item.Get("lastAttempt.errors.errors.0.message").Str,
	}
	if _, inZone, found := strings.Cut(item.Get("instance").Str, "/zones/"); found {
		node.ID = "zones/" + inZone
		node.Zone, _, _ = strings.Cut(inZone, "/")
	}
	if node.Status != "RUNNING" {
		node.Readiness = model.NotReady
	}
	if action := item.Get("currentAction").Str; action != "NONE" && action != "" {
		node.Status = action
	}
	node.Healthy = node.Status == "RUNNING"
	node.IsBeingDeleted = node.Status == "DELETING"
	return node
}
