package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/workload"
	"pooldeck/providers/kube"
)

// Workloads reads the nodes, pods and budgets of the cluster that some pools are in, as they are now.
// With withMetrics it also asks how much memory each node is using.
func (inv *Inventory) Workloads(ctx context.Context, pools []*model.Pool, withMetrics bool) (*workload.Cluster, error) {
	connection, cluster, err := inv.readCluster(ctx, pools, nil)
	if err == nil && withMetrics {
		connection.ReadUsage(ctx, cluster)
	}
	return cluster, err
}

// readCluster returns the earlier reading, which may be nil, if nothing has changed.
func (inv *Inventory) readCluster(
	ctx context.Context, pools []*model.Pool, earlier *workload.Cluster,
) (*kube.Connection, *workload.Cluster, error) {
	connection, err := inv.connect(ctx, pools)
	if err != nil {
		return nil, nil, err
	}
	cluster, err := connection.Read(ctx, earlier)
	if err != nil {
		inv.forget(ctx, pools[0], err)
		return nil, nil, err
	}
	return connection, cluster, nil
}

// Usage sums up what runs on each of a cluster's pools.
// It reads the cluster again, but returns the earlier usage, which may be nil, if nothing has changed.
func (inv *Inventory) Usage(ctx context.Context, pools []*model.Pool, earlier *model.ClusterUsage) *model.ClusterUsage {
	earlier = cmp.Or(earlier, &model.ClusterUsage{})
	_, cluster, err := inv.readCluster(ctx, pools, earlier.Cluster)
	if err != nil {
		return &model.ClusterUsage{Problem: safetext.Clean(err.Error()), CanIssue: inv.CanIssueCredential(pools[0])}
	}
	nodePools := plan.NodePools(pools)
	if cluster == earlier.Cluster && reflect.DeepEqual(nodePools, earlier.NodePools) {
		return earlier
	}
	return &model.ClusterUsage{
		Pools:         workload.Summarize(cluster, pools[0].Schema.PoolLabel, nodePools),
		BudgetsUnread: cluster.Unread.Budgets,
		Cluster:       cluster,
		NodePools:     nodePools,
	}
}

// PoolsAround lists the pools of a pool's cluster, or only that pool if the cluster cannot be listed.
func (inv *Inventory) PoolsAround(ctx context.Context, pool *model.Pool) ([]*model.Pool, error) {
	listing, err := inv.Cluster(ctx, pool.AddressByID())
	others := slices.DeleteFunc(listing.Pools, func(other *model.Pool) bool { return other.Place == pool.Place })
	return append([]*model.Pool{pool}, others...), err
}

// WithUsage is the pool with what runs on it, or with the reason why that is unknown.
func (inv *Inventory) WithUsage(ctx context.Context, pool *model.Pool) *model.Pool {
	pools := []*model.Pool{pool}
	if inv.Kubernetes.Off == "" {
		pools, _ = inv.PoolsAround(ctx, pool) // the others only say where Pending pods belong
	}
	return pool.WithUsage(inv.Usage(ctx, pools, nil))
}

// RunningKubelet asks one ready node of a pool for the configuration that its kubelet runs with.
// The pool must carry its usage.
func (inv *Inventory) RunningKubelet(ctx context.Context, pool *model.Pool) (node string, _ kubelet.Settings, _ error) {
	usage, whyUnknown := pool.Usage()
	if usage == nil {
		return "", nil, errors.New(cmp.Or(whyUnknown, "the cluster has not been read yet; try again in a moment"))
	}
	i := slices.IndexFunc(usage.Nodes, func(node *workload.Node) bool { return node.Ready })
	if i < 0 {
		return "", nil, errors.New("the pool has no ready node to ask")
	}
	node = usage.Nodes[i].Name
	connection, err := inv.connect(ctx, []*model.Pool{pool})
	if err != nil {
		return node, nil, err
	}
	config, err := connection.KubeletConfig(ctx, node)
	if err != nil {
		return node, nil, err
	}
	running, _, err := kubelet.Parse([]byte(config))
	if err != nil {
		return node, nil, fmt.Errorf("the configuration of %s cannot be read: %w", node, err)
	}
	return node, running, nil
}
