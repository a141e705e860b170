package cli

import (
	"context"

	"pooldeck/internal/app"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/providers/parallel"
)

// withUsage reads the clusters of the pools that a query may match, and says which could not be read.
func (in *invocation) withUsage(ctx context.Context, a *app.App, match query.Query) *model.Fleet {
	const mostNamed = 5
	fleet := a.Poller.LoadUsage(ctx, match.MayMatch)
	if match.NamesNodes() {
		fleet = in.withNodeNames(ctx, a, fleet, match)
	}
	if a.Inventory.Kubernetes.Off != "" {
		return fleet
	}
	unread := 0
	for _, pools := range model.ByCluster(fleet.Pools) {
		usage := pools[0].ClusterUsage
		if usage == nil || usage.Problem == "" {
			continue
		}
		unread++
		if unread <= mostNamed {
			in.sayPodsUnread(pools[0], usage.Problem)
		}
	}
	if unread > mostNamed {
		in.err.Linef("pooldeck: nor those of %s; `pooldeck doctor` says why", words.Plural(unread-mostNamed, "more cluster"))
	}
	return fleet
}

func (in *invocation) sayPodsUnread(pool *model.Pool, why string) {
	in.err.Linef("pooldeck: pods not checked in %s: %s", pool.Cluster, why)
}

// poolWithUsage adds what runs on a pool, or says why that is unknown.
func (in *invocation) poolWithUsage(ctx context.Context, a *app.App, pool *model.Pool) *model.Pool {
	if a.Inventory.Kubernetes.Off != "" {
		return pool
	}
	pool = a.Inventory.WithUsage(ctx, pool)
	if _, whyUnknown := pool.Usage(); whyUnknown != "" {
		in.sayPodsUnread(pool, whyUnknown)
	}
	return pool
}

// printRoutes says how each cluster's Kubernetes API is reached, or why it is not.
func (in *invocation) printRoutes(ctx context.Context, a *app.App, fleet *model.Fleet) {
	if off := a.Inventory.Kubernetes.Off; off != "" {
		in.out.Linef("kubernetes: not read: %s", off)
		return
	}
	clusters := model.ByCluster(fleet.Pools)
	rows := make([][]string, len(clusters))
	parallel.Each(clusters, func(i int, pools []*model.Pool) {
		route, err := a.Inventory.KubeRoute(ctx, pools)
		if err != nil {
			route = "pods not checked: " + err.Error()
		}
		rows[i] = []string{"  " + pools[0].Source().String() + "/" + pools[0].Location + "/" + pools[0].Cluster, route}
	})
	if len(rows) > 0 {
		in.out.Linef("kubernetes:")
		in.out.Table(rows)
	}
}
