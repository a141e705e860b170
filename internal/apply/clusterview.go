package apply

import (
	"context"

	"pooldeck/model"
	"pooldeck/model/workload"
)

// clusterView is one reading of a cluster: its pools from the cloud, and its nodes and pods from Kubernetes.
type clusterView struct {
	pools   []*model.Pool
	cluster *workload.Cluster
}

// nodesOf is empty when the cluster could not be read.
func (v clusterView) nodesOf(pool *model.Pool) []*workload.Node {
	if v.cluster == nil {
		return nil
	}
	return v.cluster.NodesOf(pool.Schema.PoolLabel, pool.Place.Pool)
}

// viewOf reads a pool's cluster once, so that a plan is drafted and judged on the same nodes.
func (p *pipeline) viewOf(ctx context.Context, pool *model.Pool) (clusterView, error) {
	return p.views.get(pool.ClusterKey(), func() (clusterView, error) { return p.readView(ctx, pool, false) })
}

func (p *pipeline) readView(ctx context.Context, pool *model.Pool, withMetrics bool) (view clusterView, err error) {
	// Without the other pools it would be unknown what their autoscalers may add.
	view.pools, err = p.Inventory.PoolsAround(ctx, pool)
	if err == nil {
		view.cluster, err = p.Inventory.Workloads(ctx, view.pools, withMetrics)
	}
	return view, err
}
