package gke

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/internal/wire"
	"pooldeck/providers/parallel"
)

// A pool does not state its size: its instance group managers do, one for each zone.
const (
	groupFields  = "name,targetSize,currentActions/none"
	countingTime = 15 * time.Second
)

type group struct {
	target, idle settings.Count
}

func readGroup(item gjson.Result) group {
	return group{settings.ParseCount(item.Get("targetSize").String()), settings.ParseCount(item.Get("currentActions.none").String())}
}

func (s *source) allGroups(ctx context.Context) (map[string]group, error) {
	ctx, cancel := wire.Optional(ctx, countingTime)
	defer cancel()
	groups := map[string]group{}
	call := google.Call{API: google.Compute, Path: wire.Path("projects", s.project, "aggregated", "instanceGroupManagers"),
		Query: url.Values{"maxResults": {"500"}, "returnPartialSuccess": {"true"},
			"fields": {"nextPageToken,unreachables,items/*/instanceGroupManagers(" + groupFields + ")"}}}
	var unreachable []string
	err := s.login.Pages(ctx, call, func(page gjson.Result) error {
		for _, scope := range page.Get("unreachables").Array() {
			unreachable = append(unreachable, path.Base(wire.Text(scope)))
		}
		for scope, managers := range page.Get("items").ForEach {
			for _, item := range managers.Get("instanceGroupManagers").ForEach {
				groups[strings.TrimPrefix(scope.Str, "zones/")+"/"+item.Get("name").Str] = readGroup(item)
			}
		}
		return nil
	})
	if err == nil && len(unreachable) > 0 {
		err = providers.Errorf(providers.Unavailable, "Compute could not reach %s", strings.Join(unreachable, ", "))
	}
	return groups, err
}

func (s *source) groupPath(name string) string {
	zone, name, _ := strings.Cut(name, "/")
	return wire.Path("projects", s.project, "zones", zone, "instanceGroupManagers", name)
}

// groupsOf leaves out the managers that cannot be read, and returns one of the failures.
func (s *source) groupsOf(ctx context.Context, names []string) (map[string]group, error) {
	ctx, cancel := wire.Optional(ctx, countingTime/3)
	defer cancel()
	var mu sync.Mutex
	var failure error
	groups := map[string]group{}
	parallel.Each(names, func(_ int, name string) {
		item, err := s.login.Read(ctx, google.Call{API: google.Compute, Path: s.groupPath(name), Query: url.Values{"fields": {groupFields}}})
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err == nil:
			groups[name] = readGroup(item)
		case providers.KindOf(err) != providers.NotFound:
			failure = err
		}
	})
	return groups, failure
}

// count gives a pool its size, in place of any that it had. One missing manager makes it unknown, not smaller.
// Failure is why managers may be missing.
func count(pool *model.Pool, groups map[string]group, failure error) {
	if len(pool.Groups) == 0 {
		return
	}
	pool.Nodes, pool.Uneven, pool.Unread.Size = settings.Count{}, nil, ""
	size, idle, even := 0, settings.Counted(0), true
	for _, name := range pool.Groups {
		found := groups[name]
		if !found.target.Known {
			pool.Settings = pool.Settings.With(settings.KeySize, settings.Value{}).With(keySizePerZone, settings.Value{})
			if failure != nil {
				pool.Unread.Size = failure.Error()
			}
			return
		}
		size += found.target.N
		idle = settings.Count{N: idle.N + found.idle.N, Known: idle.Known && found.idle.Known}
		even = even && found.target == groups[pool.Groups[0]].target
	}
	var perZone settings.Value
	if even && len(pool.Groups) == zoneCount(pool, pool.Settings) {
		perZone = settings.Is(strconv.Itoa(size / len(pool.Groups)))
	}
	for _, name := range pool.Groups {
		if !even {
			pool.Uneven = append(pool.Uneven, groups[name].target.N)
		}
	}
	pool.Settings = pool.Settings.With(settings.KeySize, settings.Is(strconv.Itoa(size))).With(keySizePerZone, perZone)
	if idle.Known {
		pool.Nodes = idle
	}
}

// Nodes lists the VMs of the pool's managers. They describe machines, not Kubernetes readiness.
func (s *source) Nodes(ctx context.Context, pool *model.Pool) ([]model.Node, error) {
	if pool.ReadOnly != "" {
		return nil, providers.Errorf(providers.Invalid, "Autopilot does not show its machines")
	}
	found, failures := make([][]model.Node, len(pool.Groups)), make([]error, len(pool.Groups))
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
	return slices.Concat(found...), cmp.Or(append(failures, nil)...)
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
