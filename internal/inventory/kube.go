package inventory

import (
	"context"

	"pooldeck/model"
	"pooldeck/model/workload"
	"pooldeck/providers"
	"pooldeck/providers/kube"
)

// WithKube lends the connection to a pool's cluster. Work that outlasts a credential gets a new one at its next call.
func (inv *Inventory) WithKube(ctx context.Context, pool *model.Pool, use func(*kube.Connection) error) error {
	connection, err := inv.reconnect(ctx, pool)
	if err != nil {
		return providers.Errorf(providers.Unreachable, "%v", err) // nothing was sent, whatever the cause
	}
	err = use(connection)
	if providers.KindOf(err) == providers.SignedOut {
		inv.forget(ctx, pool, err)
	}
	return err
}

// reconnect lists the cluster's other pools only for a new connection, since any of them may name its context.
func (inv *Inventory) reconnect(ctx context.Context, pool *model.Pool) (*kube.Connection, error) {
	if connection := inv.linkTo(pool).current(); connection != nil {
		return connection, nil
	}
	pools, _ := inv.PoolsAround(ctx, pool) // the pool itself is enough to try with
	return inv.connect(ctx, pools)
}

// KubeNodes lists a pool's nodes as Kubernetes has them now, without their pods.
func (inv *Inventory) KubeNodes(ctx context.Context, pool *model.Pool) (nodes []*workload.Node, err error) {
	err = inv.WithKube(ctx, pool, func(cluster *kube.Connection) (err error) {
		nodes, err = cluster.Nodes(ctx, pool.Schema.PoolLabel, pool.Place.Pool)
		return err
	})
	return nodes, err
}

// KubeContext is the kubeconfig context by which a pool's cluster is reached.
func (inv *Inventory) KubeContext(ctx context.Context, pool *model.Pool) (model.KubeContext, error) {
	connection, err := inv.reconnect(ctx, pool)
	if err != nil {
		return model.KubeContext{}, err
	}
	return connection.Context()
}
